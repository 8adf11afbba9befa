// Calls Lockstep's library from C. digest.f90 and digest.py make the same calls, and print the same digest.
//
//   cc digest.c -llockstep_c -o digest && ./digest
#include <inttypes.h>
#include <lockstep/lockstep.h>
#include <stdio.h>
#include <stdlib.h>

enum { side = 64, cells = side * side };

static void check(lks_status status) {
  if (status == LKS_SUCCESS) return;
  fprintf(stderr, "%s\n", lks_last_error());
  exit(EXIT_FAILURE);
}

// The 32-bit FNV-1a hash.
static uint32_t digest(const void* data, size_t bytes) {
  uint32_t hash = 2166136261u;
  for (size_t i = 0; i < bytes; ++i) hash = (hash ^ ((const unsigned char*)data)[i]) * 16777619u;
  return hash;
}

int main(void) {
  // The last element receives the sum of the others.
  static double host[cells + 1];
  for (int i = 0; i < cells; ++i) host[i] = (i * 7919 % 1009 - 500) / 1009.0;
  const double weights[5] = {0.4, 0.1, 0.2, 0.17, 0.13};
  const size_t bytes = cells * sizeof(double);

  void *x, *y, *z;
  lks_stream stream;
  check(lks_malloc(&x, bytes));
  check(lks_malloc(&y, bytes));
  check(lks_malloc(&z, bytes));
  check(lks_stream_create(&stream));
  check(lks_memcpy(x, host, bytes));

  check(lks_inclusive_scan_f64(cells, x, y, stream));
  check(lks_axpy_f64(cells, 0.3, x, y, stream));
  // z = x times the transpose of y.
  check(lks_gemm_f64(0, 1, side, side, side, 1.0, x, side, y, side, 0.0, z, side, stream));
  check(lks_stencil_2d_f64(side, side, z, side, weights, y, side, stream));
  check(lks_sum_f64(cells, y, &host[cells], stream));

  check(lks_memcpy(host, y, bytes));
  printf("digest %08" PRIX32 "\n", digest(host, sizeof host));

  check(lks_stream_destroy(stream));
  check(lks_free(x));
  check(lks_free(y));
  check(lks_free(z));
}
