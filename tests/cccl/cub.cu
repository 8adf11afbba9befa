// Those of CUB's algorithms that Thrust does not call, and its collectives for blocks and warps.
#include <algorithm>
#include <cub/cub.cuh>
#include <numeric>

#include "compare.hpp"

namespace {

constexpr int count = 12345;
const std::vector<int> input = scattered(count, 200);

// An algorithm is called once for the size of its scratch memory, and once to run.
template <class Algorithm>
void run(Algorithm algorithm) {
  size_t bytes = 0;
  expect(algorithm(nullptr, bytes) == cudaSuccess, "asking for the size");
  const Array<char> scratch(bytes);
  expect(algorithm(scratch.begin(), bytes) == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess, "running");
}

void histogram() {
  std::vector<int> expected(50);
  for (const int value : input) ++expected[value / 4];
  const Array<int> in(input), bins(50);
  run([&](void* scratch, size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, in.begin(), bins.begin(), 51, 0, 200, count);
  });
  expect(bins.begins_with(expected), "HistogramEven");
}

void run_lengths() {
  std::vector<int> values = input, lengths(200);
  std::sort(values.begin(), values.end());
  for (const int value : values) ++lengths[value];
  const Array<int> in(values), distinct(200), counts(200), starts(200), long_counts(200), runs(2);
  run([&](void* scratch, size_t& bytes) {
    return cub::DeviceRunLengthEncode::Encode(scratch, bytes, in.begin(), distinct.begin(), counts.begin(),
                                              runs.begin(), count);
  });
  run([&](void* scratch, size_t& bytes) {
    return cub::DeviceRunLengthEncode::NonTrivialRuns(scratch, bytes, in.begin(), starts.begin(), long_counts.begin(),
                                                      runs.begin() + 1, count);
  });
  expect(counts.begins_with(lengths) && long_counts.begins_with(lengths) && runs.begins_with({200, 200}), "runs");
}

void segments() {
  const std::vector<int> bounds{0, 3, 3, 70, 400, 9000, count};
  const int segment_count = static_cast<int>(bounds.size()) - 1;
  std::vector<int> totals, ordered = input;
  for (int i = 0; i < segment_count; ++i) {
    totals.push_back(std::accumulate(input.begin() + bounds[i], input.begin() + bounds[i + 1], 0));
    std::sort(ordered.begin() + bounds[i], ordered.begin() + bounds[i + 1]);
  }
  const Array<int> in(input), offsets(bounds), sums(segment_count), out(count);
  run([&](void* scratch, size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, in.begin(), sums.begin(), segment_count, offsets.begin(),
                                           offsets.begin() + 1);
  });
  expect(sums.begins_with(totals), "DeviceSegmentedReduce");
  run([&](void* scratch, size_t& bytes) {
    return cub::DeviceSegmentedRadixSort::SortKeys(scratch, bytes, in.begin(), out.begin(), count, segment_count,
                                                   offsets.begin(), offsets.begin() + 1, 0, 8);
  });
  expect(out.begins_with(ordered), "DeviceSegmentedRadixSort");
}

constexpr int threads = 96, items = 3, valid = 250;

// The tile is not full.
__global__ void block_collectives(const int* in, int* sorted, int* scanned, int* total) {
  using Load = cub::BlockLoad<int, threads, items, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Store = cub::BlockStore<int, threads, items, cub::BLOCK_STORE_TRANSPOSE>;
  using Sort = cub::BlockRadixSort<int, threads, items>;
  using Scan = cub::BlockScan<int, threads>;
  using Reduce = cub::BlockReduce<int, threads>;
  __shared__ Load::TempStorage load;
  __shared__ Store::TempStorage stores[2];
  __shared__ Sort::TempStorage sort;
  __shared__ Scan::TempStorage scan;
  __shared__ Reduce::TempStorage reduce;
  int values[items], sums[items];
  Load(load).Load(in, values, valid, 255);
  Scan(scan).InclusiveSum(values, sums);
  Store(stores[0]).Store(scanned, sums, valid);
  Sort(sort).Sort(values, 0, 8);
  Store(stores[1]).Store(sorted, values, valid);
  const int sum = Reduce(reduce).Sum(in[threadIdx.x], 70);
  if (threadIdx.x == 0) *total = sum;
}

// Warps of 8 lanes use shuffles, and those of 7 shared memory.
template <int lanes>
__global__ void warp_collectives(const int* in, int* scanned, int* total) {
  using Scan = cub::WarpScan<int, lanes>;
  using Reduce = cub::WarpReduce<int, lanes>;
  __shared__ typename Scan::TempStorage scan;
  __shared__ typename Reduce::TempStorage reduce;
  Scan(scan).InclusiveSum(in[threadIdx.x], scanned[threadIdx.x]);
  const int sum = Reduce(reduce).Sum(in[threadIdx.x]);
  if (threadIdx.x == 0) *total = sum;
}

template <int lanes>
void compare_warp(const Array<int>& in, const std::vector<int>& sums) {
  const Array<int> scanned(lanes), total(1);
  warp_collectives<lanes><<<1, lanes>>>(in.begin(), scanned.begin(), total.begin());
  expect(scanned.begins_with({sums.begin(), sums.begin() + lanes}), "WarpScan");
  expect(total.begins_with({sums[lanes - 1]}), "WarpReduce");
}

void collectives() {
  std::vector<int> ordered(input.begin(), input.begin() + valid), sums(valid);
  const Array<int> in(ordered), sorted(valid), scanned(valid), total(1);
  std::partial_sum(ordered.begin(), ordered.end(), sums.begin());
  std::sort(ordered.begin(), ordered.end());
  block_collectives<<<1, threads>>>(in.begin(), sorted.begin(), scanned.begin(), total.begin());
  expect(sorted.begins_with(ordered), "BlockRadixSort");
  expect(scanned.begins_with(sums), "BlockScan");
  expect(total.begins_with({sums[69]}), "BlockReduce");
  compare_warp<32>(in, sums);
  compare_warp<8>(in, sums);
  compare_warp<7>(in, sums);
}

}  // namespace

int main() {
  histogram();
  run_lengths();
  segments();
  collectives();
  return verdict();
}
