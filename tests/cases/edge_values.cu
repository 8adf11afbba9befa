// Plain C++ expressions that a CPU leaves undefined or answers differently, and that real kernels meet.
#include <cuda_fp16.h>
#include <cmath>
#include <cstdio>

// clang-format off
#define CASES(X) \
  X(int(f[0])) X(int(f[1])) X(int(-f[1])) X(unsigned(f[2])) X(unsigned(f[1])) X(int(f[3])) X(int(d[0])) X(int(d[1])) \
  X((long long)f[3]) X((long long)(-f[3])) X((unsigned long long)d[2]) X(lrintf(f[3])) X(lroundf(f[1])) \
  X(u[0] << i[0]) X(u[0] >> i[0]) X(i[1] >> i[2]) X(u[0] << i[2]) X((1ull << (i[0] + i[0]))) X((1u << i[0]) - 1) \
  X(__float_as_uint(fmin(f[4], -f[4]))) X(__float_as_uint(fmax(-f[4], f[4]))) \
  X(__float_as_uint(fminf(-f[4], f[4]))) X(__float_as_uint(f[5] * 0.5f)) \
  X((g[0] = 0, atomicAdd(g, f[5]), __float_as_uint(g[0]))) \
  X(__half_as_ushort(__float2half(f[1]))) X(__half_as_ushort(__float2half(f[0]))) X(__half2int_rz(__float2half(f[3]))) \
  X(__half_as_ushort(__hfma(__half(f[6]), __half(f[6]), __half(-1.f)))) \
  X(__half_as_ushort(__hmax(__half(f[0]), __half(f[6])))) X(__half_as_ushort(__hdiv(__half(f[6]), __half(f[2])))) \
  X((shared = 1, __isShared(&shared))) X(__isGlobal(g)) X(__isShared(g))
// clang-format on

__global__ void evaluate(unsigned long long* out, const float* f, const double* d, const int* i, const unsigned* u,
                         float* g) {
  __shared__ int shared;
#define STORE(e) *out++ = (unsigned long long)(e);
  CASES(STORE)
}

// A GPU gives some value and goes on.
__global__ void divide(int* out, const int* i) { out[threadIdx.x] = i[0] / i[3] + i[0] % i[3] + i[4] / i[5]; }

template <class T, size_t N>
T* upload(const T (&values)[N]) {
  T* p;
  cudaMalloc(&p, sizeof values);
  cudaMemcpy(p, values, sizeof values, cudaMemcpyHostToDevice);
  return p;
}

int main() {
  const float f[] = {NAN, 3e10f, -3.f, INFINITY, 0.f, 1e-40f, 1.0009765625f};
  const double d[] = {1e300, -1e300, -5.0};
  const int i[] = {32, -8, 40, 0, -2147483647 - 1, -1};
  const unsigned u[] = {0x80000001u};
  const float g[] = {0};
  unsigned long long host[64] = {};
  unsigned long long* out = upload(host);
  evaluate<<<1, 1>>>(out, upload(f), upload(d), upload(i), upload(u), upload(g));
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  const unsigned long long* next = host;
#define PRINT(e) std::printf("%016llx %s\n", *next++, #e);
  CASES(PRINT)
  for (int threads : {1, 64}) {
    divide<<<1, threads>>>((int*)out, upload(i));
    std::printf("division by zero, %d threads: %s\n", threads, cudaGetErrorName(cudaDeviceSynchronize()));
  }
}
