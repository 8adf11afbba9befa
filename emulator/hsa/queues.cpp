// Queues of AQL packets. Each has a thread, which finishes one packet before it begins the next.
#include <amd_hsa_queue.h>
#include <hsa_ext_amd.h>

#include <thread>

#include "executables.hpp"
#include "scheduler.hpp"
#include "signals.hpp"

using namespace lockstep::emulator;

namespace {

// AMD's own packet, which waits for a signal to have a value. The headers of ROCm 5.2 lack its layout.
struct ValueBarrier {
  uint16_t header;
  uint8_t format;
  hsa_signal_t signal;
  int64_t operand, mask;
  uint32_t condition;
};

union Packet {
  uint16_t header;
  hsa_kernel_dispatch_packet_t dispatch;
  hsa_barrier_and_packet_t barrier;  // Every kind has its completion signal where this one has.
  ValueBarrier value_barrier;
};

struct BadPacket : std::runtime_error {
  using std::runtime_error::runtime_error;
};

using ErrorHandler = void (*)(hsa_status_t, hsa_queue_t*, void*);

class Queue;

// Kernels read this, and the packets that follow it.
struct QueueMemory {
  amd_queue_t amd;
  Queue* owner;
};

QueueMemory& memory_of(const hsa_queue_t* queue) { return *pointer_to<QueueMemory>(address_of(queue)); }

hsa_status_t status_of(const Fault& fault) {
  switch (fault.kind) {
    case Fault::Kind::memory: return static_cast<hsa_status_t>(HSA_STATUS_ERROR_MEMORY_FAULT);
    case Fault::Kind::trap: return HSA_STATUS_ERROR_EXCEPTION;
    default: return static_cast<hsa_status_t>(HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION);
  }
}

class Queue {
 public:
  Queue(Agent& gpu, Owned<QueueMemory> memory, ErrorHandler on_error, void* error_data)
      : gpu_(gpu), memory_(std::move(memory)), on_error_(on_error), error_data_(error_data), thread_([this] {
          serve();
        }) {}

  ~Queue() {
    is_closing_ = true;
    wake_sleepers();
    thread_.join();
    hsa_signal_destroy(memory_->amd.hsa_queue.doorbell_signal);
  }

 private:
  void serve() {
    try {
      for (uint64_t index = 0; !is_closing_; ++index) process(index);
    } catch (const Fault& fault) {
      fail(status_of(fault), fault.what());
    } catch (const BadPacket& error) {
      fail(HSA_STATUS_ERROR_INVALID_PACKET_FORMAT, error.what());
    } catch (const std::exception& error) {
      fail(HSA_STATUS_ERROR_OUT_OF_RESOURCES, std::string("a kernel cannot run: ") + error.what());
    }
  }

  // HIP's handler aborts.
  void fail(hsa_status_t status, const std::string& message) {
    complain(message);
    if (!on_error_) std::abort();
    on_error_(status, &memory_->amd.hsa_queue, error_data_);
  }

  void process(uint64_t index) {
    const hsa_queue_t& ring = memory_->amd.hsa_queue;
    Packet& packet = static_cast<Packet*>(ring.base_address)[index % ring.size];
    uint8_t type = HSA_PACKET_TYPE_INVALID;
    // ROCm 6 writes the packets of a graph whole, header first, so a packet counts only once the doorbell has reached
    // it.
    await([&] {
      if (value_of(ring.doorbell_signal) < static_cast<int64_t>(index)) return false;
      type = __atomic_load_n(&packet.header, __ATOMIC_ACQUIRE) & 0xff;
      return type != HSA_PACKET_TYPE_INVALID;
    });
    if (is_closing_) return;

    uint64_t start = timestamp();
    if (type == HSA_PACKET_TYPE_KERNEL_DISPATCH) {
      run_kernel(packet.dispatch, index);
    } else {
      pass_barrier(type, packet);
      start = timestamp();
    }
    const hsa_signal_t completion = packet.barrier.completion_signal;
    __atomic_store_n(&packet.header, HSA_PACKET_TYPE_INVALID, __ATOMIC_RELEASE);
    __atomic_store_n(&memory_->amd.read_dispatch_id, index + 1, __ATOMIC_RELEASE);
    complete(completion, start);
  }

  void await(const std::function<bool()>& is_over, uint64_t nanoseconds_between_looks = forever) {
    while (!sleep_until([&] { return is_closing_ || is_over(); }, nanoseconds_between_looks)) {
    }
  }

  void pass_barrier(uint8_t type, const Packet& packet) {
    if (type == HSA_PACKET_TYPE_BARRIER_AND || type == HSA_PACKET_TYPE_BARRIER_OR) {
      // One bit for each signal. ROCm may set a signal again after it has been 0.
      unsigned wanted = 0, seen = 0;
      await([&] {
        for (size_t i = 0; i < std::size(packet.barrier.dep_signal); ++i) {
          const hsa_signal_t signal = packet.barrier.dep_signal[i];
          if (signal.handle == 0) continue;
          wanted |= 1u << i;
          if (value_of(signal) == 0) seen |= 1u << i;
        }
        return type == HSA_PACKET_TYPE_BARRIER_AND ? seen == wanted : seen != 0;
      });
    } else if (type == HSA_PACKET_TYPE_VENDOR_SPECIFIC &&
               packet.value_barrier.format == HSA_AMD_PACKET_TYPE_BARRIER_VALUE) {
      const ValueBarrier& barrier = packet.value_barrier;
      if (barrier.signal.handle == 0) return;
      // A plain store may change the value, and wakes nobody.
      await([&] { return satisfies(value_of(barrier.signal) & barrier.mask, barrier.condition, barrier.operand); },
            1'000'000);
    } else {
      throw BadPacket("a queue holds a packet of type " + std::to_string(type) + " that is no kernel and no barrier");
    }
  }

