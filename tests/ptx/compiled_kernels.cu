// Kernels that make nvcc use each part of a module. compiled.cu runs them from this source, and from nvcc's PTX of it.
#include <cassert>

struct Record {
  char tag;
  double weight;
  int items[5];
  const int* data;
};

#pragma pack(push, 1)
struct Packed {
  char tag;
  const int* address;
};
#pragma pack(pop)

__device__ int table[4] = {3, 1, 4, 1};
__constant__ short factors[2][3] = {{2, -3, 5}, {7, 11}};
__device__ const int* second = table + 1;
__device__ Packed packed = {'p', table + 2};
__managed__ int managed = 6;

__device__ __noinline__ int add_three(int x) { return x + 3; }
__device__ __noinline__ int negate(int x) { return -x; }
__device__ int (*operations[])(int) = {add_three, negate};

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__device__ __noinline__ Record shifted(Record record, float factor, signed char distance) {
  record.items[distance & 3] += distance;
  record.weight *= factor;
  return record;
}

struct Shape {
  __device__ virtual int corners() const { return 0; }
};
struct Square : Shape {
  __device__ int corners() const override { return 4; }
};

// Each thread of the two blocks of 64 writes out[i].
#define KERNEL(name)                               \
  extern "C" __global__ void __launch_bounds__(64) \
      name(int* out, [[maybe_unused]] Record record, [[maybe_unused]] short count)
__device__ inline int place() { return blockIdx.x * blockDim.x + threadIdx.x; }

KERNEL(variables) {
  const int i = place();
  out[i] = table[i % 4] * factors[i % 2][i % 3] + second[i % 2] + *packed.address * packed.tag + managed;
}

KERNEL(calls) {
  const int i = place();
  const Record other = shifted(record, 0.5F, static_cast<signed char>(-i));
  out[i] = operations[i % 2](i) + fibonacci(i % 8) + other.items[i % 5] + static_cast<int>(other.weight) + other.tag;
}

KERNEL(objects) {
  const int i = place();
  assert(count > 0);
  if (i % 32 > 1) return;
  Shape* shape = i % 2 == 0 ? new Shape : new Square;
  out[i] = shape->corners() + 1;
  operator delete(shape);
}

KERNEL(shared_memory) {
  __shared__ int buffers[2][64];
  extern __shared__ int dynamic[];
  const int t = threadIdx.x;
  int *from = buffers[0], *to = dynamic;
  from[t] = record.data[place()];
  for (int distance = 1; distance < count; distance *= 2) {
    __syncthreads();
    to[t] = from[t] + (t >= distance ? from[t - distance] : 0);
    int* const written = to;
    to = from, from = written;
  }
  buffers[1][t] = 0;
  __syncthreads();
  atomicAdd(&buffers[1][t % 5], __shfl_xor_sync(~0U, from[t], 3));
  __syncthreads();
  out[place()] = from[63 - t] + buffers[1][t];
}

// nvcc unrolls these loops, and makes pointers of their indices.
KERNEL(loops) {
  const int i = place();
  int sum = 0, own[16] = {};
  for (int k = 0; k < count + i % 7; ++k) sum += record.data[i * 41 + k] * (k + 1);
  for (int k = 0; k < count; ++k) sum ^= record.data[k * count + min(max(i - 2, 0), 100)] + k;
  for (int k = 0; k < count; ++k) own[record.data[k + i] % 16] += k;
  for (const int* each = own + i % 4; each != own + 16; ++each) sum += *each * static_cast<int>(each - own);
  switch (record.data[i] % 6) {
    case 0: sum += 5; break;
    case 1: sum *= 3; break;
    case 2: sum = fibonacci(sum & 7); break;
    case 4: sum /= count; break;
    default: sum = ~sum;
  }
  out[i] = sum + static_cast<int>(100 * sinf(i * 12345.F) + 0.25F);
}
