// Every MFMA instruction, against a plain product of matrices in the layout that AMD documents.
#include <array>

#include "instructions.hpp"

namespace {

template <class T, int count>
using Vector = T __attribute__((ext_vector_type(count)));

struct Shape {
  int size, depth, blocks;
  int cbsz, abid, blgp;
};

// Small integers, which every format holds exactly. They are given by their place in the registers.
__host__ __device__ int element_of(int matrix, int lane, int index) {
  return (lane * 37 + index * 11 + matrix * 5) * (lane + 3) % 23 - 11;
}

template <class T>
__device__ T convert(int value) {
  return std::is_same_v<T, short> ? int(f32(value) >> 16) : value;  // A short stands for a bfloat.
}

template <class T, int count>
__device__ auto operand(int matrix, int lane) {
  if constexpr (count == 1) {
    return T(element_of(matrix, lane, 0));
  } else {
    Vector<T, count> values;
    for (int i = 0; i < count; ++i) values[i] = convert<T>(element_of(matrix, lane, i));
    if constexpr (sizeof(T) == 1) {
      return __builtin_bit_cast(int, values);
    } else {
      return values;
    }
  }
}

struct Place {
  int lane, index;
};

Place place_of_result(Shape shape, bool is_double, int block, int i, int j) {
  if (is_double) return {16 * (i % 4) + 4 * block + j, i / 4};
  if (shape.size == 4) return {4 * block + j, i};
  if (shape.size == 16) return {16 * (i / 4) + j, 4 * block + i % 4};
  return {32 * (i / 4) % 64 + j, 16 * block + 4 * (i / 8) + i % 4};
}

using Results = std::array<double, 32>;

int count_wrong(Shape shape, bool is_double, const std::vector<Results>& results) {
  const int per_lane = shape.size * shape.depth * shape.blocks / lane_count;
  const auto lane_of = [&](int block, int position, int k) {
    return (k / per_lane * shape.blocks + block) * shape.size + position;
  };
  int wrong = 0;
  for (int block = 0; block < shape.blocks; ++block) {
    for (int i = 0; i < shape.size; ++i) {
      for (int j = 0; j < shape.size; ++j) {
        const Place place = place_of_result(shape, is_double, block, i, j);
        int sum = element_of(2, place.lane, place.index);
        for (int k = 0; k < shape.depth; ++k) {
          const int a = lane_of((block >> shape.cbsz << shape.cbsz) + shape.abid, i, k), b = lane_of(block, j, k);
          const int patterns[] = {b, b % 32, b | 32, (b + 16) % 64, b % 16, 16 + b % 16, 32 + b % 16, 48 + b % 16};
          sum += element_of(0, a, k % per_lane) * element_of(1, patterns[shape.blgp], k % per_lane);
        }
        wrong += results[place.lane][place.index] != sum;
      }
    }
  }
  return wrong;
}

template <int count, class Values>
__device__ Results widen(Values values) {
  Results results{};
  if constexpr (count == 1) {
    results[0] = values;
  } else {
    for (int i = 0; i < count; ++i) results[i] = values[i];
  }
  return results;
}

}  // namespace

#define CHECK_MFMA(name, Input, Output, size, depth, blocks, cbsz, abid, blgp)                                     \
  do {                                                                                                             \
    const auto results = on_device<Results>([] __device__(int lane) {                                              \
      constexpr int inputs = size * depth * blocks / lane_count, outputs = size * size * blocks / lane_count;      \
      return widen<outputs>(__builtin_amdgcn_mfma_##name(operand<Input, inputs>(0, lane),                          \
                                                         operand<Input, inputs>(1, lane),                          \
                                                         operand<Output, outputs>(2, lane), cbsz, abid, blgp));    \
    });                                                                                                            \
    CHECK_MESSAGE(count_wrong({size, depth, blocks, cbsz, abid, blgp}, sizeof(Output) == 8, results) == 0, #name); \
  } while (false)

