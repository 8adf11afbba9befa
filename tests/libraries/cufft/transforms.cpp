// The results of cuFFT's transforms, for each kind of size and layout.
#include <cmath>

#include "case.hpp"

namespace {

// Each placement that is asked for, and for a complex transform both directions.
void check_case(Case test, std::initializer_list<bool> placements = {false, true}) {
  cufftHandle plan = 0;
  REQUIRE(cufftPlanMany(&plan, test.sizes.size(), test.sizes.data(), test.input.first(), test.input.stride,
                        test.input.distance, test.output.first(), test.output.stride, test.output.distance, test.type,
                        test.batch) == CUFFT_SUCCESS);
  for (const bool is_in_place : placements) {
    test.is_in_place = is_in_place;
    if (!is_from_real(test.type) && !is_to_real(test.type)) test.direction = -test.direction;
    check_plan(test, plan);
  }
  CHECK(cufftDestroy(plan) == CUFFT_SUCCESS);
}

void check_all_types(const std::vector<int>& sizes, int batch) {
  for (const cufftType type : all_types) check_case({type, sizes, batch});
}

// One precision for each kind, where both would take too long.
constexpr cufftType some_types[] = {CUFFT_C2C, CUFFT_D2Z, CUFFT_C2R};

}  // namespace

TEST_CASE("short lines of every radix") {
  for (const int size : {1, 2, 3, 8, 15, 16, 28, 66, 122}) check_all_types({size}, 19);
}

TEST_CASE("short lines with a large prime factor") {
  for (const int size : {67, 2 * 131}) check_all_types({size}, 9);
}

TEST_CASE("lines by themselves") {
  for (const int size : {6, 127, 210, 1155, 2 * 1009, 4096}) check_all_types({size}, 1);
}

TEST_CASE("lines that threads share") {
  for (const cufftType type : some_types) {
    check_case({type, {1 << 17}}, {true});
    check_case({type, {32771}}, {false});
    check_case({type, {5000}, 17}, {true});
    check_case({type, {256}, 300}, {false});
  }
}

TEST_CASE("two and three axes") {
  check_all_types({12, 34}, 2);
  check_all_types({67, 9}, 1);
  check_all_types({5, 6, 7}, 3);
  check_all_types({16, 1, 32}, 1);
  for (const cufftType type : some_types) {
    check_case({type, {32, 40, 36}});
    check_case({type, {600, 2}});
  }
}

TEST_CASE("embeddings, strides and distances") {
  for (const cufftType type : all_types) {
    check_case({type, {20}, 18, false, {{20}, 18, 1}, {{20}, 1, 22}}, {false});
    check_case({type, {600}, 2, false, {{600}, 3, 1900}, {{600}, 2, 1}}, {false});
    check_case({type, {6, 10}, 3, false, {{7, 12}, 2, 170}, {{6, 11}, 3, 200}}, {false});
    check_case({type, {3, 4, 5}, 2, false, {{3, 5, 6}, 1, 96}, {{4, 4, 8}, 1, 130}}, {false});
  }
}

TEST_CASE("embeddings in place") {
  check_case({CUFFT_C2C, {8, 6}, 17, true, {{8, 7}, 17, 1}, {{8, 7}, 17, 1}});
  check_case({CUFFT_R2C, {4, 6}, 2, true, {{4, 10}, 1, 44}, {{4, 5}, 1, 22}});
  check_case({CUFFT_Z2D, {4, 6}, 2, true, {{4, 5}, 1, 22}, {{4, 10}, 1, 44}});
}

TEST_CASE("rows that move in place") {
  check_case({CUFFT_R2C, {4}, 2, true, {{4}, 1, 4}, {{4}, 1, 3}}, {true});
  check_case({CUFFT_C2C, {4}, 2, true, {{4}, 1, 4}, {{4}, 2, 8}}, {true});
}

TEST_CASE("windows of the input may overlap") {
  check_case({CUFFT_R2C, {32}, 20, false, {{32}, 1, 8}, {{17}, 1, 17}}, {false});
}

TEST_CASE("strides and distances count only with embeddings") {
  check_case({CUFFT_C2C, {4, 6}, 3, false, {{}, 3, 1}, {{}, -1, -1}});
}

TEST_CASE("one line of a batch does not disturb the others") {
  constexpr int size = 16, batch = 40, half = size / 2 + 1;
  std::vector<float> values(size * batch, 1);
  values[3] = NAN;
  const DeviceArray<float> input(values);
  const DeviceArray<cufftComplex> output(half * batch);
  cufftHandle plan = 0;
  REQUIRE(cufftPlan1d(&plan, size, CUFFT_R2C, batch) == CUFFT_SUCCESS);
  CHECK(cufftExecR2C(plan, input, output) == CUFFT_SUCCESS);
  const std::vector<cufftComplex> spectra = output.read();
  CHECK(std::isnan(spectra[0].x));
  for (int line = 1; line < batch; ++line) CHECK(spectra[line * half].x == size);
  cufftDestroy(plan);
}
