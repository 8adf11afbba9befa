#include "residency.hpp"

#include <cfenv>
#include <cstdio>
#include <utility>

#include "compiler/entry_points.hpp"
#include "team.hpp"

namespace lockstep::detail {
namespace runtime {
namespace {

constexpr std::chrono::milliseconds patience{1};

}  // namespace

// A block, while it runs.
class Residency::Resident {
 public:
  static LOCKSTEP_PER_WORKER Resident* current;

  Resident(Residency& launch, const std::atomic<bool>& stop) : launch_(launch), stop_(stop) { current = this; }
  Resident(const Resident&) = delete;
  Resident& operator=(const Resident&) = delete;
  ~Resident() {
    current = nullptr;
    for (std::thread& thread : started_) thread.join();
  }

  void spin() {
    if (stop_ || launch_.status_ != cudaSuccess) abandon_block(cudaSuccess);
    if (launch_.is_crowded_) std::this_thread::yield();
    const Clock::time_point now = Clock::now();
    if (now < deadline_) return;
    // While other blocks end, this one may only be waiting its turn at a lock.
    const uint64_t ended = launch_.ended_;
    if (std::exchange(seen_ended_, ended) == ended && !start_another()) abandon_block(cudaErrorLaunchOutOfResources);
    deadline_ = now + patience;
  }

 private:
  bool start_another() {
    const uint64_t blocks = launch_.grid_.block_count();
    uint64_t block = launch_.claimed_;
    while (block < blocks && !launch_.claimed_.compare_exchange_weak(block, block + 1)) continue;
    if (block >= blocks) return true;
    launch_.is_crowded_ = true;
    try {
      started_.reserve(started_.size() + 1);
      started_.push_back(start_thread([this, block, engine = std::shared_ptr(make_engine(blocks))] {
        std::fesetenv(FE_DFL_ENV);
        launch_.run(block, *engine, stop_);
      }));
      return true;
    } catch (const std::exception& error) {
      std::fprintf(stderr, "lockstep: kernel '%s': its blocks wait for each other, and no more threads start: %s.\n",
                   launch_.grid_.kernel->name, error.what());
      return false;
    }
  }

  Residency& launch_;
  const std::atomic<bool>& stop_;
  Clock::time_point deadline_;
  uint64_t seen_ended_ = UINT64_MAX;
  std::vector<std::thread> started_;
};

LOCKSTEP_PER_WORKER Residency::Resident* Residency::Resident::current = nullptr;

bool may_need_residency(const Grid& grid) { return grid.block_count() > 1 && grid.kernel->may_wait; }

cudaError_t Residency::run(uint64_t block, Engine& engine, const std::atomic<bool>& stop) {
  {
    const Resident resident(*this, stop);
    cudaError_t none = cudaSuccess;
    const cudaError_t status = engine.run(grid_, block, block + 1, stop);
    ++ended_;
    if (status != cudaSuccess) status_.compare_exchange_strong(none, status);
  }
  return status_;
}

}  // namespace runtime

void note_spinning() {
  if (auto* resident = runtime::Residency::Resident::current) resident->spin();
}

}  // namespace lockstep::detail
