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

// `with_host` is the kind that the call has besides those that name no host.
char* bytes_of(const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind, cudaMemcpyKind with_host) {
  const Symbol found = find_symbol(symbol);
  if (bytes == 0) return found.address;
  require(offset <= found.bytes && bytes <= found.bytes - offset);
  require(kind == with_host || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
  return found.address + offset;
}

cudaError_t copy_to(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind,
                    Timing timing, cudaStream_t stream) {
  return call([&] {
    copy(linear_copy(bytes_of(symbol, bytes, offset, kind, cudaMemcpyHostToDevice), from, bytes), kind, timing, stream);
  });
}

cudaError_t copy_from(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind, Timing timing,
                      cudaStream_t stream) {
  return call([&] {
    copy(linear_copy(to, bytes_of(symbol, bytes, offset, kind, cudaMemcpyDeviceToHost), bytes), kind, timing, stream);
  });
}

}  // namespace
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

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return copy_to(symbol, from, bytes, offset, kind, Timing::synchronous, nullptr);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_to(symbol, from, bytes, offset, kind, Timing::asynchronous, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return copy_from(to, symbol, bytes, offset, kind, Timing::synchronous, nullptr);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  return copy_from(to, symbol, bytes, offset, kind, Timing::asynchronous, stream);
}
