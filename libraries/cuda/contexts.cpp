// Contexts, each thread's stack of them, and what they own. The runtime knows only devices, so the current context
// decides its device.
#include <atomic>
#include <map>
#include <utility>

#include "api.hpp"
#include "backend.hpp"
#include "backends/common/runtime/caller.hpp"
#include "backends/common/runtime/locked.hpp"

namespace lockstep::detail::cuda {

struct Context {
  CUdevice device;
  unsigned flags = 0;
  bool is_primary = false;
  int holders = 0;
  bool is_active = false;
  bool serves_runtime = false;  // Then no release ends it.
};

struct Possession {
  CUcontext owner;
  unsigned resets;  // After one more, the key may be another object's.
  std::function<void()> release;
};

struct Contexts {
  std::map<CUcontext, Context> all;
  std::map<std::pair<Owned, uintptr_t>, Possession> possessions;
  uintptr_t last_handle = 4096;

  CUcontext add(const Context& context) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return all.emplace(reinterpret_cast<CUcontext>(last_handle += 16), context).first->first;
  }

  CUcontext primary_of(CUdevice device) {
    for (const auto& [handle, context] : all) {
      if (context.is_primary && context.device == device) return handle;
    }
    return add({device, 0, true});
  }

  Context& at(CUcontext handle, CUresult otherwise = CUDA_ERROR_INVALID_CONTEXT) {
    const auto entry = all.find(handle);
    require(entry != all.end(), otherwise);
    return entry->second;
  }
};

// Plain data, since the destructors of a program's globals still use it.
struct ThreadContexts {
  static constexpr int deepest = 128;

  CUcontext stack[deepest];
  int depth;
  CUdevice device_beneath;  // The runtime's, when the stack was last empty.
  bool has_own_stream;

  CUcontext top() const { return depth != 0 ? stack[depth - 1] : nullptr; }
};

// Inline, so that the loader gives a program and its shared libraries one between them.
inline ThreadContexts& this_thread() {
  static thread_local ThreadContexts contexts;
  return contexts;
}

inline std::atomic<bool> is_initialized{false};

namespace {

using Table = runtime::Locked<Contexts>;

CUdevice runtime_device() {
  CUdevice device = 0;
  check(cudaGetDevice(&device));
  return device;
}

CUcontext primary_of(CUdevice device) {
  checked_device(device);
  return Table()->primary_of(device);
}

CUcontext current() {
  require(this_thread().depth != 0, CUDA_ERROR_INVALID_CONTEXT);
  return this_thread().top();
}

CUcontext or_current(CUcontext context) { return context != nullptr ? context : current(); }

// The thread has called the runtime, which uses the current context unless cudaSetDevice has chosen another device.
void follow_runtime() {
  CUdevice device = 0;
  if (cudaGetDevice(&device) != cudaSuccess) return;
  is_initialized = true;
  ThreadContexts& thread = this_thread();
  Table table;
  const auto top = table->all.find(thread.top());
  if (top == table->all.end() || top->second.device != device) {
    if (thread.depth == 0) thread.depth = 1, thread.device_beneath = device;
    thread.stack[thread.depth - 1] = table->primary_of(device);
  }
  Context& context = table->at(thread.top());
  if (context.is_primary) context.is_active = context.serves_runtime = true;
}

// A context that another thread has destroyed has no device.
void lead_runtime() {
  const ThreadContexts& thread = this_thread();
  CUdevice device = thread.device_beneath;
  {
    Table table;
    if (const auto top = table->all.find(thread.top()); top != table->all.end()) device = top->second.device;
  }
  check(cudaSetDevice(device));
}

void release_possessions(CUcontext context, CUdevice device) {
  const OnDevice on_device(device);
  const cudaError_t state = cudaDeviceSynchronize();
  std::vector<std::function<void()>> releases;
  {
    const unsigned resets = count_resets(device);
    Table table;
    for (auto entry = table->possessions.begin(); entry != table->possessions.end();) {
      Possession& possession = entry->second;
      const bool goes = possession.owner == context;
      const bool is_alive = possession.resets == resets || entry->first.first == Owned::module;
      if (goes && is_alive) releases.push_back(std::move(possession.release));
      entry = goes ? table->possessions.erase(entry) : std::next(entry);
    }
  }
  for (const auto& release : releases) release();
  // A kernel has failed. That ends with its context, but the runtime keeps it for the device.
  if (state >= cudaErrorIllegalAddress && state <= cudaErrorLaunchFailure) check(cudaDeviceReset());
}

unsigned checked_flags(unsigned flags) {
  const unsigned schedule = flags & CU_CTX_SCHED_MASK;
  require(flags <= CU_CTX_FLAGS_MASK && (schedule & (schedule - 1)) == 0);
  return flags;
}

bool are_both_primary(CUcontext peer) {
  Table table;
  return table->at(current()).is_primary && table->at(peer).is_primary;
}

uintptr_t key_of_peer(CUcontext peer) { return key_of(current()) << 32 | key_of(peer); }

}  // namespace

