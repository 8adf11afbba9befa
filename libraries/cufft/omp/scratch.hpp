// Memory for intermediate results. It is kept between calls, since fresh pages cost as much as a transform.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

namespace lockstep::detail::cufft {

// Aligned for any vector, and not initialised.
class Scratch {
 public:
  template <class T>
  T* at_least(size_t count) {
    const size_t needed = count * sizeof(T) / sizeof(Line) + 1;
    if (needed > size_) {
      lines_.reset(new Line[needed]);
      size_ = needed;
    }
    return reinterpret_cast<T*>(lines_.get());
  }

 private:
  struct alignas(64) Line {
    char bytes[64];
  };

  std::unique_ptr<Line[]> lines_;
  size_t size_ = 0;
};

// Lends a plan's large buffers to the calls that run at the same time.
class ScratchPool {
 public:
  template <class Body>
  void lend(const Body& body) {
    Scratch scratch = take();
    body(scratch);
    const std::lock_guard lock(mutex_);
    free_.push_back(std::move(scratch));
  }

 private:
  Scratch take() {
    const std::lock_guard lock(mutex_);
    if (free_.empty()) return {};
    Scratch scratch = std::move(free_.back());
    free_.pop_back();
    return scratch;
  }

  std::mutex mutex_;
  std::vector<Scratch> free_;
};

}  // namespace lockstep::detail::cufft
