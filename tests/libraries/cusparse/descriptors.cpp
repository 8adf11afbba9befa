// Handles and descriptors: what they keep, and what they refuse.
#include <string>

#include "operands.hpp"

namespace {

// Everything that a getter can give. Pointer is void* or const void*.
template <class Pointer>
struct Fields {
  int64_t rows = -1, columns = -1, count = -1;
  Pointer offsets = nullptr, indices = nullptr, values = nullptr;
  cusparseIndexType_t offset_type = narrow, index_type = narrow;
  cusparseIndexBase_t base = from_zero;
  cudaDataType type = CUDA_R_32F;
  cusparseOrder_t order = by_column;
};

struct Arrays {
  DeviceArray<double> all{12};
  void* offsets = all;
  void* indices = all + 4;
  void* values = all + 8;

  template <class Pointer>
  bool are_in(const Fields<Pointer>& got) const {
    return got.rows == 2 && got.columns == 3 && got.count == 4 && got.offsets == offsets && got.indices == indices &&
           got.values == values && got.index_type == wide && got.base == from_one && got.type == CUDA_R_64F;
  }
};

template <class Descriptor, class Pointer, class Create, class Get>
void check_compressed(Create create, Get get) {
  const Arrays arrays;
  Descriptor matrix = nullptr;
  Fields<Pointer> got;
  OK(create(&matrix, 2, 3, 4, arrays.offsets, arrays.indices, arrays.values, wide, wide, from_one, CUDA_R_64F));
  OK(get(matrix, &got.rows, &got.columns, &got.count, &got.offsets, &got.indices, &got.values, &got.offset_type,
         &got.index_type, &got.base, &got.type));
  CHECK((arrays.are_in(got) && got.offset_type == wide));
  OK(cusparseDestroySpMat(matrix));
  const auto with = [&](int64_t columns, int64_t nnz, cusparseIndexType_t offset_type) {
    return create(&matrix, 2, columns, nnz, arrays.offsets, arrays.indices, arrays.values, offset_type, narrow,
                  from_zero, CUDA_R_32F);
  };
  INVALID(with(-1, 0, narrow));
  INVALID(with(2, 5, narrow));
  INVALID(with(int64_t{1} << 32, 1, narrow));
  UNSUPPORTED(with(2, 1, wide));
}

template <class Descriptor, class Pointer, class Create, class Get, class GetValues>
void check_coordinates(Create create, Get get, GetValues get_values) {
  const Arrays arrays;
  Descriptor matrix = nullptr;
  Fields<Pointer> got;
  OK(create(&matrix, 2, 3, 4, arrays.offsets, arrays.indices, arrays.values, wide, from_one, CUDA_R_64F));
  OK(get(matrix, &got.rows, &got.columns, &got.count, &got.offsets, &got.indices, &got.values, &got.index_type,
         &got.base, &got.type));
  CHECK(arrays.are_in(got));
  OK(get_values(matrix, &got.offsets));
  CHECK(got.offsets == arrays.values);
  OK(cusparseDestroySpMat(matrix));
}

template <class Descriptor, class Pointer, class Create, class Get, class GetValues>
void check_sparse_vector(Create create, Get get, GetValues get_values) {
  const Arrays arrays;
  Descriptor vector = nullptr;
  Fields<Pointer> got;
  INVALID(create(&vector, 2, 3, arrays.indices, arrays.values, wide, from_one, CUDA_R_64F));
  OK(create(&vector, 5, 4, arrays.indices, arrays.values, wide, from_one, CUDA_R_64F));
  OK(cusparseSpVecGetIndexBase(vector, &got.base));
  OK(get_values(vector, &got.offsets));
  CHECK((got.base == from_one && got.offsets == arrays.values));
  OK(get(vector, &got.rows, &got.count, &got.indices, &got.values, &got.index_type, &got.base, &got.type));
  CHECK((got.rows == 5 && got.count == 4 && got.indices == arrays.indices && got.values == arrays.values));
  CHECK((got.index_type == wide && got.base == from_one && got.type == CUDA_R_64F));
  OK(cusparseDestroySpVec(vector));
}

template <class Descriptor, class Pointer, class Create, class Get, class GetValues>
void check_dense_vector(Create create, Get get, GetValues get_values) {
  const Arrays arrays;
  Descriptor vector = nullptr;
  Fields<Pointer> got;
  INVALID(create(&vector, -1, arrays.values, CUDA_R_64F));
  INVALID(create(&vector, 1, static_cast<char*>(arrays.values) + 1, CUDA_R_64F));
  OK(create(&vector, 4, arrays.values, CUDA_R_64F));
  OK(get(vector, &got.rows, &got.values, &got.type));
  OK(get_values(vector, &got.offsets));
  CHECK((got.rows == 4 && got.values == arrays.values && got.type == CUDA_R_64F && got.offsets == arrays.values));
  OK(cusparseDestroyDnVec(vector));
}

template <class Descriptor, class Pointer, class Create, class Get, class GetValues>
void check_dense_matrix(Create create, Get get, GetValues get_values) {
  const Arrays arrays;
  Descriptor matrix = nullptr;
  Fields<Pointer> got;
  INVALID(create(&matrix, 3, 2, 2, arrays.values, CUDA_R_64F, by_column));
  INVALID(create(&matrix, 2, 3, 2, arrays.values, CUDA_R_64F, by_row));
  OK(create(&matrix, 1, 3, 4, arrays.values, CUDA_R_64F, by_row));
  OK(get(matrix, &got.rows, &got.columns, &got.count, &got.values, &got.type, &got.order));
  OK(get_values(matrix, &got.offsets));
  CHECK((got.rows == 1 && got.columns == 3 && got.count == 4 && got.type == CUDA_R_64F && got.order == by_row));
  CHECK((got.values == arrays.values && got.offsets == arrays.values));
  OK(cusparseDestroyDnMat(matrix));
}

}  // namespace

