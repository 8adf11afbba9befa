// Copying and setting memory. ROCm takes more on trust than CUDA, so each range is checked here first.
#include "../../common/runtime/copies.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "allocations.hpp"

namespace lockstep::detail::runtime {
namespace {

// Known memory must hold the rows. Unknown memory is taken on trust, unless it is said to be the device's.
std::optional<Allocation> check_side(const void* pointer, size_t pitch, size_t slice_pitch, cudaExtent extent,
                                     bool must_be_known) {
  const size_t span = multiply_add(slice_pitch, extent.depth - 1, multiply_add(pitch, extent.height - 1, extent.width));
  require(pointer != nullptr && span <= ~reinterpret_cast<uintptr_t>(pointer));
  const std::optional<Allocation> allocation = find_allocation(pointer);
  require(allocation ? allocation->is_readable && allocation->has_room(pointer, span) : !must_be_known);
  return allocation;
}

// One side of a copy or a set.
struct Rows {
  const char* begin;
  size_t pitch;
  bool is_mapped;

  Rows(const void* begin, size_t pitch, const std::optional<Allocation>& known)
      : begin(static_cast<const char*>(begin)), pitch(pitch), is_mapped(known && known->is_mapped) {}

  char* at(size_t x, size_t y) const { return const_cast<char*>(begin) + y * pitch + x; }

