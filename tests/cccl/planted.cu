// Faults of a program's own, which --check must find among CCCL's accesses. The argument chooses one.
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/reduce.h>
#include <thrust/transform.h>

#include <cub/block/block_reduce.cuh>
#include <string>

#include "compare.hpp"

struct Tally {
  __device__ void operator()(int value) const { ++bins[value]; }  // In the functor.
  int* bins;
};

struct Lookup {
  __device__ bool operator()(int value) const { return table[value] != 0; }  // In the predicate.
  const int* table;
};

__global__ void storage_used_twice(int* out) {
  using Reduce = cub::BlockReduce<int, 128>;
  __shared__ Reduce::TempStorage storage;
  const int first = Reduce(storage).Sum(threadIdx.x);
  const int second = Reduce(storage).Sum(threadIdx.x + 1);  // In the kernel.
  if (threadIdx.x == 0) *out = first + second;
}

int main(int /*count*/, char** arguments) {
  const std::string fault = arguments[1];
  const Array<int> values(scattered(5000, 64)), bins(std::vector<int>(64)), few(std::vector<int>(63)), out(5000);
  if (fault == "racing_functor") thrust::for_each(thrust::device, values.begin(), values.end(), Tally{bins.begin()});
  if (fault == "stray_predicate") {
    thrust::copy_if(thrust::device, values.begin(), values.end(), out.begin(), Lookup{few.begin()});
  }
  if (fault == "long_range") thrust::reduce(thrust::device, values.begin(), values.end() + 1);
  if (fault == "unwritten_range") thrust::reduce(thrust::device, out.begin(), out.end());
  if (fault == "overlapping_ranges") {
    thrust::transform(thrust::device, values.begin(), values.end() - 2500, values.begin() + 1, thrust::negate<int>());
  }
  if (fault == "storage_used_twice") storage_used_twice<<<1, 128>>>(out.begin());
  return verdict();
}
