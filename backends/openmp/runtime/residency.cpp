#include "residency.hpp"

#include <algorithm>
#include <cfenv>
#include <cstdio>
#include <utility>

#include "../../common/frontend/synchronization.hpp"
#include "api.hpp"
#include "compiler/entry_points.hpp"
#include "rehearsal.hpp"
#include "team.hpp"

namespace lockstep::detail {
namespace runtime {
namespace {

using namespace std::chrono_literals;

constexpr auto patience = 1ms;
// Blocks that seem to wait may be working. Waiting about as long as the next helpers take to start bounds the loss.
constexpr auto patience_for_each_helper = 100us;
constexpr auto patience_without_threads = 10s;
// Other streams may need the worker.
constexpr auto longest_rest_of_worker = 10ms;

// Even of the largest blocks, so many may wait for each other.
constexpr unsigned fewest_helpers_allowed = 1024;

// Most kernels that may spin never do. Until one does, the blocks of a large grid share the cost of being claimed.
constexpr uint64_t blocks_for_each_in_batch = 1024, largest_batch = 256;

}  // namespace

// A thread, while it runs some blocks.
class Residency::Resident : public Crowd::Member {
 public:
  static LOCKSTEP_PER_WORKER Resident* current;

  Resident(Residency& launch, uint64_t last, Engine& engine, const std::atomic<bool>& stop)
      : Member(launch.crowd_, last), launch_(launch), engine_(engine), stop_(stop) {
    current = this;
  }
  ~Resident() { current = nullptr; }

  void spin() {
    if (stop_ || launch_.status_ != cudaSuccess) abandon_block(cudaSuccess);
    if (const uint64_t left = engine_.cut_short()) {
      last_block -= left;
      launch_.give_back(last_block + 1, last_block + 1 + left);
    }
    const Clock::time_point now = Clock::now();
    if (!launch_.watch_progress(now, stop_)) abandon_block(cudaErrorLaunchOutOfResources);
    give_way(now);
  }

