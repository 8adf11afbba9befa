// What a link with -rdc tells the runtime, if one of its kernels launches kernels. It includes nothing.
#pragma once

namespace lockstep {
namespace detail {
namespace children {

// A table of these ends with one that has no name.
struct LinkedKernel {
  const char* name;
  unsigned parameter_count, argument_bytes;
  bool is_parent;
};

// `module` is what ROCm knows the code by.
void add_linked_stub(void** module, const LinkedKernel* table, const void* stub, const char* name);
// Waits for the launches that may still need the table.
void remove_link(const LinkedKernel* table);

}  // namespace children
}  // namespace detail
}  // namespace lockstep
