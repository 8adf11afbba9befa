// Copying and setting memory. ROCm takes more on trust than CUDA, so each range is checked here first.
#include "../../common/runtime/copies.hpp"

#include <memory>

#include "allocations.hpp"

namespace lockstep::detail::runtime {
namespace {

// Known memory must hold the rows. Unknown memory is taken on trust, unless it is said to be the device's.
std::optional<Allocation> check_side(const void* pointer, size_t pitch, size_t slice_pitch, cudaExtent extent,
                                     bool must_be_known) {
  const size_t span = multiply_add(slice_pitch, extent.depth - 1, multiply_add(pitch, extent.height - 1, extent.width));
  require(pointer != nullptr && span <= ~reinterpret_cast<uintptr_t>(pointer));
  const std::optional<Allocation> allocation = find_allocation(pointer);
  require(allocation ? allocation->has_room(pointer, span) : !must_be_known);
  return allocation;
}

// Makes the default stream of one device wait for what is queued in another's.
void put_after(int waiting, int awaited) {
  if (waiting == awaited) return;
  const OnDevice on_awaited(awaited);
  hipEvent_t event = nullptr;
  check(hipEventCreateWithFlags(&event, hipEventDisableTiming));
  const std::unique_ptr<ihipEvent_t, decltype(&hipEventDestroy)> owner(event, &hipEventDestroy);
  check(hipEventRecord(event, nullptr));
  const OnDevice on_waiting(waiting);
  check(hipStreamWaitEvent(nullptr, event, 0));
}

// A call without a stream takes its turn on the device in use, and on each whose memory it touches. It runs on one of
// the latter, since ROCm cannot always reach another's.
template <class Work>
void take_turn(const std::optional<Allocation>& to, const std::optional<Allocation>& from, Timing timing, Work work) {
  const int current = device_in_use();
  const int target = to && to->kind == MemoryKind::device ? to->device : current;
  const int runner = from && from->kind == MemoryKind::device ? from->device : target;
  if (timing == Timing::asynchronous || (target == current && runner == current)) return work();
  for (const int other : {current, target}) put_after(runner, other);
  const OnDevice on_runner(runner);
  work();
  for (const int other : {current, target}) put_after(other, runner);
}

void copy_slice(const Copy& rows, char* to, const char* from, cudaMemcpyKind kind, Timing timing, cudaStream_t stream) {
  const bool waits = timing == Timing::synchronous;
  if (rows.height == 1 || (rows.to_pitch == rows.width && rows.from_pitch == rows.width)) {
    const size_t bytes = rows.width * rows.height;
    check(waits ? hipMemcpy(to, from, bytes, kind) : hipMemcpyAsync(to, from, bytes, kind, stream));
  } else if (waits) {
    check(hipMemcpy2D(to, rows.to_pitch, from, rows.from_pitch, rows.width, rows.height, kind));
  } else {
    check(hipMemcpy2DAsync(to, rows.to_pitch, from, rows.from_pitch, rows.width, rows.height, kind, stream));
  }
}

void set_slice(char* to, size_t pitch, int value, cudaExtent extent, Timing timing, cudaStream_t stream) {
  const bool waits = timing == Timing::synchronous;
  if (extent.height == 1 || pitch == extent.width) {
    const size_t bytes = extent.width * extent.height;
    check(waits ? hipMemset(to, value, bytes) : hipMemsetAsync(to, value, bytes, stream));
  } else if (waits) {
    check(hipMemset2D(to, pitch, value, extent.width, extent.height));
  } else {
    check(hipMemset2DAsync(to, pitch, value, extent.width, extent.height, stream));
  }
}

}  // namespace

void set(const cudaPitchedPtr& to, int value, cudaExtent extent, Timing timing, cudaStream_t stream) {
  if (is_empty(extent)) return;
  require(to.pitch >= extent.width && (extent.depth == 1 || to.ysize >= extent.height));
  const size_t slice_pitch = extent.depth == 1 ? 0 : multiply_add(to.pitch, to.ysize, 0);
  const std::optional<Allocation> known = check_side(to.ptr, to.pitch, slice_pitch, extent, true);
  if (to.ysize == extent.height) extent = {extent.width, extent.height * extent.depth, 1};
  take_turn(known, std::nullopt, timing, [&] {
    for (size_t z = 0; z < extent.depth; ++z) {
      set_slice(static_cast<char*>(to.ptr) + z * slice_pitch, to.pitch, value & 0xff, extent, timing, stream);
    }
  });
}

void copy(const Copy& rows, cudaMemcpyKind kind, Timing timing, cudaStream_t stream) {
  require(is_at_most(kind, cudaMemcpyDefault), cudaErrorInvalidMemcpyDirection);
  const cudaExtent extent{rows.width, rows.height, rows.depth};
  if (is_empty(extent)) return;
  require(rows.to_pitch >= rows.width && rows.from_pitch >= rows.width, cudaErrorInvalidPitchValue);
  const bool both = kind == cudaMemcpyDeviceToDevice;
  const auto to_known =
      check_side(rows.to, rows.to_pitch, rows.to_slice_pitch, extent, both || kind == cudaMemcpyHostToDevice);
  const auto from_known =
      check_side(rows.from, rows.from_pitch, rows.from_slice_pitch, extent, both || kind == cudaMemcpyDeviceToHost);

  // ROCm follows the kind where CUDA follows the pointers, unless it is told to look at them.
  kind = to_known || from_known ? cudaMemcpyDefault : cudaMemcpyHostToHost;
  Copy slices = rows;
  if (rows.to_slice_pitch == rows.to_pitch * rows.height && rows.from_slice_pitch == rows.from_pitch * rows.height) {
    slices.height *= rows.depth;
    slices.depth = 1;
  }
  take_turn(to_known, from_known, timing, [&] {
    for (size_t z = 0; z < slices.depth; ++z) {
      copy_slice(slices, static_cast<char*>(rows.to) + z * rows.to_slice_pitch,
                 static_cast<const char*>(rows.from) + z * rows.from_slice_pitch, kind, timing, stream);
    }
  });
  // The caller may change or read pageable memory once the call returns. Not all of ROCm's copies wait for that.
  if (timing == Timing::asynchronous && !(to_known && from_known)) check(hipStreamSynchronize(stream));
}

}  // namespace lockstep::detail::runtime
