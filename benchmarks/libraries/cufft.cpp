// Large transforms by cuFFT, against FFTW on the same random numbers. benchmarks/libraries/cufft runs it.
// Usage: cufft estimate|measure WORD
#include <cufftXt.h>
#include <fftw3.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <random>
#include <string>
#include <vector>

namespace {

struct Case {
  std::string name;
  std::vector<int> sizes;
  int batch;
  bool is_real;
};

void require(bool condition, const char* otherwise) {
  if (condition) return;
  std::fprintf(stderr, "cufft: %s\n", otherwise);
  std::exit(1);
}

double seconds_of(const std::function<void()>& call) {
  const auto start = std::chrono::steady_clock::now();
  call();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// FFTW has a set of functions for each precision.
template <class Real, class Single, class Double>
auto either(Single for_float, Double for_double) {
  if constexpr (sizeof(Real) == sizeof(float)) {
    return for_float;
  } else {
    return for_double;
  }
}

// Returns cuFFT's speed over FFTW's. The two take turns, and each time is the least.
template <class Real>
double compare(Case test, cufftType type, unsigned effort) {
  size_t points = 1;
  for (const int size : test.sizes) points *= size;
  const size_t results = test.is_real ? points / test.sizes.back() * (test.sizes.back() / 2 + 1) : points;
  Real* arrays[3];
  for (Real*& array : arrays)
    require(cudaMallocManaged(&array, 2 * points * test.batch * sizeof(Real)) == 0, "no memory");
  Real *const input = arrays[0], *const ours = arrays[1], *const theirs = arrays[2];

  using Point = Real[2];
  const int rank = test.sizes.size();
  int* const n = test.sizes.data();
  const auto peer = test.is_real ? either<Real>(fftwf_plan_many_dft_r2c, fftw_plan_many_dft_r2c)(
                                       rank, n, test.batch, input, nullptr, 1, points, reinterpret_cast<Point*>(theirs),
                                       nullptr, 1, results, effort)
                                 : either<Real>(fftwf_plan_many_dft, fftw_plan_many_dft)(
                                       rank, n, test.batch, reinterpret_cast<Point*>(input), nullptr, 1, points,
                                       reinterpret_cast<Point*>(theirs), nullptr, 1, results, FFTW_FORWARD, effort);
  cufftHandle plan = 0;
  require(cufftPlanMany(&plan, rank, n, nullptr, 1, 0, nullptr, 1, 0, type, test.batch) == 0, "no plan");
  const auto run_peer = [&] { either<Real>(fftwf_execute, fftw_execute)(peer); };
  const auto run = [&] {
    require(cufftXtExec(plan, input, ours, CUFFT_FORWARD) == 0 && cudaDeviceSynchronize() == 0, "the transform failed");
  };

  std::minstd_rand engine(1);
  std::generate_n(input, 2 * points * test.batch, [&] { return engine() / 1073741824.0 - 1; });
  run();
  run_peer();
  double difference = 0, norm = 0;
  for (size_t i = 0; i < 2 * results * test.batch; ++i) {
    difference += (ours[i] - theirs[i]) * (ours[i] - theirs[i]);
    norm += theirs[i] * theirs[i];
  }
  const double error = std::sqrt(difference / norm);
  require(error < (sizeof(Real) == sizeof(float) ? 2e-6 : 4e-15), "the results differ");

  double time = HUGE_VAL, peer_time = HUGE_VAL;
  for (int round = 0; round < 9; ++round) {
    time = std::min(time, seconds_of(run));
    peer_time = std::min(peer_time, seconds_of(run_peer));
  }
  std::printf("%-26s f%zu %9.2f ms %9.2f ms %6.2f %11.1e\n", test.name.c_str(), 8 * sizeof(Real), 1e3 * time,
              1e3 * peer_time, peer_time / time, error);
  cufftDestroy(plan);
  either<Real>(fftwf_destroy_plan, fftw_destroy_plan)(peer);
  for (Real* array : arrays) cudaFree(array);
  return peer_time / time;
}

}  // namespace

int main(int count, char** words) {
  require(count == 3 && (words[1] == std::string("estimate") || words[1] == std::string("measure")),
          "usage: cufft estimate|measure WORD");
  const unsigned effort = words[1] == std::string("measure") ? FFTW_MEASURE : FFTW_ESTIMATE;
  int threads = 0;
  cudaDeviceGetAttribute(&threads, cudaDevAttrMultiProcessorCount, 0);
  require(fftw_init_threads() != 0 && fftwf_init_threads() != 0, "FFTW has no threads");
  fftw_plan_with_nthreads(threads);
  fftwf_plan_with_nthreads(threads);
  fftw_set_timelimit(2);
  fftwf_set_timelimit(2);

  const Case cases[] = {{"1-D 2^21", {1 << 21}, 1, false},
                        {"1-D 10^6", {1000000}, 1, false},
                        {"1-D prime 262147", {262147}, 1, false},
                        {"1-D real 2^21", {1 << 21}, 1, true},
                        {"batch 8192 of 256", {256}, 8192, false},
                        {"batch 512 of 4096", {4096}, 512, false},
                        {"batch 2048 of real 1000", {1000}, 2048, true},
                        {"2-D 2048x1024", {2048, 1024}, 1, false},
                        {"2-D real 2048x2048", {2048, 2048}, 1, true},
                        {"3-D 128^3", {128, 128, 128}, 1, false},
                        {"3-D real 120^3", {120, 120, 120}, 1, true}};
  std::printf("%-30s %12s %12s %6s %11s\n", ("threads: " + std::to_string(threads)).c_str(), "cuFFT", "FFTW", "speed",
              "difference");
  double logarithms = 0, timed = 0;
  for (const Case& test : cases) {
    if (test.name.find(words[2]) == std::string::npos) continue;
    logarithms += std::log(compare<float>(test, test.is_real ? CUFFT_R2C : CUFFT_C2C, effort));
    logarithms += std::log(compare<double>(test, test.is_real ? CUFFT_D2Z : CUFFT_Z2Z, effort));
    timed += 2;
  }
  require(timed > 0, "no transform has that word in its name");
  std::printf("%-56s %6.2f\n", "geometric mean", std::exp(logarithms / timed));
}
