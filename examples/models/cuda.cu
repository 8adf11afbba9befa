// saxpy and a stencil in CUDA, to compare the other programs of this folder with.
//
//   lockstep-cc -O2 cuda.cu -llockstep_c -o cuda && ./cuda
#include "../../kernels/lectures/error_checking.cuh"
#include "problem.h"

__constant__ float w[5];

__global__ void saxpy(float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < cells) y[i] = fmaf(a, x[i], y[i]);
}

__global__ void stencil(const float* y, float* z) {
  const int row = blockIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column >= columns) return;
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

int main(int argc, char** argv) {
  report_device("CUDA", "Lockstep's device", lockstep_is_on_cpu(), wants_gpu(argc, argv));

  // Lockstep's memory is what cudaMalloc gives.
  const Arrays shared = lockstep_arrays();
  CUDA_CHECK(cudaMemcpyToSymbol(w, weights, sizeof weights));
  saxpy<<<(cells + 127) / 128, 128>>>(factor, shared.x, shared.y);
  stencil<<<dim3((columns + 127) / 128, rows), 128>>>(shared.y, shared.z);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaDeviceSynchronize());
  check_bits("In Lockstep's memory", from_lockstep(shared));
}
