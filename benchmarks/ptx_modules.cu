// Usage: ptx_modules PTX ROUNDS
// Runs each kernel of the file KERNELS from this source and from the PTX in turn. The script ptx-modules builds both.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <random>
#include <string>
#include <vector>

struct Case {
  const char* name;
  void (*kernel)(float*, const float*, const float*, int);
  int n;
  unsigned grid_x, grid_y, block_x, block_y;
};
static std::vector<Case> cases;

#define GLOBAL
#define BENCH(name, ...) static const bool name##_is_listed = (cases.push_back({#name, name, __VA_ARGS__}), true);
#ifdef KERNELS
#include KERNELS
#endif

namespace {

constexpr size_t elements = size_t{1} << 24, bytes = elements * sizeof(float);

void check(cudaError_t status) {
  if (status != cudaSuccess) std::fprintf(stderr, "%s\n", cudaGetErrorString(status)), std::exit(1);
}

template <class Work>
double milliseconds(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

class Buffers {
 public:
  Buffers() {
    std::mt19937 random(1);
    std::vector<float> values(elements);
    for (float** buffer : {&out_, &a_, &b_}) {
      for (float& value : values) value = static_cast<float>(random() >> 8) / (1 << 24);
      check(cudaMalloc(buffer, bytes));
      check(cudaMemcpy(*buffer, values.data(), bytes, cudaMemcpyHostToDevice));
    }
  }

  void run(const void* kernel, Case launch) {
    void* arguments[] = {&out_, &a_, &b_, &launch.n};
    check(cudaLaunchKernel(kernel, {launch.grid_x, launch.grid_y}, {launch.block_x, launch.block_y}, arguments, 0,
                           nullptr));
    check(cudaDeviceSynchronize());
  }

  std::vector<float> result_of(const void* kernel, const Case& launch) {
    std::vector<float> values(elements);
    check(cudaMemset(out_, 0, bytes));
    run(kernel, launch);
    check(cudaMemcpy(values.data(), out_, bytes, cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  float *out_ = nullptr, *a_ = nullptr, *b_ = nullptr;
};

// The two compilers fuse other products, and have other math functions. So a value may differ in its last bits, and one
// in 200 by more, where a loop is chaotic.
bool agree(const std::vector<float>& wanted, const std::vector<float>& found, size_t& unequal) {
  size_t written = 0, far = 0;
  for (size_t i = 0; i < elements; ++i) {
    written += wanted[i] != 0;
    unequal += wanted[i] != found[i];
    far += !(std::fabs(found[i] - wanted[i]) <= 1e-4F * std::fabs(wanted[i]));
  }
  return written != 0 && 200 * far <= written;
}

}  // namespace

int main(int argc, char** argv) {
  const long rounds = argc == 3 ? std::strtol(argv[2], nullptr, 10) : 0;
  if (rounds < 1) return std::fprintf(stderr, "usage: ptx_modules PTX ROUNDS\n"), 2;
  Buffers buffers;
  cudaLibrary_t library = nullptr;
  const auto load = [&] {
    check(cudaLibraryLoadFromFile(&library, argv[1], nullptr, nullptr, 0, nullptr, nullptr, 0));
  };
  std::printf("Loading took %.0f ms.\n", milliseconds(load));
  std::printf("%-20s %10s %10s %7s %15s\n", "kernel", "source ms", "PTX ms", "speed", "unequal values");
  for (const Case& each : cases) {
    const void* source = reinterpret_cast<const void*>(each.kernel);
    cudaKernel_t loaded = nullptr;
    const std::string name = each.name, mangled = "_Z" + std::to_string(name.size()) + name + "PfPKfS1_i";
    check(cudaLibraryGetKernel(&loaded, library, mangled.c_str()));
    size_t unequal = 0;
    if (!agree(buffers.result_of(source, each), buffers.result_of(loaded, each), unequal))
      return std::fprintf(stderr, "the results of '%s' differ\n", each.name), 1;
    std::vector<double> from_source, from_ptx, speeds;
    for (long round = 0; round < rounds; ++round) {
      from_source.push_back(milliseconds([&] { buffers.run(source, each); }));
      from_ptx.push_back(milliseconds([&] { buffers.run(loaded, each); }));
      speeds.push_back(from_source.back() / from_ptx.back());
    }
    std::printf("%-20s %10.2f %10.2f %7.2f %15zu\n", each.name, median(from_source), median(from_ptx), median(speeds),
                unequal);
  }
}
