// A parent's stream gets three things: the kernel, a callback that tells the device's server of its end, and a wait for
// a counter. The server launches the descendants in a stream of its own, and then raises that counter.
#include "children.hpp"

#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <thread>
#include <vector>

#include "../../common/runtime/immortal.hpp"
#include "descendants.hpp"

namespace lockstep::detail::children {

using namespace runtime;

// The parents of one stream run one after another, so they share a log and a counter. Another stream may take these
// over once no family uses them.
struct Lane {
  Log* log = nullptr;
  void* counter = nullptr;
  hipStream_t stream = nullptr;
  std::thread::id thread;  // For cudaStreamPerThread.
  unsigned families = 0;

  // A turn guards these, and keeps a parent's three steps together.
  uint64_t tickets = 0;
  hipStream_t stand_in = nullptr;
  hipEvent_t passed = nullptr;
};

struct Server;

struct Job {
  Server* server;
  Lane* lane;
  Log* log;
  const LinkedKernel* table;
  const Answers* answers;
  uint64_t ticket;
};

struct Server {
  std::once_flag is_open;
  int device = 0;
  hipStream_t stream = nullptr;
  hipEvent_t event = nullptr;
  std::list<Lane> lanes;
  std::deque<Job> jobs;  // Those whose parent has ended.
  std::thread thread;
};

// Nobody waits for the GPU while holding its lock, which ROCm's callbacks take.
struct Servers {
  std::mutex mutex;
  std::condition_variable changed;
  std::map<int, Server> by_device;
  std::recursive_mutex turns;
  unsigned families = 0;
  bool is_closing = false;
  pid_t process = getpid();
};

namespace {

constexpr size_t least_log_bytes = 7 << 20, log_bytes_for_each_launch = 512;

using Lock = std::unique_lock<std::mutex>;

Servers& servers() { return immortal<Servers>(); }

// A child cannot be left out, and ROCm too ends the process when a kernel fails.
void run(const Job& job) try {
  const Server& server = *job.server;
  check(hipSetDevice(server.device));
  launch_descendants(*job.log, job.table, *job.answers, server.stream, server.event);
  check(hipStreamWriteValue64(server.stream, job.lane->counter, job.ticket, 0));
} catch (const Failure& failure) {
  std::fprintf(stderr, "lockstep: a kernel's child could not be launched: %s.\n", cudaGetErrorString(failure.error));
  std::abort();
}

void end_family(Lane& lane) {
  const Lock lock(servers().mutex);
  --lane.families;
  --servers().families;
  servers().changed.notify_all();
}

void serve(Server& server) {
  for (;;) {
    Lock lock(servers().mutex);
    servers().changed.wait(lock, [&] { return !server.jobs.empty() || servers().is_closing; });
    if (server.jobs.empty()) return;
    const Job job = server.jobs.front();
    server.jobs.pop_front();
    lock.unlock();
    run(job);
    end_family(*job.lane);
  }
}

void on_parent_ended(hipStream_t, hipError_t, void* data) {
  const std::unique_ptr<Job> job(static_cast<Job*>(data));
  const Lock lock(servers().mutex);
  job->server->jobs.push_back(*job);
  servers().changed.notify_all();
}

Server& server_of(int device) {
  Lock lock(servers().mutex);
  Server& server = servers().by_device[device];
  lock.unlock();
  std::call_once(server.is_open, [&] {
    int least = 0, greatest = 0;
    check(hipDeviceGetStreamPriorityRange(&least, &greatest));
    check(hipStreamCreateWithPriority(&server.stream, hipStreamNonBlocking, least));
    check(hipEventCreateWithFlags(&server.event, hipEventDisableTiming));
    server.device = device;
    // This runs before ROCm's own handlers, which came earlier.
    require(std::atexit(finish_families) == 0, cudaErrorMemoryAllocation);
  });
  return server;
}

// The lane then counts one more family.
Lane& take_lane(Server& server, hipStream_t stream) {
  const std::thread::id thread = stream == cudaStreamPerThread ? std::this_thread::get_id() : std::thread::id();
  Lock lock(servers().mutex);
  servers().changed.wait(lock, [] { return !servers().is_closing; });
  if (!server.thread.joinable()) server.thread = std::thread(serve, std::ref(server));
  const auto find = [&](auto test) { return std::find_if(server.lanes.begin(), server.lanes.end(), test); };
  auto lane = find([&](const Lane& each) { return each.stream == stream && each.thread == thread; });
  if (lane == server.lanes.end()) lane = find([](const Lane& each) { return each.families == 0; });
  if (lane == server.lanes.end()) lane = server.lanes.emplace(lane);
  lane->stream = stream;
  lane->thread = thread;
  ++lane->families;
  ++servers().families;
  return *lane;
}

// A log that is too small stays allocated, since earlier parents may still use it.
void furnish(Lane& lane, const Answers& answers) {
  if (lane.counter == nullptr) {
    static auto* const allocate = rocm_function<hipError_t(void**, size_t, unsigned)>("hipExtMallocWithFlags");
    check(allocate(&lane.counter, sizeof(uint64_t), hipMallocSignalMemory));
    *static_cast<uint64_t*>(lane.counter) = 0;
  }
  const size_t capacity = multiply_add(answers.facts[pending_limit_fact], log_bytes_for_each_launch, least_log_bytes);
  if (lane.log != nullptr && lane.log->capacity >= capacity) return;
  lane.log = static_cast<Log*>(allocate_coherent(multiply_add(capacity, 1, sizeof(Log))));
  *lane.log = {reinterpret_cast<char*>(lane.log + 1), capacity, 0, 0, first_handle, {}};
  clear(*lane.log);
}

// ROCm 5.2 crashes if a thread's own stream waits for a value, so that stream waits for another which does.
void hold(Lane& lane, hipStream_t stream) {
  const bool is_direct = stream != cudaStreamPerThread;
  if (!is_direct && lane.stand_in == nullptr) check(hipStreamCreateWithFlags(&lane.stand_in, hipStreamNonBlocking));
  check(hipStreamWaitValue64(is_direct ? stream : lane.stand_in, lane.counter, lane.tickets, hipStreamWaitValueGte,
                             ~uint64_t{0}));
  if (is_direct) return;
  if (lane.passed == nullptr) check(hipEventCreateWithFlags(&lane.passed, hipEventDisableTiming));
  check(hipEventRecord(lane.passed, lane.stand_in));
  check(hipStreamWaitEvent(stream, lane.passed, 0));
}

// `launch` takes the addresses of the arguments.
template <class Launch>
hipError_t launch_family(const void* kernel, void** arguments, hipStream_t stream, Launch launch) {
  const LinkedStub parent = find_parent(kernel).value_or(LinkedStub{});
  require(parent.kernel != nullptr, cudaErrorInvalidDeviceFunction);
  require(arguments != nullptr || parent.kernel->parameter_count == 0);
  const OnDevice on_device(device_of(stream));
  const Answers& answers = answers_for(parent.table);
  Server& server = server_of(device_in_use());
  Lane& lane = take_lane(server, stream);
  std::unique_ptr<Lane, void (*)(Lane*)> unless_queued(&lane, [](Lane* taken) { end_family(*taken); });
  furnish(lane, answers);
  auto job = std::make_unique<Job>(Job{&server, &lane, lane.log, parent.table, &answers, ++lane.tickets});
  std::vector<void*> all(arguments, arguments + parent.kernel->parameter_count);
  ParentArgument last{&lane.log->parents[0], &answers};
  all.push_back(&last);
  hipError_t result = launch(all.data());
  if (result == hipSuccess) result = hipStreamAddCallback(stream, on_parent_ended, job.get(), 0);
  if (result != hipSuccess) return result;
  // NOLINTBEGIN(bugprone-unused-return-value): the callback owns the job, and the server ends the family.
  static_cast<void>(job.release());
  static_cast<void>(unless_queued.release());
  // NOLINTEND(bugprone-unused-return-value)
  hold(lane, stream);
  return hipSuccess;
}

}  // namespace

Turn::Turn() {
  if (has_parents()) lock_ = std::unique_lock(servers().turns);
}

bool has_families() {
  const Lock lock(servers().mutex);
  return servers().families != 0;
}

void wait_for_families() {
  Lock lock(servers().mutex);
  servers().changed.wait(lock, [] { return servers().families == 0; });
}

void finish_families() {
  if (servers().process != getpid()) return;
  Lock lock(servers().mutex);
  servers().changed.wait(lock, [] { return servers().families == 0 && !servers().is_closing; });
  servers().is_closing = true;
  std::vector<std::thread> threads;
  for (auto& [device, server] : servers().by_device) {
    if (server.thread.joinable()) threads.push_back(std::move(server.thread));
  }
  servers().changed.notify_all();
  lock.unlock();
  for (std::thread& thread : threads) thread.join();
  lock.lock();
  servers().is_closing = false;
  servers().changed.notify_all();
}

int allowed_priority(int priority) { return has_parents() ? std::min(priority, 0) : priority; }

}  // namespace lockstep::detail::children

using namespace lockstep::detail::children;

hipError_t lockstep_launch_parent(const void* kernel, RocmDim3 grid, RocmDim3 block, void** arguments,
                                  size_t shared_bytes, hipStream_t stream) {
  static auto* const launch = rocm_function<decltype(lockstep_launch_parent)>("hipLaunchKernel");
  return launch_family(kernel, arguments, stream,
                       [&](void** all) { return launch(kernel, grid, block, all, shared_bytes, stream); });
}

hipError_t lockstep_launch_cooperative_parent(const void* kernel, RocmDim3 grid, RocmDim3 block, void** arguments,
                                              unsigned shared_bytes, hipStream_t stream) {
  static auto* const launch = rocm_function<decltype(lockstep_launch_cooperative_parent)>("hipLaunchCooperativeKernel");
  return launch_family(kernel, arguments, stream,
                       [&](void** all) { return launch(kernel, grid, block, all, shared_bytes, stream); });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return call([&] {
    check(hipDeviceGetStreamPriorityRange(least, greatest));
    if (least != nullptr) *least = allowed_priority(*least);
  });
}

#include "doorbells.inc"
