#include "scheduler.hpp"

#include <sched.h>

#include <algorithm>
#include <cfenv>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

#include "agents.hpp"
#include "signals.hpp"

namespace lockstep::emulator {
namespace {

using Clock = std::chrono::steady_clock;
using Progress = Workgroup::Progress;

// A grid keeps as few workgroups resident as fill the cores. It admits more when those may be waiting for them.
struct Grid {
  explicit Grid(Dispatch launched) : dispatch(std::move(launched)) {
    uint32_t items = 1;
    for (int axis = 0; axis < 3; ++axis) {
      shape[axis] = (uint64_t{dispatch.grid[axis]} + dispatch.workgroup[axis] - 1) / dispatch.workgroup[axis];
      items *= dispatch.workgroup[axis];
    }
    per_unit = wavefronts_per_unit / ((items + wavefront_lanes - 1) / wavefront_lanes);
    dispatch.interrupt = [this] {
      has_called_host = true;
      wake_sleepers();
    };
  }

  bool has_more() const { return !failure && next[2] < shape[2]; }
  bool is_over() const { return resident == 0 && !has_more(); }

  // Programs may count on the room that a real die has. But ROCm has only as many slots for calls to the host, such
  // as printf, as the device that it was told of has wavefronts.
  bool has_room() const {
    return has_more() && resident < per_unit * (has_called_host ? compute_units : real_compute_units);
  }

  bool has_work() const { return !paused.empty() || has_room(); }

  bool wants_more() const {
    if (!has_room()) return false;
    if (paused.empty() || waiting_turns >= resident) return true;
    // Not every loop that waits can be told from one that works.
    constexpr uint64_t turns_per_admission = 16, turns_before_crowding = 2000;
    return turns_since_end % turns_per_admission == turns_per_admission - 1 &&
           (resident < per_unit * compute_units || turns_since_end > turns_before_crowding);
  }

  std::array<uint32_t, 3> admit() {
    const std::array<uint32_t, 3> index = next;
    for (int axis = 0; ++next[axis] == shape[axis] && axis < 2; ++axis) next[axis] = 0;
    ++resident;
    return index;
  }

  void note(Progress progress) {
    waiting_turns = progress == Progress::waiting ? waiting_turns + 1 : 0;
    turns_since_end = progress == Progress::ended ? 0 : turns_since_end + 1;
    if (progress == Progress::ended) --resident;
    rest_until = {};
    // When all have waited, round after round, the cores are left to whoever they wait for.
    if (waiting_turns != 0 && waiting_turns % resident == 0 && !has_room())
      rest_until =
          Clock::now() + std::chrono::microseconds(std::min<uint64_t>(10 * (waiting_turns / resident - 1), 2000));
  }

  Dispatch dispatch;
  std::array<uint32_t, 3> shape{}, next{};
  uint64_t per_unit = 0, resident = 0;
  uint64_t waiting_turns = 0;  // In a row.
  uint64_t turns_since_end = 0;
  std::atomic<bool> has_called_host{false};
  Clock::time_point rest_until;
  std::deque<std::unique_ptr<Workgroup>> paused;
  std::exception_ptr failure;
  std::condition_variable over;
};

class Scheduler {
 public:
  Scheduler() {
    cpu_set_t cores;
    cores_ = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : std::thread::hardware_concurrency();
    for (size_t i = 0; i < cores_; ++i) std::thread([this] { serve(); }).detach();
  }

  void run(Grid& grid) {
    std::unique_lock lock(mutex_);
    grids_.push_back(&grid);
    work_.notify_one();
    grid.over.wait(lock, [&] { return grid.is_over(); });
    grids_.remove(&grid);
  }

 private:
  Grid& await_work(std::unique_lock<std::mutex>& lock) {
    for (;;) {
      Clock::time_point soonest = Clock::time_point::max();
      for (auto place = grids_.begin(); place != grids_.end(); ++place) {
        Grid& grid = **place;
        if (!grid.has_work()) continue;
        if (grid.rest_until == Clock::time_point{} || grid.rest_until <= Clock::now()) {
          grids_.splice(grids_.end(), grids_, place);
          return grid;
        }
        soonest = std::min(soonest, grid.rest_until);
      }
      if (soonest == Clock::time_point::max())
        work_.wait(lock);
      else
        work_.wait_until(lock, soonest);
    }
  }

  void take_turn(Grid& grid, std::unique_lock<std::mutex>& lock) {
    const bool is_new = grid.wants_more() || grid.paused.empty();
    const std::array<uint32_t, 3> index = is_new ? grid.admit() : std::array<uint32_t, 3>{};
    auto& source = is_new ? spare_ : grid.paused;
    std::unique_ptr<Workgroup> workgroup;
    if (!source.empty()) {
      workgroup = std::move(source.front());
      source.pop_front();
    }
    if (grid.has_work() || grids_.size() > 1) work_.notify_one();

    lock.unlock();
    Progress progress = Progress::ended;
    std::exception_ptr failure;
    try {
      if (!workgroup) workgroup = std::make_unique<Workgroup>();
      if (is_new) workgroup->begin(grid.dispatch, index);
      progress = workgroup->run();
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    lock.lock();

    grid.note(progress);
    if (progress != Progress::ended)
      grid.paused.push_back(std::move(workgroup));
    else if (!failure && spare_.size() < 4 * cores_)
      spare_.push_front(std::move(workgroup));
    if (!grid.failure) grid.failure = failure;
    if (grid.failure) {
      grid.resident -= grid.paused.size();
      grid.paused.clear();
    }
    if (grid.is_over()) grid.over.notify_one();
  }

  [[noreturn]] void serve() {
    // A thread inherits the rounding mode of the one that made it, which the program may have changed.
    std::fesetenv(FE_DFL_ENV);
    std::unique_lock lock(mutex_);
    for (;;) take_turn(await_work(lock), lock);
  }

  size_t cores_ = 0;
  std::mutex mutex_;
  std::condition_variable work_;
  std::list<Grid*> grids_;  // The one whose turn is longest ago comes first.
  std::deque<std::unique_ptr<Workgroup>> spare_;
};

}  // namespace

void run_grid(Dispatch dispatch) {
  Grid grid(std::move(dispatch));
  if (grid.shape[0] == 0 || grid.shape[1] == 0) return;
  the<Scheduler>().run(grid);
  if (grid.failure) std::rethrow_exception(grid.failure);
}

}  // namespace lockstep::emulator
