// Calls of five libraries in a graph give what they give in a stream, on the data of each launch.
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "arrays.hpp"

#define REQUIRE_OK(...) REQUIRE(static_cast<int>(__VA_ARGS__) == 0)

namespace {

constexpr int side = 8, size = side * side;

class Replays {
 public:
  Replays() { REQUIRE_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking)); }
  Replays(const Replays&) = delete;
  ~Replays() { cudaStreamDestroy(stream); }

 protected:
  cudaGraphExec_t capture(const std::function<void()>& calls) const {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t program = nullptr;
    REQUIRE_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    calls();
    REQUIRE_OK(cudaStreamEndCapture(stream, &graph));
    REQUIRE_OK(cudaGraphInstantiate(&program, graph));
    REQUIRE_OK(cudaGraphDestroy(graph));
    return program;
  }

  // `calls` make `y` of `x` and `y`.
  void compare(const std::function<void()>& calls) {
    const cudaGraphExec_t program = capture(calls);
    CHECK(y.read() == std::vector<float>(size));
    for (int round = 0; round < 2; ++round) {
      std::vector<float> values(size);
      std::generate(values.begin(), values.end(), random_number);
      const auto result_of = [&](const std::function<void()>& run) {
        for (float* array : {x.data(), y.data()}) {
          REQUIRE_OK(cudaMemcpyAsync(array, values.data(), size * sizeof(float), cudaMemcpyDefault, stream));
        }
        run();
        return y.read();
      };
      const std::vector<float> replayed = result_of([&] { REQUIRE_OK(cudaGraphLaunch(program, stream)); });
      CHECK(replayed != values);
      CHECK(replayed == result_of(calls));
    }
    REQUIRE_OK(cudaGraphExecDestroy(program));
  }

  cudaStream_t stream = nullptr;
  DeviceArray<float> x{size}, y{size};
};

}  // namespace

TEST_CASE_FIXTURE(Replays, "cuBLAS") {
  cublasHandle_t handle = nullptr;
  REQUIRE_OK(cublasCreate(&handle));
  REQUIRE_OK(cublasSetStream(handle, stream));
  compare([&] {
    // The graph has its own copy of these.
    float alpha = 2, beta = 3;
    REQUIRE_OK(
        cublasSgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, side, side, side, &alpha, x, side, x, side, &beta, y, side));
    alpha = 5;
    REQUIRE_OK(cudaMemsetAsync(x, 0, side * sizeof(float), stream));
    REQUIRE_OK(cublasSaxpy(handle, size, &alpha, x, 1, y, 1));
    REQUIRE_OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
    REQUIRE_OK(cublasSdot(handle, size, x, 1, x, 1, y));
    REQUIRE_OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
  });
  REQUIRE_OK(cublasDestroy(handle));
}

TEST_CASE_FIXTURE(Replays, "cuFFT") {
  cufftHandle plan = 0;
  REQUIRE_OK(cufftPlan1d(&plan, size / 2, CUFFT_C2C, 1));
  REQUIRE_OK(cufftSetStream(plan, stream));
  compare([&] {
    REQUIRE_OK(cufftExecC2C(plan, reinterpret_cast<cufftComplex*>(x.data()), reinterpret_cast<cufftComplex*>(y.data()),
                            CUFFT_FORWARD));
  });
  REQUIRE_OK(cufftDestroy(plan));
}

TEST_CASE_FIXTURE(Replays, "cuSPARSE") {
  std::vector<int> numbers(size + 1);
  std::iota(numbers.begin(), numbers.end(), 0);
  const DeviceArray<int> diagonal(numbers);
  cusparseHandle_t handle = nullptr;
  cusparseSpMatDescr_t matrix = nullptr;
  cusparseDnVecDescr_t from = nullptr, to = nullptr;
  REQUIRE_OK(cusparseCreate(&handle));
  REQUIRE_OK(cusparseSetStream(handle, stream));
  REQUIRE_OK(cusparseCreateCsr(&matrix, size, size, size, diagonal, diagonal, x, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                               CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
  REQUIRE_OK(cusparseCreateDnVec(&from, size, x, CUDA_R_32F));
  REQUIRE_OK(cusparseCreateDnVec(&to, size, y, CUDA_R_32F));
  const float one = 1;
  size_t bytes = 0;
  const cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
  REQUIRE_OK(cusparseSpMV_bufferSize(handle, plain, &one, matrix, from, &one, to, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT,
                                     &bytes));
  const DeviceArray<char> buffer(bytes);
  compare([&] {
    REQUIRE_OK(
        cusparseSpMV(handle, plain, &one, matrix, from, &one, to, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, buffer));
  });
  for (const cusparseDnVecDescr_t vector : {from, to}) REQUIRE_OK(cusparseDestroyDnVec(vector));
  REQUIRE_OK(cusparseDestroySpMat(matrix));
  REQUIRE_OK(cusparseDestroy(handle));
}

TEST_CASE_FIXTURE(Replays, "cuSOLVER") {
  cusolverDnHandle_t handle = nullptr;
  REQUIRE_OK(cusolverDnCreate(&handle));
  REQUIRE_OK(cusolverDnSetStream(handle, stream));
  int count = 0;
  REQUIRE_OK(cusolverDnSgetrf_bufferSize(handle, side, side, y, side, &count));
  const DeviceArray<float> buffer(count);
  const DeviceArray<int> pivots(side), info(1);
  compare([&] { REQUIRE_OK(cusolverDnSgetrf(handle, side, side, y, side, buffer, pivots, info)); });
  REQUIRE_OK(cusolverDnDestroy(handle));
}

TEST_CASE_FIXTURE(Replays, "cuRAND") {
  curandGenerator_t captured = nullptr, plain = nullptr;
  for (curandGenerator_t* generator : {&captured, &plain}) {
    REQUIRE_OK(curandCreateGenerator(generator, CURAND_RNG_PSEUDO_PHILOX4_32_10));
    REQUIRE_OK(curandGenerateUniform(*generator, x, size));
    REQUIRE_OK(cudaDeviceSynchronize());
    REQUIRE_OK(curandSetStream(*generator, stream));
  }
  const cudaGraphExec_t program = capture([&] { REQUIRE_OK(curandGenerateUniform(captured, y, size)); });
  CHECK(y.read() == std::vector<float>(size));
  REQUIRE_OK(cudaGraphLaunch(program, stream));
  REQUIRE_OK(curandGenerateUniform(plain, x, size));
  CHECK(y.read() == x.read());
  REQUIRE_OK(curandSetStream(captured, nullptr));
  REQUIRE_OK(curandGenerateUniform(captured, y, size));
  REQUIRE_OK(cudaGraphExecDestroy(program));
  for (const curandGenerator_t generator : {captured, plain}) REQUIRE_OK(curandDestroyGenerator(generator));
}
