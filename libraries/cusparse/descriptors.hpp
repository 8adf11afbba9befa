// The objects behind cuSPARSE's handles, and the calls that make, change and read them.
#pragma once

#include <cusparse.h>

#include "backend.hpp"
#include "libraries/common/calls.hpp"

struct cusparseContext : lockstep::detail::cusparse::backend::Context {
  cusparseContext() { library = lockstep::detail::cusparse::backend::open_library(); }
};

struct cusparseMatDescr {
  cusparseMatrixType_t matrix_type = CUSPARSE_MATRIX_TYPE_GENERAL;
  cusparseFillMode_t fill_mode = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal_type = CUSPARSE_DIAG_TYPE_NON_UNIT;
  cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
};

struct cusparseDnVecDescr {
  int64_t size;
  void* values;
  cudaDataType type;
};

struct cusparseDnMatDescr {
  int64_t rows;
  int64_t columns;
  int64_t ld;
  void* values;
  cudaDataType type;
  cusparseOrder_t order;
  int batch_count = 1;
  int64_t batch_stride = 0;
};

struct cusparseSpVecDescr {
  int64_t size;
  int64_t nnz;
  void* indices;
  void* values;
  cusparseIndexType_t index_type;
  cusparseIndexBase_t base;
  cudaDataType type;
};

struct cusparseSpMatDescr {
  cusparseFormat_t format;
  int64_t rows;
  int64_t columns;
  int64_t nnz;
  void* offsets;  // In COO, the row indices.
  void* indices;
  void* values;
  cusparseIndexType_t index_type;
  cusparseIndexBase_t base;
  cudaDataType type;
  cusparseFillMode_t fill_mode = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal_type = CUSPARSE_DIAG_TYPE_NON_UNIT;
  int batch_count = 1;
  int64_t offset_stride = 0;
  int64_t entry_stride = 0;
};

namespace lockstep::detail::cusparse {

using namespace libraries;

inline void require_valid(bool condition) { require(condition, CUSPARSE_STATUS_INVALID_VALUE); }
inline void require_supported(bool condition) { require(condition, CUSPARSE_STATUS_NOT_SUPPORTED); }

// A C program may pass any int as an enumeration.
inline bool is_between(int value, int lowest, int highest) { return lowest <= value && value <= highest; }

template <class Object>
Object& given(Object* object) {
  require_valid(object != nullptr);
  return *object;
}

template <class Object>
void create(Object** object) {
  Object*& place = given(object);
  place = new Object{};
}

template <class Object>
void destroy(Object* object) {
  delete object;
}

// Receives an array's address, for a getter and for its Const twin.
struct AddressOut {
  AddressOut(void** to) : place(const_cast<const void**>(to)) {}
  AddressOut(const void** to) : place(to) {}

  const void** place;
};

// Receives a new descriptor, for a call that creates one and for its Const twin.
template <class Object>
struct DescriptorOut {
  DescriptorOut(Object** to) : place(const_cast<const Object**>(to)) {}
  DescriptorOut(const Object** to) : place(to) {}

  void set(const Object& object) const {
    const Object*& descriptor = given(place);
    descriptor = new Object(object);
  }

