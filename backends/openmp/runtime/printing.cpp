#include "printing.hpp"

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <string>

#include "grid.hpp"
#include "lifetime.hpp"

namespace lockstep::detail {
namespace {

// A GPU drops the oldest text when its buffer is full. This one is printed early instead.
constexpr size_t buffer_limit = size_t{8} << 20;

struct DeviceOutput {
  std::mutex mutex;
  std::string text;
  std::atomic<bool> has_text{false};

  void write() {
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
    text.clear();
    has_text = false;
  }
};

// What CUDA's printf returns.
int count_arguments(const char* format) {
  int count = 0;
  while ((format = std::strchr(format, '%')) != nullptr) {
    const size_t modifiers = std::strspn(++format, "#0- +123456789.*hlLjzt");
    for (size_t i = 0; i < modifiers; ++i) count += format[i] == '*';
    format += modifiers;
    if (*format == '\0') break;
    count += *format++ != '%';
  }
  return count;
}

void append_output(const char* format, va_list arguments) {
  char* line = nullptr;
  const int length = vasprintf(&line, format, arguments);
  if (length < 0) return;
  const std::unique_ptr<char, void (*)(void*)> owner(line, std::free);
  DeviceOutput& output = immortal<DeviceOutput>();
  const std::lock_guard lock(output.mutex);
  output.text.append(line, length);
  output.has_text = true;
  if (output.text.size() >= buffer_limit) output.write();
}

}  // namespace

void runtime::flush_device_output() {
  DeviceOutput& output = immortal<DeviceOutput>();
  if (!output.has_text) return;
  const std::lock_guard lock(output.mutex);
  output.write();
}

// The passes send device code's printf and assert here.
extern "C" int lockstep_printf(const char* format, ...) {
  if (format == nullptr) return -1;
  va_list arguments;
  va_start(arguments, format);
  append_output(format, arguments);
  va_end(arguments);
  return count_arguments(format);
}

extern "C" void lockstep_assert_fail(const char* condition, const char* file, unsigned line, const char* function) {
  std::fprintf(stderr, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", file, line,
               function, blockIdx.x, blockIdx.y, blockIdx.z, threadIdx.x, threadIdx.y, threadIdx.z, condition);
  abandon_block(cudaErrorAssert);
}

void trap() {
  if (running_kernel != nullptr) {
    std::fprintf(stderr, "lockstep: kernel '%s', block (%u, %u, %u), thread (%u, %u, %u) called __trap.\n",
                 running_kernel->name, blockIdx.x, blockIdx.y, blockIdx.z, threadIdx.x, threadIdx.y, threadIdx.z);
  }
  abandon_block(cudaErrorLaunchFailure);
}

}  // namespace lockstep::detail
