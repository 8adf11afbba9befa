// One task runs a parent and then its descendants, in waves. A wave has the blocks of all the launches that may start.
#include "children.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "../../common/runtime/child_facts.hpp"
#include "../../common/runtime/family.hpp"
#include "api.hpp"
#include "launch.hpp"
#include "residency.hpp"

using namespace lockstep::detail::children;

namespace lockstep::detail::runtime {

// What the threads of one grid have told the runtime.
struct Parent {
  std::mutex mutex;
  std::vector<Child> requests;
  Word pending_limit = 0, pending = 0;
  std::map<std::pair<Word, unsigned>, int> errors;  // By block and thread.
  std::atomic<bool> has_errors{false};
};

namespace {

constexpr size_t largest_wave = 4096;

std::atomic<bool> has_device_runtime{false};
std::atomic<Word> next_handle{first_handle};

// While it lives, a thread that runs a kernel or a task may call the API, for that device.
class AsHost {
 public:
  explicit AsHost(int device)
      : kernel_(std::exchange(running_kernel, nullptr)), device_(std::exchange(current_device, device)) {}
  AsHost(const AsHost&) = delete;
  AsHost& operator=(const AsHost&) = delete;
  ~AsHost() {
    running_kernel = kernel_;
    current_device = device_;
  }

 private:
  const Kernel* kernel_;
  int device_;
  KeptError error_;
};

class Wave final : public Task {
 public:
  // `ends` has, for each launch, the number of blocks up to its end.
  Wave(std::vector<std::unique_ptr<Task>> launches, std::vector<uint64_t> ends)
      : Task(Kind::kernel, ends.back()), launches_(std::move(launches)), ends_(std::move(ends)) {}

  cudaError_t run(uint64_t first, uint64_t end, const Runner& runner) override {
    cudaError_t status = cudaSuccess;
    for (auto i = static_cast<size_t>(std::upper_bound(ends_.begin(), ends_.end(), first) - ends_.begin());
         first < end && status == cudaSuccess; first = ends_[i++]) {
      const uint64_t begin = ends_[i] - launches_[i]->units;
      status = launches_[i]->run(first - begin, std::min(end, ends_[i]) - begin, runner);
    }
    return status;
  }

 private:
  std::vector<std::unique_ptr<Task>> launches_;
  std::vector<uint64_t> ends_;
};

std::unique_ptr<Task> make_child(Child& child) {
  const Request& request = child.request;
  const Kernel* const kernel = find_kernel(request.kernel);
  require(kernel != nullptr, cudaErrorInvalidDeviceFunction);
  std::vector<void*> arguments(kernel->parameter_count);
  for (size_t i = 0; i < arguments.size(); ++i) arguments[i] = &child.arguments[kernel->parameter_offsets[i]];
  return make_kernel_task(*kernel, {request.blocks[0], request.blocks[1], request.blocks[2]},
                          {request.threads[0], request.threads[1], request.threads[2]}, arguments.data(),
                          request.shared_bytes);
}

class FamilyTask final : public Task {
 public:
  FamilyTask(Stream& stream, std::unique_ptr<Task> root)
      : Task(Kind::kernel), stream_(stream), root_(std::move(root)), pending_limit_(find_fact(pending_limit_fact)) {
    queued_bytes += root_->queued_bytes;
  }

  cudaError_t run(uint64_t, uint64_t, const Runner& runner) override {
    try {
      Parent parent;
      adopt(*root_, parent, 0);
      run_blocks(std::move(root_), runner);
      Family family(std::move(parent.requests));
      while (!runner.stop && run_wave(family, runner)) {
      }
      return cudaSuccess;
    } catch (const Failure& failure) {
      return failure.error;
    } catch (const std::bad_alloc&) {
      return cudaErrorMemoryAllocation;
    }
  }

  // Nobody knows yet which kernels the descendants are.
  bool launches(const Kernel&) const override { return true; }

 private:
  void adopt(Task& launch, Parent& parent, Word depth) const {
    parent.pending = depth;
    parent.pending_limit = pending_limit_;
    launch.grid()->parent = &parent;
  }

  void run_blocks(std::unique_ptr<Task> task, const Runner& runner) {
    if (task->units > 1) return scheduler().share(stream_, std::move(task));
    const cudaError_t status = task->run(0, 1, runner);
    require(status == cudaSuccess, status);
  }

