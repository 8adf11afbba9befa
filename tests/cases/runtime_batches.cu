// Batches of copies, and the copies that run on from one row of an array into the next.
#include <numeric>

#include "runtime_report.hpp"

// CUDA 12 has one more parameter.
#if CUDART_VERSION >= 13000
#define AND_FAILED_INDEX
#else
static size_t failed_index = 0;
#define AND_FAILED_INDEX &failed_index,
#endif

static cudaStream_t stream = nullptr;
static short counting[32], *device = nullptr;

static void show_device() {
  short values[32];
  cudaStreamSynchronize(stream);
  cudaMemcpy(values, device, sizeof values, cudaMemcpyDeviceToHost);
  for (short value : values) std::printf(" %d", value);
  std::printf("\n");
  cudaMemset(device, 0, sizeof values);
}

static void lines() {
  short* pinned = nullptr;
  cudaMallocHost(&pinned, sizeof *pinned);
  *pinned = 77;
  short *to[] = {device + 1, device + 10, device + 31}, *from[] = {counting + 4, counting + 20, pinned};
  size_t sizes[] = {6, 10, 2}, firsts[] = {0, 2};
  cudaMemcpyAttributes attributes[2] = {};
  const auto copy = [&](size_t count, size_t* first, size_t runs, cudaStream_t where) {
    return cudaMemcpyBatchAsync(to, from, sizes, count, attributes, first, runs, AND_FAILED_INDEX where);
  };
  SHOW(copy(3, firsts, 2, stream));
  attributes[0].srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  attributes[1].srcAccessOrder = cudaMemcpySrcAccessOrderDuringApiCall;
  SHOW(copy(3, firsts, 2, nullptr));
  SHOW(copy(3, firsts, 0, stream));
  SHOW(copy(1, firsts, 2, stream));
  SHOW(copy(3, firsts + 1, 1, stream));
  SHOW(copy(3, firsts, 2, stream));
  *pinned = 0;
  show_device();
  SHOW(cudaMemcpyBatchAsync(to, from, sizes, 2, attributes[0], AND_FAILED_INDEX stream));
  show_device();
}

static void boxes(cudaArray_t array) {
  cudaMemcpy3DBatchOp box{};  // NOLINT(bugprone-invalid-enum-default-initialization): the types are set below.
  const auto copy = [&](unsigned long long flags) {
    return cudaMemcpy3DBatchAsync(1, &box, AND_FAILED_INDEX flags, stream);
  };
  box.src.type = box.dst.type = cudaMemcpyOperandTypePointer;
  box.src.op.ptr = {counting + 1, 0, 0, {}};
  box.dst.op.ptr = {device, 8, 3, {}};
  box.extent = {4, 2, 2};
  SHOW(copy(0));
  box.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  SHOW(copy(1));
  SHOW(copy(0));
  show_device();
  box.src.type = cudaMemcpyOperandTypeArray;
  box.src.op.array = {array, {1, 2, 0}};
  box.extent.depth = 1;
  SHOW(copy(0));
  show_device();
  box.dst.op.ptr.rowLength = 3;
  SHOW(copy(0));
}

int main() {
  std::iota(counting, counting + 32, short{0});
  cudaStreamCreate(&stream);
  cudaMalloc(&device, sizeof counting);
  cudaMemset(device, 0, sizeof counting);
  lines();

  const cudaChannelFormatDesc format = cudaCreateChannelDesc<short>();
  cudaArray_t wide = nullptr, other = nullptr;
  cudaMallocArray(&wide, &format, 8, 4);
  cudaMallocArray(&other, &format, 4, 8);
  SHOW(cudaMemcpyToArrayAsync(wide, 0, 0, counting, sizeof counting, cudaMemcpyHostToDevice, stream));
  SHOW(cudaMemcpyToArrayAsync(other, 0, 0, device, sizeof counting, cudaMemcpyDeviceToDevice, stream));
  boxes(wide);
  SHOW(cudaMemcpyArrayToArray(other, 2, 1, wide, 6, 1, 28));
  SHOW(cudaMemcpyFromArrayAsync(device, other, 0, 0, sizeof counting, cudaMemcpyDeviceToDevice, stream));
  show_device();
}