 private:
  Residency& launch_;
  Engine& engine_;
  const std::atomic<bool>& stop_;
};

LOCKSTEP_PER_WORKER Residency::Resident* Residency::Resident::current = nullptr;

unsigned most_resident_blocks(dim3 threads) {
  const Gpu& gpu = *find_gpu("h100");
  return gpu.multiprocessors * resident_blocks(gpu, threads.x * threads.y * threads.z, 0);
}

bool may_need_residency(const Grid& grid) { return grid.block_count() > 1 && grid.kernel->may_wait; }

void sleep_in_block(const std::function<void()>& sleep) {
  Residency::Resident* const resident = Residency::Resident::current;
  resident != nullptr ? resident->sleep_in(sleep) : sleep();
}

Residency::Residency(const Grid& grid, Task& task) : grid_(grid), task_(task) {
  task.largest_batch = std::clamp<uint64_t>(task.units / blocks_for_each_in_batch, 1, largest_batch);
}

cudaError_t Residency::run(uint64_t first, uint64_t end, Engine& engine, const std::atomic<bool>& stop) {
  run_blocks(first, end, engine, stop, false);
  run_remaining_blocks(engine, stop, false);
  if (!has_helpers_) return status_;
  // They may have come just now.
  run_remaining_blocks(engine, stop, false);
  std::unique_lock lock(mutex_);
  std::vector<std::thread> helpers = std::exchange(helpers_, {});
  lock.unlock();
  for (std::thread& helper : helpers) helper.join();
  return status_;
}

void Residency::run_blocks(uint64_t first, uint64_t end, Engine& engine, const std::atomic<bool>& stop,
                           bool is_helper) {
  bool has_given_way = false;
  {
    const Resident resident(*this, end - 1, engine, stop);
    cudaError_t none = cudaSuccess;
    const cudaError_t status = engine.run(grid_, first, end, stop);
    if (status != cudaSuccess) status_.compare_exchange_strong(none, status);
    has_given_way = resident.has_given_way();
  }
  if (blocks_left() == 0) return end_rests();
  if (has_given_way && status_ == cudaSuccess && !stop) rest(is_helper);
}

// With no helpers, only those that were given back: the scheduler hands out the rest.
void Residency::run_remaining_blocks(Engine& engine, const std::atomic<bool>& stop, bool is_helper) {
  while (const std::optional<uint64_t> block = take_block()) {
    if (stop || status_ != cudaSuccess) {
      task_.claimed = task_.units;
    } else {
      run_blocks(*block, *block + 1, engine, stop, is_helper);
    }
  }
  if (blocks_left() == 0) end_rests();
}

void Residency::give_back(uint64_t first, uint64_t end) {
  task_.largest_batch = 1;
  const std::lock_guard lock(mutex_);
  for (uint64_t block = first; block < end; ++block) given_back_.insert(block);
  given_back_count_ = given_back_.size();
}

std::optional<uint64_t> Residency::take_block() {
  if (given_back_count_ != 0) {
    const std::lock_guard lock(mutex_);
    if (!given_back_.empty()) {
      --given_back_count_;
      return given_back_.extract(given_back_.begin()).value();
    }
  }
  for (uint64_t block = task_.claimed; has_helpers_ && block < task_.units;) {
    if (task_.claimed.compare_exchange_weak(block, block + 1)) return block;
  }
  return std::nullopt;
}

// A thread that took another block at once would join the end of the same queue, and the queue would never clear.
void Residency::rest(bool is_helper) {
  std::unique_lock lock(mutex_);
  ++resting_;
  if (blocks_left() != 0 && crowd_.running() >= core_count()) {
    is_helper ? needed_.wait(lock) : void(needed_.wait_for(lock, longest_rest_of_worker));
  }
  --resting_;
}

void Residency::end_rests() {
  if (resting_ == 0) return;
  const std::lock_guard lock(mutex_);
  needed_.notify_all();
}

// While other blocks end, one that spins may only be waiting its turn at a lock. False if the launch cannot go on.
bool Residency::watch_progress(Clock::time_point now, const std::atomic<bool>& stop) {
  if (now < next_look_.load(std::memory_order_relaxed)) return true;
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || blocks_left() == 0) return true;
  next_look_ = now + patience;
  const uint64_t ended = crowd_.ended();
  if (std::exchange(seen_ended_, ended) != ended) {
    stalled_since_ = now;
  } else if (resting_ != 0) {
    needed_.notify_all();
  } else if (now - stalled_since_ >=
             (was_refused_ ? patience_without_threads : patience_for_each_helper * live_helpers_)) {
    try {
      start_helpers(stop);
      was_refused_ = false;
    } catch (const std::exception& error) {
      if (std::exchange(was_refused_, true)) {
        std::fprintf(stderr, "lockstep: kernel '%s': its blocks wait for each other, and no more threads start: %s.\n",
                     grid_.kernel->name, error.what());
        return false;
      }
    }
    stalled_since_ = Clock::now();
  }
  return true;
}

// Doubles their number.
void Residency::start_helpers(const std::atomic<bool>& stop) {
  const uint64_t most = std::max(most_resident_blocks(grid_.threads), fewest_helpers_allowed), live = live_helpers_;
  const uint64_t more = std::min({most - live, live + 1, blocks_left()});
  helpers_.reserve(helpers_.size() + more);
  has_helpers_ = true;
  for (uint64_t i = 0; i < more; ++i) {
    helpers_.push_back(start_thread([this, &stop, engine = std::shared_ptr(make_engine(std::min(most, task_.units)))] {
      std::fesetenv(FE_DFL_ENV);
      run_remaining_blocks(*engine, stop, true);
      const std::lock_guard lock(mutex_);
      --live_helpers_;
    }));
    ++live_helpers_;
  }
}

}  // namespace runtime

void note_spinning() {
  if (auto* resident = runtime::Residency::Resident::current) resident->spin();
}

void offer_core() {
  if (runtime::scheduler().is_stopping(running_grid != nullptr ? running_grid->device : runtime::current_device))
    abandon_block(cudaSuccess);
  note_spinning();
  std::this_thread::yield();
}

}  // namespace lockstep::detail