CUresult run_call(Need need, cudaError_t (*run)(void*), void* body) noexcept {
  const runtime::Caller caller = runtime::exchange_caller({});
  cudaError_t status = cudaSuccess;
  try {
    if (caller.has_called) follow_runtime();
    require(need == Need::nothing || is_initialized, CUDA_ERROR_NOT_INITIALIZED);
    if (need == Need::context) device_of(nullptr);
    status = run(body);
  } catch (const runtime::Failure& failure) {
    status = failure.error;
  } catch (const std::system_error&) {
    status = cudaErrorOperatingSystem;
  } catch (const std::exception&) {
    status = cudaErrorMemoryAllocation;
  }
  // The checker learns so that the program has been told of a failed launch.
  if (status != cudaSuccess) cudaGetLastError();
  runtime::exchange_caller({caller.last_error});
  return result_of(status);
}

OwnStream::OwnStream() : before_(std::exchange(this_thread().has_own_stream, true)) {}

OwnStream::~OwnStream() { this_thread().has_own_stream = before_; }

cudaStream_t stream_of(CUstream stream) {
  if (stream != nullptr && stream != CU_STREAM_LEGACY && stream != CU_STREAM_PER_THREAD) return stream;
  device_of(nullptr);
  const bool is_own = stream == nullptr ? this_thread().has_own_stream : stream == CU_STREAM_PER_THREAD;
  return is_own ? cudaStreamPerThread : nullptr;
}

CUdevice device_of(CUcontext context) {
  const CUresult if_gone = context != nullptr ? CUDA_ERROR_INVALID_CONTEXT : CUDA_ERROR_CONTEXT_IS_DESTROYED;
  const Context found = Table()->at(or_current(context), if_gone);
  require(found.is_active, CUDA_ERROR_CONTEXT_IS_DESTROYED);
  return found.device;
}

void own(Owned kind, uintptr_t key, std::function<void()> release) {
  Possession possession{current(), count_resets(device_of(nullptr)), std::move(release)};
  Table()->possessions.insert_or_assign({kind, key}, std::move(possession));
}

void disown(Owned kind, uintptr_t key) { Table()->possessions.erase({kind, key}); }

CUcontext owner_of(Owned kind, uintptr_t key, CUdevice device) {
  Table table;
  const auto entry = table->possessions.find({kind, key});
  return entry != table->possessions.end() ? entry->second.owner : table->primary_of(device);
}

void initialize(unsigned flags) {
  require(flags == 0);
  runtime_device();
  is_initialized = true;
}

void retain_primary(CUcontext* context, CUdevice device) {
  output(context) = primary_of(device);
  Table table;
  table->at(*context).is_active = true;
  ++table->at(*context).holders;
}

void release_primary(CUdevice device) {
  CUcontext handle = primary_of(device);
  {
    Table table;
    Context& context = table->at(handle);
    require(context.holders > 0 || context.serves_runtime, CUDA_ERROR_INVALID_CONTEXT);
    if (context.holders > 0) --context.holders;
    if (context.holders > 0 || context.serves_runtime) return;
    context.is_active = false;
  }
  release_possessions(handle, device);
}

// The runtime's reset would take the memory of the device's other contexts too.
void reset_primary(CUdevice device) {
  CUcontext handle = primary_of(device);
  release_possessions(handle, device);
  {
    Table table;
    table->at(handle) = {device, 0, true, table->at(handle).holders};
    for (const auto& [other, context] : table->all) {
      if (context.device == device && other != handle) return;
    }
  }
  const OnDevice on_device(device);
  check(cudaDeviceReset());
}

void set_primary_flags(CUdevice device, unsigned flags) {
  CUcontext handle = primary_of(device);
  Table()->at(handle).flags = checked_flags(flags);
}

void get_primary_state(CUdevice device, unsigned* flags, int* is_active) {
  CUcontext handle = primary_of(device);
  const Context context = Table()->at(handle);
  output(flags) = context.flags;
  output(is_active) = context.is_active ? 1 : 0;
}

