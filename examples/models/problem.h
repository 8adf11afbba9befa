// The problem that every program in this folder solves, and the check of its bits against Lockstep's library.
//
// saxpy makes y = a x + y. The stencil then makes each inner cell of z a weighted sum of that cell of y and its four
// neighbours, and copies the edge. The values are not round, so the order of operations shows in the bits.
#pragma once

#include <lockstep/lockstep.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(modernize-use-nullptr): this is C too.

enum { rows = 101, columns = 203, cells = rows * columns };
static const size_t bytes = cells * sizeof(float);
static const float factor = 0.3f;
static const float weights[5] = {0.4f, 0.1f, 0.2f, 0.17f, 0.13f};  // Center, left, right, up and down.

typedef struct {
  float *x, *y, *z;
} Arrays;

static inline void fail(const char* reason) {
  fprintf(stderr, "%s\n", reason);
  exit(EXIT_FAILURE);
}

// Ends with the status that test runners show as skipped, unless a GPU was asked for.
static inline void skip(const char* reason, bool gpu_is_wanted) {
  if (gpu_is_wanted) fail(reason);
  printf("skipped: %s\n", reason);
  exit(77);
}

static inline void check(lks_status status) {
  if (status != LKS_SUCCESS) fail(lks_last_error());
}

// With --gpu, a program fails rather than run on the CPU.
static inline bool wants_gpu(int argc, char** argv) {
  if (argc > 2 || (argc == 2 && strcmp(argv[1], "--gpu") != 0)) fail("The only option is --gpu.");
  return argc == 2;
}

static inline bool lockstep_is_on_cpu(void) { return strcmp(lks_backend(), "omp") == 0; }

static inline void report_device(const char* model, const char* name, bool is_cpu, bool gpu_is_wanted) {
  char own_name[256];
  check(lks_device_name(0, own_name, sizeof own_name));
  printf("Lockstep runs on: %s\n%s runs on: %s\n", own_name, model, name);
  if (is_cpu && gpu_is_wanted) fail("--gpu was given, but this is not a GPU.");
}

// The inputs in host memory.
static inline Arrays host_arrays(void) {
  const Arrays host = {(float*)malloc(bytes), (float*)malloc(bytes), (float*)calloc(bytes, 1)};
  if (!host.x || !host.y || !host.z) fail("The host is out of memory.");
  for (int i = 0; i < cells; ++i) {
    host.x[i] = (float)(i * 7919 % 1009 - 500) / 1009;
    host.y[i] = (float)(i * 4099 % 997 - 500) / 997;
  }
  return host;
}

static inline void free_host_arrays(Arrays host) {
  free(host.x);
  free(host.y);
  free(host.z);
}

// A copy in Lockstep's device memory, which one of Lockstep's kernels has just written.
static inline float* to_lockstep(const float* host) {
  void *arrived, *written;
  check(lks_malloc(&arrived, bytes));
  check(lks_malloc(&written, bytes));
  check(lks_memcpy(arrived, host, bytes));
  check(lks_copy_f32(cells, (const float*)arrived, (float*)written, NULL));
  // No other model knows Lockstep's streams, so each side finishes before the other starts.
  check(lks_synchronize());
  check(lks_free(arrived));
  return (float*)written;
}

// The inputs in Lockstep's device memory.
static inline Arrays lockstep_arrays(void) {
  const Arrays host = host_arrays();
  const Arrays device = {to_lockstep(host.x), to_lockstep(host.y), to_lockstep(host.z)};
  free_host_arrays(host);
  return device;
}

static inline void free_lockstep_arrays(Arrays device) {
  check(lks_free(device.x));
  check(lks_free(device.y));
  check(lks_free(device.z));
}

// Reads y and z with one of Lockstep's kernels, by way of x, and frees the arrays.
static inline Arrays from_lockstep(Arrays device) {
  const Arrays host = host_arrays();
  check(lks_copy_f32(cells, device.y, device.x, NULL));
  check(lks_memcpy(host.y, device.x, bytes));
  check(lks_copy_f32(cells, device.z, device.x, NULL));
  check(lks_memcpy(host.z, device.x, bytes));
  free_lockstep_arrays(device);
  return host;
}

// Fails unless y and z, in host memory, have the bits that Lockstep's axpy and stencil give. It frees the arrays.
static inline void check_bits(const char* where, Arrays host) {
  const Arrays device = lockstep_arrays();
  check(lks_axpy_f32(cells, factor, device.x, device.y, NULL));
  check(lks_stencil_2d_f32(rows, columns, device.y, columns, weights, device.z, columns, NULL));
  const Arrays expected = from_lockstep(device);
  // NOLINTBEGIN(bugprone-suspicious-memory-comparison): the bits are what is compared.
  if (memcmp(host.y, expected.y, bytes) != 0) fail("saxpy's bits differ from Lockstep's.");
  if (memcmp(host.z, expected.z, bytes) != 0) fail("The stencil's bits differ from Lockstep's.");
  // NOLINTEND(bugprone-suspicious-memory-comparison)
  printf("%s: saxpy and the stencil have Lockstep's bits\n", where);
  free_host_arrays(host);
  free_host_arrays(expected);
}

// NOLINTEND(modernize-use-nullptr)
