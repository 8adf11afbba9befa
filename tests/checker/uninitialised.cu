// Reads of memory that nothing wrote.
#include "planted.hpp"

__global__ void forgotten_copy(const int* in, int* out) {
  out[threadIdx.x] = in[threadIdx.x];  // finds forgotten_copy: uninitialised
}
PLANTED(forgotten_copy) {
  Buffer<int> source(32, indices), out(32);
  int* in = nullptr;
  cudaMalloc(&in, source.bytes());  // allocates forgotten_copy
  if (!bug) cudaMemcpy(in, source.data, source.bytes(), cudaMemcpyDeviceToDevice);
  forgotten_copy<<<1, 32>>>(in, out.data);
  out.expect_indices();
  cudaFree(in);
}

__global__ void counter_not_zeroed(int* counter) {
  atomicAdd(counter, 1);  // finds counter_not_zeroed: uninitialised
}
PLANTED(counter_not_zeroed) {
  Buffer<int> counter(1, bug ? unwritten : zeros);
  counter_not_zeroed<<<4, 64>>>(counter.data);
  counter.expect_all(256);
}

__global__ void short_memset(int* sums) {
  sums[threadIdx.x] += threadIdx.x;  // finds short_memset: uninitialised
}
PLANTED(short_memset) {
  Buffer<int> sums(64, unwritten);
  cudaMemset(sums.data, 0, bug ? sums.count : sums.bytes());
  short_memset<<<1, 64>>>(sums.data);
  sums.expect_indices();
}

// Only the last byte of the last element is missing.
__global__ void one_byte_short(const int* in, int* out) {
  out[threadIdx.x] = in[threadIdx.x];  // finds one_byte_short: uninitialised
}
PLANTED(one_byte_short) {
  Buffer<int> in(32, unwritten), out(32);
  cudaMemset(in.data, 0xff, in.bytes() - (bug ? 1 : 0));
  one_byte_short<<<1, 32>>>(in.data, out.data);
  out.expect_all(-1);
}

// A pitched copy writes the rows, and not the gaps between them.
__global__ void pitch_ignored(const int* in, int* out, int pitch) {
  out[blockIdx.x * 8 + threadIdx.x] = in[blockIdx.x * pitch + threadIdx.x];  // finds pitch_ignored: uninitialised
}
PLANTED(pitch_ignored) {
  Buffer<int> source(32, indices), image(64, unwritten), out(32);
  const size_t row = 8 * sizeof(int);
  cudaMemcpy2D(image.data, 2 * row, source.data, row, row, 4, cudaMemcpyDeviceToDevice);
  pitch_ignored<<<4, 8>>>(image.data, out.data, bug ? 8 : 16);
  out.expect_indices();
}

__global__ void grid_rounded_down_fill(int* values, int count) {
  if (global_index() < count) values[global_index()] = global_index();
}
__global__ void grid_rounded_down(const int* values, int* out) {
  out[threadIdx.x] = values[threadIdx.x];  // finds grid_rounded_down: uninitialised
}
PLANTED(grid_rounded_down) {
  Buffer<int> values(100, unwritten), out(100);
  grid_rounded_down_fill<<<bug ? 100 / 32 : (100 + 31) / 32, 32>>>(values.data, 100);
  grid_rounded_down<<<1, 100>>>(values.data, out.data);
  out.expect_indices();
}

// The pool may hand back the same block, with its old contents.
__global__ void recycled_block(const int* in, int* out) {
  out[threadIdx.x] = in[threadIdx.x] + 1;  // finds recycled_block: uninitialised
}
PLANTED(recycled_block) {
  Buffer<int> out(32);
  for (int pass = 0; pass < 2; ++pass) {
    int* scratch = nullptr;
    cudaMallocAsync(&scratch, out.bytes(), nullptr);
    if (!bug || pass == 0) cudaMemsetAsync(scratch, 0, out.bytes(), nullptr);
    recycled_block<<<1, 32>>>(scratch, out.data);
    cudaFreeAsync(scratch, nullptr);
  }
  out.expect_all(1);
}

__global__ void device_heap_unwritten(int* out, int cleared) {
  int* counts = static_cast<int*>(malloc(8 * sizeof(int)));
  memset(counts, 0, cleared * sizeof(int));
  out[threadIdx.x] = counts[threadIdx.x] + 1;  // finds device_heap_unwritten: uninitialised
  free(counts);
}
PLANTED(device_heap_unwritten) {
  Buffer<int> out(8);
  device_heap_unwritten<<<1, 8>>>(out.data, bug ? 7 : 8);
  out.expect_all(1);
}

// Only the last block is short, so it finds what an earlier block left in the tile.
__global__ void tile_tail(const int* in, int* out, int count, bool bug) {
  __shared__ int tile[32];
  const int i = global_index();
  if (i < count || !bug) tile[threadIdx.x] = i < count ? in[i] : 0;
  __syncthreads();
  if (threadIdx.x != 0) return;
  int sum = 0;
  for (int k = 0; k < 32; ++k) sum += tile[k];  // finds tile_tail: uninitialised
  atomicAdd(out, sum);
}
PLANTED(tile_tail) {
  Buffer<int> in(1000, indices), out(1);
  tile_tail<<<32, 32>>>(in.data, out.data, 1000, bug);
  out.expect_all(999 * 500);
}

__global__ void dynamic_bins_not_zeroed(int* out, bool bug) {
  extern __shared__ int bins[];
  const int t = threadIdx.x;
  if (!bug && t < 8) bins[t] = 0;
  __syncthreads();
  atomicAdd(&bins[t % 8], 1);  // finds dynamic_bins_not_zeroed: uninitialised
  __syncthreads();
  if (!bug && t < 8) out[t] = bins[t];
}
PLANTED(dynamic_bins_not_zeroed) {
  Buffer<int> out(8);
  dynamic_bins_not_zeroed<<<1, 64, out.bytes()>>>(out.data, bug);
  out.expect_all(8);
}

// The twin is the last-block sum of CUDA's programming guide: volatile partial sums, and a fence on the writer's side
// alone.
__global__ void ticket_not_zeroed(volatile int* partial, unsigned* ticket, int* out) {
  __shared__ bool last;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = blockIdx.x + 1;
    __threadfence();
    last = atomicInc(ticket, gridDim.x) == gridDim.x - 1;  // finds ticket_not_zeroed: uninitialised
  }
  __syncthreads();
  if (last && threadIdx.x < gridDim.x) atomicAdd(out, partial[threadIdx.x]);
}
PLANTED(ticket_not_zeroed) {
  Buffer<int> partial(8), out(1);
  Buffer<unsigned> ticket(1, bug ? unwritten : zeros);
  ticket_not_zeroed<<<8, 64>>>(partial.data, ticket.data, out.data);
  out.expect_all(36);
}
