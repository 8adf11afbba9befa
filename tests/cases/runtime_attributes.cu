// The attributes of launches and streams, and less common questions about a device.
#include <cuda_awbarrier.h>

#include "runtime_report.hpp"

__global__ void count(int* total) { atomicAdd(total, 1); }

// Each round's sum is read between an arrival and the next. Half of the threads then leave.
__global__ void sum_in_rounds(int* total) {
  __shared__ nvcuda::experimental::awbarrier barrier;
  __shared__ int values[64];
  if (threadIdx.x == 0) init(&barrier, 64);
  __syncthreads();
  values[threadIdx.x] = static_cast<int>(threadIdx.x);
  barrier.wait(barrier.arrive());
  const int other = values[63 - threadIdx.x];
  if (threadIdx.x >= 32) return static_cast<void>(barrier.arrive_and_drop());
  barrier.arrive_and_wait();
  values[threadIdx.x] = other;
  barrier.arrive_and_wait();
  atomicAdd(total, values[31 - threadIdx.x]);
}

static int* total = nullptr;
static cudaStream_t stream = nullptr;

template <class Fill>
static cudaError_t launch_with(cudaLaunchAttributeID id, Fill fill) {
  cudaLaunchAttribute attribute{};
  attribute.id = id;
  fill(attribute.val);
  const cudaLaunchConfig_t launch{2, 3, 0, stream, &attribute, 1};
  return cudaLaunchKernelEx(&launch, count, total);
}

#define LAUNCH(id, ...)        \
  report(#id " " #__VA_ARGS__, \
         launch_with(cudaLaunchAttribute##id, [&](cudaLaunchAttributeValue& v) { v.__VA_ARGS__; }))

static void launches() {
  LAUNCH(Ignore, priority = 1);
  LAUNCH(AccessPolicyWindow,
         accessPolicyWindow = {total, 4, 0.5f, cudaAccessPropertyPersisting, cudaAccessPropertyNormal});
  LAUNCH(AccessPolicyWindow, accessPolicyWindow = {total, 4, 2, cudaAccessPropertyNormal, cudaAccessPropertyNormal});
  LAUNCH(AccessPolicyWindow,
         accessPolicyWindow = {total, 4, 1, cudaAccessPropertyNormal, cudaAccessPropertyPersisting});
  LAUNCH(SynchronizationPolicy, syncPolicy = cudaSyncPolicySpin);
  LAUNCH(ClusterDimension, clusterDim = {0, 0, 0});
  LAUNCH(ClusterDimension, clusterDim = {1, 1, 1});
  LAUNCH(ClusterDimension, clusterDim = {3, 1, 1});
  LAUNCH(ClusterSchedulingPolicyPreference, clusterSchedulingPolicyPreference = cudaClusterSchedulingPolicySpread);
  LAUNCH(ProgrammaticStreamSerialization, programmaticStreamSerializationAllowed = 1);
  LAUNCH(Priority, priority = -99);
  LAUNCH(MemSyncDomainMap, memSyncDomainMap = {0, 0});
  LAUNCH(MemSyncDomainMap, memSyncDomainMap = {9, 9});
  LAUNCH(MemSyncDomain, memSyncDomain = cudaLaunchMemSyncDomainRemote);
  LAUNCH(DeviceUpdatableKernelNode, deviceUpdatableKernelNode.deviceUpdatable = 1);
  LAUNCH(PreferredSharedMemoryCarveout, sharedMemCarveout = 50);
  LAUNCH(PreferredSharedMemoryCarveout, sharedMemCarveout = 101);
  cudaEvent_t event = nullptr;
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  LAUNCH(LaunchCompletionEvent, launchCompletionEvent.event = event);
  LAUNCH(ProgrammaticEvent, programmaticEvent.event = event);
  SHOW(cudaEventSynchronize(event));
  SHOW(cudaStreamSynchronize(stream));
  VALUE(*total);
  *total = 0;
  sum_in_rounds<<<1, 64>>>(total);
  SHOW(cudaDeviceSynchronize());
  VALUE(*total);
}

static void streams() {
  cudaStream_t other = nullptr;
  cudaStreamCreate(&other);
  cudaStreamAttrValue value{};
  SHOW(cudaStreamGetAttribute(stream, cudaLaunchAttributeCooperative, &value));
  SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value));
  value.syncPolicy = cudaSyncPolicyYield;
  SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value));
  value.priority = -99;
  SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributePriority, &value));
  SHOW(cudaStreamCopyAttributes(other, stream));
  SHOW(cudaStreamGetAttribute(other, cudaStreamAttributeSynchronizationPolicy, &value));
  VALUE(value.syncPolicy);
  int priority = 0, greatest = 0, device = -1;
  cudaDeviceGetStreamPriorityRange(nullptr, &greatest);
  cudaStreamGetPriority(other, &priority);
  VALUE(priority == greatest);
  SHOW(cudaStreamGetDevice(other, &device));
  VALUE(device);

  // A new stream may have an old one's handle, and never its number.
  unsigned long long ids[5] = {};
  SHOW(cudaStreamGetId(other, nullptr));
  cudaStreamGetId(nullptr, &ids[0]);
  cudaStreamGetId(cudaStreamLegacy, &ids[1]);
  cudaStreamGetId(cudaStreamPerThread, &ids[2]);
  cudaStreamGetId(other, &ids[3]);
  cudaStreamDestroy(other);
  cudaStreamCreate(&other);
  cudaStreamGetId(other, &ids[4]);
  VALUE(ids[0] == ids[1] && ids[1] != ids[2] && ids[2] != ids[3] && ids[3] != ids[4]);
}

