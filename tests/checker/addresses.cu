// Accesses that are out of bounds, misaligned, or to freed memory.
#include "planted.hpp"

struct Particle {
  int x, y, z, mass, charge, kind;
};

// Out of bounds.

__global__ void missing_guard(int* out, int count, bool bug) {
  const int i = global_index();
  if (bug || i < count) out[i] = i;  // finds missing_guard: out-of-bounds
}
PLANTED(missing_guard) {
  int* out = nullptr;
  cudaMalloc(&out, 100 * sizeof(int));  // allocates missing_guard
  missing_guard<<<2, 64>>>(out, 100, bug);
  int last = 0;
  cudaMemcpy(&last, out + 99, sizeof last, cudaMemcpyDeviceToHost);
  expect(last == 99, "the last element is written");
  cudaFree(out);
}

__global__ void negative_index(const int* in, int* out, bool bug) {
  const int i = global_index();
  const int left = bug || i > 0 ? i - 1 : 0;
  out[i] = in[left];  // finds negative_index: out-of-bounds
}
PLANTED(negative_index) {
  Buffer<int> in(64, indices), out(64);
  negative_index<<<2, 32>>>(in.data, out.data, bug);
  out.expect_each([](int i) { return i > 0 ? i - 1 : 0; });
}

// The last load starts inside the allocation and ends outside it.
__global__ void vector_tail(const float4* in, float* out) {
  const float4 four = in[threadIdx.x];  // finds vector_tail: out-of-bounds
  out[threadIdx.x] = four.x + four.y + four.z + four.w;
}
PLANTED(vector_tail) {
  Buffer<float> in(bug ? 30 : 32, indices), out(8);
  vector_tail<<<1, 8>>>(reinterpret_cast<float4*>(in.data), out.data);
  out.expect_each([](int i) { return 16 * i + 6; });
}

__global__ void histogram_bin(int* bins, bool bug) {
  const int percent = threadIdx.x;
  atomicAdd(&bins[bug ? percent / 10 : min(percent / 10, 9)], 1);  // finds histogram_bin: out-of-bounds
}
PLANTED(histogram_bin) {
  Buffer<int> bins(10);
  histogram_bin<<<1, 101>>>(bins.data, bug);
  bins.expect_each([](int i) { return i == 9 ? 11 : 10; });
}

__global__ void struct_past_end(const Particle* in, Particle* out, int last) {
  const int i = threadIdx.x;
  if (i <= last) out[i] = in[i];  // finds struct_past_end: out-of-bounds
}
PLANTED(struct_past_end) {
  Buffer<int> in(66, indices), out(60);
  struct_past_end<<<1, 32>>>(reinterpret_cast<Particle*>(in.data), reinterpret_cast<Particle*>(out.data), bug ? 10 : 9);
  out.expect_indices();
}

// The twin also reads a __device__ array that only its definition has initialised.
__device__ int weights[16];
__device__ int offsets[16];
__global__ void device_array(int* out, int mask) {
  const int t = threadIdx.x;
  out[t] = weights[t & mask] + offsets[t % 16];  // finds device_array: out-of-bounds
}
PLANTED(device_array) {
  const int values[16] = {7};
  cudaMemcpyToSymbol(weights, values, sizeof values);
  Buffer<int> out(32);
  device_array<<<1, 32>>>(out.data, bug ? 16 : 15);
  out.expect_each([](int i) { return i % 16 == 0 ? 7 : 0; });
}

__global__ void device_heap_overrun(int* out, int count, bool bug) {
  int* list = static_cast<int*>(malloc((bug ? count - 1 : count) * sizeof(int)));
  for (int i = 0; i < count; ++i) list[i] = i;  // finds device_heap_overrun: out-of-bounds
  out[threadIdx.x] = list[threadIdx.x];
  free(list);
}
PLANTED(device_heap_overrun) {
  Buffer<int> out(4);
  device_heap_overrun<<<1, 4>>>(out.data, 9, bug);
  out.expect_indices();
}

