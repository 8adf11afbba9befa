// Casts from floating-point values to every integer type, and the rounding functions, on values that C++ leaves
// undefined. A row is one input; a column is one type or function, in hexadecimal.
#include <cuda_fp16.h>

#include <cmath>
#include <cstdio>
#include <vector>

namespace {

struct Casts {
  signed char s8;
  unsigned char u8;
  short s16;
  unsigned short u16;
  int s32;
  unsigned u32;
  long long s64;
  unsigned long long u64;
  bool truth;
};

struct Roundings {
  long lrint;
  long long llrint;
  long lround;
  long long llround;
};

template <class Real>
__global__ void cast(const Real* in, Casts* out) {
  const Real x = in[threadIdx.x];
  out[threadIdx.x] = {(signed char)x, (unsigned char)x,      (short)x, (unsigned short)x, (int)x, (unsigned)x,
                      (long long)x,   (unsigned long long)x, (bool)x};
}

__global__ void round_floats(const float* in, Roundings* out) {
  const float x = in[threadIdx.x];
  out[threadIdx.x] = {lrintf(x), llrintf(x), lroundf(x), llroundf(x)};
}

__global__ void round_doubles(const double* in, Roundings* out) {
  const double x = in[threadIdx.x];
  out[threadIdx.x] = {lrint(x), llrint(x), lround(x), llround(x)};
}

template <class In, class Out>
std::vector<Out> run(void (*kernel)(const In*, Out*), const std::vector<In>& inputs) {
  std::vector<Out> results(inputs.size());
  In* in = nullptr;
  Out* out = nullptr;
  cudaMalloc(&in, inputs.size() * sizeof(In));
  cudaMalloc(&out, inputs.size() * sizeof(Out));
  cudaMemcpy(in, inputs.data(), inputs.size() * sizeof(In), cudaMemcpyHostToDevice);
  kernel<<<1, inputs.size()>>>(in, out);
  cudaMemcpy(results.data(), out, inputs.size() * sizeof(Out), cudaMemcpyDeviceToHost);
  cudaFree(in);
  cudaFree(out);
  return results;
}

template <class Real>
void show_casts(const char* type, const std::vector<Real>& inputs) {
  std::printf("%s: s8 u8 s16 u16 s32 u32 s64 u64 bool\n", type);
  const std::vector<Casts> results = run(cast<Real>, inputs);
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Casts& c = results[i];
    std::printf("%21.20g %02hhx %02hhx %04hx %04hx %08x %08x %016llx %016llx %d\n", double(inputs[i]), c.s8, c.u8,
                c.s16, c.u16, c.s32, c.u32, c.s64, c.u64, c.truth);
  }
}

template <class Real>
void show_roundings(const char* type, void (*kernel)(const Real*, Roundings*), const std::vector<Real>& inputs) {
  std::printf("%s: lrint llrint lround llround\n", type);
  const std::vector<Roundings> results = run(kernel, inputs);
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Roundings& r = results[i];
    std::printf("%21.20g %016lx %016llx %016lx %016llx\n", double(inputs[i]), r.lrint, r.llrint, r.lround, r.llround);
  }
}

// The limits of each width, with their neighbours in this precision.
template <class Real>
std::vector<Real> wild_values() {
  std::vector<Real> values{NAN,    -NAN,  INFINITY, -INFINITY, -0.0,   0.5,    -0.5,   -0.75, -1,
                           -1.5,   2.5,   127.5,    128,       -129,   255.5,  256,    300,   32768,
                           -32769, 65535, 65536,    70000,     -70000, 0x1p35, -0x1p35};
  for (const Real limit : {0x1p31, 0x1p32, 0x1p63, 0x1p64}) {
    values.push_back(std::trunc(std::nextafter(limit, Real(0))));
    values.push_back(limit);
  }
  for (const Real limit : {-0x1p31, -0x1p63}) {
    values.push_back(limit);
    values.push_back(std::floor(std::nextafter(limit, 2 * limit)));
  }
  return values;
}

std::vector<__half> wild_halves() {
  std::vector<__half> values;
  for (const float value : {NAN, INFINITY, -INFINITY, -0.0F, 0.5F, -0.75F, -1.0F, -1.5F, 127.5F, 128.0F, -129.0F,
                            255.5F, 256.0F, 300.0F, 32768.0F, -32800.0F, 65504.0F}) {
    values.push_back(__float2half(value));
  }
  __half_raw negative_nan;
  negative_nan.x = 0xfe00;
  values.push_back(negative_nan);
  return values;
}

}  // namespace

int main() {
  show_casts("float", wild_values<float>());
  show_casts("double", wild_values<double>());
  show_casts("half", wild_halves());
  show_roundings("float", round_floats, wild_values<float>());
  show_roundings("double", round_doubles, wild_values<double>());
  return cudaDeviceSynchronize();
}
