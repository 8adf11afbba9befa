// On the CPU, an index that is out of range fails the device. On a GPU, what it does is undefined.
#include "operands.hpp"

namespace {

// `call` gets a 3 x 3 matrix with those offsets, or row indices, and those column indices.
template <class Call>
void check_failure(cusparseFormat_t format, const Numbers& offsets, const Numbers& indices, const Call& call) {
  {
    Library library;
    const SparseMatrix a({3, 3, {{0, 0, 1}, {1, 1, 1}, {2, 2, 1}}}, {}, format);
    const DenseVector x(Numbers(3));
    const DenseMatrix dense({3, 3, {}});
    a.offsets.write(offsets);
    a.indices.write(indices);
    call(library, a, x, dense);
    CHECK(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
  }
  cudaDeviceReset();
  cudaGetLastError();
}

}  // namespace

TEST_CASE("an index out of range fails the device") {
  const float one = 1;
  for (const cusparseOperation_t op : {plain, transposed}) {
    const auto multiply = [&](Library& library, const SparseMatrix& a, const DenseVector& x, const DenseMatrix&) {
      cusparseSpMV(library, op, &one, a, x, &one, x, CUDA_R_32F, {}, nullptr);
    };
    check_failure(csr, {0, 1, 2, 3}, {0, 3, 2}, multiply);
    check_failure(csr, {0, 1, 2, 4}, {0, 1, 2}, multiply);
    check_failure(csr, {0, 9, 2, 3}, {0, 1, 2}, multiply);
    check_failure(coo, {0, 1, 3}, {0, 1, 2}, multiply);
    check_failure(coo, {0, -1, 2}, {0, 1, 2}, multiply);
  }
  check_failure(csc, {0, 1, 2, 3}, {0, -1, 2},
                [](Library& library, const SparseMatrix& a, const DenseVector&, const DenseMatrix& dense) {
                  cusparseSparseToDense(library, a, dense, {}, nullptr);
                });
}
