// The emulated GPU's compute units, as the runtime above them sees them. A kernel's addresses are the process's own.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

namespace lockstep::emulator {

// The upper halves of the flat addresses that lead to LDS and to scratch. No process has memory there.
inline constexpr uint32_t lds_aperture = 0x10000, scratch_aperture = 0x20000;

// A process's addresses never have this bit. With it, an address is a second name for the same byte.
inline constexpr uint64_t alias_bit = uint64_t{1} << 47;

// Its message has the kernel's name, the instruction with its offset, and what went wrong.
struct Fault : std::runtime_error {
  enum class Kind { memory, instruction, missing_wait, trap };

  Fault(Kind kind, const std::string& message) : std::runtime_error(message), kind(kind) {}

  Kind kind;
};

struct Allocation {
  uint64_t begin = 0, end = 0;
  bool is_writable = true;
  // Outside device memory, the instructions that add floats atomically have no effect on an MI250X.
  bool is_fine_grained = false;
};

// The decoded instructions of one loaded code object. Any number of threads may run them.
class Code {
 public:
  Code(const void* begin, size_t bytes);
  ~Code();

  struct Cache;
  const std::unique_ptr<Cache> cache;
};

// What the workgroups of one device share: the resources of the ds_gws instructions.
class GlobalSync {
 public:
  GlobalSync();
  ~GlobalSync();

  struct State;
  const std::unique_ptr<State> state;
};

struct Dispatch {
  std::string kernel;                             // For messages.
  uint64_t descriptor = 0;                        // The packet's kernel_object.
  uint64_t packet = 0, queue = 0, arguments = 0;  // Addresses, for the kernel's first registers.
  uint64_t id = 0;
  std::array<uint32_t, 3> grid{}, workgroup{};  // Both count work-items.
  uint32_t lds_bytes = 0, scratch_bytes = 0;    // For a workgroup, and for a work-item.
  Code* code = nullptr;
  GlobalSync* sync = nullptr;

  // The allocation that holds an address, or an empty one. A workgroup may remember the answer until `run` returns.
  std::function<Allocation(uint64_t)> find_allocation;
  // For s_sendmsg, after a kernel has changed a signal.
  std::function<void()> interrupt;
};

// One thread at a time may use it. It can run one workgroup after another, of any dispatch.
class Workgroup {
 public:
  enum class Progress {
    ended,
    running,  // Its turn is over.
    waiting,  // The same, and all its wavefronts seem to wait for another workgroup or for the host.
  };

  Workgroup();
  ~Workgroup();

  void begin(const Dispatch& dispatch, std::array<uint32_t, 3> index);

  // Gives each wavefront turns, for up to about a millisecond. Throws Fault.
  Progress run();

 private:
  struct State;
  const std::unique_ptr<State> state_;
};

}  // namespace lockstep::emulator
