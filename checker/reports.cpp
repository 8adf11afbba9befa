#include "reports.hpp"

#include <algorithm>
#include <cstdio>
#include <map>
#include <mutex>
#include <set>
#include <tuple>

#include "backends/common/frontend/check.hpp"
#include "backends/openmp/runtime/lifetime.hpp"

namespace lockstep::detail::checker {
namespace {

constexpr const char* kind_names[] = {"out-of-bounds",  "misaligned",  "use-after-free", "uninitialised",
                                      "race",           "barrier",     "warp",           "host-pointer",
                                      "device-pointer", "peer-access", "leak",           "launch-error"};

struct Reports {
  std::mutex mutex;
  std::set<std::tuple<Kind, const void*, const void*>> origins;
  std::set<std::pair<Kind, std::set<std::string>>> printed;
  uint64_t errors = 0, warnings = 0, findings = 0;
};

std::string counted(uint64_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

}  // namespace

void report(Origin origin, const std::function<Finding()>& describe, uint64_t times) {
  const Unwatched unwatched;
  Reports& reports = immortal<Reports>();
  const std::lock_guard lock(reports.mutex);
  reports.findings += times;
  if (!reports.origins.emplace(origin.kind, origin.address, origin.other_address).second) return;

  const Finding finding = describe();
  const bool is_error = origin.kind < Kind::leak;
  std::string text = std::string("lockstep: ") + (is_error ? "error" : "warning") + " [" +
                     kind_names[static_cast<int>(origin.kind)] + "]: " + finding.what + "\n";
  std::set<std::string> lines;
  for (const Witness& witness : finding.witnesses) {
    const std::string line = place_of(witness.place);
    text += (lines.empty() ? "  at " : "  and at ") + line + ", " + witness.who + "\n";
    lines.insert(line);
  }
  if (!reports.printed.emplace(origin.kind, std::move(lines)).second) return;
  if (!finding.memory.empty()) text += "  in memory: " + finding.memory + "\n";
  text += "  fix: " + finding.fix + "\n";
  ++(is_error ? reports.errors : reports.warnings);
  std::fputs(text.c_str(), stderr);
}

std::string describe_address(const Region& region, const void* address) {
  const ptrdiff_t offset = static_cast<const char*>(address) - region.begin;
  const auto size = static_cast<ptrdiff_t>(region.is_freed ? region.capacity : region.bytes);
  const std::string place = offset < 0       ? counted(-offset, "byte") + " before "
                            : offset == size ? "just past the end of "
                            : offset > size  ? counted(offset - size, "byte") + " past the end of "
                                             : "at offset " + std::to_string(offset) + " in ";
  return place + region.describe();
}

bool summarise() {
  Reports& reports = immortal<Reports>();
  const std::lock_guard lock(reports.mutex);
  if (reports.findings == 0) return false;
  const uint64_t repeats = reports.findings - reports.errors - reports.warnings;
  std::fprintf(stderr, "lockstep: --check found %s and %s%s.\n", counted(reports.errors, "error").c_str(),
               counted(reports.warnings, "warning").c_str(),
               repeats != 0 ? (", and folded " + counted(repeats, "repeat")).c_str() : "");
  return reports.errors != 0;
}

}  // namespace lockstep::detail::checker
