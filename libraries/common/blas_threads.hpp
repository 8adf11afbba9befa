// Keeps the BLAS from starting threads of its own while the runtime's threads call it.
#pragma once

#include "backends/common/runtime/locked.hpp"

// Each is null unless the BLAS is that one.
extern "C" {
__attribute__((weak)) int openblas_get_num_threads();
__attribute__((weak)) void openblas_set_num_threads(int count);
__attribute__((weak)) int MKL_Set_Num_Threads_Local(int count);  // NOLINT(readability-identifier-naming)
}

namespace lockstep::detail::libraries {

// Each thread that calls the BLAS holds one meanwhile. OpenBLAS has one setting for the whole process, so the program
// gets its own back as soon as the last of these ends.
class SerialBlas {
 public:
  SerialBlas() {
    if (MKL_Set_Num_Threads_Local != nullptr) of_thread_ = MKL_Set_Num_Threads_Local(1);
    if (openblas_set_num_threads == nullptr) return;
    runtime::Locked<Setting> setting;
    if (setting->holders++ == 0) setting->of_program = openblas_get_num_threads();
    openblas_set_num_threads(1);
  }
  SerialBlas(const SerialBlas&) = delete;
  SerialBlas& operator=(const SerialBlas&) = delete;
  ~SerialBlas() {
    if (MKL_Set_Num_Threads_Local != nullptr) MKL_Set_Num_Threads_Local(of_thread_);
    if (openblas_set_num_threads == nullptr) return;
    runtime::Locked<Setting> setting;
    if (--setting->holders == 0) openblas_set_num_threads(setting->of_program);
  }

 private:
  struct Setting {
    int holders = 0;
    int of_program = 1;
  };

  int of_thread_ = 0;
};

}  // namespace lockstep::detail::libraries
