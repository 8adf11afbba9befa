// A kernel that spills both scalar and vector registers, in loops that its lanes leave at different times.
#include <utility>

constexpr int own_count = 150, common_count = 120, parts = 6;

struct Table {
  unsigned word[common_count];
};

template <class Action, int... index>
__host__ __device__ __forceinline__ void unroll(std::integer_sequence<int, index...> /*indices*/, Action action) {
  (action(index), ...);
}

template <int count>
constexpr std::make_integer_sequence<int, count> up_to{};

__host__ __device__ __forceinline__ unsigned mix(unsigned lane, const Table& table, unsigned rounds) {
  unsigned own[own_count], common[common_count], sum = 0;
  unroll(up_to<own_count>, [&](int i) { own[i] = lane * (2 * i + 1) + i; });
  unroll(up_to<common_count>, [&](int i) { common[i] = table.word[i] * rounds + i; });
  for (unsigned round = 0; round < rounds; ++round) {
    unroll(up_to<parts>, [&](int part) {
      for (unsigned trip = 0; trip < (own[part] >> 3) % 3; ++trip) {
        unroll(up_to<own_count / parts>, [&](int i) {
          own[(part * 25 + i + 7) % own_count] +=
              own[(part * 31 + 5 * i) % own_count] ^ common[(part * 20 + i) % common_count];
        });
        if (trip > round + 2) break;
      }
    });
  }
  unroll(up_to<own_count>, [&](int i) { sum = sum * 31 + own[i]; });
  return sum;
}

__managed__ unsigned sums[64];

__global__ void mix_all(Table table, unsigned rounds) { sums[threadIdx.x] = mix(threadIdx.x, table, rounds); }

int main() {
  Table table;
  for (int i = 0; i < common_count; ++i) table.word[i] = i * 2654435761U;
  mix_all<<<1, 64>>>(table, 3);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (unsigned lane = 0; lane < 64; ++lane) {
    if (sums[lane] != mix(lane, table, 3)) return 2;
  }
  return 0;
}