TEST_CASE("a handle keeps its stream and pointer mode") {
  Library library(variants[1]);
  cudaStream_t stream = nullptr;
  cusparsePointerMode_t mode = CUSPARSE_POINTER_MODE_HOST;
  OK(cusparseGetStream(library, &stream));
  OK(cusparseGetPointerMode(library, &mode));
  CHECK((stream != nullptr && mode == CUSPARSE_POINTER_MODE_DEVICE));
  int version = 0;
  int major = 0;
  OK(cusparseGetVersion(library, &version));
  OK(cusparseGetProperty(MAJOR_VERSION, &major));
  CHECK((version / 1000 == CUSPARSE_VER_MAJOR && major == CUSPARSE_VER_MAJOR));
  INVALID(cusparseCreate(nullptr));
  INVALID(cusparseSetStream(nullptr, stream));
  INVALID(cusparseGetPointerMode(library, nullptr));
  OK(cusparseDestroy(nullptr));
  CHECK(std::string(cusparseGetErrorName(CUSPARSE_STATUS_ZERO_PIVOT)) == "CUSPARSE_STATUS_ZERO_PIVOT");
  CHECK(std::string(cusparseGetErrorString(CUSPARSE_STATUS_NOT_SUPPORTED)) == "operation not supported");
}

TEST_CASE("a legacy descriptor keeps its settings") {
  Library library(variants[1]);
  cusparseMatDescr_t description = library.description;
  CHECK(cusparseGetMatType(description) == CUSPARSE_MATRIX_TYPE_GENERAL);
  CHECK(cusparseGetMatFillMode(description) == CUSPARSE_FILL_MODE_LOWER);
  OK(cusparseSetMatType(description, CUSPARSE_MATRIX_TYPE_TRIANGULAR));
  OK(cusparseSetMatFillMode(description, CUSPARSE_FILL_MODE_UPPER));
  OK(cusparseSetMatDiagType(description, CUSPARSE_DIAG_TYPE_UNIT));
  CHECK(cusparseGetMatType(description) == CUSPARSE_MATRIX_TYPE_TRIANGULAR);
  CHECK(cusparseGetMatFillMode(description) == CUSPARSE_FILL_MODE_UPPER);
  CHECK(cusparseGetMatDiagType(description) == CUSPARSE_DIAG_TYPE_UNIT);
  CHECK(cusparseGetMatIndexBase(description) == from_one);
  CHECK(cusparseSetMatType(nullptr, CUSPARSE_MATRIX_TYPE_GENERAL) == CUSPARSE_STATUS_NOT_INITIALIZED);
}

