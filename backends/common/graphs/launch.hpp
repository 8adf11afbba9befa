// A kernel's launch as a graph keeps it.
#pragma once

#include <cuda_runtime.h>

#include <vector>

namespace lockstep::detail::runtime {

struct Signature {
  const char* name;
  std::vector<size_t> offsets, sizes;

  size_t bytes() const { return sizes.empty() ? 0 : offsets.back() + sizes.back(); }
};

// The backend defines this. It throws for what is no kernel.
Signature signature_of(const void* kernel);

// A copy of a launch's arguments. Programs keep and even change the addresses that a node gives them, so an assignment
// stays in the same place if it can, and a copy starts from the bytes.
class Arguments {
 public:
  Arguments(const Signature& signature, void* const* addresses);
  Arguments(const Arguments& other) { *this = other; }
  Arguments& operator=(const Arguments& other);
  ~Arguments() = default;

  void** addresses() const { return addresses_.data(); }

 private:
  struct alignas(64) Line {
    char bytes[64];
  };

  void point_at_lines();

  std::vector<Line> lines_;
  std::vector<size_t> offsets_;
  mutable std::vector<void*> addresses_;
};

struct Launch {
  const void* kernel;
  dim3 grid, block;
  size_t shared_bytes;
  Arguments arguments;
  bool is_cooperative = false;
  int priority = 0;
};

}  // namespace lockstep::detail::runtime
