// nvcc's own pragmas for diagnostics and for the check of execution spaces.
#include <cstdio>

#pragma nv_diagnostic push
#pragma nv_diag_suppress 177
#pragma nv_diag_suppress = set_but_not_used
struct OnHost {
  int operator()() const { return 1; }
};
struct OnDevice {
  __device__ int operator()() const { return 2; }
};
#pragma nv_exec_check_disable
template <class F>
__host__ __device__ int call(F f) {
  return f();
}
#pragma hd_warning_disable
template <class F>
__host__ __device__ int call_twice(F f) {
  return f() + f();
}
#pragma nv_diagnostic pop
__global__ void show() { printf("device %d %d\n", call(OnDevice()), call_twice(OnDevice())); }
int main() {
  printf("host %d %d\n", call(OnHost()), call_twice(OnHost()));
  show<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
