// Handles and descriptors. As NVIDIA's do, they accept null arrays, which a program may set later.
#include "descriptors.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>

namespace lockstep::detail::cusparse {
namespace {

struct StatusText {
  const char* name;
  const char* meaning;
};

StatusText text_of(int status) {
  static constexpr StatusText texts[] = {{"CUSPARSE_STATUS_SUCCESS", "success"},
                                         {"CUSPARSE_STATUS_NOT_INITIALIZED", "initialization error"},
                                         {"CUSPARSE_STATUS_ALLOC_FAILED", "out of memory"},
                                         {"CUSPARSE_STATUS_INVALID_VALUE", "invalid value"},
                                         {"CUSPARSE_STATUS_ARCH_MISMATCH", "architecture mismatch"},
                                         {"CUSPARSE_STATUS_MAPPING_ERROR", "texture memory mapping error"},
                                         {"CUSPARSE_STATUS_EXECUTION_FAILED", "kernel launch failure"},
                                         {"CUSPARSE_STATUS_INTERNAL_ERROR", "internal error"},
                                         {"CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED", "matrix type not supported"},
                                         {"CUSPARSE_STATUS_ZERO_PIVOT", "zero pivot"},
                                         {"CUSPARSE_STATUS_NOT_SUPPORTED", "operation not supported"},
                                         {"CUSPARSE_STATUS_INSUFFICIENT_RESOURCES", "insufficient resources"}};
  if (is_between(status, 0, std::size(texts) - 1)) return texts[status];
  return {"unrecognized error code", "unrecognized error code"};
}

template <class Value>
void set_setting(cusparseMatDescr_t description, Value cusparseMatDescr::* setting, Value value, int highest) {
  require(description != nullptr, CUSPARSE_STATUS_NOT_INITIALIZED);
  require_valid(is_between(value, 0, highest));
  description->*setting = value;
}

// These getters have no status with which to refuse a null pointer.
cusparseMatDescr settings_of(cusparseMatDescr_t description) {
  return description != nullptr ? *description : cusparseMatDescr{};
}

void* values_of(const void* values, cudaDataType type) {
  require_valid(is_between(type, CUDA_R_32F, CUDA_R_8F_E5M2));
  return aligned(values, size_of(type));
}

size_t index_size(cusparseIndexType_t type) { return size_t{1} << type; }

void check_indices(cusparseIndexType_t type, cusparseIndexBase_t base, int64_t largest) {
  require_valid(is_between(type, CUSPARSE_INDEX_16U, CUSPARSE_INDEX_64I) && is_between(base, 0, 1));
  require_valid(type == CUSPARSE_INDEX_64I || largest <= INT32_MAX);
}

// A stride of zero gives every member of the batch the same array.
bool is_stride(int64_t stride, int64_t length) { return stride == 0 || (stride > 0 && stride >= length); }

void check_attribute(cusparseSpMatAttribute_t attribute, const void* data, size_t size) {
  require_valid(is_between(attribute, 0, 1) && data != nullptr && size == sizeof(int));
}

}  // namespace

void set_stream(cusparseHandle_t handle, cudaStream_t stream) { given(handle).stream = stream; }
void get_stream(cusparseHandle_t handle, cudaStream_t* stream) { given(stream) = given(handle).stream; }

void set_pointer_mode(cusparseHandle_t handle, cusparsePointerMode_t mode) {
  require_valid(is_between(mode, 0, 1));
  given(handle).has_device_scalars = mode == CUSPARSE_POINTER_MODE_DEVICE;
}

void get_pointer_mode(cusparseHandle_t handle, cusparsePointerMode_t* mode) {
  given(mode) = given(handle).has_device_scalars ? CUSPARSE_POINTER_MODE_DEVICE : CUSPARSE_POINTER_MODE_HOST;
}

void get_version(cusparseHandle_t handle, int* version) {
  given(handle);
  given(version) = CUSPARSE_VERSION;
}

void get_property(libraryPropertyType type, int* value) {
  const int parts[] = {CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR, CUSPARSE_VER_PATCH};
  require_valid(is_between(type, MAJOR_VERSION, PATCH_LEVEL));
  given(value) = parts[type];
}

const char* error_name(cusparseStatus_t status) { return text_of(status).name; }
const char* error_string(cusparseStatus_t status) { return text_of(status).meaning; }

void set_matrix_type(cusparseMatDescr_t description, cusparseMatrixType_t value) {
  set_setting(description, &cusparseMatDescr::matrix_type, value, CUSPARSE_MATRIX_TYPE_TRIANGULAR);
}

void set_fill_mode(cusparseMatDescr_t description, cusparseFillMode_t value) {
  set_setting(description, &cusparseMatDescr::fill_mode, value, CUSPARSE_FILL_MODE_UPPER);
}

void set_diagonal_type(cusparseMatDescr_t description, cusparseDiagType_t value) {
  set_setting(description, &cusparseMatDescr::diagonal_type, value, CUSPARSE_DIAG_TYPE_UNIT);
}

void set_base(cusparseMatDescr_t description, cusparseIndexBase_t value) {
  set_setting(description, &cusparseMatDescr::base, value, CUSPARSE_INDEX_BASE_ONE);
}

cusparseMatrixType_t matrix_type_of(cusparseMatDescr_t description) { return settings_of(description).matrix_type; }
cusparseFillMode_t fill_mode_of(cusparseMatDescr_t description) { return settings_of(description).fill_mode; }
cusparseDiagType_t diagonal_type_of(cusparseMatDescr_t description) { return settings_of(description).diagonal_type; }
cusparseIndexBase_t base_of(cusparseMatDescr_t description) { return settings_of(description).base; }

void* aligned(const void* first, size_t size) {
  require_valid(size == 0 || reinterpret_cast<uintptr_t>(first) % size == 0);
  return const_cast<void*>(first);
}

void create_dense_vector(DescriptorOut<cusparseDnVecDescr> vector, int64_t size, const void* values,
                         cudaDataType type) {
  require_valid(size >= 0);
  vector.set({size, values_of(values, type), type});
}

void get_dense_vector(cusparseConstDnVecDescr_t vector, int64_t* size, AddressOut values, cudaDataType* type) {
  get_values(vector, values);
  given(size) = vector->size;
  given(type) = vector->type;
}

void create_dense_matrix(DescriptorOut<cusparseDnMatDescr> matrix, int64_t rows, int64_t columns, int64_t ld,
                         const void* values, cudaDataType type, cusparseOrder_t order) {
  require_valid(rows >= 0 && columns >= 0 && is_between(order, CUSPARSE_ORDER_COL, CUSPARSE_ORDER_ROW));
  require_valid(ld >= (order == CUSPARSE_ORDER_COL ? rows : columns));
  matrix.set({rows, columns, ld, values_of(values, type), type, order});
}

void get_dense_matrix(cusparseConstDnMatDescr_t matrix, int64_t* rows, int64_t* columns, int64_t* ld, AddressOut values,
                      cudaDataType* type, cusparseOrder_t* order) {
  get_values(matrix, values);
  given(rows) = matrix->rows;
  given(columns) = matrix->columns;
  given(ld) = matrix->ld;
  given(type) = matrix->type;
  given(order) = matrix->order;
}

void set_dense_batch(cusparseDnMatDescr_t matrix, int count, int64_t stride) {
  given(matrix);
  require_valid(count > 0 && is_stride(stride, matrix->rows * matrix->columns));
  matrix->batch_count = count;
  matrix->batch_stride = stride;
}

void get_dense_batch(cusparseConstDnMatDescr_t matrix, int* count, int64_t* stride) {
  given(count) = given(matrix).batch_count;
  given(stride) = matrix->batch_stride;
}

void create_sparse_vector(DescriptorOut<cusparseSpVecDescr> vector, int64_t size, int64_t nnz, const void* indices,
                          const void* values, cusparseIndexType_t index_type, cusparseIndexBase_t base,
                          cudaDataType type) {
  require_valid(nnz >= 0 && nnz <= size);
  check_indices(index_type, base, size);
  vector.set({size, nnz, aligned(indices, index_size(index_type)), values_of(values, type), index_type, base, type});
}

void get_sparse_vector(cusparseConstSpVecDescr_t vector, int64_t* size, int64_t* nnz, AddressOut indices,
                       AddressOut values, cusparseIndexType_t* index_type, cusparseIndexBase_t* base,
                       cudaDataType* type) {
  get_values(vector, values);
  given(size) = vector->size;
  given(nnz) = vector->nnz;
  given(indices.place) = vector->indices;
  given(index_type) = vector->index_type;
  given(base) = vector->base;
  given(type) = vector->type;
}

void create_sparse_matrix(cusparseFormat_t format, DescriptorOut<cusparseSpMatDescr> matrix, int64_t rows,
                          int64_t columns, int64_t nnz, const void* offsets, const void* indices, const void* values,
                          cusparseIndexType_t offset_type, cusparseIndexType_t index_type, cusparseIndexBase_t base,
                          cudaDataType type) {
  int64_t places = 0;
  require_valid(rows >= 0 && columns >= 0 && nnz >= 0);
  require_valid(__builtin_mul_overflow(rows, columns, &places) || nnz <= places);
  check_indices(offset_type, base, nnz);
  check_indices(index_type, base, std::max(rows, columns));
  require_supported(offset_type == index_type);
  const size_t size = index_size(index_type);
  matrix.set({format, rows, columns, nnz, aligned(offsets, size), aligned(indices, size), values_of(values, type),
              index_type, base, type});
}

void get_sparse_matrix(cusparseFormat_t format, cusparseConstSpMatDescr_t matrix, int64_t* rows, int64_t* columns,
                       int64_t* nnz, AddressOut offsets, AddressOut indices, AddressOut values,
                       cusparseIndexType_t* offset_type, cusparseIndexType_t* index_type, cusparseIndexBase_t* base,
                       cudaDataType* type) {
  require_valid(given(matrix).format == format);
  get_size(matrix, rows, columns, nnz);
  get_values(matrix, values);
  given(offsets.place) = matrix->offsets;
  given(indices.place) = matrix->indices;
  given(offset_type) = given(index_type) = matrix->index_type;
  given(base) = matrix->base;
  given(type) = matrix->type;
}

void set_arrays(cusparseFormat_t format, cusparseSpMatDescr_t matrix, void* offsets, void* indices, void* values) {
  require_valid(given(matrix).format == format);
  for (void* array : {offsets, indices}) aligned(array, index_size(matrix->index_type));
  set_values(matrix, values);
  matrix->offsets = offsets;
  matrix->indices = indices;
}

void create_coordinates(DescriptorOut<cusparseSpMatDescr> matrix, int64_t rows, int64_t columns, int64_t nnz,
                        const void* row_indices, const void* column_indices, const void* values,
                        cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type) {
  create_sparse_matrix(CUSPARSE_FORMAT_COO, matrix, rows, columns, nnz, row_indices, column_indices, values, index_type,
                       index_type, base, type);
}

void get_coordinates(cusparseConstSpMatDescr_t matrix, int64_t* rows, int64_t* columns, int64_t* nnz,
                     AddressOut row_indices, AddressOut column_indices, AddressOut values,
                     cusparseIndexType_t* index_type, cusparseIndexBase_t* base, cudaDataType* type) {
  get_sparse_matrix(CUSPARSE_FORMAT_COO, matrix, rows, columns, nnz, row_indices, column_indices, values, index_type,
                    index_type, base, type);
}

void get_format(cusparseConstSpMatDescr_t matrix, cusparseFormat_t* format) { given(format) = given(matrix).format; }

void get_size(cusparseConstSpMatDescr_t matrix, int64_t* rows, int64_t* columns, int64_t* nnz) {
  given(rows) = given(matrix).rows;
  given(columns) = matrix->columns;
  given(nnz) = matrix->nnz;
}

void get_attribute(cusparseConstSpMatDescr_t matrix, cusparseSpMatAttribute_t attribute, void* data, size_t size) {
  given(matrix);
  check_attribute(attribute, data, size);
  const int value = attribute == CUSPARSE_SPMAT_FILL_MODE ? int{matrix->fill_mode} : int{matrix->diagonal_type};
  std::memcpy(data, &value, size);
}

void set_attribute(cusparseSpMatDescr_t matrix, cusparseSpMatAttribute_t attribute, const void* data, size_t size) {
  given(matrix);
  check_attribute(attribute, data, size);
  int value = 0;
  std::memcpy(&value, data, size);
  require_valid(is_between(value, 0, 1));
  if (attribute == CUSPARSE_SPMAT_FILL_MODE) {
    matrix->fill_mode = static_cast<cusparseFillMode_t>(value);
  } else {
    matrix->diagonal_type = static_cast<cusparseDiagType_t>(value);
  }
}

void get_sparse_batch(cusparseConstSpMatDescr_t matrix, int* count) { given(count) = given(matrix).batch_count; }

void set_compressed_batch(cusparseSpMatDescr_t matrix, int count, int64_t offset_stride, int64_t entry_stride) {
  require_valid(given(matrix).format != CUSPARSE_FORMAT_COO && count > 0 && is_stride(entry_stride, matrix->nnz));
  require_valid(is_stride(offset_stride, matrix->format == CUSPARSE_FORMAT_CSR ? matrix->rows : matrix->columns));
  matrix->batch_count = count;
  matrix->offset_stride = offset_stride;
  matrix->entry_stride = entry_stride;
}

void set_coordinate_batch(cusparseSpMatDescr_t matrix, int count, int64_t stride) {
  require_valid(given(matrix).format == CUSPARSE_FORMAT_COO && count > 0 && is_stride(stride, matrix->nnz));
  matrix->batch_count = count;
  matrix->offset_stride = matrix->entry_stride = stride;
}

}  // namespace lockstep::detail::cusparse
