// Images: what -ptx, -cubin, -fatbin and NVRTC write. All are one kind of text, which holds the device's side as IR.
#pragma once

#include <stdexcept>

#include "compiler/requests.hpp"
#include "sides.hpp"

namespace lockstep::detail::driver {

using requests::Outcome;

// An error for which a running program has a code of its own.
struct Refused : std::runtime_error {
  Refused(Outcome why, const std::string& message) : std::runtime_error(message), outcome(why) {}
  Outcome outcome;
};

// The IR of one file's device side, and the options that its lowering must keep to.
struct DeviceCode {
  std::string bitcode;
  Words flags;
};

// Applies the flags of a DeviceCode, or those that a running program passes.
KernelOptions with_flags(KernelOptions kernels, const Words& flags);
Words lasting_flags(const KernelOptions& kernels);

// A compilation with no source yet, of code for a shared library.
Compilation module_compilation(const Toolchain& toolchain, const KernelOptions& kernels);

// The front end's command for a device's side that has no host's side, and so reports warnings itself.
Side lone_device_side(const Toolchain& toolchain, const Compilation& compilation, const TemporaryFolder& folder);

// Reads one of Lockstep's images, PTX, NVIDIA's fat binary, or an object or archive built with -dc. `kernels` is for
// PTX.
std::vector<DeviceCode> read_image(const Toolchain& toolchain, const KernelOptions& kernels, std::string_view image);

// The parts as one module, in files of `folder`.
struct JoinedCode {
  std::string host, device;
  std::string symbols;
  Words flags;
};

// `open` may lack definitions, which a later link brings.
enum class Closure { open, whole, for_loading };
JoinedCode join(const Toolchain& toolchain, const std::vector<DeviceCode>& parts, Closure closure,
                const TemporaryFolder& folder);

std::string make_image(const Toolchain& toolchain, const std::vector<DeviceCode>& parts, Closure closure);
std::string link_images(const Toolchain& toolchain, const KernelOptions& kernels, const Words& images);

// Compiles a .cu file, and gives the text of its image.
std::string compile_to_image(const Toolchain& toolchain, const Compilation& compilation, Closure closure);

}  // namespace lockstep::detail::driver
