// saxpy and a stencil with OpenMP's target directives. Teams play the part of CUDA's blocks.
//
//   gcc -O2 -fopenmp openmp.c -llockstep_c -lm -o openmp && ./openmp
#include <math.h>
#include <omp.h>

#include "problem.h"

// is_device_ptr says that the device can use a pointer as it is, so nothing is copied.
static void saxpy(float a, const float* x, float* y) {
#pragma omp target teams distribute parallel for simd is_device_ptr(x, y)
  for (int i = 0; i < cells; ++i) y[i] = fmaf(a, x[i], y[i]);
}

static void stencil(const float* w, const float* y, float* z) {
#pragma omp target teams distribute parallel for simd collapse(2) is_device_ptr(y, z) map(to : w[0 : 5])
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const int i = row * columns + column;
      float sum = y[i];
      if (row > 0 && row < rows - 1 && column > 0 && column < columns - 1) {
        sum = w[0] * y[i];
        sum = fmaf(w[1], y[i - 1], sum);
        sum = fmaf(w[2], y[i + 1], sum);
        sum = fmaf(w[3], y[i - columns], sum);
        sum = fmaf(w[4], y[i + columns], sum);
      }
      z[i] = sum;
    }
  }
}

int main(int argc, char** argv) {
  const bool gpu_is_wanted = wants_gpu(argc, argv);
  // Lockstep goes first, because gcc's runtime joins a CUDA context that exists, and otherwise makes one of its own.
  const Arrays shared = lockstep_arrays();

  // OpenMP falls back to the host in silence, so only a target region can tell where it is.
  int on_host, number;
#pragma omp target map(from : on_host, number)
  {
    on_host = omp_is_initial_device();
    number = omp_get_device_num();
  }
  // A program with no code for the GPU would still map its data there.
  if (on_host) omp_set_default_device(omp_get_initial_device());
  char name[64];
  snprintf(name, sizeof name, "offload device %d of %d", number, omp_get_num_devices());
  report_device("OpenMP", on_host ? "the host" : name, on_host, gpu_is_wanted);

  // The map clauses play the part of cudaMalloc and cudaMemcpy.
  const Arrays host = host_arrays();
  float *x = host.x, *y = host.y, *z = host.z;
#pragma omp target data map(to : x[0 : cells]) map(tofrom : y[0 : cells]) map(from : z[0 : cells])
#pragma omp target data use_device_ptr(x, y, z)
  {
    saxpy(factor, x, y);
    stencil(weights, y, z);
  }
  check_bits("In its own memory", host);

  if ((bool)on_host == lockstep_is_on_cpu()) {
    saxpy(factor, shared.x, shared.y);
    stencil(weights, shared.y, shared.z);
    check_bits("In Lockstep's memory", from_lockstep(shared));
  } else {
    puts("Nothing is shared: OpenMP and Lockstep run on different devices");
    free_lockstep_arrays(shared);
  }
}
