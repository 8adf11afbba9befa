// The API for reaching __device__, __constant__ and __managed__ variables from the host.
#include "../../common/runtime/copies.hpp"
#include "allocations.hpp"

namespace lockstep::detail::runtime {

namespace {

struct Symbol {
  char* address;
  size_t bytes;
  bool is_managed;
};

Symbol find_symbol(const void* symbol) {
  require(symbol != nullptr, cudaErrorInvalidSymbol);
  // The program knows a __managed__ variable by its managed address, and ROCm does not.
  const std::optional<Allocation> memory = find_allocation(symbol);
  if (memory && memory->kind == MemoryKind::managed) {
    require(memory->begin == symbol && (memory->is_variable || !find_recorded(symbol, 1)), cudaErrorInvalidSymbol);
    add_allocation({memory->begin, memory->bytes, MemoryKind::managed, memory->device, 0, true});
    return {memory->begin, memory->bytes, true};
  }
  prepare_variables(device_in_use());
  size_t bytes = 0;
  require(succeeds(hipGetSymbolSize(&bytes, symbol)), cudaErrorInvalidSymbol);
  char* const address = address_of_variable(symbol);
  // ROCm takes every variable for the first device's.
  if (bytes != 0) add_allocation({address, bytes, MemoryKind::device, device_in_use(), 0, true});
  return {address, bytes, false};
}

}  // namespace

char* symbol_range(const void* symbol, size_t offset, size_t bytes) {
  const Symbol found = find_symbol(symbol);
  if (bytes == 0) return found.address;
  require(offset <= found.bytes && bytes <= found.bytes - offset);
  return found.address + offset;
}

}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return call([&] {
    const Symbol found = find_symbol(symbol);
    output(pointer) = found.address;
    // The recorder learns of the variable from this call.
    if (!found.is_managed) check(hipGetSymbolAddress(pointer, symbol));
  });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return call([&] { output(bytes) = find_symbol(symbol).bytes; });
}
