// Judges the addresses that lead to no live allocation, and reports the other faults of a single access.
#include <link.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <sstream>

#include "accesses.hpp"

namespace lockstep::detail::checker {
namespace {

std::string describe_access(size_t bytes, bool is_write) {
  return (is_write ? "write of " : "read of ") + std::to_string(bytes) + (bytes == 1 ? " byte" : " bytes");
}

// A part of the program or of a library.
struct Segment {
  const void* address;
  Span span{};
  bool is_constant = false;
  bool is_thread_local = false;
};

Segment segment_of(const void* address) {
  Segment segment{address};
  dl_iterate_phdr(
      [](dl_phdr_info* module, size_t, void* result) {
        Segment& found = *static_cast<Segment*>(result);
        for (int i = 0; i < module->dlpi_phnum; ++i) {
          const auto& header = module->dlpi_phdr[i];
          const bool is_tls = header.p_type == PT_TLS, is_relocated = header.p_type == PT_GNU_RELRO;
          // NOLINTNEXTLINE(performance-no-int-to-ptr)
          void* const loaded = reinterpret_cast<void*>(module->dlpi_addr + header.p_vaddr);
          const void* start = is_tls ? module->dlpi_tls_data : loaded;
          const Span span{static_cast<const char*>(start), static_cast<const char*>(start) + header.p_memsz};
          if (start == nullptr || !span.holds(found.address) || found.is_constant) continue;
          if (!is_tls && !is_relocated && header.p_type != PT_LOAD) continue;
          found = {found.address, span, is_relocated || (!is_tls && (header.p_flags & PF_W) == 0), is_tls};
        }
        return found.span.begin != nullptr ? 1 : 0;
      },
      &segment);
  return segment;
}

// Addresses that are only reserved, as by cuMemAddressReserve, do not count.
bool is_mapped(const char* address) {
  char byte = 0;
  const iovec to{&byte, 1}, from{const_cast<char*>(address), 1};
  if (process_vm_readv(getpid(), &to, 1, &from, 1, 0) < 0 && errno == EFAULT) return false;
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  return msync(const_cast<char*>(address - reinterpret_cast<uintptr_t>(address) % page), 1, MS_ASYNC) == 0;
}

void report_stray(const Region& region, const char* address, size_t bytes, bool is_write, const void* place,
                  const std::function<Witness()>& witness) {
  report({region.is_freed ? Kind::use_after_free : Kind::out_of_bounds, place}, [&] {
    const char* fix = region.is_freed ? "free the memory only after its last use"
                      : region.space == Space::dynamic_shared
                          ? "the launch's third argument is the size in bytes; check it, and the index"
                          : "test the index against the number of elements, and check that the size is in bytes";
    return Finding{describe_access(bytes, is_write), {witness()}, describe_address(region, address), fix};
  });
}

// A variable that is static in a device function lies among the host's, and so do the tables of the C++ library.
// What tells a host variable from those is that the kernel was handed a pointer to one.
bool may_use(Worker& worker, const Segment& segment) {
  return segment.is_constant || segment.is_thread_local ||
         (segment.span.begin != nullptr && !worker.launch->is_given_pointer_into(segment.span.begin, segment.span.end));
}

bool follows_written(const Region& region, const char* byte, size_t within) {
  const size_t end = byte - region.begin;
  for (size_t at = end - std::min(end, within); at < end; ++at) {
    if ((region.written[at / word_bytes].load(std::memory_order_relaxed) >> at % word_bytes & 1) != 0) return true;
  }
  return false;
}

// CUB and Thrust fetch past the end of a tile in shared memory, and drop what they got. They also move a struct word by
// word, its padding too.
bool is_read_on_purpose(const Region& region, const char* byte, Site site) {
  return (region.is_shared() || follows_written(region, byte, 15)) && is_of_cccl(site);
}

// Device memory starts as zeros, so any other value is the work of code that the checker does not see.
void report_unwritten(Worker& worker, const Region& region, const char* byte, Site site) {
  if (worker.launch->is_cut_short || (!region.is_shared() && *byte != 0) || is_read_on_purpose(region, byte, site))
    return;
  const void* const place = site_facts[site].address;
  // If the write comes later, the race is the fault.
  worker.launch->report_unless(site, has_raced, {Kind::uninitialised, place}, [&] {
    return Finding{
        "read of memory that nothing wrote",
        {worker.witness(place)},
        describe_address(region, byte),
        region.is_shared()
            ? "shared memory does not start as zeros: write it first, then call __syncthreads()"
            : "cudaMalloc does not clear memory: call cudaMemset or cudaMemcpy first, with the size in bytes"};
  });
}

}  // namespace

Region* find_elsewhere(Worker& worker, const char* address, size_t bytes, bool is_write, const void* place) {
  for (const Worker::Known& known : worker.known_memory) {
    if (known.span.holds(address) && address + bytes <= known.span.end) return known.region;
  }
  const Unwatched unwatched;
  const auto remember = [&](Span span, Region* region) {
    worker.known_memory[worker.known_count++ % worker.known_memory.size()] = {span, region};
    return region;
  };
  const bool in_arena = arena.holds(address);
  Region* const region = in_arena ? arena.owner(address) : region_outside_arena(address);
  if (region != nullptr && region->holds(address, bytes)) {
    // Every device's kernels read a const variable where it is.
    const bool is_common = (region->strangers & worker.device) != 0 && segment_of(address).is_constant;
    return remember({region->begin, region->begin + region->bytes}, is_common ? nullptr : region);
  }
  if (const Region* near = region != nullptr ? region : symbol_beside(address)) {
    report_stray(*near, address, bytes, is_write, place, [&] { return worker.witness(place); });
    return nullptr;
  }

  const Segment segment = in_arena ? Segment{address} : segment_of(address);
  if (may_use(worker, segment))
    return remember(segment.is_constant ? segment.span : Span{address, address + bytes}, nullptr);
  const bool is_host_memory = !in_arena && is_mapped(address);
  report({is_host_memory ? Kind::host_pointer : Kind::out_of_bounds, place}, [&] {
    std::ostringstream memory;
    memory << "address 0x" << std::hex << reinterpret_cast<uintptr_t>(address) << ", in "
           << (is_host_memory ? "host memory" : "no allocation");
    return Finding{describe_access(bytes, is_write) + (is_host_memory ? " through a host pointer" : ""),
                   {worker.witness(place)},
                   memory.str(),
                   is_host_memory
                       ? "pass memory from cudaMalloc and copy the data there; copy what a struct points to as well"
                       : "check that the pointer was allocated, and the index"};
  });
  if (!is_host_memory && !in_arena) {
    resume(&worker);
    end_thread_early(worker);
  }
  return nullptr;
}

void check_peer_access(Worker& worker, const Region& region, const char* address, size_t bytes, bool is_write,
                       const void* place) {
  if (worker.launch->open_domains.count(region.home.domain()) != 0) return;
  report({Kind::peer_access, place}, [&] {
    const std::string own = std::to_string(worker.launch->grid.device), peer = std::to_string(region.home.device);
    return Finding{
        describe_access(bytes, is_write) + " by device " + own + " in the memory of device " + peer +
            ", without peer access",
        {worker.witness(place)},
        describe_address(region, address),
        region.home.pool != 0
            ? "give device " + own + " access to the pool with cudaMemPoolSetAccess; peer access does not cover pools"
            : "call cudaDeviceEnablePeerAccess(" + peer + ", 0) while device " + own +
                  " is current, or copy with cudaMemcpyPeer"};
  });
}

void check_on_host(const char* address, size_t bytes, bool is_write, const void* place) {
  const Region* const region = arena.owner(address);
  // In a kernel, this is Lockstep's own code, such as a texture's.
  if (region == nullptr || running_kernel != nullptr) return;
  const auto witness = [] { return Witness{trace_of_caller(), "on the host"}; };
  if (region->space == Space::managed || region->space == Space::pinned) {
    if (!region->holds(address, bytes)) report_stray(*region, address, bytes, is_write, place, witness);
    return;
  }
  report({Kind::device_pointer, place}, [&] {
    return Finding{describe_access(bytes, is_write) + " through a device pointer",
                   {witness()},
                   describe_address(*region, address),
                   "copy with cudaMemcpy, or allocate with cudaMallocManaged"};
  });
}

void check_written(Worker& worker, Region& region, const char* address, size_t bytes, size_t padding, Site site) {
  if (region.is_shared() && region.user != worker.block_stamp) {
    region.user = worker.block_stamp;
    std::memset(static_cast<void*>(region.written), 0, (region.bytes + word_bytes - 1) / word_bytes);
  }
  if (region.is_all_written.load(std::memory_order_relaxed)) return;
  const size_t begin = address - region.begin;
  for (size_t at = begin, run = 0; at < begin + bytes; ++at) {
    const unsigned bits = region.written[at / word_bytes].load(std::memory_order_relaxed);
    run = (bits >> at % word_bytes & 1) != 0 ? 0 : run + 1;
    if (run > (at == begin ? 0 : padding)) return report_unwritten(worker, region, region.begin + at + 1 - run, site);
    if (bits == 15) at |= word_bytes - 1;
  }
}

void report_misaligned(Worker& worker, const void* address, size_t alignment, const void* place) {
  report({Kind::misaligned, place}, [&] {
    const Region* const region = arena.holds(address) ? arena.owner(address) : region_outside_arena(address);
    return Finding{"access at an address that is no multiple of " + std::to_string(alignment),
                   {worker.witness(place)},
                   region != nullptr ? describe_address(*region, address) : "",
                   "round the offset up to a multiple of the type's alignment, or use a narrower type"};
  });
  // A CPU's vector instructions refuse such an address too.
  if (alignment >= 16) end_thread_early(worker);
}

}  // namespace lockstep::detail::checker
