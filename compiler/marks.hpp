// How the front end describes a file's two modules of IR to the passes: the names of attributes and metadata.
#pragma once

namespace lockstep::detail::marks {

// On the host's function that launches a kernel, and on the device's that runs one of its threads. The value is a key
// that the two share. The second takes a pointer to the packed arguments.
inline constexpr const char* stub = "lockstep-stub";
inline constexpr const char* kernel = "lockstep-kernel";

// On either side's function for a kernel, even if another file defines it. The value is the kernel's unqualified name.
inline constexpr const char* identifier = "lockstep-identifier";

// Metadata of the device's function, with these operands and then one for each parameter.
inline constexpr const char* description = "lockstep.description";
enum Description : unsigned {
  signature,
  parameter_types,
  thread_limit,
  resident_blocks,
  argument_bytes,
  first_parameter
};
enum Parameter : unsigned { offset, bytes, alignment, is_data_pointer, is_restrict };

// On a function or a variable of the device's module that is the device's own. Any other that is only declared there
// belongs to the host or to a library.
inline constexpr const char* device = "lockstep-device";

// On a variable that the source declares __device__, __constant__ or __managed__: that word, and the variable's name.
inline constexpr const char* space = "lockstep-space";
inline constexpr const char* name = "lockstep-name";

// The text of an asm statement that is PTX begins with this, and then has its place in the source on a line of its own.
// Its lines end in carriage returns.
inline constexpr const char* ptx = "lockstep-ptx ";
// In place of the PTX, this and a message, if the front end has found it wrong.
inline constexpr const char* ptx_error = "lockstep-error ";

// The names of the headers' functions that the PTX reader may call begin with this.
inline constexpr const char* ptx_library = "lockstep_ptx_";

// The section in which an object that was built with -rdc holds its device's module.
inline constexpr const char* device_section = ".lockstep.device";

// Each of NVRTC's name expressions is the value of a variable whose name begins with this. The front end writes their
// symbols to a file that is named after the device's module.
inline constexpr const char* name_expression = "lockstep_name_expression_";
inline constexpr const char* lowered_names_suffix = ".names";

// On hip, the name in the code object of the last parameter of a kernel that launches kernels. The runtime adds it.
inline constexpr const char* parent_parameter = "lockstep.parent";

// The host's module calls these. The first takes a stub and the addresses of its arguments, and the second the name of
// a device function that the host has called.
inline constexpr const char* launch = "lockstep_launch";
inline constexpr const char* called_on_host = "lockstep_called_on_host";

}  // namespace lockstep::detail::marks
