// The C header's devices, memory and streams, and what it answers to mistakes.
#include <doctest/doctest.h>
#include <lockstep/lockstep.h>

#include <string>
#include <thread>
#include <vector>

#include <lockstep/core.hpp>

namespace {

bool refused(lks_status status, const std::string& words) {
  INFO(std::string(lks_last_error()));
  CHECK(std::string(lks_last_error()).find(words) != std::string::npos);
  return status == LKS_INVALID_ARGUMENT;
}

}  // namespace

TEST_CASE("C sees the devices that C++ sees") {
  int count = -1, device = -1;
  REQUIRE(lks_device_count(&count) == LKS_SUCCESS);
  CHECK(count == lockstep::device_count());
  CHECK(lks_set_device(count - 1) == LKS_SUCCESS);
  CHECK(lks_current_device(&device) == LKS_SUCCESS);
  CHECK(device == count - 1);
  CHECK(refused(lks_set_device(count), "lks_set_device: "));
  CHECK(lks_set_device(0) == LKS_SUCCESS);

  char name[] = "......";
  CHECK(lks_device_name(0, name, 4) == LKS_SUCCESS);
  CHECK(name == lockstep::device_properties(0).name.substr(0, 3));
  CHECK(name[4] == '.');
}

TEST_CASE("copies and operations keep the order of their stream") {
  void* memory = nullptr;
  lks_stream stream = nullptr;
  int32_t values[] = {1, 2, 3};
  REQUIRE(lks_malloc(&memory, sizeof values) == LKS_SUCCESS);
  REQUIRE(lks_stream_create(&stream) == LKS_SUCCESS);
  auto* x = static_cast<int32_t*>(memory);
  CHECK(lks_memcpy_async(x, values, sizeof values, stream) == LKS_SUCCESS);
  CHECK(lks_inclusive_scan_i32(3, x, x, stream) == LKS_SUCCESS);
  CHECK(lks_memcpy_async(values, x, sizeof values, stream) == LKS_SUCCESS);
  CHECK(lks_stream_synchronize(stream) == LKS_SUCCESS);
  CHECK(std::vector(values, values + 3) == std::vector{1, 3, 6});
  CHECK(lks_stream_destroy(stream) == LKS_SUCCESS);
  CHECK(lks_free(memory) == LKS_SUCCESS);
  CHECK(lks_synchronize() == LKS_SUCCESS);
}

TEST_CASE("nothing is no mistake") {
  float total = 1;
  void* memory = &total;
  CHECK(lks_malloc(&memory, 0) == LKS_SUCCESS);
  CHECK(memory == nullptr);
  CHECK(lks_sum_f32(0, nullptr, &total, nullptr) == LKS_SUCCESS);
  CHECK(total == 0);
  CHECK(lks_gemm_f32(0, 0, 0, 0, 0, 1, nullptr, 0, nullptr, 0, 0, nullptr, 0, nullptr) == LKS_SUCCESS);
  CHECK(lks_free(nullptr) == LKS_SUCCESS);
  CHECK(lks_stream_destroy(nullptr) == LKS_SUCCESS);
}

TEST_CASE("a mistake gives a status and a message, and writes nothing") {
  const std::vector<float> before(100, 2);
  lockstep::Buffer<float> buffer(before);
  float *x = buffer.data(), *y = x + 50;
  const auto negative = static_cast<size_t>(-1);

  CHECK(refused(lks_scale_f32(10, 3, x, x + 1, nullptr), "lks_scale_f32: an input overlaps the output"));
  CHECK(refused(lks_fill_f32(10, nullptr, 1, nullptr), "null pointer"));
  CHECK(refused(lks_fill_f32(negative, x, 1, nullptr), "negative"));
  CHECK(refused(lks_sum_f32(10, x, nullptr, nullptr), "'result' is a null pointer"));
  CHECK(refused(lks_sum_async_f32(10, x, nullptr, nullptr), "null pointer"));
  CHECK(refused(lks_transpose_f32(2, 5, x, 4, y, 2, nullptr), "row stride"));
  CHECK(refused(lks_transpose_f32(5, 2, x, size_t{1} << 62, y, 5, nullptr), "elements apart"));
  CHECK(refused(lks_stencil_2d_f32(5, 5, x, 5, nullptr, y, 5, nullptr), "'weights' is a null pointer"));
  CHECK(refused(lks_convolve_f32(20, x, 10, x, y, nullptr), "taps"));
  CHECK(refused(lks_memcpy(x, nullptr, 4), "null pointer"));
  CHECK(refused(lks_malloc(nullptr, 4), "'pointer'"));
  CHECK(refused(lks_stream_create(nullptr), "'stream'"));
  CHECK(refused(lks_device_count(nullptr), "'count'"));
  CHECK(refused(lks_device_name(0, nullptr, 4), "'name'"));
  CHECK(buffer.to_vector() == before);
}

TEST_CASE("the message belongs to its thread, and outlasts a success") {
  int anything = 0;
  void* memory = &anything;
  CHECK(lks_malloc(&memory, size_t{1} << 60) == LKS_OUT_OF_MEMORY);
  CHECK(memory == nullptr);

  std::string in_new_thread = "unread";
  std::thread([&] {
    in_new_thread = lks_last_error();
    lks_device_count(nullptr);
  }).join();
  CHECK(in_new_thread.empty());
  CHECK(lks_synchronize() == LKS_SUCCESS);
  CHECK(std::string(lks_last_error()).rfind("lks_malloc: ", 0) == 0);
}
