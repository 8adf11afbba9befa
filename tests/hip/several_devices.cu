// What the mapping does between three devices.
#include <chrono>
#include <thread>

#include "../devices/devices.hpp"

__device__ int own_number = 4;

namespace {

__global__ void add(int* number, int amount) { *number += amount; }

__global__ void add_once_open(const volatile int* gate, int* number, int amount) {
  while (*gate == 0) {
  }
  *number += amount;
}

}  // namespace

TEST_CASE_FIXTURE(FreshDevices, "a variable is its own device's, and a reset restores only that one") {
  int* addresses[devices] = {};
  for (int device = 0; device < devices; ++device) {
    succeed(cudaSetDevice(device));
    succeed(cudaGetSymbolAddress(reinterpret_cast<void**>(&addresses[device]), own_number));
    add<<<1, 1>>>(addresses[device], 10 * (device + 1));
  }
  succeed(cudaSetDevice(0));
  for (int device = 0; device < devices; ++device) {
    CHECK(device_of(addresses[device]) == device);
    CHECK(value_at(addresses[device]) == 14 + 10 * device);
  }
  succeed(cudaSetDevice(1));
  succeed(cudaDeviceReset());
  int value = 0;
  succeed(cudaMemcpyFromSymbol(&value, own_number, sizeof value));
  CHECK(value == 4);
  CHECK(value_at(addresses[2]) == 34);
}

TEST_CASE_FIXTURE(FreshDevices, "a copy without a stream takes its turn on both devices") {
  int* target = number_on(2, 0);
  int* source = number_on(1, 5);
  int* gate = nullptr;
  succeed(cudaMallocHost(&gate, sizeof(int)));
  *gate = 0;
  add_once_open<<<1, 1>>>(gate, source, 2);
  // Time enough for a copy that does not wait to be done.
  std::thread opener([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    *static_cast<volatile int*>(gate) = 1;
  });
  succeed(cudaSetDevice(0));
  CHECK(cudaMemcpyPeer(target, 2, source, 1, sizeof(int)) == cudaSuccess);
  succeed(cudaSetDevice(2));
  add<<<1, 1>>>(target, 10);
  opener.join();
  CHECK(value_at(target) == 17);
}

TEST_CASE_FIXTURE(FreshDevices, "queries about devices answer as CUDA's do") {
  int value = -1;
  size_t bytes = 0;
  succeed(cudaMemGetInfo(&bytes, nullptr));
  CHECK(bytes > 0);
  succeed(cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrPerformanceRank, 2, 1));
  CHECK(value <= 1);
  CHECK(cudaDeviceGetByPCIBusId(&value, "7fff:02:00.0") == cudaErrorInvalidDevice);
  succeed(cudaDeviceEnablePeerAccess(1, 0));
  CHECK(cudaDeviceEnablePeerAccess(1, 0) == cudaErrorPeerAccessAlreadyEnabled);
  succeed(cudaDeviceReset());
  CHECK(cudaDeviceDisablePeerAccess(1) == cudaErrorPeerAccessNotEnabled);
}
