// What graphs need of the CPU. Above all, a run of small kernels becomes one task, which no thread has to hand on.
#include <algorithm>
#include <thread>

#include "../../common/graphs/backend.hpp"
#include "api.hpp"
#include "gate.hpp"
#include "launch.hpp"
#include "observer.hpp"
#include "streams.hpp"
#include "team.hpp"
#include "unloading.hpp"

namespace lockstep::detail::runtime {
namespace {

// Less work than this is done before other threads could have joined in.
constexpr Clock::duration worth_sharing = std::chrono::microseconds(6);

// A wave's blocks, numbered through all its launches.
struct Blocks {
  std::vector<PackedLaunch> launches;
  uint64_t count = 0;
  // How long one thread would take. It rises at once and falls slowly, since a wave may be long only now and then.
  mutable std::atomic<Clock::duration> cost{worth_sharing};

  cudaError_t run(uint64_t first, uint64_t end, const Runner& runner) const {
    for (const PackedLaunch& launch : launches) {
      const uint64_t own = launch.grid.block_count();
      const cudaError_t error =
          first < own ? runner.engine->run(launch.grid, first, std::min(end, own), runner.stop) : cudaSuccess;
      if (error != cudaSuccess || end <= own) return error;
      first -= std::min(first, own);
      end -= own;
    }
    return cudaSuccess;
  }

  void note(Clock::duration taken) const {
    cost.store(std::max(taken, cost.load(std::memory_order_relaxed) * 3 / 4), std::memory_order_relaxed);
  }
};

class SharedWave final : public Task {
 public:
  SharedWave(const Blocks& blocks, std::atomic<Clock::rep>& taken)
      : Task(Kind::kernel, blocks.count), blocks_(blocks), taken_(taken) {}

  cudaError_t run(uint64_t first, uint64_t end, const Runner& runner) override {
    const Clock::time_point start = Clock::now();
    const cudaError_t error = blocks_.run(first, end, runner);
    taken_ += (Clock::now() - start).count();
    return error;
  }

 private:
  const Blocks& blocks_;
  std::atomic<Clock::rep>& taken_;
};

class FusedTask final : public Task {
 public:
  FusedTask(Stream& stream, std::shared_ptr<const std::vector<Blocks>> waves)
      : Task(Kind::kernel), stream_(stream), waves_(std::move(waves)) {}

  cudaError_t run(uint64_t, uint64_t, const Runner& runner) override {
    const bool has_team = team_size() > 1;
    // One wave's end is the next one's start, since reading the clock takes a good part of a small kernel's time.
    std::optional<Clock::time_point> start;
    for (const Blocks& wave : *waves_) {
      if (runner.stop.load(std::memory_order_relaxed)) break;
      const bool may_share = has_team && wave.count > 1;
      if (may_share && wave.cost.load(std::memory_order_relaxed) >= worth_sharing) {
        std::atomic<Clock::rep> taken{0};
        scheduler().share(stream_, std::make_unique<SharedWave>(wave, taken));
        wave.note(Clock::duration(taken));
        start.reset();
        continue;
      }
      if (may_share && !start) start = Clock::now();
      if (const cudaError_t error = wave.run(0, wave.count, runner); error != cudaSuccess) return error;
      const std::optional<Clock::time_point> end = may_share ? std::optional(Clock::now()) : std::nullopt;
      if (start && end) wave.note(*end - *start);
      start = end;
    }
    return cudaSuccess;
  }

  bool launches(const Kernel& kernel) const override {
    return std::any_of(waves_->begin(), waves_->end(), [&](const Blocks& wave) {
      return std::any_of(wave.launches.begin(), wave.launches.end(),
                         [&](const PackedLaunch& launch) { return launch.grid.kernel == &kernel; });
    });
  }

 private:
  Stream& stream_;
  std::shared_ptr<const std::vector<Blocks>> waves_;
};

}  // namespace

int device_of(cudaStream_t stream) { return stream != nullptr ? find_stream(stream)->device : current_device; }

void finish_device() { synchronize_devices(only(current_device)); }

Signature signature_of(const void* kernel) {
  const Kernel* const found = find_kernel(kernel);
  require(found != nullptr, kernel == nullptr ? cudaErrorInvalidDeviceFunction : cudaErrorInvalidResourceHandle);
  const size_t count = found->parameter_count;
  return {found->name,
          {found->parameter_offsets, found->parameter_offsets + count},
          {found->parameter_sizes, found->parameter_sizes + count}};
}

void require_launchable(const Launch& launch) {
  launchable(launch.kernel, launch.grid, launch.block, launch.shared_bytes, launch.is_cooperative);
}

// A kernel that may wait for another needs a task of its own, and the checker a record of each launch.
bool may_fuse(const Launch& launch) {
  const Kernel* const kernel = find_kernel(launch.kernel);
  return kernel != nullptr && !kernel->may_wait && !launch.is_cooperative && observer == nullptr;
}

Replay fuse(const std::vector<Wave>& waves) {
  const auto packed = std::make_shared<std::vector<Blocks>>(waves.size());
  for (size_t i = 0; i < waves.size(); ++i) {
    Blocks& blocks = (*packed)[i];
    for (const Launch* launch : waves[i]) {
      const Kernel& kernel = launchable(launch->kernel, launch->grid, launch->block, launch->shared_bytes, false);
      blocks.launches.emplace_back(kernel, launch->grid, launch->block, launch->arguments.addresses(),
                                   launch->shared_bytes);
      blocks.count += blocks.launches.back().grid.block_count();
    }
  }
  return [packed](cudaStream_t handle) {
    const std::shared_ptr<Stream> stream = find_stream(handle);
    watch_for_exit();
    scheduler().submit(stream, std::make_unique<FusedTask>(*stream, packed));
  };
}

void run_in_order(cudaStream_t stream, std::function<void()> body) {
  const Gate gate;
  // It is called after a failure too, so the gate always opens.
  queue_host_function(stream, [gate, body = std::move(body)](cudaError_t) {
    start_thread([gate, body] {
      body();
      gate.open();
    }).detach();
  });
  require_success(gate.hold(stream));
}

// All work goes through the runtime.
void hold_foreign_work(cudaStream_t /*stream*/) {}

Replay take_foreign_work(cudaStream_t /*stream*/) { return nullptr; }

}  // namespace lockstep::detail::runtime
