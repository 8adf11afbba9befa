// Host and device are two compilations of one text.
#include <cstdio>

#ifdef __CUDA_ARCH__
__host__ __device__ inline int pick(float) { return 2; }
#endif
__host__ __device__ inline int pick(double) { return 1; }

struct Width {
  __host__ __device__ constexpr int get() const {
#ifdef __CUDA_ARCH__
    return 32;
#else
    return 1;
#endif
  }
};
template <int N>
struct Constant {
  static constexpr int value = N;
};

struct Tagged {
  int side;
  __host__ __device__ Tagged()
#ifdef __CUDA_ARCH__
      : side(7){}
#else
      : side(3) {
  }
#endif
};

__host__ __device__ auto widest() {
#ifdef __CUDA_ARCH__
  return 1.f;
#else
  return 1.0;
#endif
}

struct Late {
  __host__ __device__ int twice(int x) const;
};
int Late::twice(int x) const { return 2 * x; }

__host__ __device__ void fill(int* out) {
  out[0] = pick(1.f);
  out[1] = Constant<Width{}.get()>::value;
  out[2] = Tagged{}.side;
  out[3] = sizeof(widest());
  out[4] = Late{}.twice(21);
}
__global__ void on_device(int* out) { fill(out); }

int main(int argc, char**) {
  int host[5], device[5], *out;
  cudaMalloc(&out, sizeof device);
  on_device<<<1, 1>>>(out);
  cudaMemcpy(device, out, sizeof device, cudaMemcpyDeviceToHost);
  fill(host);
  for (int k = 0; k < 5; ++k) std::printf("host %d device %d\n", host[k], device[k]);
  // Host code is built as the host's compiler would build it: for the baseline CPU, so nothing is fused.
  float a = 0.1f * argc, b = 10.f * argc;
  std::printf("host a * b - 1 = %g\n", a * b - 1.f);
}
