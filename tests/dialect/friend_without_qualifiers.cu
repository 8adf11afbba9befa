// Friend declarations that leave out the execution spaces of their functions.
#include <cstdio>

class Secret;
__device__ int reveal(const Secret& secret);
__global__ void show(Secret secret);
template <class T>
__host__ __device__ T doubled(const Secret& secret);
class Secret {
  int value = 21;
  friend int reveal(const Secret& secret);
  friend __global__ void show(Secret secret);
  template <class T>
  friend T doubled(const Secret& secret);
};
__device__ int reveal(const Secret& secret) { return secret.value; }
template <class T>
__host__ __device__ T doubled(const Secret& secret) {
  return 2 * secret.value;
}
__global__ void show(Secret secret) { printf("%d %d %d\n", secret.value, reveal(secret), doubled<int>(secret)); }
int main() {
  show<<<1, 1>>>(Secret());
  return cudaDeviceSynchronize();
}
