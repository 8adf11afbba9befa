// Checks the memory that a call of cuBLAS or its kin says it uses.
#include "work.hpp"

#include "backends/openmp/runtime/peers.hpp"
#include "reports.hpp"

namespace lockstep::detail::checker {
namespace {

class CallWatch final : public runtime::WorkWatch {
 public:
  CallWatch(const char* name, int device) : name_(name), device_(device), open_(runtime::domains_open_to(device)) {}

  void check(const char* argument, const runtime::Rows& rows, bool is_write) override {
    const char* const first = static_cast<const char*>(rows.first);
    const size_t span = (rows.count - 1) * rows.pitch + rows.bytes;
    const auto find = [&](Kind kind, const std::function<std::string()>& memory, const char* what, const char* fix) {
      report({kind, place(), argument}, [&] {
        return Finding{std::string(is_write ? "write" : "read") + " of " + what + " through '" + argument + "'",
                       {{trace_, name_}},
                       memory(),
                       fix};
      });
    };
    const Region* const region = arena.holds(first) ? arena.owner(first) : region_outside_arena(first);
    if (region == nullptr) {
      return find(
          Kind::host_pointer, [] { return "in no allocation of the runtime's"; }, "host memory",
          "pass memory from cudaMalloc; for a scalar, check the handle's pointer mode");
    }
    if (region->is_freed) {
      return find(
          Kind::use_after_free, [&] { return describe_address(*region, first); }, "freed memory",
          "free the memory only after its last use");
    }
    if (!region->holds(first, span)) {
      const char* const stray = region->holds(first, 1) ? first + span - 1 : first;
      find(
          Kind::out_of_bounds, [&] { return describe_address(*region, stray); }, "memory outside the allocation",
          "check the sizes, leading dimensions and strides against the allocation, whose size is in bytes");
      // What does lie inside is not reported again by those that read it.
      if (is_write) const_cast<Region*>(region)->is_all_written = true;
      return;
    }
    if ((region->strangers & runtime::only(device_)) != 0 && open_.count(region->home.domain()) == 0) {
      find(
          Kind::peer_access, [&] { return describe_address(*region, first); }, "another device's memory",
          "make that device current and use a handle of its own, or call cudaDeviceEnablePeerAccess");
    }
    for (size_t row = 0; row < rows.count && !region->is_all_written; ++row) {
      const size_t offset = first + row * rows.pitch - region->begin;
      if (is_write) {
        region->note_written(offset, rows.bytes);
      } else if (const char* const byte = first_unwritten(*region, offset, rows.bytes)) {
        return find(
            Kind::uninitialised, [&] { return describe_address(*region, byte); }, "memory that nothing wrote",
            "cudaMalloc does not clear memory: call cudaMemset or cudaMemcpy first, with the size in bytes");
      }
    }
  }

 private:
  // Device memory starts as zeros, so any other value is the work of code that the checker does not see.
  static const char* first_unwritten(const Region& region, size_t offset, size_t bytes) {
    for (size_t at = offset; at < offset + bytes; ++at) {
      const unsigned bits = region.written[at / word_bytes].load(std::memory_order_relaxed);
      if ((bits >> at % word_bytes & 1) == 0) return region.begin[at] == 0 ? region.begin + at : nullptr;
      if (bits == 15) at |= word_bytes - 1;
    }
    return nullptr;
  }

  // Stands for the whole trace, whose innermost addresses all calls share.
  const void* place() const {
    uintptr_t sum = 0;
    for (const void* address : trace_) sum = sum * 31 + reinterpret_cast<uintptr_t>(address);
    return reinterpret_cast<const void*>(sum);  // NOLINT(performance-no-int-to-ptr)
  }

  const char* name_;
  int device_;
  std::set<runtime::Domain> open_;
  Trace trace_ = trace_of_caller();
};

}  // namespace

std::unique_ptr<runtime::WorkWatch> watch_library_call(const char* name, int device) {
  return std::make_unique<CallWatch>(name, device);
}

}  // namespace lockstep::detail::checker
