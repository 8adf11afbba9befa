#include "worker.hpp"

#include <link.h>

#include <chrono>
#include <set>
#include <thread>

#include "backends/common/frontend/synchronization.hpp"
#include "backends/openmp/fibers/engine.hpp"
#include "backends/openmp/runtime/lifetime.hpp"
#include "races.hpp"

namespace lockstep::detail::checker {
namespace {

// With few blocks, two workers may well be at one word at the same moment, and that one meeting may be the whole bug.
constexpr uint64_t most_blocks_with_locks = 64;

struct Workers {
  std::mutex mutex;
  std::set<const Worker*> all;
};

LOCKSTEP_PER_WORKER Worker* own_worker = nullptr;

// Those of the modules that were there when the thread began lie together.
Span thread_locals_of_caller() {
  const char* const own = reinterpret_cast<const char*>(&watching);
  Span span{own, own};
  dl_iterate_phdr(
      [](dl_phdr_info* module, size_t, void* whole) {
        Span& found = *static_cast<Span*>(whole);
        const char* const begin = static_cast<const char*>(module->dlpi_tls_data);
        for (int i = 0; i < module->dlpi_phnum && begin != nullptr; ++i) {
          const char* const end = begin + module->dlpi_phdr[i].p_memsz;
          constexpr ptrdiff_t slack = 1 << 16;
          if (module->dlpi_phdr[i].p_type != PT_TLS || found.begin - end > slack || begin - found.end > slack) continue;
          found = {std::min(found.begin, begin), std::max(found.end, end)};
        }
        return 0;
      },
      &span);
  return span;
}

Region& add_shared(Worker& worker, size_t bytes, Space space, Trace made_at) {
  Region* const region = allocate_region(bytes, space, std::move(made_at));
  if (region == nullptr) throw std::bad_alloc();
  return *worker.shared_regions.emplace_back(region);
}

Worker& this_worker() {
  if (own_worker == nullptr) own_worker = &per_thread<Worker>();
  return *own_worker;
}

void join_launch(Worker& worker, Launch& launch) {
  const Grid& grid = launch.grid;
  worker.launch = &launch;
  worker.device = runtime::only(grid.device);
  worker.launch_number = launch.number;
  worker.launch_stamp = launch.first_stamp();
  worker.lane_bits = __builtin_ctz(grid.wavefront_lanes);
  worker.thread_count = grid.threads.x * grid.threads.y * grid.threads.z;
  worker.locks_cells = grid.block_count() > 1 && grid.block_count() <= most_blocks_with_locks;
  const char* const arguments = static_cast<const char*>(grid.arguments);
  worker.arguments = {arguments, arguments + grid.kernel->argument_bytes};
  worker.dynamic_shared->bytes = grid.dynamic_shared_bytes;
  worker.known_memory = {};
  // A launch that failed may have left threads waiting.
  worker.suspect.address = nullptr;
  for (unsigned i = 0; i < worker.thread_count; ++i) worker.threads[i].wait = Wait::nothing;
}

void begin_block(Worker& worker) {
  Launch& launch = static_cast<Launch&>(*running_grid->watch);
  if (worker.launch_number != launch.number) join_launch(worker, launch);
  worker.owner = launch.owner(blockIdx.x + uint64_t{gridDim.x} * (blockIdx.y + uint64_t{gridDim.y} * blockIdx.z));
  worker.block_stamp = worker.barrier_stamp = new_stamp(worker.owner);
  worker.grid_barriers = worker.at_barrier = 0;
  worker.has_looked_back = false;
  if (!std::exchange(worker.has_knowledge, false)) return;
  worker.known = {};
  for (Thread& thread : worker.threads) thread.known = {};
}

}  // namespace

LOCKSTEP_PER_WORKER Worker* watching = nullptr;

Worker::Worker()
    : thread_locals(thread_locals_of_caller()),
      warp_order(static_cast<Stamp (*)[most_lanes]>(std::calloc(max_block_threads, sizeof *warp_order))) {
  if (warp_order == nullptr) throw std::bad_alloc();
  dynamic_shared = &add_shared(*this, max_shared_bytes, Space::dynamic_shared, {});
  Workers& workers = immortal<Workers>();
  const std::lock_guard lock(workers.mutex);
  workers.all.insert(this);
}

Worker::~Worker() {
  for (Region* region : shared_regions) free_region(*region, {});
  std::free(static_cast<void*>(warp_order));
  Workers& workers = immortal<Workers>();
  const std::lock_guard lock(workers.mutex);
  workers.all.erase(this);
}

bool wait_for_stores(const Worker& worker, const void* address) {
  const Unwatched unwatched;
  const auto is_pending = [&] {
    Workers& workers = immortal<Workers>();
    const std::lock_guard lock(workers.mutex);
    return std::any_of(workers.all.begin(), workers.all.end(),
                       [&](const Worker* other) { return other != &worker && other->storing == address; });
  };
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
  while (is_pending()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::yield();
  }
  return true;
}

void begin_thread() {
  // Another file's copy of the same kernel may have been the one to register.
  if (running_grid->watch == nullptr) return;
  Worker& worker = this_worker();
  const unsigned number = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  if (number == 0) begin_block(worker);
  worker.become(number);
  worker.running().polled = nullptr;
  worker.running().idle_steps = worker.running().polls = 0;
  watching = &worker;
}

void end_thread() {
  if (Worker* worker = pause()) settle_store(*worker);
}

void end_thread_early(Worker& worker) {
  worker.launch->is_cut_short = true;
  end_thread();
  fibers::end_running_thread();
}

Worker* pause() { return std::exchange(watching, nullptr); }

void resume(Worker* worker) { watching = worker; }

// An offset into shared memory has the region's number above these bits.
constexpr unsigned offset_bits = 18;
static_assert(max_shared_bytes < size_t{1} << offset_bits);

extern "C" {

void* lockstep_checked_lockstep_shared(const SharedVariable* variable) {
  const Unwatched unwatched;
  Worker& worker = this_worker();
  Region*& region = worker.shared_variables[{variable, variable->bytes}];
  if (region == nullptr)
    region = &add_shared(worker, variable->bytes, Space::static_shared, {__builtin_return_address(0)});
  region->name = variable->name;
  return region->begin;
}

void* lockstep_checked_lockstep_dynamic_shared() {
  const Unwatched unwatched;
  return this_worker().dynamic_shared->begin;
}

size_t lockstep_checked_lockstep_shared_offset(const char* pointer) {
  const Unwatched unwatched;
  const std::vector<Region*>& regions = this_worker().shared_regions;
  const auto region = std::find(regions.begin(), regions.end(), arena.holds(pointer) ? arena.owner(pointer) : nullptr);
  return region != regions.end() ? ((region - regions.begin()) << offset_bits) + (pointer - (*region)->begin)
                                 : UINT32_MAX;
}

void* lockstep_checked_lockstep_shared_address(size_t offset) {
  const Unwatched unwatched;
  const std::vector<Region*>& regions = this_worker().shared_regions;
  const size_t number = static_cast<uint32_t>(offset) >> offset_bits;
  return number < regions.size() ? regions[number]->begin + offset % (size_t{1} << offset_bits) : nullptr;
}
}

}  // namespace lockstep::detail::checker
