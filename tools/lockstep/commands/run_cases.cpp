// `verify` and `bench`, which differ only in the cases they take, what they do with one, and the columns they print.
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <stdexcept>
#include <thread>

#include <lockstep/core.hpp>

#include "../report/figures.hpp"
#include "../results/files.hpp"
#include "../results/format.hpp"
#include "../run/bench.hpp"
#include "../run/peaks.hpp"
#include "../run/verify.hpp"
#include "../text/encoding.hpp"
#include "../text/table.hpp"
#include "build_info.hpp"
#include "commands.hpp"

namespace lockstep::detail::tool {
namespace {

struct Mode {
  std::string command;
  bool (*takes)(const Case&);
  std::function<CaseResult(const Case&, const Progress&)> run;
  // The columns after the name and the status, for each line of a case.
  std::vector<Row> (*lines)(const CaseResult&);
  Row headings;
  std::vector<std::size_t> widths;
  bool measures_peaks = false;
};

bool matches(const std::string& filter, const Case& candidate) {
  return ::fnmatch(('*' + filter + '*').c_str(), candidate.name.c_str(), 0) == 0;
}

std::vector<const Case*> select(const Cases& cases, const RunOptions& options, const Mode& mode) {
  const std::vector<std::string> filters = options.filters.empty() ? std::vector<std::string>{""} : options.filters;
  for (const std::string& filter : filters) {
    bool matched = false;
    bool runs = false;
    for (const Case& candidate : cases) {
      if (!mode.takes(candidate) || !matches(filter, candidate)) continue;
      matched = true;
      runs |= !candidate.uses_managed_memory || options.managed || options.list;
    }
    if (!matched) {
      throw std::runtime_error("no case matches '" + filter + "'; `" + options.program.name + ' ' + mode.command +
                               " --list` names them");
    }
    if (!runs) throw std::runtime_error("every case that matches '" + filter + "' uses managed memory; add --managed");
  }
  std::vector<const Case*> selected;
  for (const Case& candidate : cases) {
    const auto wants = [&](const std::string& filter) { return matches(filter, candidate); };
    if (mode.takes(candidate) && std::any_of(filters.begin(), filters.end(), wants)) selected.push_back(&candidate);
  }
  return selected;
}

Results describe_run(const Program& program, const std::string& command) {
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  std::array<char, 32> created{};
  std::strftime(created.data(), created.size(), "%Y-%m-%dT%H:%M:%SZ", ::gmtime_r(&now, &utc));
  const DeviceProperties device = device_properties(current_device());
  return {lockstep_version,
          command,
          created.data(),
          backend_name(),
          device.name,
          program.compiler,
          program.flags,
          {},
          {static_cast<std::uint64_t>(device.multiprocessors), device.global_memory_bytes, device.l2_cache_bytes,
           std::thread::hardware_concurrency()}};
}

// The cases are worth timing even without them.
void add_peaks(Results& results, std::ostream& out) {
  try {
    results.peaks = measure_peaks();
    out << "Measured peaks: " << spell_peaks(results) << '\n';
  } catch (const std::exception& failure) {
    ignore(cudaGetLastError());
    out << "The peaks could not be measured, so reports will give no shares of them: " << printable(failure.what())
        << '\n';
  }
}

// Replaces the terminal's last line.
void show_progress(const RunOptions& options, const std::string& text) {
  if (options.terminal != nullptr) *options.terminal << "\r\x1b[K" << shortened(text, 76) << std::flush;
}

// Prints each peer that failed, and counts them.
std::size_t report_failed_peers(const CaseResult& result, std::ostream& out) {
  std::size_t failed = 0;
  for (const Timing& timing : result.timings) {
    for (const PeerResult& peer : timing.peers) {
      if (peer.passed) continue;
      out << "  " << printable(peer.name + ": " + peer.message) << '\n';
      ++failed;
    }
  }
  return failed;
}

int run_cases(const Cases& cases, const RunOptions& options, const Mode& mode, std::ostream& out) {
  const std::vector<const Case*> selected = select(cases, options, mode);
  if (options.list) {
    for (const Case* listed : selected) out << listed->name << '\n';
    return exit_passed;
  }
  if (options.json_path) require_writable(*options.json_path);
  require_device();
  if (mode.command == "bench" && is_emulated(device_properties(current_device()))) {
    throw std::runtime_error(
        "bench refuses an emulated device, whose times say nothing about a GPU; use `verify` here, "
        "and run `bench` on a real device");
  }
  Results results = describe_run(options.program, mode.command);
  out << printable(results.backend + ", " + results.device) << ", seed " << options.seed << '\n' << std::flush;
  if (mode.measures_peaks) add_peaks(results, out);
  out << '\n';

  std::vector<std::size_t> widths = {4, 7};
  for (const Case* next : selected) widths[0] = std::max(widths[0], next->name.size());
  widths.insert(widths.end(), mode.widths.begin(), mode.widths.end());
  const auto print = [&](const std::string& name, const char* status, Row cells) {
    cells.insert(cells.begin(), {name, status});
    print_row(out, cells, widths);
  };
  print("case", "status", mode.headings);

  std::size_t started = 0;
  std::size_t failed = 0;
  std::size_t failed_peers = 0;
  std::string broke_device;  // A kernel's fault stays with the process.
  for (const Case* next : selected) {
    const std::string label =
        '[' + std::to_string(++started) + '/' + std::to_string(selected.size()) + "] " + next->name;
    if (next->uses_managed_memory && !options.managed) {
      print(next->name, "skipped", {"uses managed memory: add --managed to run it"});
      continue;
    }
    if (!broke_device.empty()) {
      print(next->name, "skipped", {"the device failed in " + broke_device});
      continue;
    }
    out.flush();
    show_progress(options, label);
    CaseResult result = mode.run(
        *next, [&](const std::string& step) { show_progress(options, std::string(label).append(": ").append(step)); });
    show_progress(options, "");
    for (const Row& cells : mode.lines(result)) print(result.name, "passed", cells);
    if (!result.outcome.passed) {
      print(result.name, "FAILED", {});
      out << "  " << printable(result.outcome.message) << '\n';
      ++failed;
    }
    failed_peers += report_failed_peers(result, out);
    if (failed + failed_peers != 0 && cudaDeviceSynchronize() != cudaSuccess) broke_device = next->name;
    results.cases.push_back(std::move(result));
  }

  out << '\n' << format_cases(selected.size()) << ": " << results.cases.size() - failed << " passed";
  if (failed != 0) out << ", " << failed << " FAILED";
  if (results.cases.size() != selected.size()) out << ", " << selected.size() - results.cases.size() << " skipped";
  if (failed_peers != 0) out << "; peers that FAILED: " << failed_peers;
  out << '\n' << std::flush;
  if (options.json_path) write_file(*options.json_path, to_json(results));
  return failed + failed_peers == 0 ? exit_passed : exit_failed;
}

std::vector<Row> verify_lines(const CaseResult& result) {
  if (!result.outcome.passed) return {};
  const Errors& errors = result.outcome.errors;
  return {
      {result.outcome.digest, format_error(errors.absolute), format_error(errors.relative), format_error(errors.ulp)}};
}

Row timing_cells(const Timing& timing) {
  std::string peers;
  for (const PeerResult& peer : timing.peers) {
    if (!peers.empty()) peers += "; ";
    if (peer.passed) {
      peers += format_fixed(speed_ratio(timing.measurement, peer.measurement), 3) + " of " + peer.name + " (" +
               format_rate(peer.measurement) + ')';
    } else {
      peers += peer.name + " FAILED";
    }
  }
  return {format_size(timing.size), format_time(timing.measurement), format_rates(timing.measurement), peers};
}

std::vector<Row> bench_lines(const CaseResult& result) {
  std::vector<Row> lines(result.timings.size());
  std::transform(result.timings.begin(), result.timings.end(), lines.begin(), timing_cells);
  return lines;
}

}  // namespace

int verify_command(const Cases& cases, const RunOptions& options, std::ostream& out) {
  const Mode mode{"verify",
                  [](const Case& candidate) { return !candidate.sizes.empty(); },
                  [&](const Case& tested, const Progress&) { return verify_case(tested, options.seed); },
                  verify_lines,
                  {"digest", "abs error", "rel error", "ulp error"},
                  {16, 9, 9, 9}};
  return run_cases(cases, options, mode, out);
}

int bench_command(const Cases& cases, const RunOptions& options, std::ostream& out) {
  const Mode mode{"bench",
                  [](const Case& candidate) { return static_cast<bool>(candidate.timed_size); },
                  [&](const Case& timed, const Progress& progress) {
                    return bench_case(timed, options.seed, options.lengths, options.peers, progress);
                  },
                  bench_lines,
                  {"size", "median", "rate", "speed against peer"},
                  {9, 15, 24, 0},
                  options.peaks && options.json_path.has_value()};
  return run_cases(cases, options, mode, out);
}

}  // namespace lockstep::detail::tool