  // The bytes from there to the end of its mapping.
  size_t room_at(size_t x, size_t y) const {
    if (!is_mapped) return SIZE_MAX;
    void* mapping = nullptr;
    size_t bytes = 0;
    check(hipMemGetAddressRange(&mapping, &bytes, at(x, y)));
    return bytes - static_cast<size_t>(at(x, y) - static_cast<char*>(mapping));
  }
};

// ROCm refuses to go from one mapping on into the next. So `work` is called with each part that stays in one.
template <class Work>
void between_seams(const Rows& to, const Rows& from, size_t width, size_t height, Work work) {
  for (size_t x = 0, y = 0; y < height;) {
    const size_t to_room = to.room_at(x, y), from_room = from.room_at(x, y);
    const size_t part = std::min({width - x, to_room, from_room});
    const size_t further_rows =
        part < width ? 0 : std::min({height - y - 1, (to_room - width) / to.pitch, (from_room - width) / from.pitch});
    work(to.at(x, y), from.at(x, y), part, further_rows + 1);
    x = (x + part) % width;
    if (x == 0) y += further_rows + 1;
  }
}

// Makes the default stream of one device wait for what is queued in another's.
void put_after(int waiting, int awaited) {
  if (waiting == awaited) return;
  const OnDevice on_awaited(awaited);
  const OwnEvent event = recorded_in(nullptr);
  const OnDevice on_waiting(waiting);
  submit(hipStreamWaitEvent, nullptr, event.get(), 0U);
}

// A call without a stream takes its turn on the device in use, and on each whose memory it touches. It runs on one of
// the latter, since ROCm cannot always reach another's.
template <class Work>
void take_turn(const std::optional<Allocation>& to, const std::optional<Allocation>& from, Timing timing, Work work) {
  const int current = device_in_use();
  const int target = to && to->kind == MemoryKind::device ? to->device : current;
  const int runner = from && from->kind == MemoryKind::device ? from->device : target;
  if (timing != Timing::synchronous || (target == current && runner == current)) return work();
  for (const int other : {current, target}) put_after(runner, other);
  const OnDevice on_runner(runner);
  work();
  for (const int other : {current, target}) put_after(other, runner);
}

// A call that waits would otherwise do so inside `submit`.
bool waits_first(Timing timing) {
  if (timing == Timing::synchronous && forgets_commands) wait_for_stream(nullptr);
  return timing == Timing::synchronous;
}

void copy_slice(const Copy& rows, cudaMemcpyKind kind, Timing timing, cudaStream_t stream) {
  char* const to = static_cast<char*>(rows.to);
  const char* const from = static_cast<const char*>(rows.from);
  const bool waits = waits_first(timing);
  if (kind == cudaMemcpyHostToHost) {
    wait_for_stream(stream);
    for (size_t y = 0; y < rows.height; ++y)
      std::memmove(to + y * rows.to_pitch, from + y * rows.from_pitch, rows.width);
  } else if (rows.height == 1 || (rows.to_pitch == rows.width && rows.from_pitch == rows.width)) {
    const size_t bytes = rows.width * rows.height;
    waits ? submit(hipMemcpy, to, from, bytes, kind) : submit(hipMemcpyAsync, to, from, bytes, kind, stream);
  } else if (waits) {
    submit(hipMemcpy2D, to, rows.to_pitch, from, rows.from_pitch, rows.width, rows.height, kind);
  } else {
    submit(hipMemcpy2DAsync, to, rows.to_pitch, from, rows.from_pitch, rows.width, rows.height, kind, stream);
  }
}

// ROCm sets wider elements only in one row.
// ROCm 5.2 runs far past a set that begins within a word of 8 bytes and ends before that word does.
bool is_within_word(const char* to, size_t bytes) { return bytes < -reinterpret_cast<uintptr_t>(to) % 8; }

// The source never changes, so nothing needs to wait for these copies.
void set_by_copies(char* to, Pattern pattern, size_t bytes, cudaStream_t stream) {
  static constexpr auto each_byte = [] {
    std::array<uint8_t, 256> all{};
    for (size_t i = 0; i < all.size(); ++i) all[i] = static_cast<uint8_t>(i);
    return all;
  }();
  for (size_t i = 0; i < bytes; ++i) {
    submit(hipMemcpyAsync, to + i, &each_byte[pattern.value >> i % pattern.bytes * 8 & 0xff], 1, hipMemcpyDefault,
           stream);
  }
}

void set_elements(char* to, size_t pitch, Pattern pattern, cudaExtent extent, cudaStream_t stream) {
  if (pitch == extent.width) extent = {extent.width * extent.height, 1, 1};
  for (size_t y = 0; y < extent.height; ++y) {
    if (is_within_word(to + y * pitch, extent.width)) {
      set_by_copies(to + y * pitch, pattern, extent.width, stream);
      continue;
    }
    pattern.bytes == 2
        ? submit(hipMemsetD16Async, to + y * pitch, static_cast<uint16_t>(pattern.value), extent.width / 2, stream)
        : submit(hipMemsetD32Async, to + y * pitch, static_cast<int>(pattern.value), extent.width / 4, stream);
  }
}

void set_slice(char* to, size_t pitch, Pattern pattern, cudaExtent extent, Timing timing, cudaStream_t stream) {
  const bool waits = waits_first(timing);
  const int value = static_cast<int>(pattern.value & 0xff);
  const bool is_one_run = extent.height == 1 || pitch == extent.width;
  if (pattern.bytes != 1 || (is_one_run && is_within_word(to, extent.width * extent.height))) {
    set_elements(to, pitch, pattern, extent, stream);
    if (waits) wait_for_stream(stream);
  } else if (is_one_run) {
    const size_t bytes = extent.width * extent.height;
    waits ? submit(hipMemset, to, value, bytes) : submit(hipMemsetAsync, to, value, bytes, stream);
  } else if (waits) {
    submit(hipMemset2D, to, pitch, value, extent.width, extent.height);
  } else {
    submit(hipMemset2DAsync, to, pitch, value, extent.width, extent.height, stream);
  }
}

}  // namespace

void set(const cudaPitchedPtr& to, Pattern pattern, cudaExtent extent, Timing timing, cudaStream_t stream) {
  if (is_captured(stream)) return capture_set(stream, to, pattern, extent);
  if (is_empty(extent)) return;
  require(to.pitch >= extent.width && (extent.depth == 1 || to.ysize >= extent.height));
  const size_t slice_pitch = extent.depth == 1 ? 0 : multiply_add(to.pitch, to.ysize, 0);
  const std::optional<Allocation> known = check_side(to.ptr, to.pitch, slice_pitch, extent, true);
  require(known && known->is_writable);
  if (to.ysize == extent.height) extent = {extent.width, extent.height * extent.depth, 1};
  take_turn(known, std::nullopt, timing, [&] {
    for (size_t z = 0; z < extent.depth; ++z) {
      const Rows slice(static_cast<char*>(to.ptr) + z * slice_pitch, to.pitch, known);
      between_seams(slice, slice, extent.width, extent.height, [&](char* part, char*, size_t width, size_t height) {
        set_slice(part, to.pitch, pattern, {width, height, 1}, timing, stream);
      });
    }
  });
}

void copy(const Copy& rows, cudaMemcpyKind kind, Timing timing, cudaStream_t stream) {
  if (is_captured(stream)) return capture_copy(stream, rows, kind);
  require(is_at_most(kind, cudaMemcpyDefault), cudaErrorInvalidMemcpyDirection);
  const cudaExtent extent{rows.width, rows.height, rows.depth};
  if (is_empty(extent)) return;
  require(rows.to_pitch >= rows.width && rows.from_pitch >= rows.width, cudaErrorInvalidPitchValue);
  const bool both = kind == cudaMemcpyDeviceToDevice;
  const auto to_known =
      check_side(rows.to, rows.to_pitch, rows.to_slice_pitch, extent, both || kind == cudaMemcpyHostToDevice);
  const auto from_known =
      check_side(rows.from, rows.from_pitch, rows.from_slice_pitch, extent, both || kind == cudaMemcpyDeviceToHost);
  require(!to_known || to_known->is_writable);

  // ROCm follows the kind where CUDA follows the pointers, unless it is told to look at them.
  kind = to_known || from_known ? cudaMemcpyDefault : cudaMemcpyHostToHost;
  Copy slices = rows;
  if (rows.to_slice_pitch == rows.to_pitch * rows.height && rows.from_slice_pitch == rows.from_pitch * rows.height) {
    slices.height *= rows.depth;
    slices.depth = 1;
  }
  // ROCm may read pageable memory at once.
  if (timing == Timing::replayed && !from_known) wait_for_stream(stream);
  take_turn(to_known, from_known, timing, [&] {
    for (size_t z = 0; z < slices.depth; ++z) {
      const Rows to(static_cast<char*>(rows.to) + z * rows.to_slice_pitch, rows.to_pitch, to_known);
      const Rows from(static_cast<const char*>(rows.from) + z * rows.from_slice_pitch, rows.from_pitch, from_known);
      between_seams(to, from, slices.width, slices.height,
                    [&](char* target, char* source, size_t width, size_t height) {
                      copy_slice({target, to.pitch, source, from.pitch, width, height}, kind, timing, stream);
                    });
    }
  });
  // The caller may change or read pageable memory once the call returns. Not all of ROCm's copies wait for that.
  if (timing != Timing::synchronous && !(to_known && from_known)) wait_for_stream(stream);
}

}  // namespace lockstep::detail::runtime
