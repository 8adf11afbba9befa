// The ways to make cuFFT's plans, their settings, and their answers to bad arguments.
#include <cstdint>

#include "case.hpp"

namespace {

// A handle whose plan is still to be made.
struct Handle {
  Handle() { REQUIRE(cufftCreate(&plan) == CUFFT_SUCCESS); }
  Handle(const Handle&) = delete;
  ~Handle() { CHECK(cufftDestroy(plan) == CUFFT_SUCCESS); }
  operator cufftHandle() const { return plan; }

  cufftHandle plan = 0;
};

void check_and_destroy(const Case& test, cufftHandle plan) {
  check_plan(test, plan);
  CHECK(cufftDestroy(plan) == CUFFT_SUCCESS);
}

// Checks the size that making a plan has given, and runs the plan in a work area of that size.
void check_in_work_area(const Case& test, cufftHandle plan, size_t size, size_t announced) {
  size_t kept = SIZE_MAX;
  CHECK(cufftGetSize(plan, &kept) == CUFFT_SUCCESS);
  CHECK(kept == size);
  CHECK(announced == size);
  const DeviceArray<char> area(size);
  CHECK(cufftSetWorkArea(plan, area) == CUFFT_SUCCESS);
  check_plan(test, plan);
}

constexpr cufftHandle no_plan = 9999;

}  // namespace

TEST_CASE("plans in one step") {
  cufftHandle plan = 0;
  REQUIRE(cufftPlan1d(&plan, 12, CUFFT_R2C, 3) == CUFFT_SUCCESS);
  check_and_destroy({CUFFT_R2C, {12}, 3}, plan);
  REQUIRE(cufftPlan2d(&plan, 4, 6, CUFFT_Z2D) == CUFFT_SUCCESS);
  check_and_destroy({CUFFT_Z2D, {4, 6}}, plan);
  REQUIRE(cufftPlan3d(&plan, 2, 3, 4, CUFFT_C2C) == CUFFT_SUCCESS);
  check_and_destroy({CUFFT_C2C, {2, 3, 4}}, plan);
}

TEST_CASE("plans in two steps, with the program's work area") {
  const Handle plan;
  REQUIRE(cufftSetAutoAllocation(plan, 0) == CUFFT_SUCCESS);
  size_t estimated = SIZE_MAX, announced = SIZE_MAX, size = SIZE_MAX;
  Case test{CUFFT_C2C, {4, 6}, 2, false, {{4, 7}, 2, 60}, {{5, 6}, 1, 30}};
  SUBCASE("one axis") {
    test = {CUFFT_R2C, {2 * 1009}, 2};
    CHECK(cufftEstimate1d(2 * 1009, CUFFT_R2C, 2, &estimated) == CUFFT_SUCCESS);
    CHECK(cufftGetSize1d(plan, 2 * 1009, CUFFT_R2C, 2, &announced) == CUFFT_SUCCESS);
    REQUIRE(cufftMakePlan1d(plan, 2 * 1009, CUFFT_R2C, 2, &size) == CUFFT_SUCCESS);
  }
  SUBCASE("two axes") {
    test = {CUFFT_Z2D, {4, 6}};
    CHECK(cufftEstimate2d(4, 6, CUFFT_Z2D, &estimated) == CUFFT_SUCCESS);
    CHECK(cufftGetSize2d(plan, 4, 6, CUFFT_Z2D, &announced) == CUFFT_SUCCESS);
    REQUIRE(cufftMakePlan2d(plan, 4, 6, CUFFT_Z2D, &size) == CUFFT_SUCCESS);
  }
  SUBCASE("three axes") {
    test = {CUFFT_C2C, {2, 3, 4}};
    CHECK(cufftEstimate3d(2, 3, 4, CUFFT_C2C, &estimated) == CUFFT_SUCCESS);
    CHECK(cufftGetSize3d(plan, 2, 3, 4, CUFFT_C2C, &announced) == CUFFT_SUCCESS);
    REQUIRE(cufftMakePlan3d(plan, 2, 3, 4, CUFFT_C2C, &size) == CUFFT_SUCCESS);
  }
  int *n = test.sizes.data(), *in = test.input.first(), *out = test.output.first();
  SUBCASE("many") {
    CHECK(cufftEstimateMany(2, n, in, 2, 60, out, 1, 30, CUFFT_C2C, 2, &estimated) == CUFFT_SUCCESS);
    CHECK(cufftGetSizeMany(plan, 2, n, in, 2, 60, out, 1, 30, CUFFT_C2C, 2, &announced) == CUFFT_SUCCESS);
    REQUIRE(cufftMakePlanMany(plan, 2, n, in, 2, 60, out, 1, 30, CUFFT_C2C, 2, &size) == CUFFT_SUCCESS);
  }
  SUBCASE("many, in 64 bits") {
    long long n64[] = {4, 6}, in64[] = {4, 7}, out64[] = {5, 6};
    CHECK(cufftGetSizeMany64(plan, 2, n64, in64, 2, 60, out64, 1, 30, CUFFT_C2C, 2, &announced) == CUFFT_SUCCESS);
    REQUIRE(cufftMakePlanMany64(plan, 2, n64, in64, 2, 60, out64, 1, 30, CUFFT_C2C, 2, &size) == CUFFT_SUCCESS);
    estimated = announced;
  }
  CHECK(estimated < 1 << 24);
  if (size > 0) {
    const DeviceArray<double> array(1 << 14);
    CHECK(cufftXtExec(plan, array, array, test.direction) == CUFFT_NO_WORKSPACE);
  }
  check_in_work_area(test, plan, size, announced);
}

