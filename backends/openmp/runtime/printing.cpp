#include "printing.hpp"

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <string>

#include "../../common/ptx/packed_arguments.hpp"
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

std::string formatted_from_list(const char* format, va_list arguments) {
  char* line = nullptr;
  const int length = vasprintf(&line, format, arguments);
  if (length < 0) return "";
  const std::unique_ptr<char, void (*)(void*)> owner(line, std::free);
  return {line, static_cast<size_t>(length)};
}

std::string formatted(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  std::string text = formatted_from_list(format, arguments);
  va_end(arguments);
  return text;
}

void append_output(const std::string& text) {
  DeviceOutput& output = immortal<DeviceOutput>();
  const std::lock_guard lock(output.mutex);
  output.text.append(text);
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
  append_output(formatted_from_list(format, arguments));
  va_end(arguments);
  return count_arguments(format);
}

// PTX's vprintf. Each piece of the format ends in one conversion.
extern "C" int lockstep_print_packed(const char* format, const char* buffer) {
  if (format == nullptr) return -1;
  std::string text, piece;
  const char* rest = format;
  for (ptx::PackedArguments arguments(format, buffer); arguments.next(); rest = arguments.place()) {
    piece.append(rest, arguments.place());
    if (piece.back() != '*') {
      text += arguments.is_real() ? formatted(piece.c_str(), arguments.value<double>())
                                  : formatted(piece.c_str(), arguments.value<uint64_t>());
      piece.clear();
      continue;
    }
    // A negative precision counts as none.
    const auto number = static_cast<int>(arguments.value<uint64_t>());
    piece.pop_back();
    number < 0 && piece.back() == '.' ? piece.pop_back() : void(piece += std::to_string(number));
  }
  append_output(text + formatted((piece + rest).c_str(), 0));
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
