// A program for --check and --record. It uses cuRAND correctly, unless its argument names a mistake.
#include <curand_kernel.h>

#include <string>

constexpr int count = 64;

__global__ void add_counts(float* values, curandDiscreteDistribution_t distribution) {
  curandState state;
  curand_init(1, threadIdx.x, 1000, &state);
  values[threadIdx.x] += static_cast<float>(curand_discrete(&state, distribution));
}

int main(int argc, char** argv) {
  const std::string mistake = argc > 1 ? argv[1] : "";
  float* values = nullptr;
  curandGenerator_t generator = nullptr;
  curandDiscreteDistribution_t distribution = nullptr;
  cudaMalloc(&values, count * sizeof(float));
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10);
  curandCreatePoissonDistribution(3, &distribution);
  curandGenerateUniform(generator, values, mistake == "long" ? count + 1 : mistake == "short" ? count - 1 : count);
  add_counts<<<1, count>>>(values, distribution);
  curandDestroyDistribution(distribution);
  curandDestroyGenerator(generator);
  return cudaFree(values);
}
