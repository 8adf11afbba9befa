// Plain HIP programs whose output or way of ending is the thing to test. The argument names one.
#undef NDEBUG
#include <hip/hip_runtime.h>

#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

__global__ void greet(int device) {
  if (threadIdx.x % 64 == 5)
    printf("device %d, block %u, thread %u: %s %.2f\n", device, unsigned{blockIdx.x}, unsigned{threadIdx.x}, "half",
           0.5);
}

__global__ void insist(unsigned limit) { assert(threadIdx.x < limit); }

__global__ void store(int* words, int index) { words[index] = 7; }

namespace {

void must(hipError_t status) {
  if (status == hipSuccess) return;
  std::printf("%s\n", hipGetErrorName(status));
  std::exit(3);
}

int device_count() {
  int count = 0;
  must(hipGetDeviceCount(&count));
  return count;
}

int* device_words(size_t count) {
  int* words = nullptr;
  must(hipMalloc(&words, count * sizeof(int)));
  return words;
}

int* managed_words(size_t count) {
  int* words = nullptr;
  must(hipMallocManaged(&words, count * sizeof(int)));
  return words;
}

void list_devices() {
  for (int device = 0; device < device_count(); ++device) {
    hipDeviceProp_t properties;
    must(hipGetDeviceProperties(&properties, device));
    std::printf("%d: %s, %s, bus %d\n", device, properties.name, properties.gcnArchName, properties.pciBusID);
  }
}

// More wavefronts than ROCm has slots for their calls to the host.
void print() {
  for (int device = 0; device < device_count(); ++device) {
    must(hipSetDevice(device));
    greet<<<100, 128>>>(device);
    must(hipDeviceSynchronize());
  }
}

void leave_work_behind() {
  int* words = device_words(1);
  for (int i = 0; i < 2000; ++i) store<<<16, 256>>>(words, 0);
  greet<<<1, 1>>>(0);
  std::exit(5);
}

void store_after_free(int* words) {
  must(hipFree(words));
  store<<<1, 1>>>(words, 0);
}

void store_on_stranger() {
  int* words = device_words(1);
  must(hipSetDevice(1));
  store<<<1, 1>>>(words, 0);
}

void store_on_host(bool is_pinned) {
  static std::vector<int> words(10);
  must(hipHostRegister(words.data(), 10 * sizeof(int), hipHostRegisterDefault));
  if (!is_pinned) must(hipHostUnregister(words.data()));
  store<<<1, 1>>>(words.data(), 9);
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> scenarios = {
      {"devices", list_devices},
      {"printf", print},
      {"early_exit", leave_work_behind},
      {"true_assertion", [] { insist<<<1, 4>>>(4); }},
      {"false_assertion", [] { insist<<<1, 4>>>(3); }},
      {"last_word", [] { store<<<1, 1>>>(device_words(10), 9); }},
      {"past_the_end", [] { store<<<1, 1>>>(device_words(10), 10); }},
      {"before_the_start", [] { store<<<1, 1>>>(device_words(1024), -1); }},
      {"last_managed_word", [] { store<<<1, 1>>>(managed_words(10), 9); }},
      {"past_managed", [] { store<<<1, 1>>>(managed_words(10), 10); }},
      {"freed", [] { store_after_free(device_words(10)); }},
      {"freed_managed", [] { store_after_free(managed_words(10)); }},
      {"no_peer_access", store_on_stranger},
      {"pinned", [] { store_on_host(true); }},
      {"unpinned", [] { store_on_host(false); }},
  };
  if (argc != 2 || scenarios.count(argv[1]) == 0) return 4;
  // At the first launch ROCm allocates memory, which could be what a scenario has just freed.
  if (device_count() > 0) store<<<1, 1>>>(device_words(1), 0);
  scenarios.at(argv[1])();
  must(hipDeviceSynchronize());
  std::printf("finished\n");
}
