// saxpy and a stencil with OpenACC's directives. Gangs play the part of CUDA's blocks.
//
//   gcc -O2 -fopenacc openacc.c -llockstep_c -lm -o openacc && ./openacc
#include <math.h>
#include <openacc.h>

#include "problem.h"

// deviceptr says that the device can use a pointer as it is, so nothing is copied.
static void saxpy(float a, const float* x, float* y) {
#pragma acc parallel loop gang vector deviceptr(x, y)
  for (int i = 0; i < cells; ++i) y[i] = fmaf(a, x[i], y[i]);
}

static void stencil(const float* w, const float* y, float* z) {
#pragma acc parallel loop gang vector collapse(2) deviceptr(y, z) copyin(w[0 : 5])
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

  // OpenACC falls back to the host in silence, so only a compute region can tell where it is.
  int on_host;
#pragma acc parallel num_gangs(1) copyout(on_host)
  on_host = acc_on_device(acc_device_host);
  const acc_device_t type = acc_get_device_type();
  const char* name = on_host ? "the host" : acc_get_property_string(acc_get_device_num(type), type, acc_property_name);
  report_device("OpenACC", name ? name : "a device with no name", on_host, gpu_is_wanted);

  // The data clauses play the part of cudaMalloc and cudaMemcpy.
  const Arrays host = host_arrays();
  float *x = host.x, *y = host.y, *z = host.z;
#pragma acc data copyin(x[0 : cells]) copy(y[0 : cells]) copyout(z[0 : cells])
#pragma acc host_data use_device(x, y, z)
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
    puts("Nothing is shared: OpenACC and Lockstep run on different devices");
    free_lockstep_arrays(shared);
  }
}
