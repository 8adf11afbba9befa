// Over-wide shifts, the minimum and maximum of zeros and NaNs, atomic additions of subnormals, and the space that a
// pointer lies in. Values are printed as their bits.
#include <cstdio>
#include <cstring>
#include <vector>

namespace {

using Bits = unsigned long long;

template <class T>
__host__ __device__ Bits bits(T value) {
  Bits result = 0;
  memcpy(&result, &value, sizeof value);
  return result;
}

template <class T>
T from_bits(Bits pattern) {
  T value;
  std::memcpy(&value, &pattern, sizeof value);
  return value;
}

__device__ Bits results[32];

void show_results(int count) {
  Bits values[32];
  cudaMemcpyFromSymbol(values, results, sizeof values);
  for (int i = 0; i < count; ++i) std::printf(" %llx", values[i]);
  std::printf("\n");
}

template <class T, class Count>
__device__ Bits* shift_both_ways(Bits* out, T value, Count count) {
  *out++ = bits(value << count);
  *out++ = bits(value >> count);
  return out;
}

template <class Count>
__global__ void shift(int s32, unsigned u32, long long s64, Bits u64, signed char s8, unsigned short u16, Count count) {
  Bits* out = results;
  out = shift_both_ways(out, s32, count);
  out = shift_both_ways(out, u32, count);
  out = shift_both_ways(out, s64, count);
  out = shift_both_ways(out, u64, count);
  out = shift_both_ways(out, s8, count);
  shift_both_ways(out, u16, count);
}

// The results are narrowed, which lets a compiler shift in a narrower register.
__global__ void shift_in_place(signed char s8, unsigned char u8, short s16, unsigned short u16, int count) {
  results[0] = bits((unsigned char)(u8 << count));
  results[1] = bits((unsigned short)(u16 << count));
  results[2] = bits(s8 >>= count);
  results[3] = bits(u8 >>= count);
  results[4] = bits(s16 >>= count);
  results[5] = bits(u16 >>= count);
}

template <class Count>
void show_shifts(const char* type, const std::vector<Count>& counts) {
  std::printf("<< and >> of s32 u32 s64 u64 s8 u16, by %s\n", type);
  for (const Count count : counts) {
    shift<<<1, 1>>>(-0x7ffffff3, 0x8000000dU, -0x7ffffffffffffff3, 0x800000000000000dU, -115, 0x800d, count);
    std::printf("%lld:", (long long)count);
    show_results(12);
  }
}

void show_narrow_shifts() {
  std::printf("<< of u8 u16 and >> of s8 u8 s16 u16, narrowed\n");
  for (const int count : {7, 8, 16, 31, 32, 33, 256, 65537, -1}) {
    shift_in_place<<<1, 1>>>(-115, 0x8d, -0x7ff3, 0x800d, count);
    std::printf("%d:", count);
    show_results(6);
  }
}

// A run-time value shifted by such a constant is left out: nvcc makes 0 or anything of it, unless given -G.
__global__ void shift_constants() {
  Bits* out = results;
  for (const Bits value : {bits(1 << 32), bits(1 << 40), bits(-8 >> 33), bits(13U << 33), bits(0x8000000dU >> 33),
                           bits(13U << -1), bits(1LL << 64), bits(-8LL >> 65), bits(13ULL << 65), bits(~0ULL >> 65)}) {
    *out++ = value;
  }
}

__global__ void float_extremes(float a, float b) {
  Bits* out = results;
  for (const float value : {fminf(a, b), fmaxf(a, b), fmin(a, b), fmax(a, b), min(a, b), max(a, b)})
    *out++ = bits(value);
}

__global__ void double_extremes(double a, double b) {
  Bits* out = results;
  for (const double value : {fmin(a, b), fmax(a, b), min(a, b), max(a, b)}) *out++ = bits(value);
}

struct Operands {
  Bits first, second;
};

template <class Real>
void show_extremes(void (*kernel)(Real, Real), int count, const std::vector<Operands>& cases) {
  for (const Operands pair : cases) {
    for (const Operands order : {pair, Operands{pair.second, pair.first}}) {
      kernel<<<1, 1>>>(from_bits<Real>(order.first), from_bits<Real>(order.second));
      std::printf("%llx %llx:", order.first, order.second);
      show_results(count);
    }
  }
}

template <class Real>
__device__ __noinline__ Real add_anywhere(Real* address, Real operand) {
  return atomicAdd(address, operand);
}

template <class Real>
__global__ void add(Real* global, Real old, Real operand, bool yes) {
  __shared__ Real shared[2];
  global[0] = global[1] = global[2] = shared[0] = shared[1] = old;
  results[0] = bits(atomicAdd(global, operand));
  results[2] = bits(atomicAdd(shared, operand));
  atomicAdd(global + 1, operand);
  add_anywhere(yes ? global + 2 : shared + 1, operand);
  add_anywhere(yes ? shared + 1 : global + 2, operand);
  __threadfence();
  results[1] = bits(global[0]);
  results[3] = bits(shared[0]);
  results[4] = bits(global[1]);
  results[5] = bits(global[2]);
  results[6] = bits(shared[1]);
}

template <class Real>
void show_additions(const char* type) {
  std::printf("%s atomicAdd: global old, sum; shared old, sum; global, result unused; global, shared by one pointer\n",
              type);
  const Bits sign = Bits(1) << (8 * sizeof(Real) - 1), least_normal = Bits(1) << (sizeof(Real) == 4 ? 23 : 52);
  const Operands cases[] = {{0, 5},
                            {0, sign + 5},
                            {sign, sign + 5},
                            {5, 0},
                            {sign + 5, sign},
                            {5, 7},
                            {least_normal, 5},
                            {5, least_normal},
                            {least_normal - 1, least_normal - 1},
                            {least_normal + 5, sign + least_normal},
                            {sign + least_normal + 5, least_normal}};
  Real* global = nullptr;
  cudaMalloc(&global, 3 * sizeof(Real));
  for (const Operands pair : cases) {
    add<<<1, 1>>>(global, from_bits<Real>(pair.first), from_bits<Real>(pair.second), true);
    std::printf("%llx %llx:", pair.first, pair.second);
    show_results(7);
  }
  cudaFree(global);
}

__device__ int device_variable[2];
__constant__ int constant_variable[2];

struct Block {
  int words[4];
};

__device__ __noinline__ void show_space(const char* name, const void* pointer) {
  printf("%s: global %u shared %u constant %u local %u\n", name, __isGlobal(pointer), __isShared(pointer),
         __isConstant(pointer), __isLocal(pointer));
}

__global__ void show_spaces(int* allocated, int* pinned, int* null, Block parameter, int one) {
  __shared__ int fixed[2];
  extern __shared__ int dynamic[];
  static int static_local[2];
  int local[2] = {one, one};
  int* heap = static_cast<int*>(malloc(2 * sizeof(int)));
  const char* const names[] = {"cudaMalloc", "pinned",       "malloc",     "__device__",
                               "static",     "__constant__", "__shared__", "extern __shared__",
                               "local",      "parameter"};
  const int* const pointers[] = {allocated,         pinned, heap,    device_variable, static_local,
                                 constant_variable, fixed,  dynamic, local,           parameter.words};
  for (int i = 0; i < 10 * one; ++i) show_space(names[i], pointers[i] + one);
  show_space("string", names[one]);
  show_space("null", null);
  printf("known to the compiler: %u %u %u %u, %u %u %u %u\n", __isGlobal(device_variable), __isShared(fixed),
         __isConstant(constant_variable), __isLocal(local), __isGlobal(constant_variable), __isGlobal(fixed),
         __isGlobal(local), __isShared(allocated));
  free(heap);
}

}  // namespace

