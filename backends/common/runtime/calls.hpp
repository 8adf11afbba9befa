// What every function of the runtime API does round its own work: refusing calls, and keeping the last error.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <new>
#include <system_error>
#include <type_traits>

namespace lockstep::detail::runtime {

// Carries an error to the API function that returns it.
struct Failure {
  cudaError_t error;
};

inline void require(bool condition, cudaError_t otherwise = cudaErrorInvalidValue) {
  if (!condition) throw Failure{otherwise};
}

// For a call of another function of the API.
inline void require_success(cudaError_t status) { require(status == cudaSuccess, status); }

// A program may pass any number for an enumeration, and a compiler assumes that it has not.
template <class Enumeration>
bool is_at_most(const Enumeration& value, Enumeration last) {
  unsigned number = 0;
  static_assert(sizeof number == sizeof value);
  __builtin_memcpy(&number, &value, sizeof number);
  return number <= static_cast<unsigned>(last);
}

// a * b + c, for sizes that a program gives.
inline size_t multiply_add(size_t a, size_t b, size_t c) {
  size_t result = 0;
  require(!__builtin_mul_overflow(a, b, &result) && !__builtin_add_overflow(result, c, &result));
  return result;
}

// What a function is given by address.
template <class T>
const T& input(const T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

// Where a function puts a result.
template <class T>
T& output(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

// The backend defines these four.

// Refuses a call with no device, after fork or shutdown, and from a kernel or a host function.
void admit_call();
// Throws if one of the current device's kernels has failed.
void require_working_device();
void require_device(int device);
cudaError_t record_error(cudaError_t error);

// For a function that still answers after a kernel has failed. `body` returns a status or nothing.
template <class Body>
cudaError_t query(Body body) noexcept {
  try {
    admit_call();
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return cudaSuccess;
    } else {
      return body();
    }
  } catch (const Failure& failure) {
    return record_error(failure.error);
  } catch (const std::bad_alloc&) {
    return record_error(cudaErrorMemoryAllocation);
  } catch (const std::system_error&) {
    return record_error(cudaErrorOperatingSystem);
  }
}

// For any other.
template <class Body>
cudaError_t call(Body body) noexcept {
  return query([&] {
    require_working_device();
    return body();
  });
}

}  // namespace lockstep::detail::runtime
