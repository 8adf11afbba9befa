#include "cooperative.hpp"

#include <algorithm>
#include <cfenv>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <vector>

#include "../../common/frontend/synchronization.hpp"
#include "residency.hpp"
#include "team.hpp"

namespace lockstep::detail {
namespace {

class GridBarrier {
 public:
  GridBarrier(unsigned blocks, const std::atomic<bool>& stop) : alive_(blocks), stop_(stop) {}

  // False if the launch has failed, or the runtime is stopping.
  bool wait() {
    std::unique_lock lock(mutex_);
    const uint64_t round = round_;
    ++waiting_;
    release_if_complete();
    // Nothing announces a stop. Thousands of blocks that looked for one often would fill the cores.
    const std::chrono::milliseconds nap(std::max(50U, alive_ / 4));
    while (round == round_ && status_ == cudaSuccess && !stop_) changed_.wait_for(lock, nap);
    return round != round_ && status_ == cudaSuccess;
  }

  void end_block(cudaError_t status) {
    const std::lock_guard lock(mutex_);
    --alive_;
    if (status_ == cudaSuccess) status_ = status;
    release_if_complete();
  }

  cudaError_t status() const { return status_; }

 private:
  void release_if_complete() {
    if (waiting_ < alive_ && status_ == cudaSuccess) return;
    waiting_ = 0;
    ++round_;
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  unsigned alive_, waiting_ = 0;
  uint64_t round_ = 0;
  cudaError_t status_ = cudaSuccess;
  const std::atomic<bool>& stop_;
};

LOCKSTEP_PER_WORKER GridBarrier* grid_barrier = nullptr;

}  // namespace

bool is_cooperative_launch() { return grid_barrier != nullptr; }

void meet_other_blocks() {
  if (grid_barrier == nullptr) {
    std::fprintf(stderr, "lockstep: kernel '%s' synchronises its grid; launch it with cudaLaunchCooperativeKernel.\n",
                 running_kernel->name);
    abandon_block(cudaErrorLaunchFailure);
  }
  bool has_met = false;
  runtime::sleep_in_block([&] { has_met = grid_barrier->wait(); });
  if (!has_met) abandon_block(cudaSuccess);
}

unsigned runtime::max_cooperative_blocks(dim3 threads) { return std::max(most_resident_blocks(threads), team_size()); }

cudaError_t runtime::run_cooperatively(const Grid& grid, Engine& own_engine, const std::atomic<bool>& stop) {
  const unsigned blocks = grid.block_count();
  GridBarrier barrier(blocks, stop);
  Task all_begun(Task::Kind::kernel, blocks);
  all_begun.claimed = blocks;
  Residency residency(grid, all_begun);
  const auto run_block = [&](unsigned block, Engine& engine) {
    grid_barrier = &barrier;
    barrier.end_block(residency.run(block, block + 1, engine, stop));
    grid_barrier = nullptr;
  };

  std::vector<std::unique_ptr<Engine>> engines;
  std::vector<std::thread> threads;
  try {
    threads.reserve(blocks);
    for (unsigned block = 1; block < blocks; ++block) {
      Engine* const engine = engines.emplace_back(make_engine(blocks)).get();
      threads.push_back(start_thread([&run_block, block, engine] {
        std::fesetenv(FE_DFL_ENV);
        run_block(block, *engine);
      }));
    }
    run_block(0, own_engine);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "lockstep: kernel '%s': cannot start a thread for each of its %u blocks: %s.\n",
                 grid.kernel->name, blocks, error.what());
    barrier.end_block(cudaErrorLaunchOutOfResources);
  }
  for (std::thread& thread : threads) thread.join();
  return barrier.status();
}

}  // namespace lockstep::detail
