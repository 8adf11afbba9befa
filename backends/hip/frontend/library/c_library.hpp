// The parts of the C and C++ libraries that kernels may use, and the ways in which a kernel fails.
#pragma once

#include "../../../common/ptx/packed_arguments.hpp"
#include "barriers.hpp"
#include "places.hpp"

extern "C" {

uint64_t __ockl_dm_alloc(uint64_t bytes);
void __ockl_dm_dealloc(uint64_t address);
uint64_t __ockl_printf_begin(uint64_t version);
uint64_t __ockl_fprintf_stderr_begin();
uint64_t __ockl_fprintf_append_string_n(uint64_t message, const char* text, uint64_t length, unsigned is_last);
uint64_t __ockl_fprintf_append_args(uint64_t message, unsigned count, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
                                    uint64_t, uint64_t, unsigned is_last);

size_t strlen(const char* text) {
  size_t length = 0;
  while (text[length] != 0) ++length;
  return length;
}

int memcmp(const void* first, const void* second, size_t bytes) {
  const auto *a = static_cast<const unsigned char*>(first), *b = static_cast<const unsigned char*>(second);
  for (size_t i = 0; i < bytes; ++i) {
    if (a[i] != b[i]) return a[i] - b[i];
  }
  return 0;
}

int strcmp(const char* first, const char* second) { return memcmp(first, second, strlen(first) + 1); }

const void* memchr(const void* start, int byte, size_t bytes) {
  const auto* at = static_cast<const unsigned char*>(start);
  for (; bytes != 0; --bytes, ++at) {
    if (*at == static_cast<unsigned char>(byte)) return at;
  }
  return nullptr;
}

void* memcpy(void* to, const void* from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
void* memset(void* to, int byte, size_t bytes) { return __builtin_memset(to, byte, bytes); }

// A block's own address lies just before it, so that one `free` serves every alignment.
void* lockstep_aligned_malloc(size_t bytes, size_t alignment) {
  alignment = alignment < 16 ? 16 : alignment;
  const uint64_t block = bytes + alignment > bytes ? __ockl_dm_alloc(bytes + alignment) : 0;
  if (block == 0) return nullptr;
  auto* aligned = cast<uint64_t*>((block + alignment) & ~(alignment - 1));
  aligned[-1] = block;
  return aligned;
}

void* lockstep_malloc(size_t bytes) { return lockstep_aligned_malloc(bytes, 16); }

void lockstep_free(void* pointer) {
  if (pointer != nullptr) __ockl_dm_dealloc(static_cast<uint64_t*>(pointer)[-1]);
}

[[noreturn]] void lockstep_trap() { __builtin_trap(); }

static uint64_t append_text(uint64_t message, const char* text, bool is_last = false) {
  return __ockl_fprintf_append_string_n(message, text, strlen(text) + 1, is_last);
}

// Whether the format takes the argument of that index for a string.
static bool is_string(const char* format, unsigned index) {
  for (lockstep::detail::ptx::PackedArguments arguments(format, nullptr); arguments.next();) {
    if (index-- == 0) return arguments.place()[-1] == 's';
  }
  return false;
}

__attribute__((noinline)) uint64_t lockstep_begin_printing(const char* format, unsigned arguments) {
  return append_text(__ockl_printf_begin(0), format, arguments == 0);
}

__attribute__((noinline)) uint64_t lockstep_print_argument(uint64_t message, const char* format, unsigned index,
                                                           uint64_t bits, unsigned arguments) {
  const bool is_last = index + 1 == arguments;
  if (is_string(format, index)) return append_text(message, bits != 0 ? cast<const char*>(bits) : "(null)", is_last);
  return __ockl_fprintf_append_args(message, 1, bits, 0, 0, 0, 0, 0, 0, is_last);
}

// PTX's vprintf.
__attribute__((noinline)) int lockstep_print_packed(const char* format, const char* buffer) {
  if (format == nullptr) return -1;
  const lockstep::detail::ptx::PackedArguments first(format, buffer);
  unsigned count = 0, index = 0;
  for (auto arguments = first; arguments.next();) ++count;
  uint64_t message = lockstep_begin_printing(format, count);
  for (auto arguments = first; arguments.next(); ++index)
    message = lockstep_print_argument(message, format, index, arguments.value<uint64_t>(), count);
  return static_cast<int>(count);
}

[[noreturn]] __attribute__((noinline)) void lockstep_fail(const char* text) {
  if (is_first_active_lane()) append_text(append_text(__ockl_fprintf_stderr_begin(), "lockstep: %s.\n"), text, true);
  // The lanes come together here, so that none traps before the text is out.
  __builtin_amdgcn_wave_barrier();
  __builtin_trap();
}

[[noreturn]] __attribute__((noinline)) void lockstep_assert_fail(const char* assertion, const char* file, unsigned line,
                                                                 const char* function) {
  uint64_t message = append_text(__ockl_fprintf_stderr_begin(),
                                 "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n");
  message = __ockl_fprintf_append_args(append_text(message, file), 1, line, 0, 0, 0, 0, 0, 0, 0);
  message = __ockl_fprintf_append_args(append_text(message, function), 6, lockstep_block_index(0),
                                       lockstep_block_index(1), lockstep_block_index(2), lockstep_thread_index(0),
                                       lockstep_thread_index(1), lockstep_thread_index(2), 0, 0);
  append_text(message, assertion, true);
  __builtin_trap();
}
}
