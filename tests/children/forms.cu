// The ways to spell a launch in device code.
#include "elsewhere.hpp"
#include "support.hpp"

struct alignas(16) Mixed {
  char small;
  double large;
  short list[5];
};

struct Converted {
  __device__ Converted(int given) : value(given) {}
  int value;
};

__global__ void take_all(int* cell, char first, Mixed mixed, bool flag, float2 pair, Converted converted,
                         long last = 7) {
  *cell = first + mixed.small + static_cast<int>(mixed.large + pair.y) + mixed.list[4] + flag + converted.value + last;
}

__global__ void store(int* cell, int value) { *cell = value; }
__global__ void store(int* cell, float value) { *cell = -static_cast<int>(value); }

// The other file has one of the same name, with PTX too.
static __global__ void own(int* cell) { asm("mov.s32 %0, 1;" : "=r"(*cell)); }

template <int levels>
__global__ void descend(int* cell) {
  *cell += levels;
  if constexpr (levels > 1) descend<levels - 1><<<1, 1>>>(cell);
}

template <class Function>
__global__ void apply(Function function) {
  function();
}

__global__ void describe_shape(int* cell) {
  extern __shared__ int dynamic[];
  const unsigned thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  dynamic[thread] = thread;
  __syncthreads();
  atomicAdd(cell, dynamic[23 - thread] * (1 + blockIdx.x + 2 * blockIdx.y + 3 * blockIdx.z));
}

__device__ int total;
__global__ void take_nothing() { total += 40; }
__global__ void read_total(int* cell) { *cell = total; }

__host__ __device__ void store_on_either_side(int* cell, int value) { store<<<1, 1>>>(cell, value); }

using Store = void (*)(int*, int);
__device__ Store kernels[] = {store, double_elsewhere};

struct Launcher {
  __device__ virtual void launch(int*) const {}
};
struct Storer : Launcher {
  __device__ void launch(int* cell) const override { store<<<1, 1>>>(cell, 77); }
};

__global__ void by_virtual_call(int* cell, bool stores) {
  const Launcher idle;
  const Storer storer;
  (stores ? storer : idle).launch(cell);
}

__global__ void by_chevrons(int* cells, int one) {
  take_all<<<1, 1>>>(cells, 1, {2, 30, {0, 0, 0, 0, 400}}, one == 1, make_float2(0, 5000), 60000);
  store<<<1, 1>>>(cells + 1, 5);
  store<<<1, 1>>>(cells + 2, 5.F);
  own<<<1, 1>>>(cells + 3);
  descend<4><<<1, 1>>>(cells + 4);
  apply<<<1, 1>>>([=] { cells[5] = 10 + one; });
  describe_shape<<<dim3(2, 3, 2), dim3(2, 3, 4), 24 * sizeof(int)>>>(cells + 6);
  for (int i = 0; i < 2; ++i) take_nothing<<<1, 1>>>();
  one == 1 ? read_total<<<1, 1>>>(cells + 7) : void();
  store_on_either_side(cells + 8, 8);
  by_virtual_call<<<1, 1>>>(cells + 9, one == 1);
}

__global__ void launch_given(Store kernel, int* cell) { kernel<<<1, 1>>>(cell, 21); }

__global__ void by_pointer(int* cells) {
  kernels[threadIdx.x]<<<1, 1>>>(cells + threadIdx.x, 3);
  launch_given<<<1, 1>>>(kernels[threadIdx.x], cells + 2 + threadIdx.x);
}

__global__ void across_files(int* cells) { launch_elsewhere(cells); }

__global__ void by_buffer(int* cells) {
  struct Arguments {
    int* cell;
    int value;
  };
  void* const kernel = reinterpret_cast<void*>(double_elsewhere);
  auto* first = static_cast<Arguments*>(cudaGetParameterBuffer(alignof(Arguments), sizeof(Arguments)));
  auto* second = static_cast<Arguments*>(cudaGetParameterBufferV2(kernel, 1, 1, 0));
  first->cell = cells, first->value = 4;
  second->cell = cells + 1, second->value = 5;
  cells[2] = cudaLaunchDeviceV2(second, cudaStreamTailLaunch);
  cells[3] = cudaLaunchDevice(kernel, first, 1, 1, 0, nullptr);
}

__global__ void print(int level) {
  printf("level %d\n", level);
  if (level < 2) print<<<1, 1, 0, cudaStreamTailLaunch>>>(level + 1);
}

int main() {
  const Cells<int> plain(11), pointed(4), across(3), buffered(4);
  by_chevrons<<<1, 1>>>(plain, 1);
  store_on_either_side(plain + 10, 9);
  plain.show("chevrons");
  by_pointer<<<1, 2>>>(pointed);
  pointed.show("pointers");
  across_files<<<1, 1>>>(across);
  across.show("across files");
  by_buffer<<<1, 1>>>(buffered);
  buffered.show("buffers");
  std::fflush(stdout);
  print<<<1, 1>>>(0);
  return cudaDeviceSynchronize();
}
