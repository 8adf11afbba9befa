// A transform's arguments, and the comparison of its results with sums by the definition.
#pragma once

#include <cufftXt.h>

#include <functional>

#include "arrays.hpp"

// Empty sizes stand for null.
struct Embedding {
  std::vector<int> sizes;
  int stride = 1;
  int distance = 0;

  int* first() { return sizes.empty() ? nullptr : sizes.data(); }
};

struct Case {
  cufftType type;
  std::vector<int> sizes;
  int batch = 1;
  bool is_in_place = false;
  Embedding input{}, output{};
  int direction = type == CUFFT_C2R || type == CUFFT_Z2D ? CUFFT_INVERSE : CUFFT_FORWARD;
};

constexpr cufftType all_types[] = {CUFFT_C2C, CUFFT_R2C, CUFFT_C2R, CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D};

inline bool is_double(cufftType type) { return type == CUFFT_Z2Z || type == CUFFT_D2Z || type == CUFFT_Z2D; }
inline bool is_from_real(cufftType type) { return type == CUFFT_R2C || type == CUFFT_D2Z; }
inline bool is_to_real(cufftType type) { return type == CUFFT_C2R || type == CUFFT_Z2D; }

// Checks what `execute` makes of random input, and that it leaves the gaps in the output and a separate input alone.
void check_results(const Case& test, const std::function<cufftResult(void* input, void* output)>& execute);

// The same with the function of the case's type.
void check_plan(const Case& test, cufftHandle plan);
