// Pointers used on the wrong side, leaks, launch errors, and a run with several bugs.
#include <stdlib.h>
#include <string.h>

#include "planted.hpp"

// A host pointer in a kernel.

__global__ void host_stack(const int* in, int* out) {
  out[threadIdx.x] = *in;  // finds host_stack: host-pointer
}
PLANTED(host_stack) {
  Buffer<int> copy(1), out(32);
  const int factor = 7;
  cudaMemcpy(copy.data, &factor, sizeof factor, cudaMemcpyHostToDevice);
  host_stack<<<1, 32>>>(bug ? &factor : copy.data, out.data);
  out.expect_all(7);
}

// The twin's memory is pinned, and only the host has written it.
__global__ void host_heap(int* values) {
  values[threadIdx.x] += 1;  // finds host_heap: host-pointer
}
PLANTED(host_heap) {
  int* values = nullptr;
  if (bug) values = static_cast<int*>(malloc(32 * sizeof(int)));
  if (!bug) cudaMallocHost(&values, 32 * sizeof(int));
  for (int i = 0; i < 32; ++i) values[i] = i;
  host_heap<<<1, 32>>>(values);
  finish();
  expect(values[31] == 32, "the kernel has written the pinned memory");
  if (bug) free(values);
  if (!bug) cudaFreeHost(values);
}

// The twin registers the array.
alignas(4096) static int results[1024];
__global__ void host_global(int* out) {
  out[threadIdx.x] = threadIdx.x;  // finds host_global: host-pointer
}
PLANTED(host_global) {
  void* out = results;
  if (!bug) {
    cudaHostRegister(results, sizeof results, cudaHostRegisterMapped);
    cudaHostGetDevicePointer(&out, results, 0);
  }
  host_global<<<1, 32>>>(static_cast<int*>(out));
  finish();
  expect(results[31] == 31, "the kernel has written the registered memory");
  if (!bug) cudaHostUnregister(results);
}

// The table of rows is on the device, and one of its rows is not.
__global__ void shallow_copy(int* const* rows, int* out) {
  const int* row = rows[blockIdx.x];
  out[global_index()] = row[threadIdx.x];  // finds shallow_copy: host-pointer
}
PLANTED(shallow_copy) {
  Buffer<int> matrix(64, indices), out(64);
  Buffer<char> table(2 * sizeof(int*));
  int host_row[32] = {};
  int* rows[2] = {matrix.data, bug ? host_row : matrix.data + 32};
  cudaMemcpy(table.data, rows, sizeof rows, cudaMemcpyHostToDevice);
  shallow_copy<<<2, 32>>>(reinterpret_cast<int**>(table.data), out.data);
  out.expect_indices();
}

// A device pointer on the host.

__global__ void write_indices(int* out) { out[global_index()] = global_index(); }

PLANTED(host_reads_result) {
  int* result = nullptr;
  cudaMalloc(&result, 32 * sizeof(int));  // allocates host_reads_result
  write_indices<<<1, 32>>>(result);
  finish();
  int last = 0;
  if (bug) last = result[31];  // finds host_reads_result: device-pointer
  if (!bug) cudaMemcpy(&last, result + 31, sizeof last, cudaMemcpyDeviceToHost);
  expect(last == 31, "the result comes back");
  cudaFree(result);
}

PLANTED(host_writes_input) {
  Buffer<int> input(1);
  finish();
  const int seed = 5;
  if (bug) input.data[0] = seed;  // finds host_writes_input: device-pointer
  if (!bug) cudaMemcpy(input.data, &seed, sizeof seed, cudaMemcpyHostToDevice);
  input.expect_all(5);
}

// The access is inside the C library, and the line is its caller's.
PLANTED(host_memcpy) {
  Buffer<int> result(1000, indices);
  int copy[1000] = {};
  const volatile size_t bytes = result.bytes();
  if (bug) memcpy(copy, result.data, bytes);  // finds host_memcpy: device-pointer
  if (!bug) cudaMemcpy(copy, result.data, bytes, cudaMemcpyDeviceToHost);
  expect(copy[999] == 999, "the result comes back");
}

// Leaks.

PLANTED(never_freed) {
  Buffer<int> out(32);
  int* scratch = nullptr;
  cudaMalloc(&scratch, out.bytes());  // finds never_freed: leak
  write_indices<<<1, 32>>>(scratch);
  cudaMemcpy(out.data, scratch, out.bytes(), cudaMemcpyDeviceToDevice);
  out.expect_indices();
  if (!bug) cudaFree(scratch);
}

PLANTED(allocated_in_loop) {
  for (int step = 0; step < 10; ++step) {
    int* scratch = nullptr;
    cudaMalloc(&scratch, 32 * sizeof(int));  // finds allocated_in_loop: leak, once
    write_indices<<<1, 32>>>(scratch);
    finish();
    if (!bug || step == 9) cudaFree(scratch);
  }
}

PLANTED(pitched_never_freed) {
  void* image = nullptr;
  size_t pitch = 0;
  cudaMallocPitch(&image, &pitch, 100, 4);  // finds pitched_never_freed: leak
  expect(pitch >= 100, "a row fits the pitch");
  if (!bug) cudaFree(image);
}

// Launch errors. cudaDeviceSynchronize does not return them, so these bugs never see theirs.

PLANTED(block_too_large) {
  Buffer<int> out(1024);
  write_indices<<<1, bug ? 2048 : 1024>>>(out.data);  // finds block_too_large: launch-error
  expect(cudaDeviceSynchronize() == cudaSuccess, "the kernel ends well");
  if (!bug) out.expect_indices();
}

PLANTED(empty_grid) {
  Buffer<int> out(32);
  const int blocks = bug ? out.count / 64 : (out.count + 63) / 64;
  write_indices<<<blocks, 32>>>(out.data);  // finds empty_grid: launch-error
  if (!bug) out.expect_indices();
}

// The twin's launch fails too, but it looks, and tries again.
PLANTED(too_much_shared) {
  Buffer<int> out(32);
  write_indices<<<1, 32, 64 * 1024>>>(out.data);  // finds too_much_shared: launch-error
  if (bug) return;
  expect(cudaGetLastError() != cudaSuccess, "the first launch is refused");
  write_indices<<<1, 32, 32 * 1024>>>(out.data);
  out.expect_indices();
}

// No report may end the run, or hide a later one.

__global__ void several_bugs_gather(const int* in, const int* bias, int* out, int shift) {
  const int t = threadIdx.x;
  const int value = in[t + shift];  // finds several_bugs: out-of-bounds
  out[t] = value + bias[t];         // finds several_bugs: uninitialised
}
__global__ void several_bugs_scatter(const int* in, int* out, int slots) {
  out[global_index() % slots] = in[global_index()];  // finds several_bugs: race
}
PLANTED(several_bugs) {
  Buffer<int> in(64, indices), bias(64, bug ? unwritten : zeros), out(64);
  int* gathered = nullptr;
  cudaMalloc(&gathered, in.bytes());  // finds several_bugs: leak
  several_bugs_gather<<<1, 64>>>(in.data, bias.data, gathered, bug ? 1 : 0);
  several_bugs_scatter<<<2, 32>>>(bug ? in.data : gathered, out.data, bug ? 32 : 64);
  out.expect_indices();
  if (!bug) cudaFree(gathered);
}
