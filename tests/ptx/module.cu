// Usage: module FOLDER, or module FILE KERNEL
// Runs the kernels of module.ptx, images.ptx and tiles.ptx in that folder, or the one that is named, and prints the
// words that they write.
#include <cstdio>
#include <fstream>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "require.hpp"

namespace {

cudaLibrary_t load(const std::string& text) {
  cudaLibrary_t library = nullptr;
  require(cudaLibraryLoadData(&library, text.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  return library;
}

// The file, as an editor on Windows would leave it.
std::string with_carriage_returns(const std::string& path) {
  std::ifstream file(path);
  std::string text;
  for (std::string line; std::getline(file, line);) text += line + "\r\n";
  return text;
}

void run(cudaLibrary_t library, const char* name, unsigned threads, size_t count, std::vector<void*> arguments = {}) {
  std::vector<unsigned> words(count + 1);
  const size_t bytes = words.size() * sizeof words[0];
  void* out = nullptr;
  cudaKernel_t kernel = nullptr;
  require(cudaMalloc(&out, bytes));
  require(cudaMemset(out, 0, bytes));
  require(cudaLibraryGetKernel(&kernel, library, name));
  arguments.insert(arguments.begin(), &out);
  require(cudaLaunchKernel(static_cast<const void*>(kernel), 1, threads, arguments.data(), 64, nullptr));
  require(cudaDeviceSynchronize());
  require(cudaMemcpy(words.data(), out, bytes, cudaMemcpyDeviceToHost));
  require(cudaFree(out));
  std::printf("%s:", name);
  for (const unsigned word : words) std::printf(" %x", word);
  std::printf("\n");
  std::fflush(stdout);
}

cudaTextureObject_t make_mipmap() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float4>();
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeMipmappedArray;
  require(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, {4, 4, 0}, 2));
  for (unsigned level = 0; level < 2; ++level) {
    const size_t side = 4 >> level, row_bytes = side * sizeof(float4);
    std::vector<float> numbers(4 * side * side);
    std::iota(numbers.begin(), numbers.end(), 100 * level);
    cudaArray_t array = nullptr;
    require(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
    require(cudaMemcpy2DToArray(array, 0, 0, numbers.data(), row_bytes, row_bytes, side, cudaMemcpyHostToDevice));
  }
  cudaTextureDesc sampling{};
  sampling.normalizedCoords = 1;
  sampling.maxMipmapLevelClamp = 1;
  cudaTextureObject_t texture = 0;
  require(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  return texture;
}

// Each half, and then each word, is 0 or 2 as a floating-point number, so that every product is exact.
void* make_factors() {
  std::vector<unsigned> words(2048);
  std::mt19937 random(1);
  for (size_t i = 0; i < words.size(); ++i) words[i] = random() & (i < 1024 ? 0x40004000 : 0x40000000);
  void* factors = nullptr;
  require(cudaMalloc(&factors, words.size() * sizeof words[0]));
  require(cudaMemcpy(factors, words.data(), words.size() * sizeof words[0], cudaMemcpyHostToDevice));
  return factors;
}

struct Images {
  cudaTextureObject_t textures[8];
  cudaSurfaceObject_t surfaces[8];
};

// Each channel of each texel holds its own number.
Images make_images() {
  constexpr size_t side = 4;
  constexpr struct {
    size_t height, depth;
    unsigned flags;
  } shapes[] = {{0, 0, 0},
                {side, 0, 0},
                {side, side, 0},
                {0, 2, cudaArrayLayered},
                {side, 2, cudaArrayLayered},
                {side, 6, cudaArrayCubemap},
                {side, 12, cudaArrayCubemap | cudaArrayLayered}};
  std::vector<unsigned> words(4 * side * side * 12);
  std::iota(words.begin(), words.end(), 0x41000000);
  const cudaTextureDesc sampling{};
  Images images{};
  for (size_t i = 0; i < std::size(shapes); ++i) {
    const auto [height, depth, flags] = shapes[i];
    const cudaChannelFormatDesc format = i == 1   ? cudaCreateChannelDesc<uint4>()
                                         : i == 2 ? cudaCreateChannelDesc<int4>()
                                                  : cudaCreateChannelDesc<float4>();
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    require(cudaMalloc3DArray(&resource.res.array.array, &format, {side, height, depth},
                              flags | cudaArraySurfaceLoadStore));
    cudaMemcpy3DParms copy{};
    copy.srcPtr = make_cudaPitchedPtr(words.data(), side * sizeof(uint4), side, height != 0 ? height : 1);
    copy.dstArray = resource.res.array.array;
    copy.extent = {side, height != 0 ? height : 1, depth != 0 ? depth : 1};
    copy.kind = cudaMemcpyHostToDevice;
    require(cudaMemcpy3D(&copy));
    require(cudaCreateTextureObject(&images.textures[i], &resource, &sampling, nullptr));
    require(cudaCreateSurfaceObject(&images.surfaces[i], &resource));
  }
  cudaResourceDesc linear{};
  linear.resType = cudaResourceTypeLinear;
  linear.res.linear.desc = cudaCreateChannelDesc<uint4>();
  linear.res.linear.sizeInBytes = side * sizeof(uint4);
  require(cudaMalloc(&linear.res.linear.devPtr, linear.res.linear.sizeInBytes));
  require(cudaMemcpy(linear.res.linear.devPtr, words.data(), linear.res.linear.sizeInBytes, cudaMemcpyHostToDevice));
  require(cudaCreateTextureObject(&images.textures[7], &linear, &sampling, nullptr));
  return images;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 3) return run(load(with_carriage_returns(argv[1])), argv[2], 1, 4), 0;
  if (argc != 2) return 2;
  const std::string folder = argv[1];
  cudaLibrary_t library = load(with_carriage_returns(folder + "/module.ptx"));
  struct {
    char byte;
    double real;
    unsigned words[3];
  } record{1, 0.1, {11, 12, 13}};
  short small = -3;
  run(library, "variables", 1, 12);
  run(library, "calls", 2, 24, {&record, &small});
  run(library, "branches", 6, 12);
  run(library, "addresses_of_spaces", 3, 12);
  run(library, "nans", 1, 3);
  run(library, "system_calls", 1, 1);

  library = load(with_carriage_returns(folder + "/images.ptx"));
  Images images = make_images();
  run(library, "textures", 1, 32, {images.textures});
  images.textures[0] = make_mipmap();
  run(library, "levels", 1, 10, {images.textures});
  run(library, "write_surfaces", 1, 0, {images.surfaces});
  run(library, "read_surfaces", 1, 12, {images.surfaces});

  void* factors = make_factors();
  run(load(with_carriage_returns(folder + "/tiles.ptx")), "products", 32, 32, {&factors});
}
