// Makes one program of a file that was preprocessed twice: without __CUDA_ARCH__ for the host, and with it.
//
//   A kernel, a device function or a device lambda    takes the device's text.
//   A host function                                   takes the host's.
//   A function of both sides                          gets both bodies, and asks in_kernel() which to run.
//   A constant or a type with two meanings            gets a second name, which the device's text uses.
//   What only one side declares                       is kept.
#pragma once

#include <string>
#include <string_view>

namespace lockstep::detail::frontend {

// The result is still preprocessed CUDA. Throws rewriter::SourceError.
std::string merge_sides(std::string_view for_host, std::string_view for_device);

}  // namespace lockstep::detail::frontend
