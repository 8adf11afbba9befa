// What nvidia-smi can tell of a device. NVML must be initialised.
#pragma once

#include <string>

namespace lockstep::detail::smi {

struct Field {
  std::string name;   // As a heading gives it.
  std::string alias;  // Another name in a query, if it has one.
  std::string unit;
  std::string (*read)(unsigned device);  // Gives an empty text for what the device does not report.
};

// Throws, with the names that are offered, for any other.
const Field& field_named(const std::string& name);

// The value, or [N/A].
std::string read_field(const Field& field, unsigned device, bool with_unit);

unsigned count_devices();
std::string driver_version();

// The names of all fields, with commas between them.
std::string field_names();

}  // namespace lockstep::detail::smi
