#include <cublas_v2.h>

#include "arrays.hpp"

TEST_CASE("axpy adds a multiple") {
  cublasHandle_t handle = nullptr;
  REQUIRE(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS);
  REQUIRE(cublasSetStream(handle, nullptr) == CUBLAS_STATUS_SUCCESS);
  const DeviceArray<float> x(std::vector<float>{1, 2});
  const DeviceArray<double> y(std::vector<double>{1, 2});
  const float two = 2;
  const double three = 3;
  CHECK(cublasSaxpy(handle, 1, &two, x, 1, x + 1, 1) == CUBLAS_STATUS_SUCCESS);
  CHECK(cublasDaxpy(handle, 1, &three, y, 1, y + 1, 1) == CUBLAS_STATUS_SUCCESS);
  CHECK(x.read()[1] == 4);
  CHECK(y.read()[1] == 5);
  cublasDestroy(handle);
}
