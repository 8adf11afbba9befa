// nvidia-smi's common queries, answered for Lockstep's devices, in the forms that scripts read.
#include <getopt.h>
#include <nvml.h>

#include <cstdlib>
#include <iostream>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <vector>

#include <lockstep/backend/name.hpp>

#include "smi_fields.hpp"

namespace lockstep::detail::smi {
namespace {

using Devices = std::vector<unsigned>;

// Scripts know NVIDIA's statuses.
constexpr int exit_bad_argument = 2, exit_not_found = 6, exit_other = 255;

constexpr const char* usage = R"(Usage: nvidia-smi [OPTIONS]
Lockstep's stand-in for NVIDIA's tool. It describes Lockstep's devices, and changes nothing.

  -L, --list-gpus                      one line for each device
  -i, --id=ID,...                      only these devices: by index, UUID or PCI address
  --query-gpu=FIELD,...                these fields of each device
  --format=csv[,noheader][,nounits]    the form of their table
  --version, -h, --help

The fields: )";

struct Request {
  int action = 0;  // The letter of its option.
  std::optional<std::string> ids;
  std::vector<const Field*> fields;
  bool is_csv = false, has_header = true, has_units = true;
};

std::vector<std::string> parts_of(const std::string& list) {
  std::vector<std::string> parts;
  std::istringstream text(list);
  for (std::string part; std::getline(text >> std::ws, part, ',');) parts.push_back(part);
  return parts;
}

void take_format(const std::string& list, Request& request) {
  for (const std::string& part : parts_of(list)) {
    if (part != "csv" && part != "noheader" && part != "nounits")
      throw std::invalid_argument("--format takes csv, noheader and nounits, not '" + part + "'");
    request.is_csv |= part == "csv";
    request.has_header &= part != "noheader";
    request.has_units &= part != "nounits";
  }
}

Request parse(int argc, char** argv) {
  const option options[] = {{"list-gpus", no_argument, nullptr, 'L'},       {"id", required_argument, nullptr, 'i'},
                            {"query-gpu", required_argument, nullptr, 'G'}, {"format", required_argument, nullptr, 'F'},
                            {"version", no_argument, nullptr, 'V'},         {"help", no_argument, nullptr, 'h'},
                            {"help-query-gpu", no_argument, nullptr, 'h'},  {}};
  const auto refusal = [](const std::string& word) {
    return std::invalid_argument("'" + word + "' is not offered by Lockstep's stand-in; --help lists what is");
  };
  Request request;
  for (int word = optind, letter = 0; (letter = getopt_long(argc, argv, "+:Li:h", options, nullptr)) != -1;
       word = optind) {
    if (letter == '?') throw refusal(argv[word]);
    if (letter == ':') throw std::invalid_argument("'" + std::string(argv[word]) + "' needs a value");
    if (letter == 'i') {
      request.ids = optarg;
    } else if (letter == 'F') {
      take_format(optarg, request);
    } else {
      request.action = letter;
    }
    if (letter != 'G') continue;
    for (const std::string& name : parts_of(optarg)) request.fields.push_back(&field_named(name));
  }
  if (optind < argc) throw refusal(argv[optind]);
  if (request.action == 'G' && (!request.is_csv || request.fields.empty()))
    throw std::invalid_argument("--query-gpu needs a field, and --format=csv");
  return request;
}

std::string value_of(const char* name, unsigned device) { return read_field(field_named(name), device, false); }

// None if an id names no device.
Devices choose_devices(const std::optional<std::string>& ids) {
  Devices devices;
  const unsigned count = count_devices();
  for (unsigned device = 0; !ids && device < count; ++device) devices.push_back(device);
  for (const std::string& id : parts_of(ids.value_or(""))) {
    unsigned device = 0;
    nvmlDevice_t handle = nullptr;
    if (nvmlDeviceGetHandleByUUID(id.c_str(), &handle) == NVML_SUCCESS ||
        nvmlDeviceGetHandleByPciBusId(id.c_str(), &handle) == NVML_SUCCESS) {
      nvmlDeviceGetIndex(handle, &device);
    } else {
      while (device < count && std::to_string(device) != id) ++device;
    }
    if (device == count) return {};
    devices.push_back(device);
  }
  return devices;
}

void print_query(const Request& request, const Devices& devices) {
  const auto print_row = [&](const auto& cell) {
    for (size_t i = 0; i < request.fields.size(); ++i) std::cout << (i == 0 ? "" : ", ") << cell(*request.fields[i]);
    std::cout << '\n';
  };
  if (request.has_header)
    print_row([](const Field& field) { return field.name + (field.unit.empty() ? "" : " [" + field.unit + ']'); });
  for (const unsigned device : devices)
    print_row([&](const Field& field) { return read_field(field, device, request.has_units); });
}

void print_identity() {
  std::cout << "This is not NVIDIA's tool: Lockstep " LOCKSTEP_VERSION " answers for its " << backend_name()
            << " backend.\n";
}

void print_summary(const Devices& devices) {
  print_identity();
  const std::string version = driver_version();
  std::cout << "| NVIDIA-SMI " << version << "    Driver Version: " << version << "    CUDA Version: " << version
            << " |\n";
  for (const unsigned device : devices) {
    std::cout << "| " << device << "  " << value_of("name", device) << " | " << value_of("pci.bus_id", device) << " | "
              << value_of("memory.used", device) << "MiB / " << value_of("memory.total", device) << "MiB |\n";
  }
}

void print_versions() {
  for (const char* label :
       {"NVIDIA-SMI version  ", "NVML version        ", "DRIVER version      ", "CUDA Version        "})
    std::cout << label << ": " << driver_version() << '\n';
  print_identity();
}

int answer(const Request& request) {
  if (request.action == 'h') return std::cout << usage << field_names() << '\n', 0;
  // NVIDIA's tool shows all devices, and scripts choose the visible ones from its answer.
  unsetenv("CUDA_VISIBLE_DEVICES");
  nvmlInit();
  if (request.action == 'V') return print_versions(), 0;

  const Devices devices = choose_devices(request.ids);
  if (devices.empty()) {
    std::cerr << "No devices were found" << (request.ids ? " for '" + *request.ids + "'" : "") << " on Lockstep's "
              << backend_name() << " backend\n";
    return exit_not_found;
  }
  if (request.action == 'G') return print_query(request, devices), 0;
  if (request.action != 'L') return print_summary(devices), 0;
  for (const unsigned device : devices)
    std::cout << "GPU " << device << ": " << value_of("name", device) << " (UUID: " << value_of("uuid", device)
              << ")\n";
  return 0;
}

}  // namespace
}  // namespace lockstep::detail::smi

int main(int argc, char** argv) {
  using namespace lockstep::detail::smi;
  try {
    return answer(parse(argc, argv));
  } catch (const std::exception& error) {
    std::cerr << "nvidia-smi: error: " << error.what() << '\n';
    return dynamic_cast<const std::invalid_argument*>(&error) != nullptr ? exit_bad_argument : exit_other;
  }
}
