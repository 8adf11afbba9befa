// The objects that a program holds handles to. A handle is never reused, so a stale one gives an error.
#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>

#include "calls.hpp"

namespace lockstep::detail::runtime {

template <class Handle, class Object>
class Handles {
 public:
  Handle add(std::shared_ptr<Object> object) {
    const std::lock_guard lock(mutex_);
    const auto handle = reinterpret_cast<Handle>(last_ += 16);  // NOLINT(performance-no-int-to-ptr)
    objects_.emplace(handle, std::move(object));
    return handle;
  }

  std::shared_ptr<Object> find(Handle handle) {
    const std::lock_guard lock(mutex_);
    const auto entry = objects_.find(handle);
    require(entry != objects_.end(), cudaErrorInvalidResourceHandle);
    return entry->second;
  }

  void remove(Handle handle) {
    const std::lock_guard lock(mutex_);
    require(objects_.erase(handle) != 0, cudaErrorInvalidResourceHandle);
  }

  void remove_all_of(int device) {
    const std::lock_guard lock(mutex_);
    for (auto entry = objects_.begin(); entry != objects_.end();) {
      entry = entry->second->device == device ? objects_.erase(entry) : std::next(entry);
    }
  }

 private:
  std::mutex mutex_;
  std::unordered_map<Handle, std::shared_ptr<Object>> objects_;
  uintptr_t last_ = 4096;
};

}  // namespace lockstep::detail::runtime
