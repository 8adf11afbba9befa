// The library's calls in a graph give the bits that they give in a stream.
#include <doctest/doctest.h>

#include <vector>

#include <lockstep/lockstep.hpp>

#include "model.hpp"

using lockstep::Buffer;

TEST_CASE("calls that borrow work space are captured, and each launch works on the data of its time") {
  constexpr std::size_t size = 300000;
  const lockstep::Stream stream, other;
  Buffer<float> x(size), sums(size), total(1);
  const auto queue_work = [&] {
    lockstep::scale(0.5F, x, x, stream);
    lockstep::inclusive_scan(x, sums, stream);
    lockstep::dot_async(x, sums, total, stream);
  };
  cudaGraph_t graph = nullptr;
  REQUIRE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) == cudaSuccess);
  queue_work();
  // Neither of these spoils the capture.
  CHECK_THROWS_WITH_AS(lockstep::sum(x, stream), doctest::Contains("_async"), std::exception);
  lockstep::sum_async(x, total, other);
  REQUIRE(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
  cudaGraphExec_t program = nullptr;
  REQUIRE(cudaGraphInstantiate(&program, graph) == cudaSuccess);
  REQUIRE(cudaGraphDestroy(graph) == cudaSuccess);

  for (unsigned seed = 1; seed <= 2; ++seed) {
    const std::vector<float> values = model::random_values<float>(size, seed);
    lockstep::memcpy(x.data(), values.data(), size * sizeof(float));
    REQUIRE(cudaGraphLaunch(program, stream) == cudaSuccess);
    const std::vector<float> replayed_sums = sums.to_vector(), replayed_total = total.to_vector();
    lockstep::memcpy(x.data(), values.data(), size * sizeof(float));
    queue_work();
    CHECK(model::first_difference(sums.to_vector(), replayed_sums) == -1);
    CHECK(model::first_difference(total.to_vector(), replayed_total) == -1);
  }
  CHECK(cudaGraphExecDestroy(program) == cudaSuccess);
}
