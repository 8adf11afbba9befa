// The API for copies to and from __device__, __constant__ and __managed__ variables.
#include "calls.hpp"
#include "copies.hpp"

using namespace lockstep::detail::runtime;

namespace {

// `with_host` is the kind that the call has besides those that name no host.
char* bytes_of(const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind, cudaMemcpyKind with_host) {
  char* const first = symbol_range(symbol, offset, bytes);
  require(bytes == 0 || kind == with_host || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
  return first;
}

cudaError_t copy_to(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind,
                    Timing timing, cudaStream_t stream) {
  return call([&] { copy(rows_to_symbol(symbol, from, bytes, offset, kind), kind, timing, stream); });
}

cudaError_t copy_from(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind, Timing timing,
                      cudaStream_t stream) {
  return call([&] { copy(rows_from_symbol(to, symbol, bytes, offset, kind), kind, timing, stream); });
}

}  // namespace

Copy lockstep::detail::runtime::rows_to_symbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                                               cudaMemcpyKind kind) {
  return linear_copy(bytes_of(symbol, bytes, offset, kind, cudaMemcpyHostToDevice), from, bytes);
}

Copy lockstep::detail::runtime::rows_from_symbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                                 cudaMemcpyKind kind) {
  return linear_copy(to, bytes_of(symbol, bytes, offset, kind, cudaMemcpyDeviceToHost), bytes);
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
