// Measures cuBLAS on the CPU against OpenBLAS called directly. Each ratio is above 1 where cuBLAS is faster.
#include <cblas.h>
#include <cublas_v2.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <random>
#include <string>
#include <thread>
#include <vector>

namespace {

cublasHandle_t handle;
int rounds;

void require(bool condition, const char* what) {
  if (condition) return;
  std::fprintf(stderr, "%s failed.\n", what);
  std::exit(1);
}

// Random values that both libraries can reach.
template <class T>
struct Managed {
  explicit Managed(size_t count) : size(count) {
    static std::mt19937 engine(1);
    require(cudaMallocManaged(&first, size * sizeof(T)) == cudaSuccess, "An allocation");
    std::generate_n(first, size, [] { return std::uniform_real_distribution<T>(-1, 1)(engine); });
  }
  Managed(const Managed&) = delete;
  ~Managed() { cudaFree(first); }

  T* first = nullptr;
  size_t size;
};

using Run = std::function<void()>;

// The shortest time of each, in seconds. They take turns, so that a change in the machine's load affects all.
std::vector<double> fastest(const std::vector<Run>& runs) {
  std::vector<double> best(runs.size(), INFINITY);
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < runs.size(); ++i) {
      // The threads of the library before spin for a while.
      std::this_thread::sleep_for(std::chrono::milliseconds(150));
      for (int repeat = 0; repeat < 2; ++repeat) {
        const auto start = std::chrono::steady_clock::now();
        runs[i]();
        require(cudaDeviceSynchronize() == cudaSuccess, "The device");
        best[i] = std::min(best[i], std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
      }
    }
  }
  return best;
}

template <class T, class Ours, class Direct>
void compare(const char* name, Ours batched, Direct gemm, int n, int count) {
  const long long stride = 1LL * n * n;
  const Managed<T> a(stride * count), b(a.size), found(a.size), expected(a.size);
  const T one = 1, zero = 0;
  const Run ours = [&] {
    require(batched(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a.first, n, stride, b.first, n, stride, &zero,
                    found.first, n, stride, count) == CUBLAS_STATUS_SUCCESS,
            name);
  };
  const Run direct = [&] {
    for (size_t i = 0; i < a.size; i += stride)
      gemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, one, a.first + i, n, b.first + i, n, zero,
           expected.first + i, n);
  };
  direct();
  ours();
  require(cudaDeviceSynchronize() == cudaSuccess, name);
  const T tolerance = 8 * n * std::numeric_limits<T>::epsilon();
  require(std::equal(found.first, found.first + a.size, expected.first,
                     [=](T x, T y) { return std::abs(x - y) <= tolerance; }),
          "The comparison");
  const std::vector<double> seconds = fastest({ours, direct});
  const double operations = 2e-9 * stride * n * count;
  std::printf("%s, %5d of order %4d: %6.1f GFLOP/s, OpenBLAS %6.1f, ratio %.2f\n", name, count, n,
              operations / seconds[0], operations / seconds[1], seconds[1] / seconds[0]);
}

__global__ void stir(float* values, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] = sinf(3 * values[i]);
}

void alternate(int n, int steps) {
  const int count = n * n;
  const Managed<float> a(count), b(count), c(count);
  const float one = 1, zero = 0;
  const auto loop = [&](bool has_kernel, bool has_gemm) -> Run {
    return [&, has_kernel, has_gemm] {
      for (int step = 0; step < steps; ++step) {
        if (has_kernel) stir<<<(count + 255) / 256, 256>>>(a.first, count);
        if (has_gemm)
          require(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a.first, n, b.first, n, &zero, c.first,
                              n) == CUBLAS_STATUS_SUCCESS,
                  "sgemm");
      }
    };
  };
  const std::vector<double> seconds = fastest({loop(true, false), loop(false, true), loop(true, true)});
  const double scale = 1e6 / steps;
  std::printf("order %d: kernel %.0f us, sgemm %.0f us, alternating %.0f us, ratio of their sum to that %.2f\n", n,
              seconds[0] * scale, seconds[1] * scale, seconds[2] * scale, (seconds[0] + seconds[1]) / seconds[2]);
}

}  // namespace

int main(int count, char** arguments) {
  const int size = count > 1 ? std::stoi(arguments[1]) : 2048;
  rounds = count > 2 ? std::stoi(arguments[2]) : 5;
  require(size > 0 && rounds > 0, "Reading SIZE and ROUNDS");
  require(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS, "cublasCreate");
  std::printf("OpenBLAS runs its code for %s on %d threads.\n", openblas_get_corename(), openblas_get_num_threads());
  compare<float>("sgemm", cublasSgemmStridedBatched, cblas_sgemm, size, 1);
  compare<double>("dgemm", cublasDgemmStridedBatched, cblas_dgemm, size, 1);
  compare<float>("sgemm", cublasSgemmStridedBatched, cblas_sgemm, 16, 10000);
  compare<double>("dgemm", cublasDgemmStridedBatched, cblas_dgemm, 16, 10000);
  alternate(256, 100);
  cublasDestroy(handle);
}
