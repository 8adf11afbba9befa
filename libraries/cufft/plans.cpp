// The plans that handles stand for.
#include <cstdint>
#include <map>
#include <mutex>

#include "api.hpp"
#include "backends/common/runtime/locked.hpp"
#include "transform.hpp"

namespace lockstep::detail::cufft {

using libraries::check;
using libraries::require;

struct Plan {
  struct Free {
    void operator()(void* memory) const { cudaFree(memory); }
  };

  std::mutex mutex;
  cudaStream_t stream = nullptr;
  bool allocates = true;
  std::unique_ptr<Transform> transform;  // Null until the plan is made.
  void* work_area = nullptr;
  std::unique_ptr<void, Free> own_work_area;
};

using Plans = std::map<cufftHandle, std::shared_ptr<Plan>>;

namespace {

cufftHandle add(std::shared_ptr<Plan> plan) {
  runtime::Locked<Plans> plans;
  // The number after the last is free, and so may be one before the first.
  const cufftHandle handle = plans->empty()              ? 1
                             : plans->begin()->first > 1 ? plans->begin()->first - 1
                                                         : plans->rbegin()->first + 1;
  plans->emplace(handle, std::move(plan));
  return handle;
}

std::shared_ptr<Plan> find(cufftHandle handle) {
  runtime::Locked<Plans> plans;
  const auto found = plans->find(handle);
  require(found != plans->end(), CUFFT_INVALID_PLAN);
  return found->second;
}

// A plan that no other thread uses meanwhile.
class HeldPlan {
 public:
  explicit HeldPlan(cufftHandle handle) : plan_(find(handle)), lock_(plan_->mutex) {}
  Plan& operator*() const { return *plan_; }
  Plan* operator->() const { return plan_.get(); }

 private:
  std::shared_ptr<Plan> plan_;
  std::lock_guard<std::mutex> lock_;
};

void complete(Plan& plan, const Problem& problem) {
  std::unique_ptr<Transform> transform = make_transform(problem);
  if (plan.allocates && transform->work_size() > 0) {
    check(cudaMalloc(&plan.work_area, transform->work_size()));
    plan.own_work_area.reset(plan.work_area);
  }
  plan.transform = std::move(transform);
}

}  // namespace

cufftResult status_of(cudaError_t error) {
  return error == cudaErrorMemoryAllocation ? CUFFT_ALLOC_FAILED : CUFFT_EXEC_FAILED;
}

void create(cufftHandle* plan) {
  require(plan != nullptr, CUFFT_INVALID_VALUE);
  *plan = add(std::make_shared<Plan>());
}

void create_for(cufftHandle* plan, const Problem& problem) {
  auto made = std::make_shared<Plan>();
  complete(*made, problem);
  *plan = add(std::move(made));
}

void make(cufftHandle plan, const Problem& problem, size_t* work_size) {
  const HeldPlan held(plan);
  require(held->transform == nullptr, CUFFT_INVALID_PLAN);
  require(work_size != nullptr, CUFFT_INVALID_VALUE);
  complete(*held, problem);
  *work_size = held->transform->work_size();
}

void destroy(cufftHandle plan) {
  if (plan == CUFFT_PLAN_NULL) return;
  // Its end may wait for the device, so it outlasts the lock.
  const std::shared_ptr<Plan> last = find(plan);
  runtime::Locked<Plans>()->erase(plan);
}

void set_stream(cufftHandle plan, cudaStream_t stream) { HeldPlan(plan)->stream = stream; }

void set_auto_allocation(cufftHandle plan, int allocates) { HeldPlan(plan)->allocates = allocates != 0; }

void set_work_area(cufftHandle plan, void* work_area) {
  const HeldPlan held(plan);
  held->work_area = work_area;
  held->own_work_area.reset();
}

void get_size(cufftHandle plan, size_t* work_size) {
  const HeldPlan held(plan);
  require(held->transform != nullptr, CUFFT_INVALID_PLAN);
  require(work_size != nullptr, CUFFT_INVALID_VALUE);
  *work_size = held->transform->work_size();
}

void get_size_for(cufftHandle plan, const Problem& problem, size_t* work_size) {
  find(plan);
  estimate(problem, work_size);
}

void estimate(const Problem& problem, size_t* work_size) {
  require(work_size != nullptr, CUFFT_INVALID_VALUE);
  *work_size = make_transform(problem)->work_size();
}

void execute(cufftHandle plan, void* input, void* output, int direction) {
  const HeldPlan held(plan);
  require(held->transform != nullptr, CUFFT_INVALID_PLAN);
  const Problem& problem = held->transform->problem();
  require(
      (direction == CUFFT_FORWARD && !problem.is_to_real()) || (direction == CUFFT_INVERSE && !problem.is_from_real()),
      CUFFT_INVALID_VALUE);
  for (void* array : {input, output}) {
    require(array != nullptr, CUFFT_INVALID_VALUE);
    // Real arrays too are aligned as complex ones.
    require(reinterpret_cast<uintptr_t>(array) % (2 * problem.real_bytes()) == 0, CUFFT_INVALID_VALUE);
  }
  require(held->work_area != nullptr || held->transform->work_size() == 0, CUFFT_NO_WORKSPACE);
  held->transform->queue(input, output, direction, held->work_area, held->stream);
}

void get_version(int* version) {
  if (version != nullptr) *version = CUFFT_VERSION;
}

void get_property(libraryPropertyType type, int* value) {
  require(value != nullptr, CUFFT_INVALID_VALUE);
  require(type == MAJOR_VERSION || type == MINOR_VERSION || type == PATCH_LEVEL, CUFFT_INVALID_TYPE);
  *value = std::array{CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH}[type];
}

}  // namespace lockstep::detail::cufft