int main() {
  show_shifts<int>("int", {31, 32, 33, 63, 64, 255, 256, 257, 1000, -1, -31, -64, -0x7fffffff});
  show_shifts<unsigned char>("unsigned char", {32, 255});
  show_shifts<long long>("long long", {31, 32, 64, -1, 1LL << 32, (1LL << 32) + 1, (1LL << 32) + 40, 1 - (1LL << 32)});
  show_narrow_shifts();
  std::printf("of constants:");
  shift_constants<<<1, 1>>>();
  show_results(10);

  // Zeros, and a quiet and a signalling NaN with a number. Which NaN two NaNs give is not promised.
  std::printf("fminf fmaxf fmin fmax min max of floats\n");
  show_extremes(
      float_extremes, 6,
      {{0, 0x80000000}, {0x7fc00001, 0x80000000}, {0xffc00001, 0x3f800000}, {0x7f800001, 0x3f800000}, {1, 0}});
  std::printf("fmin fmax min max of doubles\n");
  show_extremes(double_extremes, 4,
                {{0, 0x8000000000000000},
                 {0x7ff8000000000001, 0x8000000000000000},
                 {0xfff8000000000001, 0x3ff0000000000000},
                 {0x7ff0000000000001, 0x3ff0000000000000},
                 {1, 0}});

  show_additions<float>("float");
  show_additions<double>("double");

  int *allocated = nullptr, *pinned = nullptr;
  cudaMalloc(&allocated, 2 * sizeof(int));
  cudaMallocHost(&pinned, 2 * sizeof(int));
  std::fflush(stdout);
  show_spaces<<<1, 1, 2 * sizeof(int)>>>(allocated, pinned, nullptr, Block{}, 1);
  const cudaError_t status = cudaDeviceSynchronize();
  cudaFree(allocated);
  cudaFreeHost(pinned);
  return status;
}
