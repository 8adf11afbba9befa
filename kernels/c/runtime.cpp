// The C functions for errors, devices, memory and streams.
#include <cstdio>
#include <new>

#include <lockstep/device.hpp>
#include <lockstep/memory.hpp>
#include <lockstep/stream.hpp>

#include "entry.hpp"

namespace lockstep::c {
namespace {

// An array, since reporting that memory has run out must need none.
thread_local char last_error[1024];

lks_status status_of(cudaError_t code) {
  switch (code) {
    case cudaErrorInvalidValue:
    case cudaErrorInvalidDevice:
    case cudaErrorInvalidResourceHandle: return LKS_INVALID_ARGUMENT;
    case cudaErrorMemoryAllocation: return LKS_OUT_OF_MEMORY;
    case cudaErrorNoDevice:
    case cudaErrorInsufficientDriver: return LKS_NO_DEVICE;
    default: return LKS_FAILURE;
  }
}

// The message without its place and call, which are in this library and not in the caller's program.
const char* reason_of(const Error& error) {
  return error.what() +
         std::snprintf(nullptr, 0, "%s:%d: %s: ", error.place().file, error.place().line, error.call().c_str());
}

}  // namespace

lks_status report_failure(const char* function) noexcept {
  const auto report = [&](lks_status status, const char* reason) {
    std::snprintf(last_error, sizeof last_error, "%s: %s", function, reason);
    return status;
  };
  try {
    throw;
  } catch (const Error& error) {
    return report(status_of(error.code()), reason_of(error));
  } catch (const std::invalid_argument& error) {
    return report(LKS_INVALID_ARGUMENT, error.what());
  } catch (const std::bad_alloc&) {
    return report(LKS_OUT_OF_MEMORY, "the host is out of memory");
  } catch (const std::exception& error) {
    return report(LKS_FAILURE, error.what());
  } catch (...) {
    return report(LKS_FAILURE, "an exception of an unknown type was thrown");
  }
}

extern "C" const char* lks_last_error() { return last_error; }

extern "C" const char* lks_backend() { return LOCKSTEP_BACKEND_NAME; }

// clang-format off
LOCKSTEP_ENTRY(device_count, (int* count), *required(count, "count") = device_count())
LOCKSTEP_ENTRY(current_device, (int* device), *required(device, "device") = current_device())
LOCKSTEP_ENTRY(set_device, (int device), set_device(device))
LOCKSTEP_ENTRY(device_name, (int device, char* name, size_t capacity),
               std::snprintf(required(name, "name"), capacity, "%s", device_properties(device).name.c_str()))
LOCKSTEP_ENTRY(synchronize, (), synchronize())

LOCKSTEP_ENTRY(malloc, (void** pointer, size_t bytes),
               *required(pointer, "pointer") = nullptr;
               *pointer = lockstep::malloc(bytes))
LOCKSTEP_ENTRY(free, (void* pointer), lockstep::free(pointer))
LOCKSTEP_ENTRY(memcpy, (void* destination, const void* source, size_t bytes),
               lockstep::memcpy(destination, source, bytes))
LOCKSTEP_ENTRY(memcpy_async, (void* destination, const void* source, size_t bytes, lks_stream stream),
               lockstep::memcpy(destination, source, bytes, native(stream)))

LOCKSTEP_ENTRY(stream_create, (lks_stream* stream),
               *required(stream, "stream") = nullptr;
               cudaStream_t created = nullptr;
               check(cudaStreamCreate(&created), "stream_create");
               *stream = reinterpret_cast<lks_stream>(created))
LOCKSTEP_ENTRY(stream_destroy, (lks_stream stream),
               if (stream != nullptr) check(cudaStreamDestroy(native(stream)), "stream_destroy"))
LOCKSTEP_ENTRY(stream_synchronize, (lks_stream stream), synchronize(native(stream)))
// clang-format on

}  // namespace lockstep::c
