// Copying and setting memory, as tasks for the workers.
#include "../../common/runtime/copies.hpp"

#include <algorithm>
#include <cstring>

#include "allocations.hpp"
#include "api.hpp"
#include "observer.hpp"
#include "streams.hpp"

namespace lockstep::detail::runtime {
namespace {

constexpr size_t piece_bytes = size_t{1} << 20;
// The caller may change pageable memory once the call returns. Up to this much is set aside; more is waited for.
constexpr size_t staging_limit = size_t{64} << 10;
// A GPU ends an upload of this size within microseconds, long before a sleeping worker would wake.
constexpr size_t prompt_limit = size_t{256} << 10;

// Works on the bytes of some rows, counted row by row, in pieces.
class RowsTask : public Task {
 public:
  RowsTask(size_t width, size_t height, bool in_one_piece)
      : Task(Kind::copy, in_one_piece ? 1 : (width * height + piece_bytes - 1) / piece_bytes),
        width_(width),
        bytes_(width * height) {}

  cudaError_t run(uint64_t first, uint64_t end, const Runner&) final {
    const size_t stop = end == units ? bytes_ : end * piece_bytes;
    for (size_t done = first * piece_bytes; done < stop;) {
      const size_t count = std::min(width_ - done % width_, stop - done);
      run_on(done / width_, done % width_, count);
      done += count;
    }
    return cudaSuccess;
  }

 private:
  virtual void run_on(size_t row, size_t column, size_t count) = 0;

  size_t width_, bytes_;
};

// Rows are counted through all the slices.
size_t row_offset(size_t row, size_t height, size_t pitch, size_t slice_pitch) {
  return row / height * slice_pitch + row % height * pitch;
}

class CopyTask final : public RowsTask {
 public:
  CopyTask(const Copy& rows, bool overlaps) : RowsTask(rows.width, rows.height * rows.depth, overlaps), rows_(rows) {}

  void stage_source() {
    const size_t count = rows_.height * rows_.depth;
    staged_.resize(rows_.width * count);
    for (size_t row = 0; row < count; ++row) std::memcpy(&staged_[row * rows_.width], source(row), rows_.width);
    rows_.from = staged_.data();
    rows_.from_pitch = rows_.width;
    rows_.from_slice_pitch = rows_.width * rows_.height;
    queued_bytes += staged_.size();
  }

 private:
  const char* source(size_t row) const {
    return static_cast<const char*>(rows_.from) +
           row_offset(row, rows_.height, rows_.from_pitch, rows_.from_slice_pitch);
  }

  void run_on(size_t row, size_t column, size_t count) override {
    char* target = static_cast<char*>(rows_.to) + row_offset(row, rows_.height, rows_.to_pitch, rows_.to_slice_pitch);
    std::memmove(target + column, source(row) + column, count);
    if (observer != nullptr) observer->note_written(target + column, count);
  }

  Copy rows_;
  std::vector<char> staged_;
};

class SetTask final : public RowsTask {
 public:
  SetTask(const cudaPitchedPtr& to, Pattern pattern, cudaExtent extent)
      : RowsTask(extent.width, extent.height * extent.depth, false),
        to_(to),
        height_(extent.height),
        pattern_(pattern) {}

 private:
  void run_on(size_t row, size_t column, size_t count) override {
    char* target = static_cast<char*>(to_.ptr) + row_offset(row, height_, to_.pitch, to_.pitch * to_.ysize);
    if (pattern_.bytes == 1) std::memset(target + column, static_cast<int>(pattern_.value), count);
    if (pattern_.bytes == 2) std::fill_n(reinterpret_cast<uint16_t*>(target + column), count / 2, pattern_.value);
    if (pattern_.bytes == 4) std::fill_n(reinterpret_cast<uint32_t*>(target + column), count / 4, pattern_.value);
    if (observer != nullptr) observer->note_written(target + column, count);
  }