// Whichever array comes first, a read past its end would land in the other.
__global__ void adjacent_shared(int* out, bool bug) {
  __shared__ int keys[64];
  __shared__ int values[64];
  const int t = threadIdx.x;
  keys[t] = t;
  values[t] = -t;
  __syncthreads();
  const int next = bug ? t + 1 : (t + 1) % 64;
  const int key = keys[next];      // finds adjacent_shared: out-of-bounds
  const int value = values[next];  // finds adjacent_shared: out-of-bounds
  out[t] = key - value;
}
PLANTED(adjacent_shared) {
  Buffer<int> out(64);
  adjacent_shared<<<1, 64>>>(out.data, bug);
  out.expect_each([](int i) { return (i + 1) % 64 * 2; });
}

__global__ void tile_swapped(int* out, bool bug) {
  __shared__ int tile[8][16];
  const int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = y * 16 + x;
  __syncthreads();
  out[y * 16 + x] = tile[bug ? x : y][bug ? y : x];  // finds tile_swapped: out-of-bounds
}
PLANTED(tile_swapped) {
  Buffer<int> out(128);
  tile_swapped<<<1, dim3(16, 8)>>>(out.data, bug);
  out.expect_indices();
}

__global__ void shared_halo(int* out, int halo) {
  __shared__ int row[33];
  const int t = threadIdx.x;
  row[t + 1] = t + 1;
  if (t == 0) row[0] = 0;
  __syncthreads();
  out[t] = row[t + halo - 1];  // finds shared_halo: out-of-bounds
}
PLANTED(shared_halo) {
  Buffer<int> out(32);
  shared_halo<<<1, 32>>>(out.data, bug ? 0 : 1);
  out.expect_indices();
}

__global__ void dynamic_size_in_elements(int* out) {
  extern __shared__ int staged[];
  const int t = threadIdx.x;
  staged[t] = t;  // finds dynamic_size_in_elements: out-of-bounds
  __syncthreads();
  out[t] = staged[t % 16];
}
PLANTED(dynamic_size_in_elements) {
  Buffer<int> out(64);
  dynamic_size_in_elements<<<1, 64, bug ? 64 : 64 * sizeof(int)>>>(out.data);
  out.expect_each([](int i) { return i % 16; });
}

// A million bad reads, by 1,024 threads of two launches.
__global__ void million_repeats(const int* in, int* out, int period) {
  int sum = 0;
  for (int i = 0; i < 2048; ++i) sum += in[i % period];  // finds million_repeats: out-of-bounds, once
  out[global_index()] = sum;
}
PLANTED(million_repeats) {
  Buffer<int> in(2, indices), out(512);
  for (int pass = 0; pass < 2; ++pass) million_repeats<<<4, 128>>>(in.data, out.data, bug ? 4 : 2);
  out.expect_all(1024);
}

// Misaligned.

__global__ void float4_global(const float* in, float* out) {
  const float4 four = reinterpret_cast<const float4*>(in)[threadIdx.x];  // finds float4_global: misaligned
  out[threadIdx.x] = four.x + four.y + four.z + four.w;
}
PLANTED(float4_global) {
  Buffer<float> in(132, indices), out(32);
  float4_global<<<1, 32>>>(in.data + (bug ? 1 : 4), out.data);
  out.expect_each([](int i) { return 16 * i + 22; });
}

// The padding that avoids bank conflicts breaks the rows' alignment.
__global__ void float4_shared(float* out, int pitch) {
  __shared__ __align__(16) float tile[32 * 8];
  const int t = threadIdx.x;
  *reinterpret_cast<float4*>(&tile[t * pitch]) = make_float4(t, 1, 2, 3);  // finds float4_shared: misaligned
  __syncthreads();
  out[t] = tile[t * pitch + t % 4];
}
PLANTED(float4_shared) {
  Buffer<float> out(32);
  float4_shared<<<1, 32>>>(out.data, bug ? 5 : 8);
  out.expect_each([](int i) { return i % 4 == 0 ? i : i % 4; });
}

