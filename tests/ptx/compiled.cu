// Usage: compiled FILE...
// Each file is nvcc's PTX of compiled_kernels.cu. Its kernels must write what those of the source do.
#include <cstdio>
#include <random>
#include <vector>

#include "compiled_kernels.cu"
#include "require.hpp"

namespace {

std::vector<int> run(const void* kernel, Record record) {
  constexpr unsigned blocks = 2, threads = 64;
  std::vector<int> words(blocks * threads);
  const size_t bytes = words.size() * sizeof words[0];
  int* out = nullptr;
  short count = 37;
  void* arguments[] = {&out, &record, &count};
  require(cudaMalloc(&out, bytes));
  require(cudaMemset(out, 0, bytes));
  require(cudaLaunchKernel(kernel, blocks, threads, arguments, threads * sizeof(int), nullptr));
  require(cudaMemcpy(words.data(), out, bytes, cudaMemcpyDeviceToHost));
  require(cudaFree(out));
  return words;
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<int> numbers(8192);
  std::mt19937 random(1);
  for (int& number : numbers) number = static_cast<int>(random() % 1000);
  int* data = nullptr;
  require(cudaMalloc(&data, numbers.size() * sizeof *data));
  require(cudaMemcpy(data, numbers.data(), numbers.size() * sizeof *data, cudaMemcpyHostToDevice));
  const Record record{'r', 90.5, {10, 20, 30, 40, 50}, data};

  const std::pair<const char*, void (*)(int*, Record, short)> kernels[] = {{"variables", variables},
                                                                           {"calls", calls},
                                                                           {"objects", objects},
                                                                           {"shared_memory", shared_memory},
                                                                           {"loops", loops}};
  int failures = 0;
  for (int file = 1; file < argc; ++file) {
    cudaLibrary_t library = nullptr;
    require(cudaLibraryLoadFromFile(&library, argv[file], nullptr, nullptr, 0, nullptr, nullptr, 0));
    for (const auto& [name, source] : kernels) {
      cudaKernel_t loaded = nullptr;
      require(cudaLibraryGetKernel(&loaded, library, name));
      if (run(loaded, record) == run(reinterpret_cast<const void*>(source), record)) continue;
      std::printf("'%s' of %s differs\n", name, argv[file]);
      ++failures;
    }
    require(cudaLibraryUnload(library));
  }
  return failures == 0 ? 0 : 1;
}