TEST_CASE("plans by the types of their arrays") {
  for (const cufftType type : all_types) {
    const cudaDataType real = is_double(type) ? CUDA_R_64F : CUDA_R_32F,
                       complex = is_double(type) ? CUDA_C_64F : CUDA_C_32F;
    const cudaDataType from = is_from_real(type) ? real : complex, to = is_to_real(type) ? real : complex;
    const Handle plan;
    long long n = 16;
    size_t announced = 1, size = 2;
    CHECK(cufftXtGetSizeMany(plan, 1, &n, nullptr, 1, 1, from, nullptr, 1, 1, to, 19, &announced, complex) ==
          CUFFT_SUCCESS);
    REQUIRE(cufftXtMakePlanMany(plan, 1, &n, nullptr, 1, 1, from, nullptr, 1, 1, to, 19, &size, complex) ==
            CUFFT_SUCCESS);
    CHECK(announced == size);
    const Case test{type, {16}, 19};
    check_results(test, [&](void* input, void* output) { return cufftXtExec(plan, input, output, test.direction); });
  }
}

TEST_CASE("a transform keeps its place in its stream, and outlasts its plan") {
  constexpr int size = 16, batch = 19;
  cudaStream_t stream = nullptr;
  REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  const DeviceArray<cufftComplex> ones(std::vector<cufftComplex>(size * batch, {1, 0})), data(size * batch),
      copy(size * batch);
  const DeviceArray<char> delay(1 << 22);
  cufftHandle plan = 0;
  REQUIRE(cufftPlan1d(&plan, size, CUFFT_C2C, batch) == CUFFT_SUCCESS);
  CHECK(cufftSetStream(plan, stream) == CUFFT_SUCCESS);
  cudaMemsetAsync(delay, 0, 1 << 22, stream);
  cudaMemcpyAsync(data, ones, sizeof(cufftComplex) * size * batch, cudaMemcpyDeviceToDevice, stream);
  CHECK(cufftExecC2C(plan, data, data, CUFFT_FORWARD) == CUFFT_SUCCESS);
  CHECK(cufftExecC2C(plan, data, data, CUFFT_INVERSE) == CUFFT_SUCCESS);
  cudaMemcpyAsync(copy, data, sizeof(cufftComplex) * size * batch, cudaMemcpyDeviceToDevice, stream);
  CHECK(cufftDestroy(plan) == CUFFT_SUCCESS);
  for (const cufftComplex point : copy.read()) REQUIRE(point.x == size);
  cudaStreamDestroy(stream);
}

TEST_CASE("bad sizes and types") {
  cufftHandle plan = no_plan;
  size_t size = 0;
  CHECK(cufftPlan1d(&plan, 0, CUFFT_C2C, 1) == CUFFT_INVALID_SIZE);
  CHECK(plan == 0);
  CHECK(cufftPlan1d(&plan, -1, CUFFT_C2C, 1) == CUFFT_INVALID_SIZE);
  CHECK(cufftPlan1d(&plan, 8, CUFFT_C2C, 0) == CUFFT_INVALID_SIZE);
  CHECK(cufftPlan1d(&plan, 0, static_cast<cufftType>(3), 1) == CUFFT_INVALID_TYPE);
  CHECK(cufftPlan1d(nullptr, 8, CUFFT_C2C, 1) == CUFFT_INVALID_VALUE);
  CHECK(cufftPlan2d(&plan, 0, 4, CUFFT_C2C) == CUFFT_INVALID_SIZE);
  CHECK(cufftPlan3d(&plan, 1 << 20, 1 << 20, 1 << 20, CUFFT_C2C) == CUFFT_INVALID_SIZE);
  CHECK(cufftEstimate1d(0, CUFFT_C2C, 1, &size) == CUFFT_INVALID_SIZE);
  CHECK(cufftEstimate1d(8, CUFFT_C2C, 1, nullptr) == CUFFT_INVALID_VALUE);

  int n[] = {4, 4, 4, 4};
  const auto many = [&](int rank, int* sizes, int* inembed, int stride, int distance) {
    return cufftPlanMany(&plan, rank, sizes, inembed, stride, distance, n, 1, 4, CUFFT_C2C, 2);
  };
  CHECK(many(0, n, n, 1, 4) == CUFFT_INVALID_VALUE);
  CHECK(many(4, n, n, 1, 4) == CUFFT_INVALID_VALUE);
  CHECK(many(1, nullptr, n, 1, 4) == CUFFT_INVALID_VALUE);
  CHECK(many(1, n, nullptr, 2, 9) == CUFFT_INVALID_VALUE);
  for (const int bad : {0, -1}) {
    CHECK(many(1, n, n, bad, 4) == CUFFT_INVALID_VALUE);
    CHECK(many(1, n, n, 1, bad) == CUFFT_INVALID_VALUE);
  }

  const auto typed = [&](cudaDataType from, cudaDataType to, cudaDataType execution) {
    long long six = 6;
    return cufftXtMakePlanMany(Handle(), 1, &six, nullptr, 1, 1, from, nullptr, 1, 1, to, 1, &size, execution);
  };
  CHECK(typed(CUDA_C_32F, CUDA_C_64F, CUDA_C_32F) == CUFFT_INVALID_TYPE);
  CHECK(typed(CUDA_C_32F, CUDA_C_32F, CUDA_C_64F) == CUFFT_INVALID_TYPE);
  CHECK(typed(CUDA_R_32F, CUDA_R_32F, CUDA_C_32F) == CUFFT_INVALID_TYPE);
  CHECK(typed(CUDA_C_16F, CUDA_C_16F, CUDA_C_16F) == CUFFT_NOT_SUPPORTED);
}