TEST_CASE("every shape of MFMA") {
  CHECK_MFMA(f32_32x32x1f32, float, float, 32, 1, 2, 0, 0, 0);
  CHECK_MFMA(f32_16x16x1f32, float, float, 16, 1, 4, 0, 0, 0);
  CHECK_MFMA(f32_4x4x1f32, float, float, 4, 1, 16, 0, 0, 0);
  CHECK_MFMA(f32_32x32x2f32, float, float, 32, 2, 1, 0, 0, 0);
  CHECK_MFMA(f32_16x16x4f32, float, float, 16, 4, 1, 0, 0, 0);
  CHECK_MFMA(f32_32x32x4f16, _Float16, float, 32, 4, 2, 0, 0, 0);
  CHECK_MFMA(f32_16x16x4f16, _Float16, float, 16, 4, 4, 0, 0, 0);
  CHECK_MFMA(f32_4x4x4f16, _Float16, float, 4, 4, 16, 0, 0, 0);
  CHECK_MFMA(f32_32x32x8f16, _Float16, float, 32, 8, 1, 0, 0, 0);
  CHECK_MFMA(f32_16x16x16f16, _Float16, float, 16, 16, 1, 0, 0, 0);
  CHECK_MFMA(f32_32x32x2bf16, short, float, 32, 2, 2, 0, 0, 0);
  CHECK_MFMA(f32_16x16x2bf16, short, float, 16, 2, 4, 0, 0, 0);
  CHECK_MFMA(f32_4x4x2bf16, short, float, 4, 2, 16, 0, 0, 0);
  CHECK_MFMA(f32_32x32x4bf16, short, float, 32, 4, 1, 0, 0, 0);
  CHECK_MFMA(f32_16x16x8bf16, short, float, 16, 8, 1, 0, 0, 0);
  CHECK_MFMA(f32_32x32x4bf16_1k, short, float, 32, 4, 2, 0, 0, 0);
  CHECK_MFMA(f32_16x16x4bf16_1k, short, float, 16, 4, 4, 0, 0, 0);
  CHECK_MFMA(f32_4x4x4bf16_1k, short, float, 4, 4, 16, 0, 0, 0);
  CHECK_MFMA(f32_32x32x8bf16_1k, short, float, 32, 8, 1, 0, 0, 0);
  CHECK_MFMA(f32_16x16x16bf16_1k, short, float, 16, 16, 1, 0, 0, 0);
  CHECK_MFMA(i32_32x32x4i8, char, int, 32, 4, 2, 0, 0, 0);
  CHECK_MFMA(i32_16x16x4i8, char, int, 16, 4, 4, 0, 0, 0);
  CHECK_MFMA(i32_4x4x4i8, char, int, 4, 4, 16, 0, 0, 0);
  CHECK_MFMA(i32_32x32x8i8, char, int, 32, 8, 1, 0, 0, 0);
  CHECK_MFMA(i32_16x16x16i8, char, int, 16, 16, 1, 0, 0, 0);
  CHECK_MFMA(f64_16x16x4f64, double, double, 16, 4, 1, 0, 0, 0);
  CHECK_MFMA(f64_4x4x4f64, double, double, 4, 4, 4, 0, 0, 0);
}

TEST_CASE("MFMA broadcasts blocks of A and lanes of B") {
  CHECK_MFMA(f32_32x32x1f32, float, float, 32, 1, 2, 1, 1, 1);
  CHECK_MFMA(f32_16x16x4f16, _Float16, float, 16, 4, 4, 1, 0, 2);
  CHECK_MFMA(f32_16x16x16f16, _Float16, float, 16, 16, 1, 0, 0, 3);
  CHECK_MFMA(i32_4x4x4i8, char, int, 4, 4, 16, 3, 5, 6);
}

TEST_CASE("MFMA takes a constant for C, and flushes subnormal halves") {
  const auto results = on_device<float>([] __device__(int) {
    const Vector<_Float16, 4> a = {0x1p-20, 2, 0, 0}, b = {0x1p10, 3, 0, 0};
    return __builtin_amdgcn_mfma_f32_4x4x4f16(a, b, Vector<float, 4>(1), 0, 0, 0)[3];
  });
  CHECK(results == std::vector<float>(lane_count, 7));
}
