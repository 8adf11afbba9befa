// The additions whose machine code .ci/rocm7 reads.

template <class T>
__global__ void add(T* sums, T value) {
  atomicAdd(sums, value);
  atomicAdd_block(sums + 1, value);
  atomicAdd_system(sums + 2, value);
}

template __global__ void add(float*, float);
template __global__ void add(double*, double);
