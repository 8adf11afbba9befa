// Handles, transfers, empty sizes and bad arguments.
#include <string>

#include "operands.hpp"

TEST_CASE("a handle keeps its settings") {
  ok(cublasCreate(&handle));
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointers = CUBLAS_POINTER_MODE_DEVICE;
  cublasMath_t math = CUBLAS_DEFAULT_MATH;
  cublasAtomicsMode_t atomics = CUBLAS_ATOMICS_NOT_ALLOWED;
  const DeviceArray<char> workspace(1 << 20);
  ok(cublasSetStream(handle, cudaStreamPerThread));
  ok(cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH));
  gives(invalid, cublasSetMathMode(handle, static_cast<cublasMath_t>(77)));
  ok(cublasSetAtomicsMode(handle, CUBLAS_ATOMICS_ALLOWED));
  ok(cublasSetWorkspace(handle, workspace, 1 << 20));
  ok(cublasGetStream(handle, &stream));
  ok(cublasGetPointerMode(handle, &pointers));
  ok(cublasGetMathMode(handle, &math));
  ok(cublasGetAtomicsMode(handle, &atomics));
  CHECK((stream == cudaStreamPerThread && pointers == CUBLAS_POINTER_MODE_HOST));
  CHECK((math == CUBLAS_TF32_TENSOR_OP_MATH && atomics == CUBLAS_ATOMICS_ALLOWED));
  int version = 0, major = 0;
  ok(cublasGetVersion(handle, &version));
  ok(cublasGetProperty(MAJOR_VERSION, &major));
  CHECK((version / 10000 == CUBLAS_VER_MAJOR && major == CUBLAS_VER_MAJOR));
  CHECK(std::string(cublasGetStatusName(invalid)) == "CUBLAS_STATUS_INVALID_VALUE");
  CHECK(std::string(cublasGetStatusString(invalid)) != cublasGetStatusString(unsupported));
  ok(cublasDestroy(handle));
  gives(CUBLAS_STATUS_NOT_INITIALIZED, cublasSetStream(nullptr, nullptr));
  gives(CUBLAS_STATUS_NOT_INITIALIZED, cublasDestroy(nullptr));
  gives(CUBLAS_STATUS_NOT_INITIALIZED, cublasSscal(nullptr, 1, nullptr, nullptr, 1));
}

TEST_CASE("destroying a handle waits for the device") {
  ok(cublasCreate(&handle));
  CHECK(waits_for_device([] { ok(cublasDestroy(handle)); }));
}

TEST_CASE("vectors and matrices go to the device and back") {
  using Values = std::vector<int>;
  const Values from = {1, 2, 3, 4, 5, 6};
  const int size = sizeof(int);
  for (const bool is_async : {false, true}) {
    const DeviceArray<int> vector(6), matrix(6);
    Values elements(3), columns(4);
    ok(is_async ? cublasSetVectorAsync(3, size, from.data(), 1, vector, 2, nullptr)
                : cublasSetVector(3, size, from.data(), 1, vector, 2));
    ok(is_async ? cublasGetVectorAsync(3, size, vector, 1, elements.data(), 1, nullptr)
                : cublasGetVector(3, size, vector, 1, elements.data(), 1));
    ok(is_async ? cublasSetMatrixAsync(2, 2, size, from.data(), 4, matrix, 3, nullptr)
                : cublasSetMatrix(2, 2, size, from.data(), 4, matrix, 3));
    ok(is_async ? cublasGetMatrixAsync(2, 2, size, matrix, 3, columns.data(), 2, nullptr)
                : cublasGetMatrix(2, 2, size, matrix, 3, columns.data(), 2));
    CHECK((vector.read() == Values{1, 0, 2, 0, 3, 0} && elements == Values{1, 0, 2}));
    CHECK((matrix.read() == Values{1, 2, 0, 5, 6, 0} && columns == Values{1, 2, 5, 6}));
    ok(cublasSetVector(0, size, from.data(), 1, vector, 1));
    gives(invalid, cublasSetVector(1, size, from.data(), -1, vector, 1));
    gives(invalid, cublasGetMatrix(-1, 1, size, matrix, 1, columns.data(), 1));
    gives(invalid, cublasGetMatrix(1, 1, 0, matrix, 1, columns.data(), 1));
  }
}

TEST_CASE("a scalar in host memory is read at the call, and the work outlives the handle") {
  const DeviceArray<double> x(std::vector<double>(1000, 1));
  ok(cublasCreate(&handle));
  double alpha = 0;
  for (int i = 2; i <= 6; ++i) ok(cublasDscal(handle, 1000, &(alpha = i), x, 1));
  alpha = 0;
  ok(cublasDestroy(handle));
  CHECK(x.read()[999] == 720);
}