TEST_CASE("bad plans and arrays") {
  const DeviceArray<float> reals(64);
  const DeviceArray<cufftComplex> points(64);
  size_t size = 0;
  CHECK(cufftCreate(nullptr) == CUFFT_INVALID_VALUE);
  CHECK(cufftDestroy(CUFFT_PLAN_NULL) == CUFFT_SUCCESS);
  CHECK(cufftDestroy(0) == CUFFT_INVALID_PLAN);
  CHECK(cufftSetStream(no_plan, nullptr) == CUFFT_INVALID_PLAN);
  CHECK(cufftSetWorkArea(no_plan, reals) == CUFFT_INVALID_PLAN);
  CHECK(cufftSetAutoAllocation(no_plan, 0) == CUFFT_INVALID_PLAN);
  CHECK(cufftGetSize1d(no_plan, 8, CUFFT_C2C, 1, &size) == CUFFT_INVALID_PLAN);
  CHECK(cufftMakePlan1d(no_plan, 8, CUFFT_C2C, 1, &size) == CUFFT_INVALID_PLAN);
  CHECK(cufftExecR2C(no_plan, reals, points) == CUFFT_INVALID_PLAN);

  const cufftHandle destroyed = Handle();
  CHECK(cufftDestroy(destroyed) == CUFFT_INVALID_PLAN);

  const Handle plan;
  CHECK(cufftGetSize(plan, &size) == CUFFT_INVALID_PLAN);
  CHECK(cufftExecR2C(plan, reals, points) == CUFFT_INVALID_PLAN);
  CHECK(cufftMakePlan1d(plan, 0, CUFFT_R2C, 1, &size) == CUFFT_INVALID_SIZE);
  CHECK(cufftMakePlan1d(plan, 12, CUFFT_R2C, 3, nullptr) == CUFFT_INVALID_VALUE);
  REQUIRE(cufftMakePlan1d(plan, 12, CUFFT_R2C, 3, &size) == CUFFT_SUCCESS);
  CHECK(cufftMakePlan1d(plan, 12, CUFFT_R2C, 3, &size) == CUFFT_INVALID_PLAN);
  CHECK(cufftGetSize(plan, nullptr) == CUFFT_INVALID_VALUE);
  CHECK(cufftExecR2C(plan, reals + 1, points) == CUFFT_INVALID_VALUE);
  CHECK(cufftExecC2R(plan, points, reals) == CUFFT_INVALID_VALUE);
  CHECK(cufftXtExec(plan, reals, points, 0) == CUFFT_INVALID_VALUE);
#ifndef AGAINST_NVIDIA  // Its kernels fault.
  CHECK(cufftExecR2C(plan, nullptr, points) == CUFFT_INVALID_VALUE);
  CHECK(cufftExecR2C(plan, reals, nullptr) == CUFFT_INVALID_VALUE);
#endif
}

TEST_CASE("the version agrees with its parts") {
  int version = 0, major = -1, minor = -1, patch = -1;
  CHECK(cufftGetVersion(&version) == CUFFT_SUCCESS);
  CHECK(cufftGetProperty(MAJOR_VERSION, &major) == CUFFT_SUCCESS);
  CHECK(cufftGetProperty(MINOR_VERSION, &minor) == CUFFT_SUCCESS);
  CHECK(cufftGetProperty(PATCH_LEVEL, &patch) == CUFFT_SUCCESS);
  CHECK(version == major * 1000 + minor * 100 + patch);
  CHECK(major == CUFFT_VER_MAJOR);
  CHECK(cufftGetProperty(MAJOR_VERSION, nullptr) == CUFFT_INVALID_VALUE);
}
