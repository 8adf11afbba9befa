// The links with -rdc in which kernels launch kernels, and the answers that those kernels read.
#pragma once

#include <optional>

#include "../frontend/linked_kernels.hpp"
#include "../frontend/request_log.hpp"
#include "rocm.hpp"

extern "C" void __hipRegisterFunction(void**, const void*, const char*, const char*, unsigned, void*, void*, void*,
                                      void*, int*);

namespace lockstep::detail::children {

struct LinkedStub {
  const LinkedKernel* table;
  const LinkedKernel* kernel;
};

// Empty unless the kernel is a parent.
std::optional<LinkedStub> find_parent(const void* stub);

bool has_parents();

// For the device in use, and up to date. They stay where they are.
const Answers& answers_for(const LinkedKernel* table);

// Makes answers_for ask about the kernels again.
void note_changed_kernel_attributes();

// Zeroed memory that the host and all devices see at once, and that the recorder does not take for the program's.
void* allocate_coherent(size_t bytes);

}  // namespace lockstep::detail::children
