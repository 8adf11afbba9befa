// Runs a graph's kernels as few tasks, so that the scheduler need not hand each one to the threads.
//
// A task's units are pieces: some blocks of a wave, or several waves that are too short to share. Threads take the
// pieces in order, and each waits until those of the earlier waves are done.
#include <algorithm>
#include <thread>
#include <utility>

#include "../../common/graphs/backend.hpp"
#include "api.hpp"
#include "children.hpp"
#include "launch.hpp"
#include "observer.hpp"
#include "streams.hpp"
#include "team.hpp"
#include "unloading.hpp"

namespace lockstep::detail::runtime {
namespace {

using namespace std::chrono_literals;

// A shorter piece is done before another thread could have fetched its data.
constexpr Clock::duration least_piece = 2us;
// A wave that takes longer ends its task, since threads that wait for it serve no other stream.
constexpr Clock::duration longest_wait = 200us;
// Reading the clock takes a good part of a small kernel's time.
constexpr unsigned launches_per_timing = 8;

// A wave's blocks, numbered through all its launches.
struct Blocks {
  std::vector<PackedLaunch> launches;
  uint64_t count = 0;
  // How long one thread would take, or zero if that is not known yet.
  std::atomic<Clock::duration> cost{};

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
};

using Waves = std::shared_ptr<std::vector<Blocks>>;

struct Piece {
  size_t first_wave, end_wave;
  uint64_t first_block, end_block;  // Of each of those.
  size_t earlier;                   // How many pieces it follows.
};

class FusedTask final : public Task {
 public:
  FusedTask(Waves waves, std::vector<Piece> pieces, bool is_timed)
      : Task(Kind::kernel, pieces.size()),
        waves_(std::move(waves)),
        pieces_(std::move(pieces)),
        first_wave_(pieces_.front().first_wave),
        taken_(is_timed ? pieces_.back().end_wave - first_wave_ : 0) {
    largest_batch = 1;
    queued_bytes += pieces_.size() * sizeof(Piece);
  }

  // A cost rises at once and falls by halves, since a wave may be long only now and then.
  ~FusedTask() override {
    for (size_t i = 0; i < taken_.size(); ++i) {
      std::atomic<Clock::duration>& cost = (*waves_)[first_wave_ + i].cost;
      cost = std::max(Clock::duration(taken_[i] + 1), std::min(cost.load() / 2, 4 * least_piece));
    }
  }

  cudaError_t run(uint64_t index, uint64_t /*end*/, const Runner& runner) override {
    const Piece& piece = pieces_[index];
    for (unsigned looks = 0; done_.load(std::memory_order_acquire) < piece.earlier && !runner.stop; ++looks) {
      if (looks > 1U << 13) std::this_thread::yield();
    }
    Clock::time_point start = taken_.empty() ? Clock::time_point() : Clock::now();
    for (size_t i = piece.first_wave; i < piece.end_wave && !runner.stop.load(std::memory_order_relaxed); ++i) {
      const Blocks& wave = (*waves_)[i];
      const cudaError_t error = wave.run(piece.first_block, std::min(piece.end_block, wave.count), runner);
      if (error != cudaSuccess) return error;
      if (taken_.empty()) continue;
      const Clock::time_point end = Clock::now();
      taken_[i - first_wave_] += (end - std::exchange(start, end)).count();
    }
    done_.fetch_add(1, std::memory_order_release);
    return cudaSuccess;
  }

  bool launches(const Kernel& kernel) const override {
    return std::any_of(waves_->begin(), waves_->end(), [&](const Blocks& wave) {
      return std::any_of(wave.launches.begin(), wave.launches.end(),
                         [&](const PackedLaunch& launch) { return launch.grid.kernel == &kernel; });
    });
  }

 private:
  const Waves waves_;
  const std::vector<Piece> pieces_;
  const size_t first_wave_;
  std::vector<std::atomic<Clock::rep>> taken_;  // By wave.
  alignas(64) std::atomic<size_t> done_{0};
};

void submit_waves(const std::shared_ptr<Stream>& stream, const Waves& waves, bool is_timed) {
  const uint64_t threads = team_size();
  std::vector<Piece> pieces;
  for (size_t i = 0; i < waves->size(); ++i) {
    const Blocks& wave = (*waves)[i];
    const Clock::duration cost = wave.cost.load(std::memory_order_relaxed);
    const bool is_long = cost == 0s || cost / std::min(threads, wave.count) > longest_wait;
    // Pieces of a long wave are small enough for the threads to finish together.
    const uint64_t parts = std::min(wave.count, is_long        ? 64 * threads
                                                : threads == 1 ? 1
                                                               : std::clamp<uint64_t>(cost / least_piece, 1, threads));
    const size_t earlier = pieces.size();
    if (parts == 1 && !pieces.empty() && pieces.back().end_block == UINT64_MAX && !is_long) {
      ++pieces.back().end_wave;
    } else if (parts == 1) {
      pieces.push_back({i, i + 1, 0, UINT64_MAX, earlier});
    } else {
      const auto border = [&](uint64_t part) { return wave.count / parts * part + std::min(part, wave.count % parts); };
      for (uint64_t part = 0; part < parts; ++part)
        pieces.push_back({i, i + 1, border(part), border(part + 1), earlier});
    }
    is_timed |= cost == 0s;
    if (is_long || i + 1 == waves->size()) {
      scheduler().submit(stream, std::make_unique<FusedTask>(waves, std::exchange(pieces, {}), is_timed));
    }
  }
}

}  // namespace

// A kernel that may wait for another or launch one needs a task of its own, and the checker a record of each launch.
bool may_fuse(const Launch& launch) {
  const Kernel* const kernel = find_kernel(launch.kernel);
  return kernel != nullptr && !kernel->may_wait && !is_parent(*kernel) && !launch.is_cooperative && observer == nullptr;
}

Replay fuse(const std::vector<Wave>& waves) {
  const auto packed = std::make_shared<std::vector<Blocks>>(waves.size());
  for (size_t i = 0; i < waves.size(); ++i) {
    Blocks& blocks = (*packed)[i];
    for (const Launch* launch : waves[i]) {
      const Kernel& kernel = *find_kernel(launch->kernel);
      blocks.launches.emplace_back(kernel, launch->grid, launch->block, launch->arguments.addresses(),
                                   launch->shared_bytes);
      blocks.count += blocks.launches.back().grid.block_count();
    }
  }
  // A graph's launches take turns, so one thread counts at a time.
  return [packed, launches = 0U](cudaStream_t stream) mutable {
    watch_for_exit();
    ++launches;
    submit_waves(find_stream(stream), packed, launches < 4 || launches % launches_per_timing == 0);
  };
}

}  // namespace lockstep::detail::runtime
