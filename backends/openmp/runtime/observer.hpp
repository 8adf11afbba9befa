// What the runtime tells the checker, in a program that has one. The runtime does not name the checker, which a
// checked file starts.
#pragma once

#include <functional>

#include "allocations.hpp"
#include "grid.hpp"
#include "work.hpp"

namespace lockstep::detail::runtime {

// Lives as long as its launch is queued.
class Watch {
 public:
  virtual ~Watch() = default;
};

// The same, for work that is no kernel. Any thread may call it.
class WorkWatch : public Watch {
 public:
  virtual void check(const char* argument, const Rows& rows, bool is_write) = 0;
};

class Observer {
 public:
  virtual ~Observer() = default;

  // The observer owns the memory. Null if there is no room.
  virtual char* allocate(size_t bytes, MemoryKind kind, Home home) = 0;
  // The same, for a device's copy of a __device__ variable.
  virtual char* allocate_copy(const void* variable, size_t bytes, int device) = 0;
  // Does nothing the second time. False if the memory is not the observer's.
  virtual bool free(const void* begin) = 0;
  // Gives what frees the memory, for a stream to call.
  virtual std::function<void()> prepare_free(const void* begin) = 0;

  virtual void note_variable(const DeviceVariable& variable) = 0;
  virtual bool is_shared(const void* address) = 0;

  // The program asks to free memory.
  virtual void check_freed(const void* begin) = 0;

  // A copy or a memset is asked for; one has written.
  virtual void check_copied(const void* begin, size_t bytes) = 0;
  virtual void note_written(const void* begin, size_t bytes) = 0;

  virtual std::unique_ptr<Watch> watch(const Grid& grid) = 0;
  virtual std::unique_ptr<WorkWatch> watch_work(const char* name, int device) = 0;

  // Both concern the calling thread's last error.
  virtual void note_failed_launch(const Kernel& kernel, cudaError_t error) = 0;
  virtual void note_error_seen() = 0;

  // May end the process.
  virtual void finish() = 0;
};

// Set before the program's globals are made.
inline Observer* observer = nullptr;

}  // namespace lockstep::detail::runtime
