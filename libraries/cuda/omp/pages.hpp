// The memory that cuMemCreate makes: a file in memory, which can be mapped at any address and by other processes.
#pragma once

#include <memory>

#include "../backend.hpp"

namespace lockstep::detail::cuda {

// That of NVIDIA's GPUs, which programs take for granted.
inline constexpr size_t granularity = size_t{2} << 20;

// It lives while the program holds its handle, or has it mapped.
struct Pages {
  CUmemAllocationProp properties{};
  size_t bytes = 0;
  uint64_t serial = 0;      // Also the handle.
  bool is_counted = false;  // Against the device's memory.
  // A process may have few files open. So the file stays open only if it can be exported, and new mappings copy this
  // one.
  void* original = nullptr;
  int file = -1;

  Pages() = default;
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages();
};

std::shared_ptr<Pages> find_pages(CUmemGenericAllocationHandle handle);

// Gives the program one more hold on them.
CUmemGenericAllocationHandle hold(const std::shared_ptr<Pages>& pages);

CUdevice device_at(const CUmemLocation& location);

std::optional<Extent> mapping_at(const void* pointer);

}  // namespace lockstep::detail::cuda
