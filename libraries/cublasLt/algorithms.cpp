// The calls that choose an algorithm. There is one, which needs no workspace and takes every product that is offered.
#include "descriptors.hpp"
#include "products.hpp"

namespace lockstep::detail::cublasLt {
namespace {

cublasLtMatmulAlgo_t algorithm_named(int id) {
  static_assert(sizeof(Algorithm) <= sizeof(cublasLtMatmulAlgo_t));
  const Algorithm contents = {id};
  cublasLtMatmulAlgo_t algorithm = {};
  std::memcpy(&algorithm, &contents, sizeof(contents));
  return algorithm;
}

}  // namespace

void get_heuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor, cublasLtMatrixLayout_t a_layout,
                   cublasLtMatrixLayout_t b_layout, cublasLtMatrixLayout_t c_layout, cublasLtMatrixLayout_t d_layout,
                   cublasLtMatmulPreference_t preference, int wanted, cublasLtMatmulHeuristicResult_t* results,
                   int* found) {
  if (found != nullptr) *found = 0;
  check_product(handle, descriptor, a_layout, b_layout, c_layout, d_layout);
  require_valid(preference != nullptr && wanted > 0 && results != nullptr && found != nullptr);
  for (int i = 0; i < wanted; ++i)
    results[i] = {algorithm_named(0), 0, i == 0 ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_SUPPORTED, 1, {}};
  *found = 1;
}

void list_algorithms(cublasLtHandle_t handle, cublasComputeType_t compute_type, cudaDataType scale_type,
                     cudaDataType a_type, cudaDataType b_type, cudaDataType c_type, cudaDataType d_type, int wanted,
                     int* ids, int* found) {
  context_of(handle, nullptr);
  require_valid(found != nullptr);
  *found = 0;
  require_valid(wanted > 0 && ids != nullptr);
  cublas::require_supported(takes_types(compute_type, scale_type, a_type, b_type, c_type, d_type));
  ids[0] = 0;
  *found = 1;
}

void initialize_algorithm(cublasLtHandle_t handle, cublasComputeType_t compute_type, cudaDataType scale_type,
                          cudaDataType a_type, cudaDataType b_type, cudaDataType c_type, cudaDataType d_type, int id,
                          cublasLtMatmulAlgo_t* algorithm) {
  context_of(handle, nullptr);
  require_valid(algorithm != nullptr);
  cublas::require_supported(takes_types(compute_type, scale_type, a_type, b_type, c_type, d_type));
  *algorithm = algorithm_named(id);
}

// The result's own algorithm is left as it is.
void check_algorithm(cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor, cublasLtMatrixLayout_t a_layout,
                     cublasLtMatrixLayout_t b_layout, cublasLtMatrixLayout_t c_layout, cublasLtMatrixLayout_t d_layout,
                     const cublasLtMatmulAlgo_t* algorithm, cublasLtMatmulHeuristicResult_t* result) {
  check_product(handle, descriptor, a_layout, b_layout, c_layout, d_layout);
  require_valid(algorithm != nullptr && result != nullptr);
  result->workspaceSize = 0;
  result->state = CUBLAS_STATUS_SUCCESS;
  result->wavesCount = 1;
}

void get_capability(const cublasLtMatmulAlgo_t* algorithm, cublasLtMatmulAlgoCapAttributes_t attribute, void* value,
                    size_t size, size_t* written) {
  require_valid(algorithm != nullptr);
  const auto give = [&](auto answer) { get_field(&answer, {0, sizeof(answer)}, value, size, written); };
  switch (attribute) {
    case CUBLASLT_ALGO_CAP_TILE_IDS:
    case CUBLASLT_ALGO_CAP_STAGES_IDS:
      // Both lists are empty.
      require_valid(size == 0 ? written != nullptr : value != nullptr);
      if (written != nullptr) *written = 0;
      return;
    case CUBLASLT_ALGO_CAP_SPLITK_SUPPORT:
    case CUBLASLT_ALGO_CAP_REDUCTION_SCHEME_MASK:
    case CUBLASLT_ALGO_CAP_CTA_SWIZZLING_SUPPORT:
    case CUBLASLT_ALGO_CAP_UPLO_SUPPORT:
    case CUBLASLT_ALGO_CAP_CUSTOM_OPTION_MAX:
    case CUBLASLT_ALGO_CAP_CUSTOM_MEMORY_ORDER:
    case CUBLASLT_ALGO_CAP_FLOATING_POINT_EMULATION_SUPPORT:
    case CUBLASLT_ALGO_CAP_LD_NEGATIVE: return give(0);
    case CUBLASLT_ALGO_CAP_STRIDED_BATCH_SUPPORT:
    case CUBLASLT_ALGO_CAP_POINTER_ARRAY_BATCH_SUPPORT:
    case CUBLASLT_ALGO_CAP_OUT_OF_PLACE_RESULT_SUPPORT: return give(1);
    // These two have every bit, up to that of the last choice.
    case CUBLASLT_ALGO_CAP_POINTER_MODE_MASK:
      return give(2 * CUBLASLT_POINTER_MODE_MASK_ALPHA_DEVICE_VECTOR_BETA_HOST - 1);
    case CUBLASLT_ALGO_CAP_EPILOGUE_MASK: return give(2 * CUBLASLT_EPILOGUE_BGRADB - 1);
    // The BLAS beneath does not say which instructions it uses.
    case CUBLASLT_ALGO_CAP_NUMERICAL_IMPL_FLAGS: return give(uint64_t{0});
    // It asks for no more than an element's own alignment.
    case CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_A_BYTES:
    case CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_B_BYTES:
    case CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_C_BYTES:
    case CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_D_BYTES: return give(1);
  }
  libraries::refuse(CUBLAS_STATUS_INVALID_VALUE);
}

void configure(cublasLtMatmulAlgo_t* algorithm, cublasLtMatmulAlgoConfigAttributes_t attribute, const void* value,
               size_t size) {
  require_valid(attribute != CUBLASLT_ALGO_CONFIG_ID);
  set_attribute(algorithm, attribute, value, size);
}

}  // namespace lockstep::detail::cublasLt
