// WMMA, mma.sync and 8-bit floats. The values are small integers, so every order of additions gives one answer.
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <mma.h>
#include <cstdio>
using namespace nvcuda;

__global__ void fragments(float* out, const half* a, const half* b) {
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> fa;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> fb;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  const int warp = threadIdx.x / 32;
  wmma::fill_fragment(sum, 1.f);
  for (int k = 0; k < 32; k += 16) {
    wmma::load_matrix_sync(fa, a + 512 * warp + k, 32);
    wmma::load_matrix_sync(fb, b + k, 32);
    wmma::mma_sync(sum, fa, fb, sum);
  }
  for (int i = 0; i < sum.num_elements; ++i) sum.x[i] *= 2;
  wmma::store_matrix_sync(out + 256 * warp, sum, 16, wmma::mem_row_major);
}

__global__ void instructions(float* out, const half* a, const half* b) {
  __shared__ __align__(16) half tile[2][256];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  for (int i = lane; i < 256; i += 32) tile[warp][i] = a[256 * warp + i];
  __syncwarp();
  unsigned x[4];
  const unsigned* y = reinterpret_cast<const unsigned*>(b) + 2 * lane;
  float c[4] = {0, 1, 2, 3};
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])
               : "r"(unsigned(__cvta_generic_to_shared(&tile[warp][lane % 16 * 16 + lane / 16 * 8]))));
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, "
      "%3};"
      : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
      : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]));
  for (int i = 0; i < 4; ++i) out[4 * threadIdx.x + i] = c[i];
}

__global__ void narrow(float* out, const half* a, const half*) {
  const float x = float(a[threadIdx.x]) * 37.f * threadIdx.x / 8;
  out[threadIdx.x] = float(__nv_fp8_e4m3(x));
  out[64 + threadIdx.x] = float(__nv_fp8_e5m2(x));
}

int main() {
  half values[1024], *a;
  float host[512], *out;
  for (int i = 0; i < 1024; ++i) values[i] = half(float(i * i % 13 - 6 + i % 3));
  cudaMalloc(&a, sizeof values), cudaMalloc(&out, sizeof host);
  cudaMemcpy(a, values, sizeof values, cudaMemcpyHostToDevice);
  const char* names[] = {"fragments", "instructions", "narrow"};
  void (*kernels[])(float*, const half*, const half*) = {fragments, instructions, narrow};
  for (int k = 0; k < 3; ++k) {
    cudaMemset(out, 0, sizeof host);
    kernels[k]<<<1, 64>>>(out, a, a + 256);
    const cudaError_t status = cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
    double weighted = 0;
    for (int i = 0; i < 512; ++i) weighted += host[i] * (i + 1.0);
    std::printf("%s %s %g %g %.1f\n", names[k], cudaGetErrorName(status), host[1], host[100], weighted);
  }
}