  const Object** place;
};

void set_stream(cusparseHandle_t handle, cudaStream_t stream);
void get_stream(cusparseHandle_t handle, cudaStream_t* stream);
void set_pointer_mode(cusparseHandle_t handle, cusparsePointerMode_t mode);
void get_pointer_mode(cusparseHandle_t handle, cusparsePointerMode_t* mode);
void get_version(cusparseHandle_t handle, int* version);
void get_property(libraryPropertyType type, int* value);
const char* error_name(cusparseStatus_t status);
const char* error_string(cusparseStatus_t status);

void set_matrix_type(cusparseMatDescr_t description, cusparseMatrixType_t value);
void set_fill_mode(cusparseMatDescr_t description, cusparseFillMode_t value);
void set_diagonal_type(cusparseMatDescr_t description, cusparseDiagType_t value);
void set_base(cusparseMatDescr_t description, cusparseIndexBase_t value);
cusparseMatrixType_t matrix_type_of(cusparseMatDescr_t description);
cusparseFillMode_t fill_mode_of(cusparseMatDescr_t description);
cusparseDiagType_t diagonal_type_of(cusparseMatDescr_t description);
cusparseIndexBase_t base_of(cusparseMatDescr_t description);

// Refuses an address at which no element of that size can lie.
void* aligned(const void* first, size_t size);

template <class Object>
void get_values(Object* object, AddressOut values) {
  given(values.place) = given(object).values;
}

template <class Object>
void set_values(Object* object, void* values) {
  void* const first = aligned(values, size_of(given(object).type));
  object->values = first;
}

template <class Object>
void get_index_base(const Object* object, cusparseIndexBase_t* base) {
  given(base) = given(object).base;
}

void create_dense_vector(DescriptorOut<cusparseDnVecDescr> vector, int64_t size, const void* values, cudaDataType type);
void get_dense_vector(cusparseConstDnVecDescr_t vector, int64_t* size, AddressOut values, cudaDataType* type);
void create_dense_matrix(DescriptorOut<cusparseDnMatDescr> matrix, int64_t rows, int64_t columns, int64_t ld,
                         const void* values, cudaDataType type, cusparseOrder_t order);
void get_dense_matrix(cusparseConstDnMatDescr_t matrix, int64_t* rows, int64_t* columns, int64_t* ld, AddressOut values,
                      cudaDataType* type, cusparseOrder_t* order);
void set_dense_batch(cusparseDnMatDescr_t matrix, int count, int64_t stride);
void get_dense_batch(cusparseConstDnMatDescr_t matrix, int* count, int64_t* stride);

void create_sparse_vector(DescriptorOut<cusparseSpVecDescr> vector, int64_t size, int64_t nnz, const void* indices,
                          const void* values, cusparseIndexType_t index_type, cusparseIndexBase_t base,
                          cudaDataType type);
void get_sparse_vector(cusparseConstSpVecDescr_t vector, int64_t* size, int64_t* nnz, AddressOut indices,
                       AddressOut values, cusparseIndexType_t* index_type, cusparseIndexBase_t* base,
                       cudaDataType* type);

void create_sparse_matrix(cusparseFormat_t format, DescriptorOut<cusparseSpMatDescr> matrix, int64_t rows,
                          int64_t columns, int64_t nnz, const void* offsets, const void* indices, const void* values,
                          cusparseIndexType_t offset_type, cusparseIndexType_t index_type, cusparseIndexBase_t base,
                          cudaDataType type);
void get_sparse_matrix(cusparseFormat_t format, cusparseConstSpMatDescr_t matrix, int64_t* rows, int64_t* columns,
                       int64_t* nnz, AddressOut offsets, AddressOut indices, AddressOut values,
                       cusparseIndexType_t* offset_type, cusparseIndexType_t* index_type, cusparseIndexBase_t* base,
                       cudaDataType* type);
void set_arrays(cusparseFormat_t format, cusparseSpMatDescr_t matrix, void* offsets, void* indices, void* values);

template <cusparseFormat_t format, class... Arguments>
void create_compressed(Arguments... arguments) {
  create_sparse_matrix(format, arguments...);
}

template <cusparseFormat_t format, class... Arguments>
void get_compressed(Arguments... arguments) {
  get_sparse_matrix(format, arguments...);
}

template <cusparseFormat_t format, class... Arguments>
void set_pointers(Arguments... arguments) {
  set_arrays(format, arguments...);
}

void create_coordinates(DescriptorOut<cusparseSpMatDescr> matrix, int64_t rows, int64_t columns, int64_t nnz,
                        const void* row_indices, const void* column_indices, const void* values,
                        cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type);
void get_coordinates(cusparseConstSpMatDescr_t matrix, int64_t* rows, int64_t* columns, int64_t* nnz,
                     AddressOut row_indices, AddressOut column_indices, AddressOut values,
                     cusparseIndexType_t* index_type, cusparseIndexBase_t* base, cudaDataType* type);
void get_format(cusparseConstSpMatDescr_t matrix, cusparseFormat_t* format);
void get_size(cusparseConstSpMatDescr_t matrix, int64_t* rows, int64_t* columns, int64_t* nnz);
void get_attribute(cusparseConstSpMatDescr_t matrix, cusparseSpMatAttribute_t attribute, void* data, size_t size);
void set_attribute(cusparseSpMatDescr_t matrix, cusparseSpMatAttribute_t attribute, const void* data, size_t size);
void get_sparse_batch(cusparseConstSpMatDescr_t matrix, int* count);
void set_compressed_batch(cusparseSpMatDescr_t matrix, int count, int64_t offset_stride, int64_t entry_stride);
void set_coordinate_batch(cusparseSpMatDescr_t matrix, int count, int64_t stride);

}  // namespace lockstep::detail::cusparse
