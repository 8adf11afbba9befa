// What the planted bugs share. A case is a bug and its correct twin, and its kernels' names start with its own.
// planted.sh describes the trailing comments that say what the checker must report.
#pragma once

#include <cuda_runtime.h>

struct Case {
  Case(const char* name, void (*run)(bool bug));

  const char* name;
  void (*run)(bool bug);
  Case* next = nullptr;
};

#define PLANTED(name)                         \
  static void run_##name(bool bug);           \
  static Case case_##name(#name, run_##name); \
  static void run_##name(bool bug)

constexpr unsigned all_lanes = 0xffffffff;

// Fails a twin. A bug's results are not judged, so that its exit status is the checker's alone.
void expect(bool holds, const char* what);

// Looks at the last launch's error, and waits for the device.
void finish();

__device__ inline int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

enum Fill { unwritten, zeros, indices };

template <class T>
struct Buffer {
  static constexpr int capacity = 1024;

  explicit Buffer(int count, Fill fill = zeros) : count(count) {
    expect(count <= capacity && cudaMalloc(&data, bytes()) == cudaSuccess, "a buffer is allocated");
    if (fill == zeros) cudaMemset(data, 0, bytes());
    if (fill == indices) {
      T values[capacity];
      for (int i = 0; i < count; ++i) values[i] = T(i);
      cudaMemcpy(data, values, bytes(), cudaMemcpyHostToDevice);
    }
  }
  Buffer(const Buffer&) = delete;
  ~Buffer() { cudaFree(data); }

  size_t bytes() const { return count * sizeof(T); }

  template <class Expected>
  void expect_each(Expected expected) const {
    finish();
    T values[capacity] = {};
    cudaMemcpy(values, data, bytes(), cudaMemcpyDeviceToHost);
    for (int i = 0; i < count; ++i) expect(values[i] == T(expected(i)), "an element has its expected value");
  }
  void expect_all(T value) const {
    expect_each([=](int) { return value; });
  }
  void expect_indices() const {
    expect_each([](int i) { return i; });
  }

  T* data = nullptr;
  int count;
};