TEST_CASE("gemm refuses a null matrix that it would use") {
  const DeviceArray<float> a(4), c(4);
  const float one = 1, zero = 0;
  ok(cublasCreate(&handle));
  gives(invalid, cublasSgemm(handle, as_is, as_is, 2, 2, 2, &one, nullptr, 2, a, 2, &zero, c, 2));
  gives(invalid, cublasSgemm(handle, as_is, as_is, 2, 2, 2, &one, a, 2, a, 2, &zero, nullptr, 2));
  ok(cublasSgemm(handle, as_is, as_is, 2, 2, 2, &zero, nullptr, 2, nullptr, 2, &zero, c, 2));
  ok(cublasDestroy(handle));
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
}

TEST_CASE("a norm does not overflow or vanish") {
  in_both_modes([] {
    for (const double scale : {1e200, 1e-200}) {
      const Operand x(CUDA_R_64F, constant(4, 1, scale));
      const Scalar norm(CUDA_R_64F);
      ok(cublasDnrm2(handle, 4, x, 1, norm));
#ifndef __HIP_PLATFORM_AMD__  // rocBLAS sums the squares as they are.
      expect_near(CUDA_R_64F, norm.read() / scale, Number(2));
#endif
    }
  });
}

TEST_CASE("empty sizes change nothing, and bad arguments are refused") {
  for_each_type([](Type type) {
    const Operand a(type, random(type, 4, 4)), c(type, random(type, 4, 4));
    const Scalar s(type, 2);
    const DeviceArray<int> numbers(8);
    int info = 0;
    // Each call has a size, a leading dimension and an increment. Those with `n` of 0 and 2 are in range.
    const auto check_all = [&](cublasStatus_t status, int n, int ld, int step) {
      CAPTURE(n);
      CAPTURE(ld);
      CAPTURE(step);
      gives(status, BLAS(gbmv, as_is, n, 2, 1, 0, s, a, ld, a, 1, s, c, step));
      gives(status, BLAS(symv, lower, n, s, a, ld, a, step, s, c, 1));
      gives(status, MIXED(symv, hemv, lower, n, s, a, ld, a, 1, s, c, step));
      gives(status, MIXED(sbmv, hbmv, lower, n, 1, s, a, ld, a, step, s, c, 1));
      gives(status, BLAS(trmv, lower, as_is, non_unit, n, a, ld, c, step));
      gives(status, BLAS(trsv, lower, as_is, non_unit, n, a, ld, c, step));
      gives(status, BLAS(tbmv, lower, as_is, non_unit, n, 1, a, ld, c, step));
      gives(status, BLAS(tbsv, lower, as_is, non_unit, n, 1, a, ld, c, step));
      gives(status, MIXED(ger, geru, 2, n, s, a, step, a, 1, c, ld));
      gives(status, MIXED(ger, gerc, n, 2, s, a, 1, a, step, c, ld));
      gives(status, BLAS(syr, upper, n, s, a, step, c, ld));
      gives(status, BLAS(syr2, upper, n, s, a, 1, a, step, c, ld));
      gives(status, MIXED(syr, her, upper, n, s, a, step, c, ld));
      gives(status, MIXED(syr2, her2, upper, n, s, a, 1, a, step, c, ld));
      if (ld > 1) {
        gives(status, MIXED(spmv, hpmv, upper, n, s, a, a, step, s, c, 1));
        gives(status, BLAS(tpmv, upper, as_is, non_unit, n, a, c, step));
        gives(status, BLAS(tpsv, upper, as_is, non_unit, n, a, c, step));
        gives(status, MIXED(spr, hpr, upper, n, s, a, step, c));
        gives(status, MIXED(spr2, hpr2, upper, n, s, a, 1, a, step, c));
      }
      if (step == 0) return;
      const cublasStatus_t of_gemv = n < 0 ? CUBLAS_STATUS_SUCCESS : status;
      gives(of_gemv, BLAS(gemv, as_is, 2, n, s, a, ld, a, 1, s, c, 1));
      gives(of_gemv, BLAS(gemvBatched, as_is, 2, n, s, a.list(), ld, a.list(), 1, s, c.list(), 1, 1));
      gives(of_gemv, BLAS(gemvStridedBatched, as_is, 2, n, s, a, ld, 0, a, 1, 0, s, c, 1, 0, 1));
      gives(status, BLAS(gemm, as_is, as_is, 2, n, 2, s, a, 2, a, ld, s, c, 2));
      gives(status, BLAS(gemmBatched, as_is, as_is, 2, 2, 2, s, a.list(), ld, a.list(), 2, s, c.list(), 2, n));
      gives(status, BLAS(gemmStridedBatched, as_is, as_is, n, 2, 2, s, a, 2, 0, a, 2, 0, s, c, ld, 0, 1));
      gives(status, BLAS(symm, left, lower, 2, n, s, a, ld, a, 2, s, c, 2));
      gives(status, MIXED(symm, hemm, left, lower, n, 2, s, a, 2, a, 2, s, c, ld));
      gives(status, BLAS(syrk, lower, transposed, n, 2, s, a, ld, s, c, 2));
      gives(status, BLAS(syr2k, lower, as_is, n, 2, s, a, 2, a, ld, s, c, 2));
      gives(status, BLAS(syrkx, lower, as_is, n, 2, s, a, 2, a, 2, s, c, ld));
      gives(status, MIXED(syrk, herk, lower, as_is, n, 2, s, a, ld, s, c, 2));
      gives(status, MIXED(syr2k, her2k, lower, as_is, n, 2, s, a, 2, a, ld, s, c, 2));
      gives(status, MIXED(syrkx, herkx, lower, as_is, n, 2, s, a, 2, a, 2, s, c, ld));
      gives(status, BLAS(trmm, left, lower, as_is, non_unit, 2, n, s, a, ld, a, 2, c, 2));
      gives(status, BLAS(trsm, left, lower, as_is, non_unit, n, 2, s, a, 2, c, ld));
      gives(status, BLAS(trsmBatched, left, lower, as_is, non_unit, 2, n, s, a.list(), ld, c.list(), 2, 1));
      gives(status, BLAS(geam, as_is, as_is, n, 2, s, a, 2, s, a, ld, c, 2));
      gives(status, BLAS(dgmm, left, 2, n, a, ld, a, 1, c, 2));
      gives(status, BLAS(tpttr, lower, n, a, c, ld));
      gives(status, BLAS(trttp, lower, n, a, ld, c));
      gives(status, BLAS(getrfBatched, n, c.list(), ld, numbers, numbers + 4, 1));
      gives(status, BLAS(getriBatched, n, a.list(), ld, nullptr, c.list(), 2, numbers, 1));
      gives(status, BLAS(matinvBatched, n, a.list(), ld, c.list(), 2, numbers, 1));
      gives(status, BLAS(getrsBatched, as_is, n, 1, a.list(), ld, nullptr, c.list(), 2, &info, 1));
      CHECK(info == (n == 0 ? 0 : n < 0 ? -2 : -5));
      gives(status, BLAS(geqrfBatched, 2, n, c.list(), ld, a.list(), &info, 1));
      CHECK(info == (n == 0 ? 0 : n < 0 ? -2 : -4));
      gives(status, BLAS(gelsBatched, as_is, 2, n, 1, a.list(), ld, c.list(), 2, &info, numbers, 1));
      CHECK(info == (n == 0 ? 0 : n < 0 ? -3 : -5));
    };
    check_all(CUBLAS_STATUS_SUCCESS, 0, 2, 1);
    check_all(invalid, -1, 2, 1);
    check_all(invalid, 2, 1, 1);
    check_all(invalid, 2, 2, 0);
    gives(invalid, BLAS(gemm, CUBLAS_OP_CONJG, as_is, 2, 2, 2, s, a, 2, a, 2, s, c, 2));
    gives(invalid, BLAS(gemm, as_is, as_is, 2, 2, 2, nullptr, a, 2, a, 2, s, c, 2));
    gives(invalid, BLAS(trsv, CUBLAS_FILL_MODE_FULL, as_is, non_unit, 2, a, 2, c, 1));
    gives(invalid, BLAS(geam, transposed, as_is, 2, 2, s, c, 2, s, a, 2, c, 2));
    gives(invalid, BLAS(matinvBatched, 33, a.list(), 33, c.list(), 33, numbers, 1));
    ok(BLAS(gemv, as_is, -1, 2, s, a, 2, a, 1, s, c, 1));
    gives(invalid, BLAS(gelsBatched, as_is, 2, 2, 1, a.list(), 2, c.list(), 1, &info, numbers, 1));
    CHECK(info == -7);
    gives(invalid, BLAS(gelsBatched, as_is, 2, 2, 1, a.list(), 2, c.list(), 2, &info, numbers, -1));
    CHECK(info == -8);
    gives(invalid, BLAS(getrsBatched, as_is, 2, 1, a.list(), 2, nullptr, c.list(), 1, &info, 1));
    CHECK(info == -8);
    gives(unsupported, BLAS(gelsBatched, transposed, 2, 2, 1, a.list(), 2, c.list(), 2, &info, numbers, 1));
    a.expect(a.value);
    c.expect(c.value);
  });
}
