// What the wrappers of the runtime's functions call. Each function makes the real call, and records it if asked to.
#pragma once

#include <cuda_runtime.h>

#include <functional>
#include <memory>

#include "snapshot.hpp"

namespace lockstep::detail::record {

// cudaError_t or hipError_t. Zero is success.
using Status = int;
using Call = std::function<Status()>;

// dim3, which each vendor's header declares for itself.
struct Extent {
  unsigned x, y, z;
};

// Reads the environment, once. A program and its shared libraries each hold a copy of the recorder, and the dynamic
// linker leads all their calls of the functions here to one.
void start();

enum class Fill { zeros, none };

// `made` describes the allocation once the call has succeeded. `caller` is the wrapper's return address.
Status allocate(const void* caller, const Call& call, const std::function<Allocation()>& made, Fill fill = Fill::zeros,
                cudaStream_t stream = nullptr);
Status release(const void* start, const Call& call);
Status reset_device(const Call& call);

// On a GPU a launch passes through a stub, which hides its place. So that is taken from its <<<>>>.
Status configure(const void* caller, const Call& call);

struct Launch {
  const void* caller;
  const void* kernel;
  Extent grid, block;
  void** arguments;
  cudaStream_t stream;
};

Status launch(const Launch& request, const Call& call);
Status launch_graph(const Call& call);

// Whether this thread's calls go unrecorded.
bool passes_through();

// While it lives, they do.
class Unrecorded {
 public:
  Unrecorded();
  Unrecorded(const Unrecorded&) = delete;
  Unrecorded& operator=(const Unrecorded&) = delete;
  ~Unrecorded();
};

// A call of cuBLAS or its kin.
struct LibraryWork {
  const void* caller;
  const char* name;
  std::vector<ArgumentWord> pointers;
  cudaStream_t stream;  // If it is an argument, or a handle has kept it.
  int device = -1;      // If the call works there whichever is current.
};

// Other threads may launch between these two, since a collective waits for them. The first may give null.
struct PendingCall;
std::shared_ptr<PendingCall> begin_call(const LibraryWork& work);
void finish_call(PendingCall& call);

}  // namespace lockstep::detail::record
