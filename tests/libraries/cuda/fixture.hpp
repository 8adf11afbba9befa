// What the driver's tests share: a context of their own, and a module.
#pragma once

#include <cuda.h>
#include <cuda_runtime.h>
#include <doctest/doctest.h>

#include <vector>

inline void ok(CUresult result, const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  if (result != CUDA_SUCCESS) ADD_FAIL_AT(file, line, "the driver's result is " << result);
}

// NOLINTNEXTLINE(performance-no-int-to-ptr)
inline void* pointer_to(CUdeviceptr address) { return reinterpret_cast<void*>(address); }

template <class T = int>
std::vector<T> read(CUdeviceptr address, size_t count) {
  std::vector<T> values(count);
  ok(cuCtxSynchronize());
  ok(cuMemcpyDtoH(values.data(), address, count * sizeof(T)));
  return values;
}

inline int attribute(CUdevice_attribute which) {
  int value = -1;
  ok(cuDeviceGetAttribute(&value, which, 0));
  return value;
}

using Numbers = std::vector<int>;

// add(int amount, int* values): each thread adds `amount` and `offset` to its value.
inline constexpr char add_ptx[] = R"(
.version 7.0
.target sm_70
.address_size 64
.visible .global .align 4 .u32 offset = 100;
.visible .entry add(.param .u32 amount, .param .u64 values) {
  .reg .b32 %r<7>;
  .reg .b64 %rd<3>;
  ld.param.u32 %r1, [amount];
  ld.param.u64 %rd1, [values];
  mov.u32 %r2, %tid.x;
  mov.u32 %r3, %ctaid.x;
  mov.u32 %r4, %ntid.x;
  mad.lo.u32 %r2, %r3, %r4, %r2;
  mul.wide.u32 %rd2, %r2, 4;
  add.u64 %rd1, %rd1, %rd2;
  ld.u32 %r5, [%rd1];
  ld.global.u32 %r6, [offset];
  add.u32 %r5, %r5, %r6;
  add.u32 %r5, %r5, %r1;
  st.u32 [%rd1], %r5;
  ret;
})";

struct InContext {
  InContext() {
    ok(cuInit(0));
    ok(cuCtxCreate(&context, nullptr, 0, 0));
    ok(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
    ok(cuMemAlloc(&values, 4096));
    ok(cuMemsetD8(values, 0, 4096));
  }
  InContext(const InContext&) = delete;
  InContext& operator=(const InContext&) = delete;
  ~InContext() { cuCtxDestroy(context); }

  CUcontext context = nullptr;
  CUstream stream = nullptr;
  CUdeviceptr values = 0;
};

struct WithModule : InContext {
  WithModule() {
    ok(cuModuleLoadData(&module, add_ptx));
    ok(cuModuleGetFunction(&add, module, "add"));
  }

  CUmodule module = nullptr;
  CUfunction add = nullptr;
  int amount = 1;
  void* arguments[2] = {&amount, &values};
};