TEST_CASE("descriptors give back what they were made with") {
  check_compressed<cusparseSpMatDescr_t, void*>(cusparseCreateCsr, cusparseCsrGet);
  check_compressed<cusparseSpMatDescr_t, void*>(cusparseCreateCsc, cusparseCscGet);
  check_compressed<cusparseConstSpMatDescr_t, const void*>(cusparseCreateConstCsr, cusparseConstCsrGet);
  check_compressed<cusparseConstSpMatDescr_t, const void*>(cusparseCreateConstCsc, cusparseConstCscGet);
  check_coordinates<cusparseSpMatDescr_t, void*>(cusparseCreateCoo, cusparseCooGet, cusparseSpMatGetValues);
  check_coordinates<cusparseConstSpMatDescr_t, const void*>(cusparseCreateConstCoo, cusparseConstCooGet,
                                                            cusparseConstSpMatGetValues);
  check_sparse_vector<cusparseSpVecDescr_t, void*>(cusparseCreateSpVec, cusparseSpVecGet, cusparseSpVecGetValues);
  check_sparse_vector<cusparseConstSpVecDescr_t, const void*>(cusparseCreateConstSpVec, cusparseConstSpVecGet,
                                                              cusparseConstSpVecGetValues);
  check_dense_vector<cusparseDnVecDescr_t, void*>(cusparseCreateDnVec, cusparseDnVecGet, cusparseDnVecGetValues);
  check_dense_vector<cusparseConstDnVecDescr_t, const void*>(cusparseCreateConstDnVec, cusparseConstDnVecGet,
                                                             cusparseConstDnVecGetValues);
  check_dense_matrix<cusparseDnMatDescr_t, void*>(cusparseCreateDnMat, cusparseDnMatGet, cusparseDnMatGetValues);
  check_dense_matrix<cusparseConstDnMatDescr_t, const void*>(cusparseCreateConstDnMat, cusparseConstDnMatGet,
                                                             cusparseConstDnMatGetValues);
}

TEST_CASE("setters change descriptors") {
  const Arrays arrays;
  const Matrix matrix = random_matrix(3, 3, CUDA_R_32F, 1);
  const SparseMatrix a(matrix, variants[2], csc);
  const DenseMatrix b(matrix);
  const DenseVector y(Numbers(3));
  cusparseSpVecDescr_t x = nullptr;
  OK(cusparseCreateSpVec(&x, 3, 0, nullptr, nullptr, narrow, from_zero, CUDA_R_32F));
  void* got[4] = {};
  OK(cusparseSpMatSetValues(a, arrays.values));
  OK(cusparseDnMatSetValues(b, arrays.values));
  OK(cusparseSpVecSetValues(x, arrays.values));
  OK(cusparseDnVecSetValues(y, arrays.values));
  OK(cusparseSpMatGetValues(a, &got[0]));
  OK(cusparseDnMatGetValues(b, &got[1]));
  OK(cusparseSpVecGetValues(x, &got[2]));
  OK(cusparseDnVecGetValues(y, &got[3]));
  for (void* values : got) CHECK(values == arrays.values);
  OK(cusparseDestroySpVec(x));

  cusparseFormat_t format = csr;
  cusparseIndexBase_t base = from_zero;
  OK(cusparseSpMatGetFormat(a, &format));
  OK(cusparseSpMatGetIndexBase(a, &base));
  CHECK((format == csc && base == from_one));
  INVALID(cusparseCsrSetPointers(a, arrays.offsets, arrays.indices, arrays.values));
  INVALID(cusparseSpMatGetSize(a, nullptr, nullptr, nullptr));

  cusparseFillMode_t modes[] = {CUSPARSE_FILL_MODE_UPPER, CUSPARSE_FILL_MODE_LOWER};
  INVALID(cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_FILL_MODE, modes, sizeof(modes)));
  OK(cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_FILL_MODE, &modes[0], sizeof(modes[0])));
  OK(cusparseSpMatGetAttribute(a, CUSPARSE_SPMAT_FILL_MODE, &modes[1], sizeof(modes[1])));
  CHECK(modes[1] == CUSPARSE_FILL_MODE_UPPER);

  int counts[2] = {};
  int64_t stride = 0;
  INVALID(cusparseDnMatSetStridedBatch(b, 0, 15));
  INVALID(cusparseDnMatSetStridedBatch(b, 2, 3));
  INVALID(cusparseCsrSetStridedBatch(a, 2, 1, 1));
  INVALID(cusparseCooSetStridedBatch(a, 2, 9));
  OK(cusparseDnMatSetStridedBatch(b, 2, 15));
  OK(cusparseCsrSetStridedBatch(a, 3, 0, 9));
  OK(cusparseDnMatGetStridedBatch(b, &counts[0], &stride));
  OK(cusparseSpMatGetStridedBatch(a, &counts[1]));
  CHECK((counts[0] == 2 && stride == 15 && counts[1] == 3));
}