  cudaPitchedPtr to_;
  size_t height_;
  Pattern pattern_;
};

// One end of a copy.
struct Side {
  uintptr_t begin, end;
  bool is_pageable;
  bool is_device;
  DeviceSet owners;  // The device whose memory it is, unless that is the stream's.
  bool is_read_only;
};

// Known memory must hold the rows. Unknown memory is taken on trust, unless it is said to be the device's.
Side check_side(const void* pointer, size_t pitch, size_t slice_pitch, cudaExtent extent, bool must_be_known,
                const Stream& stream) {
  require(pointer != nullptr);
  const auto begin = reinterpret_cast<uintptr_t>(pointer);
  const size_t span = multiply_add(slice_pitch, extent.depth - 1, multiply_add(pitch, extent.height - 1, extent.width));
  uintptr_t end = 0;
  require(!__builtin_add_overflow(begin, span, &end));
  if (observer != nullptr) observer->check_copied(pointer, span);
  const std::optional<Allocation> allocation = allocations().find(pointer);
  require(allocation ? allocation->has_room(pointer, span) : !must_be_known);
  const bool is_device = allocation && allocation->kind == MemoryKind::device;
  const bool is_foreign = is_device && allocation->home.device != stream.device;
  if (is_foreign) allocations().note_visitor(allocation->begin, stream.device);
  return {begin,
          end,
          !allocation,
          is_device,
          is_foreign ? only(allocation->home.device) : 0,
          allocation && allocation->is_read_only};
}

// A call without a stream also takes its turn in the default stream of each other device whose memory it touches.
Point submit(const std::shared_ptr<Stream>& stream, std::unique_ptr<Task> task, Timing timing, DeviceSet owners) {
  if (timing != Timing::synchronous || owners == 0) return scheduler().submit(stream, std::move(task));
  std::vector<std::shared_ptr<Stream>> others;
  for (int device = 0; device < device_count(); ++device) {
    if ((owners & only(device)) != 0) others.push_back(scheduler().default_stream(device));
  }
  for (const auto& other : others) {
    wait_in_stream(stream, scheduler().submit(other, std::make_unique<Task>(Task::Kind::mark)));
  }
  Point done = scheduler().submit(stream, std::move(task));
  for (const auto& other : others) wait_in_stream(other, done);
  return done;
}

}  // namespace

void set(const cudaPitchedPtr& to, Pattern pattern, cudaExtent extent, Timing timing, cudaStream_t handle) {
  if (is_captured(handle)) return capture_set(handle, to, pattern, extent);
  const std::shared_ptr<Stream> stream = find_stream(handle);
  if (is_empty(extent)) return;
  require(to.pitch >= extent.width && (extent.depth == 1 || to.ysize >= extent.height));
  const size_t slice_pitch = extent.depth == 1 ? 0 : multiply_add(to.pitch, to.ysize, 0);
  const Side side = check_side(to.ptr, to.pitch, slice_pitch, extent, true, *stream);
  require(!side.is_read_only);
  const Point done = submit(stream, std::make_unique<SetTask>(to, pattern, extent), timing, side.owners);
  if (timing == Timing::synchronous && !side.is_device) synchronize(done);
}

void copy(const Copy& rows, cudaMemcpyKind kind, Timing timing, cudaStream_t handle) {
  if (is_captured(handle)) return capture_copy(handle, rows, kind);
  const std::shared_ptr<Stream> stream = find_stream(handle);
  require(kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  const cudaExtent extent{rows.width, rows.height, rows.depth};
  if (is_empty(extent)) return;
  require(rows.to_pitch >= rows.width && rows.from_pitch >= rows.width, cudaErrorInvalidPitchValue);
  const bool both = kind == cudaMemcpyDeviceToDevice;
  const Side to =
      check_side(rows.to, rows.to_pitch, rows.to_slice_pitch, extent, both || kind == cudaMemcpyHostToDevice, *stream);
  const Side from = check_side(rows.from, rows.from_pitch, rows.from_slice_pitch, extent,
                               both || kind == cudaMemcpyDeviceToHost, *stream);
  require(!to.is_read_only);

  auto task = std::make_unique<CopyTask>(rows, to.begin < from.end && from.begin < to.end);
  bool waits = timing == Timing::synchronous ? !(to.is_device && from.is_device)
                                             : timing == Timing::asynchronous && to.is_pageable;
  if (from.is_pageable && !waits && timing != Timing::replayed) {
    waits = rows.width * rows.height * rows.depth > staging_limit;
    if (!waits) task->stage_source();
  }
  const Point done = submit(stream, std::move(task), timing, to.owners | from.owners);
  if (waits) return synchronize(done);
  // On a GPU, programs get away with soon writing to the source again.
  const bool is_upload = to.is_device && !from.is_device && !from.is_pageable && timing == Timing::asynchronous;
  if (is_upload && rows.width * rows.height * rows.depth <= prompt_limit) scheduler().wait_if_next(done);
}

}  // namespace lockstep::detail::runtime
