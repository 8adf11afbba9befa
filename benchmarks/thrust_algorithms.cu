// Prints a line "NAME MILLISECONDS" for each of four of Thrust's algorithms, once its result has proved right.
// benchmarks/thrust builds this for Thrust's CUDA system and for its OpenMP system.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <vector>

namespace {

using Values = std::vector<unsigned>;

struct IsOdd {
  __host__ __device__ bool operator()(unsigned value) const { return value % 2 != 0; }
};

// `run` leaves its result at the start of the output, and gives its length. Reading a value waits for the device.
template <class Run>
void measure(const char* name, const thrust::device_vector<unsigned>& input, const Values& wanted, Run run) {
  thrust::device_vector<unsigned> output;
  std::vector<double> times;
  for (int round = 0; round < 6; ++round) {
    output = input;
    static_cast<void>(static_cast<unsigned>(output.front()));
    const auto start = std::chrono::steady_clock::now();
    const size_t length = run(output);
    static_cast<void>(static_cast<unsigned>(output.front()));
    times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    if (round != 0) continue;
    Values result(length);
    thrust::copy_n(output.begin(), length, result.begin());
    if (result != wanted) {
      std::fprintf(stderr, "thrust: %s gave a wrong result\n", name);
      std::exit(1);
    }
  }
  std::sort(times.begin() + 1, times.end());
  std::printf("%s %.3f\n", name, times[3]);
}

}  // namespace

int main() {
  Values values(1 << 24);
  std::generate(values.begin(), values.end(), std::mt19937(std::random_device()()));
  const thrust::device_vector<unsigned> input(values.begin(), values.end());

  Values wanted = values;
  std::sort(wanted.begin(), wanted.end());
  measure("sort", input, wanted, [](auto& output) {
    thrust::sort(output.begin(), output.end());
    return output.size();
  });
  measure("reduce", input, {std::accumulate(values.begin(), values.end(), 0U)}, [&](auto& output) {
    output[0] = thrust::reduce(input.begin(), input.end());
    return 1;
  });
  std::partial_sum(values.begin(), values.end(), wanted.begin());
  measure("inclusive_scan", input, wanted, [&](auto& output) {
    return thrust::inclusive_scan(input.begin(), input.end(), output.begin()) - output.begin();
  });
  wanted.erase(std::copy_if(values.begin(), values.end(), wanted.begin(), IsOdd()), wanted.end());
  measure("copy_if", input, wanted, [&](auto& output) {
    return thrust::copy_if(input.begin(), input.end(), output.begin(), IsOdd()) - output.begin();
  });
}