  // False if there was nothing left to run.
  bool run_wave(Family& family, const Runner& runner) {
    std::vector<Family::Member*> members;
    std::deque<Parent> parents;
    std::vector<std::unique_ptr<Task>> together;
    std::vector<uint64_t> ends;
    for (Family::Member* member = nullptr; members.size() < largest_wave && (member = family.next()) != nullptr;) {
      std::unique_ptr<Task> launch = (AsHost(stream_.device), make_child(*member));
      members.push_back(member);
      adopt(*launch, parents.emplace_back(), member->depth);
      // The helpers of a grid whose blocks wait for each other claim blocks from its own task.
      if (may_need_residency(*launch->grid())) {
        run_blocks(std::move(launch), runner);
      } else {
        ends.push_back(launch->units + (ends.empty() ? 0 : ends.back()));
        together.push_back(std::move(launch));
      }
    }
    if (!together.empty()) run_blocks(std::make_unique<Wave>(std::move(together), std::move(ends)), runner);
    for (size_t i = 0; i < members.size(); ++i) family.end(*members[i], std::move(parents[i].requests));
    return !members.empty();
  }

  Stream& stream_;
  std::unique_ptr<Task> root_;
  const Word pending_limit_;
};

std::pair<Word, unsigned> key_of(unsigned thread) {
  const dim3 grid = running_grid->blocks;
  return {blockIdx.x + grid.x * (blockIdx.y + Word{grid.y} * blockIdx.z), thread};
}

}  // namespace

void note_device_runtime() { has_device_runtime = true; }

bool is_parent(const Kernel& kernel) { return kernel.may_launch_children && has_device_runtime; }

std::unique_ptr<Task> with_descendants(Stream& stream, std::unique_ptr<Task> launch) {
  if (!is_parent(*launch->grid()->kernel)) return launch;
  return std::make_unique<FamilyTask>(stream, std::move(launch));
}

}  // namespace lockstep::detail::runtime

using namespace lockstep::detail;
using namespace lockstep::detail::runtime;

int lockstep_child_queue(const Request* request, const void* arguments) {
  Parent* const parent = running_grid->parent;
  if (parent == nullptr) return cudaErrorNotSupported;
  const char* const bytes = static_cast<const char*>(arguments);
  try {
    Child child{*request, {bytes, bytes + request->argument_bytes}};
    const std::lock_guard lock(parent->mutex);
    if (request->action == Action::launch && parent->pending >= parent->pending_limit)
      return cudaErrorLaunchPendingCountExceeded;
    parent->requests.push_back(std::move(child));
    if (request->stream == tail_stream) ++parent->pending;
    return cudaSuccess;
  } catch (const std::bad_alloc&) {
    return cudaErrorMemoryAllocation;
  }
}

int lockstep_child_error(unsigned thread) {
  Parent* const parent = running_grid->parent;
  if (parent == nullptr) return cudaErrorNotSupported;
  if (!parent->has_errors) return cudaSuccess;
  const std::lock_guard lock(parent->mutex);
  const auto entry = parent->errors.find(key_of(thread));
  return entry != parent->errors.end() ? entry->second : cudaSuccess;
}

void lockstep_child_set_error(unsigned thread, int error) {
  Parent* const parent = running_grid->parent;
  if (parent == nullptr) return;
  const std::lock_guard lock(parent->mutex);
  error != cudaSuccess ? void(parent->errors[key_of(thread)] = error) : void(parent->errors.erase(key_of(thread)));
  parent->has_errors = !parent->errors.empty();
}

Word lockstep_child_handle() { return next_handle++; }

Word lockstep_child_fact(unsigned number) {
  const AsHost as_host(running_grid->device);
  return find_fact(number);
}

bool lockstep_child_kernel(const void* kernel, KernelFacts* facts) {
  const Kernel* const compiled = find_kernel(kernel);
  const AsHost as_host(running_grid->device);
  const auto found = compiled != nullptr ? find_kernel_facts(kernel, compiled->argument_bytes) : std::nullopt;
  if (found) *facts = *found;
  return found.has_value();
}

int lockstep_child_occupancy(const void* kernel, int threads, unsigned shared_bytes) {
  const AsHost as_host(running_grid->device);
  return find_occupancy(kernel, threads, shared_bytes);
}
