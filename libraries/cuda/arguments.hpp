// The arguments of a launch.
#pragma once

#include <vector>

namespace lockstep::detail::cuda {

// The address of each argument, of which a launch gives either a list or, in `extra`, one buffer.
class Arguments {
 public:
  Arguments(const void* function, void** listed, void** extra);
  void** addresses() { return listed_ != nullptr ? listed_ : found_.data(); }

 private:
  void** listed_;
  std::vector<char> values_;
  std::vector<void*> found_;
};

}  // namespace lockstep::detail::cuda
