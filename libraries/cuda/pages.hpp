// The handles of the memory that cuMemCreate makes, and the addresses at which it is mapped.
#pragma once

#include "backend.hpp"
#include "page_tables.hpp"

namespace lockstep::detail::cuda {

// That of NVIDIA's GPUs, which programs take for granted.
inline constexpr size_t granularity = size_t{2} << 20;

std::shared_ptr<Pages> find_pages(CUmemGenericAllocationHandle handle);

// Gives the program one more hold on them.
CUmemGenericAllocationHandle hold(const std::shared_ptr<Pages>& pages);

CUdevice device_at(const CUmemLocation& location);

std::optional<Extent> mapping_at(const void* pointer);

}  // namespace lockstep::detail::cuda
