// The tool's commands. Each returns the exit status, or throws if it cannot do its work at all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include <lockstep/detail/command_line.hpp>

#include "../cases/case.hpp"
#include "../recordings/values.hpp"

namespace lockstep::detail::tool {

constexpr int exit_passed = 0;
constexpr int exit_failed = 1;
constexpr int exit_not_run = 2;

struct RunOptions {
  Program program{"lockstep", "", ""};
  std::vector<std::string> filters;
  std::optional<std::string> json_path;
  std::uint32_t seed = 1;
  bool managed = false;
  bool list = false;
  bool peers = true;
  bool peaks = true;
  std::vector<std::size_t> lengths;  // Of a streaming array, for `bench`.
  std::ostream* terminal = nullptr;  // Where progress goes, if anywhere.
};

struct CompareOptions {
  std::vector<std::string> paths;
  bool exact = false;
  Tolerance tolerance;                     // For recordings.
  std::optional<double> allowed_slowdown;  // In percent.
  // "-" is standard output.
  std::optional<std::string> html_path;
  std::optional<std::string> markdown_path;
  std::optional<std::string> csv_path;
};

// Throws, with the runtime's reason, unless there is a device.
void require_device();

int devices_command(std::ostream& out);
int env_command(std::ostream& out);
int verify_command(const Cases& cases, const RunOptions& options, std::ostream& out);
int bench_command(const Cases& cases, const RunOptions& options, std::ostream& out);
int compare_command(const CompareOptions& options, std::ostream& out, std::ostream& errors);

// The process becomes the command's.
[[noreturn]] void emulate_command(std::vector<std::string> command, std::optional<std::uint64_t> devices);

}  // namespace lockstep::detail::tool
