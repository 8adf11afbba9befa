// The options of a call that compiles or links while the program runs.
#pragma once

#include <chrono>
#include <cstring>
#include <map>
#include <string>

#include "calls.hpp"

namespace lockstep::detail::runtime {

// Those that are not named here tune NVIDIA's compiler.
class JitOptions {
 public:
  JitOptions(const cudaJitOption* options, void** values, unsigned count) {
    require(count == 0 || (options != nullptr && values != nullptr));
    for (unsigned i = 0; i < count; ++i) {
      require(is_at_most(options[i], last_option));
      values_[options[i]] = &values[i];
    }
  }

  // `compile` appends to a log, which goes where the options say whether it throws or not.
  template <class Compile>
  void run(Compile compile) const {
    std::string log;
    try {
      compile(log);
    } catch (const Failure&) {
      report(log, true);
      throw;
    }
    report(log, false);
  }

 private:
  // The driver API has one more than the runtime.
  static constexpr auto last_option = static_cast<cudaJitOption>(cudaJitOverrideDirectiveValues + 1);

  void report(const std::string& log, bool has_failed) const {
    write_log(cudaJitInfoLogBuffer, cudaJitInfoLogBufferSizeBytes, has_failed ? "" : log);
    write_log(cudaJitErrorLogBuffer, cudaJitErrorLogBufferSizeBytes, has_failed ? log : "");
    const float time = std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start_).count();
    if (values_.count(cudaJitWallTime) != 0)
      std::memcpy(static_cast<void*>(values_.at(cudaJitWallTime)), &time, sizeof time);
  }

  void write_log(cudaJitOption buffer, cudaJitOption size, const std::string& log) const {
    if (values_.count(buffer) == 0 || values_.count(size) == 0) return;
    char* const text = static_cast<char*>(*values_.at(buffer));
    const auto room = static_cast<unsigned>(reinterpret_cast<uintptr_t>(*values_.at(size)));
    if (text == nullptr || room == 0) return;
    const size_t count = log.copy(text, room - 1);
    text[count] = '\0';
    *values_.at(size) = reinterpret_cast<void*>(count);  // NOLINT(performance-no-int-to-ptr)
  }

  std::map<cudaJitOption, void**> values_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace lockstep::detail::runtime
