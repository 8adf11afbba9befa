// What cuBLASLt's opaque descriptors hold. Each member has the size that its attribute is documented to have.
#pragma once

#include <cstring>

#include "api.hpp"

namespace lockstep::detail::cublasLt {

// The value of an attribute that is a type, until the program sets it.
constexpr int32_t default_type = -1;

struct Layout {
  cudaDataType type;
  uint32_t order;
  uint64_t rows;
  uint64_t columns;
  int64_t ld;
  int32_t count = 1;
  uint32_t batch_mode = CUBLASLT_BATCH_MODE_STRIDED;
  int64_t stride = 0;
  int64_t plane_offset = 0;
};

struct Transform {
  cudaDataType scale_type;
  uint32_t pointer_mode = CUBLASLT_POINTER_MODE_HOST;
  cublasOperation_t transa = CUBLAS_OP_N;
  cublasOperation_t transb = CUBLAS_OP_N;
};

struct Matmul {
  cublasComputeType_t compute_type = CUBLAS_COMPUTE_32F;
  Transform terms;
  cublasOperation_t transc = CUBLAS_OP_N;
  cublasFillMode_t fill = CUBLAS_FILL_MODE_FULL;
  uint32_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  void* bias = nullptr;
  int64_t bias_stride = 0;
  int32_t bias_type = default_type;
  int32_t aux_type = default_type;
  void* aux = nullptr;
  int64_t aux_ld = 0;
  int64_t aux_stride = 0;
  int64_t alpha_stride = 0;
  const float* scales[4] = {};  // Of A, B, C and D.
  int32_t scale_modes[4] = {};
  float* largest = nullptr;
  // These two only permit a shortcut.
  int32_t processors = 0;
  int8_t fast_accumulation = 0;
};

// There is one algorithm, which suits every preference.
struct Preference {
  uint32_t search = CUBLASLT_SEARCH_BEST_FIT;
  uint32_t reductions = CUBLASLT_REDUCTION_SCHEME_MASK;
  uint64_t workspace_bytes = 0;
  uint32_t alignments[4] = {256, 256, 256, 256};
  float waves = 0;
  uint64_t implementations = UINT64_MAX;
};

// Programs name NVIDIA's kernels by these numbers. They are kept, and all select the one algorithm.
struct Algorithm {
  int32_t id = 0;
  uint32_t tile = CUBLASLT_MATMUL_TILE_UNDEFINED;
  int32_t splits = 1;
  uint32_t reduction = CUBLASLT_REDUCTION_SCHEME_NONE;
  uint32_t swizzling = 0;
  uint32_t option = 0;
  uint32_t stages = CUBLASLT_MATMUL_STAGES_UNDEFINED;
  uint16_t inner_shape = CUBLASLT_MATMUL_INNER_SHAPE_UNDEFINED;
  uint16_t cluster_shape = CUBLASLT_CLUSTER_SHAPE_AUTO;
};

template <class Contents, class Opaque>
Contents contents_of(const Opaque* descriptor) {
  require_valid(descriptor != nullptr);
  Contents contents{};
  std::memcpy(static_cast<void*>(&contents), descriptor, sizeof(contents));
  return contents;
}

}  // namespace lockstep::detail::cublasLt
