// Declarations that nvcc accepts and that the front end must not misread.
#include <doctest/doctest.h>

namespace {

__device__ int result;

int fetch_result() {
  int value = 0;
  REQUIRE(cudaMemcpyFromSymbol(&value, result, sizeof value) == cudaSuccess);
  return value;
}

}  // namespace

__device__ int twice(int value) { return 2 * value; }
__global__ void twice(int* unused, int value) { result = twice(value) + (unused != nullptr); }
__global__ void max(int a, int b, int c) { result = max(max(a, b), c); }

TEST_CASE("a kernel calls other overloads of its own name") {
  twice<<<1, 1>>>(nullptr, 21);
  CHECK(fetch_result() == 42);
  max<<<1, 1>>>(1, 3, 2);
  CHECK(fetch_result() == 3);
}

struct Farewell {
  __device__ ~Farewell();
};
__device__ Farewell::~Farewell() { result = 7; }
__global__ void leave_scope() { const Farewell farewell; }

TEST_CASE("a destructor may be defined outside its class") {
  leave_scope<<<1, 1>>>();
  CHECK(fetch_result() == 7);
}

__device__ int assigned = 1, constructed(2);
struct {
  int value;
} __device__ after_type = {3};

TEST_CASE("every variable of a declaration is a symbol") {
  int value = 0;
  CHECK(cudaMemcpyFromSymbol(&value, constructed, sizeof value) == cudaSuccess);
  CHECK(value == 2);
  CHECK(cudaMemcpyFromSymbol(&value, after_type, sizeof value) == cudaSuccess);
  CHECK(value == 3);
}

template <class T>
__global__ void overlay() {
  __shared__ union {
    T words[4], first;
    unsigned char bytes[4 * sizeof(T)];
  };
  words[threadIdx.x] = blockIdx.x + threadIdx.x;
  __syncthreads();
  if (first != blockIdx.x || bytes[3 * sizeof(T)] != (blockIdx.x + 3) % 256) atomicAdd(&result, 1);
}

TEST_CASE("each block has its own anonymous shared union") {
  const int zero = 0;
  REQUIRE(cudaMemcpyToSymbol(result, &zero, sizeof zero) == cudaSuccess);
  overlay<unsigned><<<20000, 4>>>();
  CHECK(fetch_result() == 0);
  cudaFuncAttributes attributes{};
  REQUIRE(cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(overlay<unsigned>)) == cudaSuccess);
  CHECK(attributes.sharedSizeBytes == 16);
}
