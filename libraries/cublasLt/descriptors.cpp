#include "descriptors.hpp"

#include <cstddef>

#define LOCKSTEP_FIELD(Contents, member) {offsetof(Contents, member), sizeof(std::declval<Contents&>().member)}

namespace lockstep::detail::cublasLt {
namespace {

template <class Opaque, class Contents>
void fill(Opaque* descriptor, size_t size, const Contents& contents) {
  static_assert(sizeof(Contents) <= sizeof(Opaque));
  require_valid(descriptor != nullptr);
  libraries::require(size >= sizeof(Opaque), CUBLAS_STATUS_ALLOC_FAILED);
  std::memcpy(descriptor, &contents, sizeof(contents));
}

}  // namespace

void create(cublasLtHandle_t* handle) {
  require_valid(handle != nullptr);
  cublasHandle_t made = nullptr;
  cublas::create(&made);
  *handle = reinterpret_cast<cublasLtHandle_t>(made);
}

void destroy(cublasLtHandle_t handle) { cublas::destroy(reinterpret_cast<cublasHandle_t>(handle)); }

void initialize(cublasLtMatrixLayout_t layout, size_t size, cudaDataType type, uint64_t rows, uint64_t columns,
                int64_t ld) {
  fill(layout, size, Layout{type, CUBLASLT_ORDER_COL, rows, columns, ld});
}

void initialize(cublasLtMatmulDesc_t matmul, size_t size, cublasComputeType_t compute_type, cudaDataType scale_type) {
  fill(matmul, size, Matmul{compute_type, {scale_type}});
}

void initialize(cublasLtMatrixTransformDesc_t transform, size_t size, cudaDataType scale_type) {
  fill(transform, size, Transform{scale_type});
}
void initialize(cublasLtMatmulPreference_t preference, size_t size) { fill(preference, size, Preference{}); }

Field field_of(cublasLtMatrixLayoutAttribute_t attribute) {
  switch (attribute) {
    case CUBLASLT_MATRIX_LAYOUT_TYPE: return LOCKSTEP_FIELD(Layout, type);
    case CUBLASLT_MATRIX_LAYOUT_ORDER: return LOCKSTEP_FIELD(Layout, order);
    case CUBLASLT_MATRIX_LAYOUT_ROWS: return LOCKSTEP_FIELD(Layout, rows);
    case CUBLASLT_MATRIX_LAYOUT_COLS: return LOCKSTEP_FIELD(Layout, columns);
    case CUBLASLT_MATRIX_LAYOUT_LD: return LOCKSTEP_FIELD(Layout, ld);
    case CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT: return LOCKSTEP_FIELD(Layout, count);
    case CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET: return LOCKSTEP_FIELD(Layout, stride);
    case CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET: return LOCKSTEP_FIELD(Layout, plane_offset);
    case CUBLASLT_MATRIX_LAYOUT_BATCH_MODE: return LOCKSTEP_FIELD(Layout, batch_mode);
  }
  libraries::refuse(CUBLAS_STATUS_INVALID_VALUE);
}

Field field_of(cublasLtMatmulDescAttributes_t attribute) {
  switch (attribute) {
    case CUBLASLT_MATMUL_DESC_COMPUTE_TYPE: return LOCKSTEP_FIELD(Matmul, compute_type);
    case CUBLASLT_MATMUL_DESC_SCALE_TYPE: return LOCKSTEP_FIELD(Matmul, terms.scale_type);
    case CUBLASLT_MATMUL_DESC_POINTER_MODE: return LOCKSTEP_FIELD(Matmul, terms.pointer_mode);
    case CUBLASLT_MATMUL_DESC_TRANSA: return LOCKSTEP_FIELD(Matmul, terms.transa);
    case CUBLASLT_MATMUL_DESC_TRANSB: return LOCKSTEP_FIELD(Matmul, terms.transb);
    case CUBLASLT_MATMUL_DESC_TRANSC: return LOCKSTEP_FIELD(Matmul, transc);
    case CUBLASLT_MATMUL_DESC_FILL_MODE: return LOCKSTEP_FIELD(Matmul, fill);
    case CUBLASLT_MATMUL_DESC_EPILOGUE: return LOCKSTEP_FIELD(Matmul, epilogue);
    case CUBLASLT_MATMUL_DESC_BIAS_POINTER: return LOCKSTEP_FIELD(Matmul, bias);
    case CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE: return LOCKSTEP_FIELD(Matmul, bias_stride);
    case CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE: return LOCKSTEP_FIELD(Matmul, bias_type);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER: return LOCKSTEP_FIELD(Matmul, aux);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD: return LOCKSTEP_FIELD(Matmul, aux_ld);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE: return LOCKSTEP_FIELD(Matmul, aux_stride);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE: return LOCKSTEP_FIELD(Matmul, aux_type);
    case CUBLASLT_MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE: return LOCKSTEP_FIELD(Matmul, alpha_stride);
    case CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET: return LOCKSTEP_FIELD(Matmul, processors);
    case CUBLASLT_MATMUL_DESC_AMAX_D_POINTER: return LOCKSTEP_FIELD(Matmul, largest);
    case CUBLASLT_MATMUL_DESC_FAST_ACCUM: return LOCKSTEP_FIELD(Matmul, fast_accumulation);
    case CUBLASLT_MATMUL_DESC_A_SCALE_POINTER: return LOCKSTEP_FIELD(Matmul, scales[0]);
    case CUBLASLT_MATMUL_DESC_B_SCALE_POINTER: return LOCKSTEP_FIELD(Matmul, scales[1]);
    case CUBLASLT_MATMUL_DESC_C_SCALE_POINTER: return LOCKSTEP_FIELD(Matmul, scales[2]);
    case CUBLASLT_MATMUL_DESC_D_SCALE_POINTER: return LOCKSTEP_FIELD(Matmul, scales[3]);
    case CUBLASLT_MATMUL_DESC_A_SCALE_MODE: return LOCKSTEP_FIELD(Matmul, scale_modes[0]);
    case CUBLASLT_MATMUL_DESC_B_SCALE_MODE: return LOCKSTEP_FIELD(Matmul, scale_modes[1]);
    case CUBLASLT_MATMUL_DESC_C_SCALE_MODE: return LOCKSTEP_FIELD(Matmul, scale_modes[2]);
    case CUBLASLT_MATMUL_DESC_D_SCALE_MODE: return LOCKSTEP_FIELD(Matmul, scale_modes[3]);
  }
  libraries::refuse(CUBLAS_STATUS_INVALID_VALUE);
}

Field field_of(cublasLtMatrixTransformDescAttributes_t attribute) {
  switch (attribute) {
    case CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE: return LOCKSTEP_FIELD(Transform, scale_type);
    case CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE: return LOCKSTEP_FIELD(Transform, pointer_mode);
    case CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA: return LOCKSTEP_FIELD(Transform, transa);
    case CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSB: return LOCKSTEP_FIELD(Transform, transb);
  }
  libraries::refuse(CUBLAS_STATUS_INVALID_VALUE);
}

Field field_of(cublasLtMatmulPreferenceAttributes_t attribute) {
  switch (attribute) {
    case CUBLASLT_MATMUL_PREF_SEARCH_MODE: return LOCKSTEP_FIELD(Preference, search);
    case CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES: return LOCKSTEP_FIELD(Preference, workspace_bytes);
    case CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK: return LOCKSTEP_FIELD(Preference, reductions);
    case CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT: return LOCKSTEP_FIELD(Preference, waves);
    case CUBLASLT_MATMUL_PREF_IMPL_MASK: return LOCKSTEP_FIELD(Preference, implementations);
    case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES: return LOCKSTEP_FIELD(Preference, alignments[0]);
    case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES: return LOCKSTEP_FIELD(Preference, alignments[1]);
    case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES: return LOCKSTEP_FIELD(Preference, alignments[2]);
    case CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES: return LOCKSTEP_FIELD(Preference, alignments[3]);
  }
  libraries::refuse(CUBLAS_STATUS_INVALID_VALUE);
}

Field field_of(cublasLtMatmulAlgoConfigAttributes_t attribute) {
  switch (attribute) {
    case CUBLASLT_ALGO_CONFIG_ID: return LOCKSTEP_FIELD(Algorithm, id);
    case CUBLASLT_ALGO_CONFIG_TILE_ID: return LOCKSTEP_FIELD(Algorithm, tile);
    case CUBLASLT_ALGO_CONFIG_SPLITK_NUM: return LOCKSTEP_FIELD(Algorithm, splits);
    case CUBLASLT_ALGO_CONFIG_REDUCTION_SCHEME: return LOCKSTEP_FIELD(Algorithm, reduction);
    case CUBLASLT_ALGO_CONFIG_CTA_SWIZZLING: return LOCKSTEP_FIELD(Algorithm, swizzling);
    case CUBLASLT_ALGO_CONFIG_CUSTOM_OPTION: return LOCKSTEP_FIELD(Algorithm, option);
    case CUBLASLT_ALGO_CONFIG_STAGES_ID: return LOCKSTEP_FIELD(Algorithm, stages);
    case CUBLASLT_ALGO_CONFIG_INNER_SHAPE_ID: return LOCKSTEP_FIELD(Algorithm, inner_shape);
    case CUBLASLT_ALGO_CONFIG_CLUSTER_SHAPE_ID: return LOCKSTEP_FIELD(Algorithm, cluster_shape);
  }
  libraries::refuse(CUBLAS_STATUS_INVALID_VALUE);
}

void set_field(void* descriptor, Field field, const void* value, size_t size) {
  require_valid(descriptor != nullptr && value != nullptr && size == field.size);
  std::memcpy(static_cast<char*>(descriptor) + field.offset, value, size);
}

// With a size of zero, this only reports the size that is needed.
void get_field(const void* descriptor, Field field, void* value, size_t size, size_t* written) {
  require_valid(descriptor != nullptr && (size == 0 ? written != nullptr : value != nullptr && size == field.size));
  if (size != 0) std::memcpy(value, static_cast<const char*>(descriptor) + field.offset, size);
  if (written != nullptr) *written = field.size;
}

}  // namespace lockstep::detail::cublasLt
