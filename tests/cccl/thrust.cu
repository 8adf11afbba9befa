// Thrust's algorithms, on ranges of several tiles whose last is not full.
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <thrust/unique.h>

#include <algorithm>
#include <numeric>

#include "compare.hpp"

namespace {

constexpr int count = 23456;
const std::vector<int> input = scattered(count, 3000);

struct IsOdd {
  __host__ __device__ bool operator()(int value) const { return value % 2 != 0; }
};
struct ByLastDigit {
  __host__ __device__ bool operator()(int a, int b) const { return a % 10 < b % 10; }
};

std::vector<int> sorted(std::vector<int> values) {
  std::sort(values.begin(), values.end());
  return values;
}

void sorts() {
  const Array<int> radix(input), merge(input);
  thrust::sort(thrust::device, radix.begin(), radix.end());
  expect(radix.begins_with(sorted(input)), "sort");
  std::vector<int> expected = input;
  std::stable_sort(expected.begin(), expected.end(), ByLastDigit());
  thrust::stable_sort(thrust::device, merge.begin(), merge.end(), ByLastDigit());
  expect(merge.begins_with(expected), "stable_sort");
}

void sums() {
  const Array<int> in(input), out(count);
  std::vector<int> expected(count);
  std::partial_sum(input.begin(), input.end(), expected.begin());
  expect(thrust::reduce(thrust::device, in.begin(), in.end()) == expected.back(), "reduce");
  thrust::inclusive_scan(thrust::device, in.begin(), in.end(), out.begin());
  expect(out.begins_with(expected), "inclusive_scan");
  expect(thrust::max_element(thrust::device, in.begin(), in.end()) - in.begin() ==
             std::max_element(input.begin(), input.end()) - input.begin(),
         "max_element");
  std::transform(input.begin(), input.end(), expected.begin(), [](int value) { return 3 * value; });
  thrust::transform(thrust::device, in.begin(), in.end(), out.begin(), [] __device__(int value) { return 3 * value; });
  expect(out.begins_with(expected), "transform");
}

void selections() {
  const Array<int> in(input), odd(count), parted(input), distinct(sorted(input));
  std::vector<int> expected = input;
  const auto odd_count = std::stable_partition(expected.begin(), expected.end(), IsOdd()) - expected.begin();
  thrust::stable_partition(thrust::device, parted.begin(), parted.end(), IsOdd());
  expect(parted.begins_with(expected), "stable_partition");
  expected.resize(odd_count);
  const int* end = thrust::copy_if(thrust::device, in.begin(), in.end(), odd.begin(), IsOdd());
  expect(end - odd.begin() == odd_count && odd.begins_with(expected), "copy_if");
  expected = sorted(input);
  expected.erase(std::unique(expected.begin(), expected.end()), expected.end());
  end = thrust::unique(thrust::device, distinct.begin(), distinct.end());
  expect(end == distinct.begin() + expected.size() && distinct.begins_with(expected), "unique");
}

void by_key() {
  const std::vector<int> key_values = sorted(input);
  std::vector<int> running = input, totals;
  for (int i = 0; i < count; ++i) {
    if (i > 0 && key_values[i] == key_values[i - 1]) running[i] += running[i - 1];
    if (i + 1 == count || key_values[i] != key_values[i + 1]) totals.push_back(running[i]);
  }
  const Array<int> keys(key_values), values(input), scanned(count), keys_out(totals.size()), sums(totals.size());
  thrust::inclusive_scan_by_key(thrust::device, keys.begin(), keys.end(), values.begin(), scanned.begin());
  expect(scanned.begins_with(running), "inclusive_scan_by_key");
  thrust::reduce_by_key(thrust::device, keys.begin(), keys.end(), values.begin(), keys_out.begin(), sums.begin());
  expect(sums.begins_with(totals), "reduce_by_key");
}

void merges() {
  const std::vector<int> left = sorted(input), right = sorted(scattered(7777, 5000));
  std::vector<int> merged, common;
  std::merge(left.begin(), left.end(), right.begin(), right.end(), std::back_inserter(merged));
  std::set_intersection(left.begin(), left.end(), right.begin(), right.end(), std::back_inserter(common));
  const Array<int> a(left), b(right), all(merged.size()), both(common.size());
  thrust::merge(thrust::device, a.begin(), a.end(), b.begin(), b.end(), all.begin());
  expect(all.begins_with(merged), "merge");
  thrust::set_intersection(thrust::device, a.begin(), a.end(), b.begin(), b.end(), both.begin());
  expect(both.begins_with(common), "set_intersection");
}

__global__ void sort_rows(int* values, int width) {
  int* row = values + threadIdx.x * width;
  thrust::sort(thrust::seq, row, row + width);
}

void within_a_kernel() {
  constexpr int rows = 40, width = 9;
  std::vector<int> expected(input.begin(), input.begin() + rows * width);
  const Array<int> values(expected);
  for (auto row = expected.begin(); row != expected.end(); row += width) std::sort(row, row + width);
  sort_rows<<<1, rows>>>(values.begin(), width);
  expect(values.begins_with(expected), "sort by one thread");
}

}  // namespace

int main() {
  sorts();
  sums();
  selections();
  by_key();
  merges();
  within_a_kernel();
  return verdict();
}
