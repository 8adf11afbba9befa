// Thrust, CUB and libcu++, from the host and inside kernels.
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <cstdio>
#include <cub/cub.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/std/array>
#include <cuda/std/complex>

template <class T>
void show(const char* name, const thrust::device_vector<T>& values, size_t count) {
  const thrust::host_vector<T> host = values;
  unsigned long long digest = 0;
  for (size_t i = 0; i < count; ++i) digest = digest * 1000003 + (long long)host[i];
  std::printf("%s %zu %016llx\n", name, count, digest);
}

__global__ void collectives(int* out, const int* in) {
  using Sort = cub::BlockRadixSort<int, 128, 4>;
  using Scan = cub::BlockScan<int, 128>;
  using Warp = cub::WarpReduce<int>;
  __shared__ union {
    Sort::TempStorage sort;
    Scan::TempStorage scan;
  } storage;
  __shared__ Warp::TempStorage warps[4];
  int items[4];
  cub::LoadDirectBlocked(threadIdx.x, in + 512 * blockIdx.x, items);
  Sort(storage.sort).Sort(items);
  __syncthreads();
  Scan(storage.scan).ExclusiveSum(items, items);
  const int sum = Warp(warps[threadIdx.x / 32]).Sum(items[0]);
  if (threadIdx.x % 32 == 0) items[3] = sum;
  cub::StoreDirectBlocked(threadIdx.x, out + 512 * blockIdx.x, items);
}

__global__ void standard_library(int* out) {
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ int tile[96];
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  const cuda::std::array<float, 2> parts{float(threadIdx.x), 2.f};
  const cuda::std::complex<float> z(parts[0], parts[1]);
  tile[threadIdx.x] = int((z * z).real());
  barrier.arrive_and_wait();
  out[1 + threadIdx.x] = tile[95 - threadIdx.x];
  cuda::atomic_ref<int, cuda::thread_scope_device>(out[0]).fetch_max(tile[threadIdx.x], cuda::memory_order_relaxed);
}

int main() {
  const int n = 300007;
  thrust::device_vector<int> keys(n), values(n), a(n), b(n);
  thrust::tabulate(keys.begin(), keys.end(), [] __device__(int i) { return int(i * 2654435761u >> 20) - 1000; });
  const thrust::device_vector<int> original = keys;
  thrust::sequence(values.begin(), values.end());
  thrust::stable_sort_by_key(keys.begin(), keys.end(), values.begin());
  show("stable_sort_by_key", values, n);
  const auto ends =
      thrust::reduce_by_key(keys.begin(), keys.end(), thrust::make_constant_iterator(1), a.begin(), b.begin());
  show("reduce_by_key", b, ends.second - b.begin());
  const auto odd = [] __host__ __device__(int v) { return v % 2 != 0; };
  show("copy_if", a, thrust::copy_if(original.begin(), original.end(), a.begin(), odd) - a.begin());
  thrust::lower_bound(keys.begin(), keys.end(), thrust::counting_iterator<int>(-5), thrust::counting_iterator<int>(995),
                      a.begin());
  show("lower_bound", a, 1000);
  a = original;
  thrust::sort(a.begin(), a.end(),
               [] __host__ __device__(int x, int y) { return x * x != y * y ? x * x < y * y : x < y; });
  show("sort with a comparison", a, n);

  const int* in = original.data().get();
  size_t bytes = 0;
  cub::DeviceRadixSort::SortKeysDescending(nullptr, bytes, in, a.data().get(), n);
  thrust::device_vector<char> scratch(bytes + (1 << 20));
  cub::DeviceRadixSort::SortKeysDescending(scratch.data().get(), bytes, in, a.data().get(), n);
  show("DeviceRadixSort", a, n);
  bytes = scratch.size();
  cub::DeviceScan::InclusiveSum(scratch.data().get(), bytes, in, a.data().get(), n);
  show("DeviceScan", a, n);
  collectives<<<9, 128>>>(a.data().get(), in);
  show("collectives", a, 9 * 512);
  a[0] = 0;
  standard_library<<<1, 96>>>(a.data().get());
  show("standard_library", a, 97);
}
