// Reads the command line, for the `lockstep` tool and for programs with cases of their own.
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <iostream>
#include <limits>
#include <string_view>

#include <lockstep/backend/name.hpp>

#include "../text/encoding.hpp"
#include "../text/table.hpp"
#include "build_info.hpp"
#include "commands.hpp"

namespace lockstep::detail::tool {
namespace {

// Decimal digits or 2^N. CLI11's own conversion would read 010 as 8, and -1 as the largest number.
std::uint64_t parse_number(const char* option, const std::string& text, std::uint64_t least, std::uint64_t most) {
  const bool is_power = text.rfind("2^", 0) == 0;
  const char* end = text.data() + text.size();
  std::uint64_t value = 0;
  const auto [stop, error] = std::from_chars(text.data() + (is_power ? 2 : 0), end, value);
  if (error == std::errc() && stop == end && (!is_power || value < 64)) {
    if (is_power) value = std::uint64_t{1} << value;
    if (value >= least && value <= most) return value;
  }
  throw std::runtime_error(std::string(option) + " is '" + text + "'; give a whole number from " +
                           std::to_string(least) + " to " + format_size(most) + ", in digits or as 2^N");
}

void add_run_options(CLI::App& command, RunOptions& options) {
  command.add_option("FILTER", options.filters, "Take the cases whose names contain one of these; * matches anything")
      ->type_name("");
  const auto set_json = [&options](const std::string& path) { options.json_path = path; };
  command.add_option_function<std::string>("--json", set_json, "Write the results, for `compare`")->type_name("FILE");
  const auto set_seed = [&options](const std::string& text) {
    options.seed = parse_number("--seed", text, 0, std::numeric_limits<std::uint32_t>::max());
  };
  command.add_option_function<std::string>("--seed", set_seed, "Choose other inputs (default 1)")->type_name("N");
  command.add_flag("--managed", options.managed, "Also run the cases that use managed memory");
  command.add_flag("--list", options.list, "Name the cases and run nothing")->excludes("--json");
}

// Each --size takes one word, so that a filter may follow it.
void add_size_option(CLI::App& command, std::vector<std::size_t>& lengths) {
  const auto add = [&lengths](const std::string& list) {
    for (std::size_t begin = 0, end = 0; end != list.size() || begin == 0; begin = end + 1) {
      end = std::min(list.find(',', begin), list.size());
      lengths.push_back(parse_number("--size", list.substr(begin, end - begin), 1, std::uint64_t{1} << 40));
    }
  };
  command
      .add_option_function<std::string>("--size", add,
                                        "Elements in an array (default " + format_size(default_streaming_size) + ')')
      ->type_name("N,...")
      ->trigger_on_parse();
}

// The same steps on every device, so that files share them.
void add_sweep(std::vector<std::size_t>& lengths) {
  const std::size_t largest = *std::max_element(lengths.begin(), lengths.end());
  for (std::size_t length = 4096; length < largest; length *= 4) lengths.push_back(length);
}

double parse_percent(const std::string& text) {
  const char* end = text.data() + text.size() - (!text.empty() && text.back() == '%' ? 1 : 0);
  double value = 0;
  const auto [stop, error] = std::from_chars(text.data(), end, value, std::chars_format::fixed);
  if (error == std::errc() && stop == end && std::isfinite(value) && !std::signbit(value)) return value;
  throw std::runtime_error("--fail-if-slower is '" + text + "'; give a percentage of zero or more, such as 5 or 2.5");
}

double parse_bound(const std::string& option, const std::string& text) {
  const char* end = text.data() + text.size();
  double value = 0;
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error == std::errc() && stop == end && std::isfinite(value) && !std::signbit(value)) return value;
  throw std::runtime_error(option + " is '" + text + "'; give a number of zero or more, such as 1e-6");
}

void add_tolerance_options(CLI::App& command, Tolerance& tolerance) {
  const auto add = [&](const char* name, const char* type, const char* what,
                       const std::function<void(const std::string&)>& set) {
    command.add_option_function<std::string>(name, set, what)->type_name(type);
  };
  add("--rtol", "X", "Recordings: allow a difference of X times the first file's value",
      [&tolerance](const std::string& text) { tolerance.relative = parse_bound("--rtol", text); });
  add("--atol", "X", "Recordings: allow a difference of X more",
      [&tolerance](const std::string& text) { tolerance.absolute = parse_bound("--atol", text); });
  add("--ulp", "N", "Recordings: allow values that are N representable numbers apart",
      [&tolerance](const std::string& text) {
        tolerance.ulp = parse_number("--ulp", text, 0, std::uint64_t{1} << 53);
      });
  add("--type", "TYPE", "Recordings: the type of memory that no kernel's parameters tell",
      [&tolerance](const std::string& text) {
        tolerance.assumed_type = find_number_type(text);
        if (tolerance.assumed_type != nullptr) return;
        throw std::runtime_error("--type is '" + text + "'; give f16, bf16, f32, f64, i8 to i64, or u8 to u64");
      });
  for (const char* bound : {"--rtol", "--atol", "--ulp"}) command.get_option(bound)->excludes("--exact");
}

void add_compare_options(CLI::App& command, CompareOptions& options) {
  command.add_option("FILE", options.paths, "Two or more files written by --json or --record, or one for a report")
      ->type_name("");
  command.add_flag("--exact", options.exact, "Fail unless every digest is identical");
  add_tolerance_options(command, options.tolerance);
  const auto add_report = [&](const char* name, std::optional<std::string>& path, const std::string& what) {
    const auto set_path = [&path](const std::string& text) { path = text; };
    command.add_option_function<std::string>(name, set_path, what + "; - is standard output")->type_name("FILE");
  };
  add_report("--html", options.html_path, "Write a page with tables and charts");
  add_report("--markdown", options.markdown_path, "Write a summary in Markdown");
  add_report("--csv", options.csv_path, "Write the figures as CSV");
  const auto set_slowdown = [&options](const std::string& text) { options.allowed_slowdown = parse_percent(text); };
  command
      .add_option_function<std::string>("--fail-if-slower", set_slowdown,
                                        "Fail if a later file is this much slower than the first, beyond the spread")
      ->type_name("PERCENT");
}

// The program to emulate is the first word that is no option. What follows it is its own, so CLI11 must not see it.
int count_own_words(int argc, const char* const* argv) {
  if (argc < 2 || std::string_view(argv[1]) != "emulate") return argc;
  int count = 2;
  while (count < argc && argv[count][0] == '-') count += std::string_view(argv[count]) == "--devices" ? 2 : 1;
  return std::min(count, argc);
}

CLI::App* add_emulate(CLI::App& app, std::optional<std::uint64_t>& devices) {
  CLI::App* command = app.add_subcommand("emulate", "Run a HIP program on emulated AMD GPUs");
  command->footer("The program and its arguments follow the options, as in `lockstep emulate --devices 2 ./app`.");
  const auto set_devices = [&devices](const std::string& text) { devices = parse_number("--devices", text, 1, 64); };
  command->add_option_function<std::string>("--devices", set_devices, "How many (default LOCKSTEP_DEVICES, or 1)")
      ->type_name("N");
  return command;
}

int run(const Program& program, const Cases& cases, int argc, const char* const* argv) {
  CLI::App app("Verifies and times kernels, and compares results between machines.", program.name);
  app.set_version_flag("--version", std::string("lockstep ") + lockstep_version + " (" + backend_name() + ')');
  app.require_subcommand(0, 1);

  RunOptions options;
  options.program = program;
  if (::isatty(STDERR_FILENO) != 0) options.terminal = &std::cerr;
  CLI::App* devices = app.add_subcommand("devices", "Describe each device");
  CLI::App* verify = app.add_subcommand("verify", "Check every kernel against a higher-precision reference");
  add_run_options(*verify, options);
  CLI::App* bench = app.add_subcommand("bench", "Verify kernels, then time them beside their peers");
  add_run_options(*bench, options);
  add_size_option(*bench, options.lengths);
  bool sweeps = false;
  bench->add_flag("--sweep", sweeps, "Also time every power of 4 from 2^12 up to the largest size");
  bench->add_flag_callback("--no-peers", [&options] { options.peers = false; }, "Time the cases without their peers");
  bench->add_flag_callback(
      "--no-peaks", [&options] { options.peaks = false; }, "Leave the device's peaks out of the result file");

  CompareOptions compare_options;
  CLI::App* compare = app.add_subcommand("compare", "Lay result files side by side");
  add_compare_options(*compare, compare_options);

  std::optional<std::uint64_t> emulated_devices;
  const CLI::App* emulate = program.is_installed ? add_emulate(app, emulated_devices) : nullptr;
  const CLI::App* env =
      program.is_installed ? app.add_subcommand("env", "Print the shell's commands that make Lockstep the CUDA Toolkit")
                           : nullptr;
  const int own_words = count_own_words(argc, argv);

  try {
    app.parse(own_words, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw std::runtime_error(std::string(error.what()) + "; see `" + program.name + " --help`");
  }
  if (emulate != nullptr && emulate->parsed()) emulate_command({argv + own_words, argv + argc}, emulated_devices);
  if (options.lengths.empty()) options.lengths = {default_streaming_size};
  if (sweeps) add_sweep(options.lengths);
  if (devices->parsed()) return devices_command(std::cout);
  if (env != nullptr && env->parsed()) return env_command(std::cout);
  if (verify->parsed()) return verify_command(cases, options, std::cout);
  if (bench->parsed()) return bench_command(cases, options, std::cout);
  if (compare->parsed()) return compare_command(compare_options, std::cout, std::cerr);
  std::cerr << app.help();
  return exit_not_run;
}

}  // namespace

int run_command_line(const Program& program, const Cases& cases, int argc, const char* const* argv) {
  try {
    const int status = run(program, cases, argc, argv);
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    return status;
  } catch (const std::exception& error) {
    std::cerr << program.name << ": " << printable(error.what()) << '\n';
    return exit_not_run;
  }
}

}  // namespace lockstep::detail::tool