static void devices() {
  int list[] = {0, 99};
  unsigned flags = 0;
  SHOW(cudaInitDevice(99, 0, 0));
  SHOW(cudaInitDevice(0, 3, cudaInitDeviceFlagsAreValid));
  SHOW(cudaInitDevice(0, cudaDeviceScheduleYield, cudaInitDeviceFlagsAreValid));
  cudaGetDeviceFlags(&flags);
  VALUE(flags & cudaDeviceScheduleMask);
  SHOW(cudaSetValidDevices(list, 1));
  SHOW(cudaSetValidDevices(list + 1, 1));
  SHOW(cudaSetValidDevices(nullptr, 1));

  size_t bytes = 0, texels = 0;
  int blocks = 0;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  SHOW(cudaDeviceGetTexture1DLinearMaxWidth(&texels, &format, 0));
  VALUE(texels >= size_t{1} << 27);
  SHOW(cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, count, 1, 64));
  VALUE(bytes);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count, 64, bytes);
  VALUE(blocks >= 1);
  SHOW(cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, count, 999, 64));

  cudaMemPool_t pool = nullptr, same = nullptr;
  cudaDeviceGetDefaultMemPool(&pool, 0);
  int descriptor = -1;
  void* block = nullptr;
  cudaMemPoolPtrExportData exported{};
  SHOW(cudaMemPoolExportToShareableHandle(&descriptor, pool, cudaMemHandleTypePosixFileDescriptor, 0));
  cudaMallocAsync(&block, 64, stream);
  SHOW(cudaMemPoolExportPointer(&exported, block));
  SHOW(cudaMemPoolExportPointer(&exported, total));
  cudaFreeAsync(block, stream);
#if CUDART_VERSION >= 13000
  cudaMemLocation location{cudaMemLocationTypeDevice, 0};
  cudaMemGetMemPool(&same, &location, cudaMemAllocationTypePinned);
#else
  cudaDeviceGetMemPool(&same, 0);
#endif
  VALUE(same == pool);
}

int main() {
  cudaMallocHost(&total, sizeof *total);
  *total = 0;
  cudaStreamCreate(&stream);
  launches();
  streams();
  devices();
}
