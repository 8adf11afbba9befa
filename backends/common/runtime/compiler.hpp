// Runs lockstep-cc on behalf of the program.
#pragma once

#include "../../../compiler/requests.hpp"

namespace lockstep::detail::runtime {

// What the objects of nvcc and of ROCm's compiler hand to their runtimes.
struct FatBinaryWrapper {
  uint32_t magic, version;
  const void* binary;
};

struct Reply {
  requests::Outcome outcome;
  requests::Texts outputs;
};

// Appends the compiler's messages to the log. Throws a Failure if there is no compiler to run.
Reply ask_compiler(requests::Request request, const requests::Texts& inputs, std::string& log);

// The outputs for a request about images. Any other outcome throws a Failure.
requests::Texts compile_images(requests::Request request, const requests::Texts& images, std::string& log);

// The backend defines this: lockstep-cc's flags for code that is to run in this program.
requests::Texts flags_of_program(requests::Request request);

}  // namespace lockstep::detail::runtime
