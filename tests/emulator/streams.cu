// The order of work in streams.
#include <thread>

#include "checked.hpp"

namespace {

__global__ void append_digit(int* word, int digit) { *word = *word * 10 + digit; }

__global__ void count_threads(int* count) { atomicAdd(count, 1); }

}  // namespace

TEST_CASE("events order two streams, a copy and a callback, and have times") {
  const DeviceWords word(1);
  int* pinned = nullptr;
  MUST(hipHostMalloc(&pinned, 2 * sizeof(int)));
  hipStream_t streams[2];
  hipEvent_t events[7];
  for (hipStream_t& stream : streams) MUST(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  for (hipEvent_t& event : events) MUST(hipEventCreate(&event));

  MUST(hipEventRecord(events[0], streams[0]));
  for (int digit = 1; digit <= 6; ++digit) {
    MUST(hipStreamWaitEvent(streams[digit % 2], events[digit - 1], 0));
    append_digit<<<1, 1, 0, streams[digit % 2]>>>(word.get(), digit);
    MUST(hipEventRecord(events[digit], streams[digit % 2]));
  }
  MUST(hipMemcpyAsync(pinned, word.get(), sizeof(int), hipMemcpyDeviceToHost, streams[0]));
  const auto note = [](hipStream_t, hipError_t, void* words) {
    static_cast<int*>(words)[1] = static_cast<int*>(words)[0];
  };
  MUST(hipStreamAddCallback(streams[0], note, pinned, 0));
  MUST(hipStreamSynchronize(streams[0]));
  CHECK(pinned[1] == 123456);

  float milliseconds = 0;
  MUST(hipEventElapsedTime(&milliseconds, events[0], events[6]));
  CHECK(milliseconds > 0);
  for (hipEvent_t event : events) MUST(hipEventDestroy(event));
  for (hipStream_t stream : streams) MUST(hipStreamDestroy(stream));
  MUST(hipHostFree(pinned));
}

TEST_CASE("a stream waits for a value that another writes") {
  const DeviceWords word(1);
  void* signal = nullptr;
  MUST(hipExtMallocWithFlags(&signal, sizeof(uint64_t), hipMallocSignalMemory));
  hipStream_t waiter = nullptr, writer = nullptr;
  MUST(hipStreamCreateWithFlags(&waiter, hipStreamNonBlocking));
  MUST(hipStreamCreateWithFlags(&writer, hipStreamNonBlocking));
  MUST(hipStreamWaitValue64(waiter, signal, 9, hipStreamWaitValueEq, ~uint64_t{0}));
  append_digit<<<1, 1, 0, waiter>>>(word.get(), 2);
  append_digit<<<1, 1, 0, writer>>>(word.get(), 1);
  MUST(hipStreamWriteValue64(writer, signal, 9, 0));
  MUST(hipStreamSynchronize(waiter));
  CHECK(word.read()[0] == 12);
  MUST(hipStreamDestroy(waiter));
  MUST(hipStreamDestroy(writer));
  MUST(hipFree(signal));
}

TEST_CASE("every block of a grid in three dimensions runs once") {
  const DeviceWords count(1);
  count_threads<<<dim3(3, 5, 7), dim3(11, 2, 4)>>>(count.get());
  CHECK(count.read()[0] == 3 * 5 * 7 * 11 * 2 * 4);
}

TEST_CASE("more threads than queues launch more kernels than a queue holds") {
  constexpr int threads = 6, launches = 9000;
  const DeviceWords count(1);
  std::vector<std::thread> launchers(threads);
  for (std::thread& launcher : launchers) {
    launcher = std::thread([&] {
      for (int i = 0; i < launches; ++i) count_threads<<<1, 1, 0, hipStreamPerThread>>>(count.get());
      CHECK(hipStreamSynchronize(hipStreamPerThread) == hipSuccess);
    });
  }
  for (std::thread& launcher : launchers) launcher.join();
  CHECK(count.read()[0] == threads * launches);
}
