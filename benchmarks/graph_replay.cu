// A graph of 100 kernels against 100 launches of them, from kernels of one block to some that need every core.
// Build it with `lockstep-cc -O2 benchmarks/graph_replay.cu`, and run it with nothing else running.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

namespace {

constexpr int kernels = 100, threads = 256, rounds = 21;

__global__ void mix(float* y, const float* x, float weight, int size) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < size) y[i] = weight * y[i] + x[i];
}

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "graph_replay: %s\n", cudaGetErrorString(error));
  std::exit(1);
}

// From the first call until the stream is idle, in microseconds for each kernel.
template <class Queue>
double time_of(cudaStream_t stream, int repeats, Queue queue) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < repeats; ++i) {
    queue();
    check(cudaStreamSynchronize(stream));
  }
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() / repeats /
         kernels;
}

double median(std::vector<double> times) {
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

bool measure(int blocks) {
  const int size = blocks * threads;
  const size_t bytes = size * sizeof(float);
  std::mt19937 engine(blocks);
  std::vector<float> values(size), results[2] = {values, values};
  for (float& value : values) value = std::uniform_real_distribution<float>(-1, 1)(engine);
  float *x = nullptr, *y = nullptr;
  cudaStream_t stream = nullptr;
  check(cudaMalloc(&x, bytes));
  check(cudaMalloc(&y, bytes));
  check(cudaStreamCreate(&stream));
  check(cudaMemcpy(x, values.data(), bytes, cudaMemcpyHostToDevice));

  const auto launch = [&] {
    for (int i = 0; i < kernels; ++i)
      mix<<<blocks, threads, 0, stream>>>(y, x, 1 - 0.001F * static_cast<float>(i), size);
  };
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t program = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  launch();
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiate(&program, graph));
  const auto replay = [&] { check(cudaGraphLaunch(program, stream)); };

  for (const int way : {0, 1}) {
    check(cudaMemset(y, 0, bytes));
    way == 0 ? launch() : replay();
    check(cudaMemcpy(results[way].data(), y, bytes, cudaMemcpyDeviceToHost));
  }
  if (results[0] != results[1]) return false;

  const int repeats = std::max(200 / blocks, 2);
  std::vector<double> launched, replayed;
  for (int round = 0; round < rounds; ++round) {
    launched.push_back(time_of(stream, repeats, launch));
    replayed.push_back(time_of(stream, repeats, replay));
  }
  std::printf("%6d %12.3f %12.3f %7.2f\n", blocks, median(launched), median(replayed),
              median(launched) / median(replayed));
  return true;
}

}  // namespace

int main() {
  std::printf("blocks  launch (us)  replay (us)   ratio\n");
  for (const int blocks : {1, 4, 16, 64, 256, 4096}) {
    if (measure(blocks)) continue;
    std::fprintf(stderr, "graph_replay: the graph's result differs from the launches'\n");
    return 1;
  }
}