  void run_kernel(const hsa_kernel_dispatch_packet_t& packet, uint64_t index) {
    const Kernel kernel = find_kernel(packet.kernel_object);
    if (!kernel.object) throw BadPacket("a launch names a kernel that is not loaded");
    const uint64_t items = uint64_t{packet.workgroup_size_x} * packet.workgroup_size_y * packet.workgroup_size_z;
    if (items == 0 || items > max_workgroup_items)
      throw BadPacket(kernel.name + " was launched with blocks of " + std::to_string(items) +
                      " threads. A block has 1 to " + std::to_string(max_workgroup_items));
    if (packet.group_segment_size > lds_bytes_per_unit)
      throw BadPacket(kernel.name + " was launched with " + std::to_string(packet.group_segment_size) +
                      " bytes of shared memory. The limit is " + std::to_string(lds_bytes_per_unit));

    Dispatch dispatch;
    dispatch.kernel = kernel.name;
    dispatch.descriptor = packet.kernel_object;
    dispatch.packet = address_of(&packet);
    dispatch.queue = address_of(&memory_->amd);
    dispatch.arguments = address_of(packet.kernarg_address);
    dispatch.id = index;
    dispatch.grid = {packet.grid_size_x, packet.grid_size_y, packet.grid_size_z};
    dispatch.workgroup = {packet.workgroup_size_x, packet.workgroup_size_y, packet.workgroup_size_z};
    dispatch.lds_bytes = packet.group_segment_size;
    dispatch.scratch_bytes = packet.private_segment_size;
    dispatch.code = kernel.object->code.get();
    dispatch.sync = &gpu_.sync;
    dispatch.find_allocation = [this](uint64_t address) { return find_allocation(gpu_, address); };
    run_grid(std::move(dispatch));
  }

  Agent& gpu_;
  const Owned<QueueMemory> memory_;
  const ErrorHandler on_error_;
  void* const error_data_;
  std::atomic<bool> is_closing_{false};
  std::thread thread_;
};

}  // namespace

hsa_status_t hsa_queue_create(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type, ErrorHandler callback,
                              void* data, uint32_t, uint32_t, hsa_queue_t** queue) {
  if (!agent_of(agent).is_gpu()) return HSA_STATUS_ERROR_INVALID_QUEUE_CREATION;
  if (size == 0 || size > max_queue_packets || (size & (size - 1)) != 0) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  Owned<QueueMemory> memory(static_cast<QueueMemory*>(
      allocate(agents().front(), sizeof(QueueMemory) + size * sizeof(Packet), true, all_gpus)));
  if (!memory) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  auto* packets = reinterpret_cast<Packet*>(memory.get() + 1);
  for (uint32_t i = 0; i < size; ++i) packets[i].header = HSA_PACKET_TYPE_INVALID;

  static std::atomic<uint64_t> next_id{0};
  amd_queue_t& amd = memory->amd;
  amd.hsa_queue.type = type;
  amd.hsa_queue.features = HSA_QUEUE_FEATURE_KERNEL_DISPATCH;
  amd.hsa_queue.base_address = packets;
  amd.hsa_queue.size = size;
  amd.hsa_queue.id = next_id++;
  amd.group_segment_aperture_base_hi = lds_aperture;
  amd.private_segment_aperture_base_hi = scratch_aperture;
  amd.max_cu_id = compute_units - 1;
  amd.max_wave_id = wavefronts_per_unit - 1;
  if (const hsa_status_t status = hsa_signal_create(-1, 0, nullptr, &amd.hsa_queue.doorbell_signal)) return status;
  signal_of(amd.hsa_queue.doorbell_signal).kind = AMD_SIGNAL_KIND_DOORBELL;

  *queue = &amd.hsa_queue;
  memory_of(*queue).owner = new Queue(agent_of(agent), std::move(memory), callback, data);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_queue_destroy(hsa_queue_t* queue) {
  delete memory_of(queue).owner;
  return HSA_STATUS_SUCCESS;
}

uint64_t hsa_queue_add_write_index_screlease(const hsa_queue_t* queue, uint64_t value) {
  return __atomic_fetch_add(&memory_of(queue).amd.write_dispatch_id, value, __ATOMIC_ACQ_REL);
}

uint64_t hsa_queue_load_write_index_relaxed(const hsa_queue_t* queue) {
  return __atomic_load_n(&memory_of(queue).amd.write_dispatch_id, __ATOMIC_RELAXED);
}

uint64_t hsa_queue_load_read_index_relaxed(const hsa_queue_t* queue) {
  return __atomic_load_n(&memory_of(queue).amd.read_dispatch_id, __ATOMIC_RELAXED);
}

uint64_t hsa_queue_load_read_index_scacquire(const hsa_queue_t* queue) {
  return __atomic_load_n(&memory_of(queue).amd.read_dispatch_id, __ATOMIC_ACQUIRE);
}

// These change only how fast kernels run.
hsa_status_t hsa_amd_queue_set_priority(hsa_queue_t*, hsa_amd_queue_priority_t) { return HSA_STATUS_SUCCESS; }
hsa_status_t hsa_amd_queue_cu_set_mask(const hsa_queue_t*, uint32_t, const uint32_t*) { return HSA_STATUS_SUCCESS; }
