#include <lockstep/detail/scratch.hpp>

#include <algorithm>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include <lockstep/backend/primitives.hpp>
#include <lockstep/detail/checks.hpp>
#include <lockstep/stream.hpp>

#include "../../backends/common/api/relaxed_capture.hpp"

namespace lockstep::detail {
namespace {

constexpr std::size_t page_bytes = 4096;

}  // namespace

struct Scratch::Slot {
  alignas(page_bytes) unsigned char page[page_bytes] = {};
  void* mapped_page = nullptr;
  void* memory = nullptr;
  std::size_t bytes = 0;
  int device = 0;
  unsigned resets = 0;
  bool taken = false;

  // While `pending`, work in `stream` may still use the memory, up to `last_use`.
  bool pending = false;
  cudaStream_t stream = nullptr;
  std::thread::id thread;
  cudaEvent_t last_use = nullptr;

  // cudaDeviceReset frees the memory and the event, and the program may then be given the same addresses, so they
  // cannot tell whether they are still ours. The page can: the reset unregisters it, and nobody else registers it.
  void forget_if_reset() {
    if (memory == nullptr) return;
    const cudaError_t code = cudaHostGetDevicePointer(&mapped_page, page, 0);
    if (code == cudaSuccess && resets == backend::unnoticed_resets(device)) return;
    ignore(code == cudaSuccess ? cudaHostUnregister(page) : code);
    memory = nullptr;
    pending = false;
  }

  // Whether the next user would wait for nothing but its own stream.
  bool is_ready_for(const Call& call) {
    forget_if_reset();
    if (stream == call.stream && (stream != cudaStreamPerThread || thread == std::this_thread::get_id())) return true;
    if (pending) pending = !is_done(cudaEventQuery(last_use), call.name, call.place);
    return !pending;
  }

  void allocate(const Call& call) {
    check(cudaHostRegister(page, page_bytes, cudaHostRegisterMapped), call.name, call.place);
    resets = backend::unnoticed_resets(device);
    last_use = nullptr;
    cudaError_t code = cudaHostGetDevicePointer(&mapped_page, page, 0);
    if (code == cudaSuccess) code = cudaEventCreateWithFlags(&last_use, cudaEventDisableTiming);
    if (code == cudaSuccess) code = cudaMalloc(&memory, bytes);
    if (code == cudaSuccess) return;
    memory = nullptr;
    if (last_use != nullptr) ignore(cudaEventDestroy(last_use));
    ignore(cudaHostUnregister(page));
    throw_failure(code, call.name, call.place,
                  "asked for " + std::to_string(bytes) + " bytes of work space on the device");
  }
};

class Scratch::Pool {
 public:
  // Never destroyed, so that the destructors of globals may reduce too.
  static Pool& instance() {
    static Pool* const pool = new Pool;
    return *pool;
  }

  // Sizes are powers of two, so that growing requests leave little behind.
  Slot* take(const Call& call, int device, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    Slot* chosen = nullptr;
    for (const auto& slot : slots_) {
      if (slot->taken || slot->device != device || !slot->is_ready_for(call)) continue;
      if (slot->memory != nullptr && slot->bytes < bytes) continue;
      chosen = slot.get();
      if (slot->memory != nullptr) break;
    }
    if (chosen == nullptr) chosen = slots_.emplace_back(std::make_unique<Slot>()).get();
    if (chosen->memory == nullptr) {
      chosen->bytes = least_bytes;
      while (chosen->bytes < bytes) chosen->bytes *= 2;
    }
    chosen->device = device;
    chosen->taken = true;
    return chosen;
  }

  void give_back(Slot* slot) {
    const std::lock_guard lock(mutex_);
    slot->taken = false;
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Slot>> slots_;
};

Scratch::Scratch(const Call& call, std::size_t bytes) : call_(call) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(call.stream, &status), call.name, call.place);
  if (status != cudaStreamCaptureStatusNone) {
    check(cudaMallocAsync(&data_, std::max<std::size_t>(bytes, 1), call.stream), call.name, call.place);
    return;
  }
  const RelaxedCapture relaxed;
  int device = 0;
  check(cudaGetDevice(&device), call.name, call.place);
  slot_ = Pool::instance().take(call, device, bytes);
  try {
    if (slot_->memory == nullptr) slot_->allocate(call);
    // An equal handle may be a new stream in the place of one destroyed.
    if (slot_->pending) check(cudaStreamWaitEvent(call.stream, slot_->last_use, 0), call.name, call.place);
  } catch (...) {
    Pool::instance().give_back(slot_);
    throw;
  }
  data_ = slot_->memory;
}

Scratch::~Scratch() {
  if (slot_ == nullptr) {
    ignore(cudaFreeAsync(data_, call_.stream));
    return;
  }
  slot_->stream = call_.stream;
  slot_->thread = std::this_thread::get_id();
  slot_->pending = !waited_;
  if (slot_->pending) {
    const cudaError_t code = cudaEventRecord(slot_->last_use, call_.stream);
    ignore(code);
    if (code != cudaSuccess) ignore(cudaStreamSynchronize(call_.stream));
  }
  Pool::instance().give_back(slot_);
}

void* Scratch::place_of_result() const {
  if (slot_ == nullptr) {
    refuse(call_, "this call waits for its result, which a graph cannot; use its _async form");
  }
  return slot_->mapped_page;
}

const void* Scratch::wait() {
  const RelaxedCapture relaxed;
  check(cudaStreamSynchronize(call_.stream), call_.name, call_.place);
  waited_ = true;
  return slot_->page;
}

}  // namespace lockstep::detail
