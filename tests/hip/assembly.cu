// Kernels whose machine code assembly.sh reads.

#define KERNEL(name, T, ...) \
  extern "C" __global__ void name(T* out, T a, T x, T y) { *out = (static_cast<void>(a + x + y), __VA_ARGS__); }

KERNEL(plain_float, float, a* x + y)
KERNEL(rn_float, float, __fadd_rn(__fmul_rn(a, x), y))
KERNEL(rn_product_float, float, __fmul_rn(a, x) + y)
KERNEL(rn_sum_float, float, __fadd_rn(a* x, y))
KERNEL(rn_difference_float, float, __fsub_rn(a* x, y))
KERNEL(fused_float, float, __fmaf_rn(a, x, y))

KERNEL(plain_double, double, a* x + y)
KERNEL(rn_double, double, __dadd_rn(__dmul_rn(a, x), y))
KERNEL(rn_product_double, double, __dmul_rn(a, x) + y)
KERNEL(rn_sum_double, double, __dadd_rn(a* x, y))
KERNEL(rn_difference_double, double, __dsub_rn(a* x, y))
KERNEL(fused_double, double, __fma_rn(a, x, y))

KERNEL(quotient, float, x / y)
KERNEL(root, float, sqrtf(x))
KERNEL(rn_root, float, __fsqrt_rn(x))
KERNEL(float_overload, float, rsqrt(x))
KERNEL(lesser, float, min(x, y))

KERNEL(shuffle, int, __shfl_xor_sync(0xffffffff, out[threadIdx.x], 1))
KERNEL(vote, unsigned, __ballot_sync(0xffffffff, out[threadIdx.x] > x))

// HIP alone would take the second branch in both passes.
#ifdef __CUDA_ARCH__
KERNEL(device_pass, int, 0x1234567)
#else
KERNEL(device_pass, int, 0)
#endif

// Three blocks of eight wavefronts are six wavefronts for each SIMD unit.
template <int a, int b>
constexpr int product = a * b;
extern "C" __global__ void __launch_bounds__(product<2, 256>, 3) bounded() {}

// What follows only has to compile. Each is CUDA that clashes with HIP's own declarations.
static_assert(warpSize == 32 && sizeof(float3) == 12 && alignof(float4) == 16, "");

struct Tile {
  int warpSize, blockDim;
};

__device__ void operator+=(float3& a, float3 b) { a = make_float3(a.x + b.x, a.y + b.y, a.z + b.z); }

__device__ float atomicMax(float* address, float value) {
  return __int_as_float(atomicMax(reinterpret_cast<int*>(address), __float_as_int(value)));
}

__global__ void clashes(float3* points, Tile tile) {
  auto i = threadIdx.x;
  i += min(blockIdx.x, tile.warpSize) + dim3(blockDim).x + uint3(gridDim).y;
  points[i] += __ldg(points);
  atomicMax(&points->x, 1.0F);
}
