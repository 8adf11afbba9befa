#include "scheduler.hpp"

#include <unistd.h>

#include <algorithm>
#include <cfenv>
#include <cstdio>
#include <system_error>
#include <utility>

#include "team.hpp"

namespace lockstep::detail::runtime {
namespace {

using namespace std::chrono_literals;

constexpr auto spin_time = 50us;
constexpr auto shortest_standby_nap = 100us;
constexpr auto longest_standby_nap = 1600us;
constexpr auto stall_time = 250ms;
constexpr auto idle_device_stall_time = 2ms;
constexpr auto exit_patience = 200ms;

void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

// Kernels round to nearest and keep denormals, whatever the thread that runs them has set.
class DefaultArithmetic {
 public:
  DefaultArithmetic() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultArithmetic(const DefaultArithmetic&) = delete;
  ~DefaultArithmetic() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

bool is_copy(const Stream* stream) { return stream->head().kind == Task::Kind::copy; }

}  // namespace

Scheduler::Scheduler() : ordering_([this](Stream& stream) { on_ready(stream); }), slots_(team_size()) {}

// The lock is held briefly, so trying again beats sleeping.
Scheduler::Lock Scheduler::acquire() {
  for (int attempt = 0; attempt < 200; ++attempt) {
    if (mutex_.try_lock()) return {mutex_, std::adopt_lock};
    relax();
  }
  return Lock(mutex_);
}

void Scheduler::start(std::thread& thread, std::function<void()> function) {
  if (thread.joinable() || closing_) return;
  thread = start_thread([this, function = std::move(function)] {
    function();
    const Lock lock = acquire();
    --live_threads_;
    thread_ended_.notify_all();
  });
  ++live_threads_;
}

Point Scheduler::submit(const std::shared_ptr<Stream>& stream, std::unique_ptr<Task> task) {
  Lock lock = acquire();
  // Threads start here, where a failure can be returned.
  if (!dispatcher_.joinable()) start_workers();
  if (spares_.empty() && stream != default_stream(0)) add_spare();
  if (task->kind == Task::Kind::host_function) start(host_function_caller_, [this] { call_host_functions(); });
  while (ordering_.is_full(*stream) && !closing_) wait(lock, {stream, stream->finished + 1});
  return ordering_.add(stream, std::move(task));
}

void Scheduler::on_ready(Stream& stream) {
  if (stream.head().kind == Task::Kind::host_function) {
    ready_host_functions_.push_back(&stream);
    return wake_host_functions_.notify_one();
  }
  ready_.insert(is_copy(&stream) ? std::find_if_not(ready_.begin(), ready_.end(), is_copy) : ready_.end(), &stream);
  readied_.fetch_add(1, std::memory_order_relaxed);
  publish_offer();
  wake_for(ready_.size() - 1 + stream.head().units);
}

void Scheduler::publish_offer() {
  offer_.store(!ready_.empty() && running_ < slots_, std::memory_order_relaxed);
  if (running_ < slots_ || ready_.empty()) return;
  if (std::exchange(spare_sleeps_, false) || is_copy(ready_.front())) wake_spare_.notify_one();
}

void Scheduler::wake_for(uint64_t units) {
  if (units >= slots_ - 1 && spinning_workers_ < slots_ - 1) {
    wake_workers_.notify_all();
  } else {
    for (uint64_t awake = spinning_workers_; awake < std::min<uint64_t>(units, slots_ - 1); ++awake) {
      wake_workers_.notify_one();
    }
  }
  if (std::exchange(standby_sleeps_, false)) wake_standby_.notify_one();
}

// Claims batches that shrink towards the end, so that the threads finish together.
void Scheduler::run_units(Task& task, Health& health, Engine* engine, bool may_switch) {
  const uint64_t readied = readied_.load(std::memory_order_relaxed);
  uint64_t first = task.claimed.load(std::memory_order_relaxed);
  while (first < task.units) {
    const uint64_t share = std::clamp<uint64_t>((task.units - first) / (2 * slots_), 1, task.largest_batch);
    const bool dropped = health.stop.load(std::memory_order_relaxed);
    const uint64_t end = dropped ? task.units : first + share;
    if (!task.claimed.compare_exchange_weak(first, end, std::memory_order_relaxed)) continue;
    const cudaError_t error = dropped ? cudaSuccess : task.run(first, end, {engine, health.stop, cudaSuccess});
    if (error != cudaSuccess) {
      cudaError_t none = cudaSuccess;
      health.error.compare_exchange_strong(none, error);
      health.stop = true;
    }
    first = task.claimed.load(std::memory_order_relaxed);
    batches_run_.fetch_add(1, std::memory_order_relaxed);
    if (may_switch && readied_.load(std::memory_order_relaxed) != readied) break;
  }
}

// A worker leaves a long task when another becomes ready, so that streams share the device.
void Scheduler::run_task(Lock& lock, Stream& stream, bool is_worker) {
  Task& task = stream.head();
  Engine* engine = nullptr;
  if (task.kind == Task::Kind::kernel) {
    if (idle_engines_.empty()) idle_engines_.push_back(engines_.emplace_back(make_engine(slots_)).get());
    engine = idle_engines_.back();
    idle_engines_.pop_back();
    ++running_kernels_[stream.device];
  }
  ++task.runners;
  ++running_;
  if (task.units == 1) withdraw(stream);
  publish_offer();

  lock.unlock();
  run_units(task, health_[stream.device], engine, is_worker);
  lock = acquire();

  if (engine != nullptr) {
    idle_engines_.push_back(engine);
    --running_kernels_[stream.device];
  }
  --running_;
  --task.runners;
  if (task.claimed == task.units) {
    withdraw(stream);
    if (task.runners == 0) ordering_.finish(stream);
  }
  publish_offer();
}

void Scheduler::withdraw(Stream& stream) {
  const auto place = std::find(ready_.begin(), ready_.end(), &stream);
  if (place != ready_.end()) ready_.erase(place);
}

void Scheduler::run_next_task(Lock& lock) {
  Stream& stream = *ready_.front();
  if (!is_copy(&stream) && stream.head().units > 1) {
    ready_.pop_front();
    ready_.push_back(&stream);
  }
  run_task(lock, stream, true);
}

// A waiting thread runs only what it waits for: any other kernel might be waiting for that thread in turn.
Stream* Scheduler::stream_to_help(const Point& point) const {
  Stream* stream = point.stream.get();
  while (stream->head().kind == Task::Kind::mark) stream = stream->head().awaited.stream.get();
  if (stream->head().shared != nullptr && !stream->head().shared->tasks.empty()) stream = stream->head().shared;
  const Task& task = stream->head();
  const bool may_run = task.kind == Task::Kind::copy || (task.kind != Task::Kind::host_function && running_ < slots_);
  return may_run && task.claimed < task.units && (task.units > 1 || task.runners == 0) ? stream : nullptr;
}

void Scheduler::wait(Lock& lock, const Point& point) {
  bool has_spun = false;
  ++awake_hosts_;
  while (!point.reached() && !closing_) {
    if (Stream* stream = stream_to_help(point)) {
      const DefaultArithmetic arithmetic;
      run_task(lock, *stream, false);
      has_spun = false;
    } else if (!has_spun) {
      const uint64_t readied = readied_;
      const auto deadline = Clock::now() + spin_time;
      lock.unlock();
      while (!point.reached() && readied_.load(std::memory_order_relaxed) == readied && !has_spun) {
        relax();
        has_spun = Clock::now() > deadline;
      }
      lock = acquire();
    } else {
      --awake_hosts_;
      if (offer_) wake_for(slots_);
      point.stream->progress.wait(lock);
      ++awake_hosts_;
    }
  }
  --awake_hosts_;
  // The slot that this thread took may have sent a worker to sleep.
  if (offer_) wake_for(slots_);
}

void Scheduler::share(Stream& stream, std::unique_ptr<Task> part) {
  const auto side = std::make_shared<Stream>(stream.device, cudaStreamNonBlocking);
  Lock lock = acquire();
  // The part takes this thread's slot.
  --running_;
  const Point done = ordering_.add(side, std::move(part));
  stream.head().shared = side.get();
  // Whichever of these two has left its core to the other may now use it.
  stream.progress.notify_all();
  wake_standby_.notify_one();
  run_task(lock, *side, false);
  ++running_;
  publish_offer();
  lock.unlock();
  for (const auto deadline = Clock::now() + spin_time; !done.reached() && Clock::now() < deadline;) relax();
  lock = acquire();
  side->progress.wait(lock, [&] { return done.reached(); });
  stream.head().shared = nullptr;
}

void Scheduler::wait(const Point& point) {
  if (point.reached()) return;
  Lock lock = acquire();
  wait(lock, point);
}

void Scheduler::wait_if_next(const Point& point) {
  Lock lock = acquire();
  if (point.stream->finished + 1 == point.position) wait(lock, point);
}

void Scheduler::wait(Stream& stream) {
  Lock lock = acquire();
  for (const Point& point : ordering_.unfinished(stream)) wait(lock, point);
}

void Scheduler::wait_for_devices(DeviceSet devices) {
  Lock lock = acquire();
  for (const Point& point : ordering_.unfinished(devices)) wait(lock, point);
}

bool Scheduler::wait_for_launches(const Kernel& kernel) {
  Lock lock = acquire();
  std::vector<Point> ends;
  for (const Point& point : ordering_.unfinished(every_device)) {
    const auto& tasks = point.stream->tasks;
    const auto last =
        std::find_if(tasks.rbegin(), tasks.rend(), [&](const auto& task) { return task->launches(kernel); });
    if (last != tasks.rend()) ends.push_back({point.stream, point.position - (last - tasks.rbegin())});
  }
  for (const Point& end : ends) wait(lock, end);
  return !ends.empty();
}

bool Scheduler::is_idle(Stream& stream) {
  const Lock lock = acquire();
  return ordering_.unfinished(stream).empty();
}

void Scheduler::clear_device_error(int device) {
  health_[device].error = cudaSuccess;
  health_[device].stop = false;
}

// True, with the lock, as soon as there is a task to take.
bool Scheduler::spin_for_offer(Lock& lock) {
  if (offer_) return true;
  lock.unlock();
  for (const auto deadline = Clock::now() + spin_time; Clock::now() < deadline;) {
    for (int i = 0; i < 32; ++i) {
      if (offer_.load(std::memory_order_relaxed) && lock.try_lock()) {
        if (offer_) return true;
        lock.unlock();
      }
      relax();
    }
    // The host thread may be waiting for this core.
    std::this_thread::yield();
  }
  lock = acquire();
  return offer_;
}

void Scheduler::start_workers() {
  start(dispatcher_, plan_team(slots_, [this](unsigned member) { serve_in_team(member); }));
}

void Scheduler::serve_in_team(unsigned member) {
  std::fesetenv(FE_DFL_ENV);
  // The first member is the dispatcher, which is counted already.
  if (member == 0) return stand_by();
  Lock lock = acquire();
  ++live_threads_;
  lock.unlock();
  work();
  lock = acquire();
  --live_threads_;
  thread_ended_.notify_all();
}

void Scheduler::work() {
  Lock lock = acquire();
  while (!closing_) {
    ++spinning_workers_;
    const bool has_work = spin_for_offer(lock);
    --spinning_workers_;
    if (has_work) {
      run_next_task(lock);
    } else if (!closing_) {
      wake_workers_.wait(lock);
    }
  }
}

// Waking a thread takes longer than a short kernel does, so launches do not wake this one while it naps.
void Scheduler::stand_by() {
  Lock lock = acquire();
  auto nap = shortest_standby_nap;
  uint64_t readied = 0;
  while (!closing_) {
    if (offer_ && awake_hosts_ == 0 && spinning_workers_ == 0) {
      do {
        run_next_task(lock);
      } while (awake_hosts_ == 0 && (offer_ || (running_ > 0 && spin_for_offer(lock))) && !closing_);
      nap = shortest_standby_nap;
    } else if (nap < longest_standby_nap || std::exchange(readied, readied_) != readied_ || !ready_.empty()) {
      wake_standby_.wait_for(lock, nap);
      nap = std::min(2 * nap, longest_standby_nap);
    } else {
      standby_sleeps_ = true;
      wake_standby_.wait(lock);
      nap = shortest_standby_nap;
    }
  }
}

void Scheduler::add_spare() {
  std::thread spare;
  start(spare, [this] { serve_as_spare(); });
  if (spare.joinable()) spares_.push_back(std::move(spare));
}

// The calling spare is about to run a kernel, which may wait for one of a third device.
void Scheduler::relieve_spare() {
  if (spares_in_kernels_ < spares_.size()) return wake_spare_.notify_one();
  try {
    if (spares_.size() < static_cast<size_t>(device_count())) add_spare();
  } catch (const std::system_error& error) {
    std::fprintf(stderr, "lockstep: no more threads start, so a kernel that waits for another device may hang: %s.\n",
                 error.what());
  }
}

void Scheduler::serve_as_spare() {
  const auto nap = device_count() > 1 ? idle_device_stall_time : stall_time;
  std::fesetenv(FE_DFL_ENV);
  Lock lock = acquire();
  auto stalled_since = Clock::now();
  uint64_t batches_run = 0;
  while (!closing_) {
    if (std::exchange(batches_run, batches_run_) != batches_run_) stalled_since = Clock::now();
    const auto stalled = Clock::now() - stalled_since;
    // A GPU would not keep a kernel waiting for those of another.
    const auto waiting = std::find_if(ready_.begin(), ready_.end(), [&](const Stream* stream) {
      const auto patience = running_kernels_[stream->device] == 0 ? nap : stall_time;
      return stream->head().runners == 0 && (is_copy(stream) || stalled >= patience);
    });
    if (running_ < slots_ || ready_.empty()) {
      spare_sleeps_ = true;
      wake_spare_.wait(lock);
      stalled_since = Clock::now();
    } else if (waiting == ready_.end()) {
      wake_spare_.wait_for(lock, nap);
    } else if (is_copy(*waiting)) {
      run_task(lock, **waiting, false);
    } else {
      ++spares_in_kernels_;
      relieve_spare();
      run_task(lock, **waiting, false);
      --spares_in_kernels_;
    }
  }
}

void Scheduler::call_host_functions() {
  Lock lock = acquire();
  while (!closing_) {
    if (ready_host_functions_.empty()) {
      wake_host_functions_.wait(lock);
      continue;
    }
    Stream& stream = *ready_host_functions_.front();
    ready_host_functions_.pop_front();
    Task& task = stream.head();
    lock.unlock();
    task.run(0, 1, {nullptr, health_[stream.device].stop, device_error(stream.device)});
    lock = acquire();
    ordering_.finish(stream);
  }
}

void Scheduler::shut_down() {
  Lock lock = acquire();
  closing_ = true;
  for (Health& health : health_) health.stop = true;
  for (std::condition_variable* sleepers : {&wake_workers_, &wake_standby_, &wake_spare_, &wake_host_functions_}) {
    sleepers->notify_all();
  }
  const bool all_ended = thread_ended_.wait_for(lock, exit_patience, [this] { return live_threads_ == 0; });
  lock.unlock();
  if (!all_ended) return;
  for (std::thread& spare : spares_) spare.join();
  if (dispatcher_.joinable()) dispatcher_.join();
  if (host_function_caller_.joinable()) host_function_caller_.join();
}

}  // namespace lockstep::detail::runtime