__global__ void float4_dynamic(float* out, int header) {
  extern __shared__ __align__(16) float arena[];
  const int t = threadIdx.x;
  for (int i = t; i < 132; i += 32) arena[i] = i;
  __syncthreads();
  const float4 four = reinterpret_cast<float4*>(arena + header)[t];  // finds float4_dynamic: misaligned
  out[t] = four.x + four.y + four.z + four.w;
}
PLANTED(float4_dynamic) {
  Buffer<float> out(32);
  float4_dynamic<<<1, 32, 132 * sizeof(float)>>>(out.data, bug ? 2 : 4);
  out.expect_each([](int i) { return 16 * i + 22; });
}

__device__ __align__(16) float coefficients[8] = {0, 1, 2, 3, 4, 5, 6, 7};
__global__ void float4_device_array(float* out, int first) {
  const float4 four = *reinterpret_cast<float4*>(coefficients + first);  // finds float4_device_array: misaligned
  out[threadIdx.x] = four.x + four.y + four.z + four.w;
}
PLANTED(float4_device_array) {
  Buffer<float> out(32);
  float4_device_array<<<1, 32>>>(out.data, bug ? 3 : 4);
  out.expect_all(22);
}

__global__ void packed_record(char* record, int tag_bytes) {
  *reinterpret_cast<int*>(record + tag_bytes) = 0x01010101;  // finds packed_record: misaligned
}
PLANTED(packed_record) {
  Buffer<char> record(8);
  packed_record<<<1, 1>>>(record.data, bug ? 1 : 4);
  record.expect_each([](int i) { return i >= 4; });
}

// Use after free.

__global__ void freed_input(const int* in, int* out) {
  out[threadIdx.x] = in[threadIdx.x] + 1;  // finds freed_input: use-after-free
}
PLANTED(freed_input) {
  Buffer<int> out(32);
  int* in = nullptr;
  cudaMalloc(&in, out.bytes());  // allocates freed_input
  cudaMemset(in, 0, out.bytes());
  if (bug) cudaFree(in);
  freed_input<<<1, 32>>>(in, out.data);
  out.expect_all(1);
  if (!bug) cudaFree(in);
}

// An allocator that reuses the address at once hides this one.
__global__ void stale_pointer(int* out) {
  out[threadIdx.x] = threadIdx.x;  // finds stale_pointer: use-after-free
}
PLANTED(stale_pointer) {
  int* old = nullptr;
  cudaMalloc(&old, 32 * sizeof(int));  // allocates stale_pointer
  cudaFree(old);
  Buffer<int> fresh(32);
  stale_pointer<<<1, 32>>>(bug ? old : fresh.data);
  fresh.expect_indices();
}

// The twin's free is called before its kernel has run, and is ordered after it.
__global__ void freed_in_stream(const int* in, int* out) {
  out[threadIdx.x] = in[threadIdx.x] + 1;  // finds freed_in_stream: use-after-free
}
PLANTED(freed_in_stream) {
  Buffer<int> out(32);
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  int* in = nullptr;
  cudaMallocAsync(&in, out.bytes(), stream);  // allocates freed_in_stream
  cudaMemsetAsync(in, 0, out.bytes(), stream);
  if (bug) cudaFreeAsync(in, stream);
  freed_in_stream<<<1, 32, 0, stream>>>(in, out.data);
  if (!bug) cudaFreeAsync(in, stream);
  out.expect_all(1);
  cudaStreamDestroy(stream);
}

__global__ void freed_on_device(int* out, bool bug) {
  __shared__ int* table;
  const int t = threadIdx.x;
  if (t == 0) table = static_cast<int*>(malloc(64 * sizeof(int)));
  __syncthreads();
  table[t] = t;
  __syncthreads();
  if (t == 0 && bug) free(table);
  __syncthreads();
  out[t] = table[63 - t];  // finds freed_on_device: use-after-free
  __syncthreads();
  if (t == 0 && !bug) free(table);
}
PLANTED(freed_on_device) {
  Buffer<int> out(64);
  freed_on_device<<<1, 64>>>(out.data, bug);
  out.expect_each([](int i) { return 63 - i; });
}
