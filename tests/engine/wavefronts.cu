// The 32-lane warp layer, on wavefronts of 32 and 64 lanes, against the definitions in CUDA's programming guide.
#include <doctest/doctest.h>

#include <random>
#include <vector>

#include <lockstep/core.hpp>

#include "backends/openmp/runtime/grid.hpp"

using lockstep::Buffer;

namespace {

constexpr int threads = 160;  // The last 64-lane wavefront is half empty.

enum Operation { indexed, up, down, butterfly, ballot, any, all, match, sum, operation_count };

struct Call {
  Operation operation;
  int argument;
  int width;
  unsigned masks[threads / 32];  // Each warp has its own.
};

__global__ void call_once(Call call, const long long* in, long long* out) {
  const unsigned mask = call.masks[threadIdx.x / 32];
  if ((mask >> threadIdx.x % 32 & 1) == 0) return;
  const long long value = in[threadIdx.x];
  long long& result = out[threadIdx.x];
  switch (call.operation) {
    case indexed: result = __shfl_sync(mask, value, call.argument, call.width); break;
    case up: result = __shfl_up_sync(mask, value, call.argument, call.width); break;
    case down: result = __shfl_down_sync(mask, value, call.argument, call.width); break;
    case butterfly: result = __shfl_xor_sync(mask, value, call.argument, call.width); break;
    case ballot: result = __ballot_sync(mask, value % 2 != 0); break;
    case any: result = __any_sync(mask, value % 29 == 0); break;
    case all: result = __all_sync(mask, value % 29 != 0); break;
    case match: result = __match_any_sync(mask, value % 3); break;
    default: result = __reduce_add_sync(mask, static_cast<int>(value % 1000)); break;
  }
}

int source_lane(const Call& call, int lane) {
  const int first = lane / call.width * call.width;
  const int end = first + call.width;
  switch (call.operation) {
    case indexed: return first + call.argument % call.width;
    case up: return lane - call.argument >= first ? lane - call.argument : lane;
    case down: return lane + call.argument < end ? lane + call.argument : lane;
    default: return (lane ^ call.argument) < end ? lane ^ call.argument : lane;
  }
}

long long expected(const Call& call, const long long* warp, unsigned mask, int lane) {
  const auto lanes_where = [&](auto predicate) {
    unsigned lanes = 0;
    for (int other = 0; other < 32; ++other) lanes |= unsigned{predicate(warp[other])} << other;
    return lanes & mask;
  };
  switch (call.operation) {
    case ballot: return lanes_where([](long long value) { return value % 2 != 0; });
    case any: return lanes_where([](long long value) { return value % 29 == 0; }) != 0;
    case all: return lanes_where([](long long value) { return value % 29 == 0; }) == 0;
    case match: return lanes_where([&](long long value) { return value % 3 == warp[lane] % 3; });
    case sum: {
      long long total = 0;
      for (int other = 0; other < 32; ++other) total += (mask >> other & 1) * (warp[other] % 1000);
      return total;
    }
    default: return warp[source_lane(call, lane)];
  }
}

// Without a warp operation it would stay vectorised, in warps of 32.
__global__ void native_lane(unsigned* lanes) {
  __syncwarp();
  lanes[threadIdx.x] = lockstep::detail::wavefront::lane();
}

}  // namespace

TEST_CASE("warp operations keep to their own 32 lanes") {
  for (const unsigned lanes : {32U, 64U}) {
    lockstep::detail::set_wavefront_lanes(lanes);
    Buffer<unsigned> native(threads);
    native_lane<<<1, threads>>>(native.data());
    REQUIRE(native.to_vector()[63] == lanes - 1);

    std::mt19937_64 random(lanes);
    for (int trial = 0; trial < 900; ++trial) {
      Call call{Operation(trial % operation_count), int(random() % 32), 1 << random() % 6, {}};
      // A shuffle may only read lanes that take part.
      for (unsigned& mask : call.masks) mask = call.operation <= butterfly || random() % 4 == 0 ? ~0U : random();
      std::vector<long long> values(threads), wanted(threads, -1);
      for (long long& value : values) value = static_cast<long long>(random() >> 1);
      const Buffer<long long> in(values);
      Buffer<long long> out(wanted);
      call_once<<<1, threads>>>(call, in.data(), out.data());

      for (int i = 0; i < threads; ++i) {
        const unsigned mask = call.masks[i / 32];
        if ((mask >> i % 32 & 1) != 0) wanted[i] = expected(call, &values[i / 32 * 32], mask, i % 32);
      }
      CAPTURE(lanes);
      CAPTURE(trial);
      REQUIRE(out.to_vector() == wanted);
    }
  }
}
