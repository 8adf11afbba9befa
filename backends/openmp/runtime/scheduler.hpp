// Runs the streams' tasks on threads that all devices share.
//
// At most `slots` threads run tasks at once. They are:
//   - the workers, in one OpenMP region that lasts as long as the runtime. All but one spin briefly, then sleep. The
//     last stands by, looking for work now and then, and so leaves its core to the host thread while that needs one;
//   - host threads that wait for a stream, which run that stream's tasks meanwhile.
// Two more threads start on demand. One calls host functions. The spare does what a GPU's other units would while every
// slot is taken: it copies, and runs a waiting kernel once no slot has made progress for a while. There is a spare for
// each device if need be, so that the devices' kernels may all wait for each other.
#pragma once

#include <mutex>
#include <thread>

#include "ordering.hpp"

namespace lockstep::detail::runtime {

class Scheduler {
 public:
  Scheduler();

  const std::shared_ptr<Stream>& default_stream(int device) const { return ordering_.default_stream(device); }

  // Blocks while the stream's queue is full. Gives the point after the task.
  Point submit(const std::shared_ptr<Stream>& stream, std::unique_ptr<Task> task);

  // For the thread that runs the stream's first task: runs `part` with all free threads, and waits for it.
  void share(Stream& stream, std::unique_ptr<Task> part);

  void wait(const Point& point);
  // Returns at once if the task that ends at the point has to wait for another.
  void wait_if_next(const Point& point);
  void wait(Stream& stream);
  void wait_for_devices(DeviceSet devices);
  // Tells whether there were any.
  bool wait_for_launches(const Kernel& kernel);
  bool is_idle(Stream& stream);

  // A point that is reached only when it is opened, for waiting on what happens outside the process. Its stream's one
  // task is never offered to a thread.
  static Point make_gate() {
    auto gate = std::make_shared<Stream>(current_device, cudaStreamNonBlocking);
    gate->tasks.emplace_back(std::make_unique<Task>(Task::Kind::host_function))->queued_bytes = 0;
    return {gate, ++gate->submitted};
  }
  void open_gate(const Point& gate) {
    const Lock lock = acquire();
    ordering_.finish(*gate.stream);
  }

  // After a kernel fails, its device's queued kernels and copies are dropped until this is cleared.
  cudaError_t device_error(int device) const { return health_[device].error.load(std::memory_order_acquire); }
  void clear_device_error(int device);
  bool is_stopping(int device) const { return health_[device].stop.load(std::memory_order_relaxed); }

  // Drops the queued work and ends the threads, without waiting long for a block that is running.
  void shut_down();

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Health {
    std::atomic<bool> stop{false};
    std::atomic<cudaError_t> error{cudaSuccess};
  };

  Lock acquire();
  void start(std::thread& thread, std::function<void()> function);

  void on_ready(Stream& stream);
  void publish_offer();
  void wake_for(uint64_t units);
  void withdraw(Stream& stream);

  Stream* stream_to_help(const Point& point) const;
  void wait(Lock& lock, const Point& point);
  void run_task(Lock& lock, Stream& stream, bool is_worker);
  void run_units(Task& task, Health& health, Engine* engine, bool may_switch);
  void run_next_task(Lock& lock);
  bool spin_for_offer(Lock& lock);

  void start_workers();
  void serve_in_team(unsigned member);
  void work();
  void stand_by();
  void add_spare();
  void relieve_spare();
  void serve_as_spare();
  void call_host_functions();

  std::mutex mutex_;
  Ordering ordering_;
  std::deque<Stream*> ready_;  // Those whose first task has units to claim: copies first, then kernels in turn.
  std::deque<Stream*> ready_host_functions_;
  // Owned here, where a leak checker finds those that are still running at exit.
  std::vector<std::unique_ptr<Engine>> engines_;
  std::vector<Engine*> idle_engines_;

  const unsigned slots_;
  unsigned running_ = 0;
  unsigned running_kernels_[max_devices] = {};
  unsigned spares_in_kernels_ = 0;
  unsigned spinning_workers_ = 0;
  unsigned awake_hosts_ = 0;
  unsigned live_threads_ = 0;
  bool standby_sleeps_ = false;
  bool spare_sleeps_ = false;
  bool closing_ = false;
  std::condition_variable wake_workers_, wake_standby_, wake_spare_, wake_host_functions_, thread_ended_;
  std::thread dispatcher_, host_function_caller_;
  std::deque<std::thread> spares_;

  // Read without the lock.
  alignas(64) std::atomic<bool> offer_{false};  // There is a ready task and a free slot.
  std::atomic<uint64_t> readied_{0};            // Counts the tasks that have become ready.
  alignas(64) Health health_[max_devices];
  alignas(64) std::atomic<uint64_t> batches_run_{0};
};

}  // namespace lockstep::detail::runtime