void create_context(CUcontext* context, unsigned flags, CUdevice device) {
  require(context != nullptr);
  const Context made{checked_device(device), checked_flags(flags), false, 1, true};
  *context = Table()->add(made);
  push_context(*context);
}

void create_context(CUcontext* context, const CUexecAffinityParam* affinities, int count, unsigned flags,
                    CUdevice device) {
  require(affinities == nullptr || count == 0, CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY);
  create_context(context, flags, device);
}

void create_context(CUcontext* context, const CUctxCreateParams* parameters, unsigned flags, CUdevice device) {
  const CUctxCreateParams given = parameters != nullptr ? *parameters : CUctxCreateParams{};
  require(given.cigParams == nullptr, CUDA_ERROR_NOT_SUPPORTED);
  create_context(context, given.execAffinityParams, given.numExecAffinityParams, flags, device);
}

void destroy_context(CUcontext context) {
  require(context != nullptr);
  const Context found = Table()->at(context);
  require(!found.is_primary, CUDA_ERROR_INVALID_CONTEXT);
  Table()->all.erase(context);
  release_possessions(context, found.device);
  if (this_thread().top() == context) pop_context(nullptr);
}

void attach_context(CUcontext* context, unsigned flags) {
  require(flags == 0);
  output(context) = current();
  ++Table()->at(*context).holders;
}

void detach_context(CUcontext context) {
  require(context == current(), CUDA_ERROR_INVALID_CONTEXT);
  const Context found = Table()->at(context);
  if (found.is_primary) return release_primary(found.device);
  if (--Table()->at(context).holders == 0) destroy_context(context);
}

void push_context(CUcontext context) {
  require(context != nullptr);
  Table()->at(context);
  ThreadContexts& thread = this_thread();
  require(thread.depth < ThreadContexts::deepest, CUDA_ERROR_OUT_OF_MEMORY);
  if (thread.depth == 0) thread.device_beneath = runtime_device();
  thread.stack[thread.depth++] = context;
  lead_runtime();
}

void pop_context(CUcontext* context) {
  CUcontext top = current();
  if (context != nullptr) *context = top;
  --this_thread().depth;
  lead_runtime();
}

void set_context(CUcontext context) {
  if (context != nullptr) Table()->at(context);
  if (this_thread().depth != 0) pop_context(nullptr);
  if (context != nullptr) push_context(context);
}

void get_context(CUcontext* context) { output(context) = this_thread().top(); }

void get_context_device(CUdevice* device, CUcontext context) {
  output(device) = Table()->at(or_current(context)).device;
}

void get_context_flags(unsigned* flags) { output(flags) = Table()->at(current()).flags; }

void set_context_flags(unsigned flags) { Table()->at(current()).flags = checked_flags(flags); }

void get_context_id(CUcontext context, unsigned long long* id) {
  device_of(context);
  output(id) = key_of(or_current(context));
}

// Every context has the interface of CUDA 3.2.
void get_context_version(CUcontext context, unsigned* version) {
  device_of(context);
  output(version) = 3020;
}

void synchronize_context(CUcontext context) {
  const OnDevice on_device(device_of(context));
  check(cudaDeviceSynchronize());
}

// The runtime keeps access by device. What a created context asks for stays on, since others may have asked too.
void enable_peer(CUcontext peer, unsigned flags) {
  require(peer != nullptr, CUDA_ERROR_INVALID_CONTEXT);
  const CUdevice device = device_of(peer);
  require(device != device_of(nullptr), CUDA_ERROR_PEER_ACCESS_UNSUPPORTED);
  const bool is_shared = !are_both_primary(peer);
  const cudaError_t status = cudaDeviceEnablePeerAccess(device, flags);
  const bool is_new = is_shared && Table()->possessions.count({Owned::peer, key_of_peer(peer)}) == 0;
  if (status != cudaErrorPeerAccessAlreadyEnabled || !is_new) check(status);
  own(Owned::peer, key_of_peer(peer), [=] {
    if (!is_shared) cudaDeviceDisablePeerAccess(device);
  });
}

void disable_peer(CUcontext peer) {
  require(peer != nullptr, CUDA_ERROR_INVALID_CONTEXT);
  const CUdevice device = device_of(peer);
  const bool was_enabled = Table()->possessions.erase({Owned::peer, key_of_peer(peer)}) != 0;
  if (are_both_primary(peer)) return check(cudaDeviceDisablePeerAccess(device));
  require(was_enabled, CUDA_ERROR_PEER_ACCESS_NOT_ENABLED);
}

}  // namespace lockstep::detail::cuda
