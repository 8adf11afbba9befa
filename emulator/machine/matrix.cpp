// The MFMA instructions. Each computes D = A B + C for one or more square blocks, whatever exec and MODE hold.

#include "emulator/machine/bits.hpp"
#include "emulator/machine/floats.hpp"
#include "emulator/machine/instruction.hpp"
#include "emulator/machine/operation.hpp"

namespace lockstep::emulator {
namespace {

enum class Input { f32, f64, f16, bf16, i8 };

struct Product {
  Input input;
  int size, depth, blocks;
  int result, a, b, c;  // Without a register for C, it is the constant.
  uint64_t constant;
  int broadcast_bits, broadcast_block, lane_pattern;

  // How many elements of A, or of B, a lane holds. They are neighbors along the depth.
  int per_lane() const { return size * depth * blocks / lane_count; }
  int result_count() const { return size * size * blocks / lane_count; }
};

// The lane whose elements of B this one gets, by the blgp modifier.
int patterned_lane(int pattern, int lane) {
  if (pattern == 0) return lane;
  if (pattern < 3) return lane % 32 + 32 * (pattern - 1);
  return pattern == 3 ? (lane + 16) % lane_count : lane % 16 + 16 * (pattern - 4);
}

// gfx90a flushes subnormal halves and bfloats.
template <class T>
T read_element(Input input, const Row* rows, int lane, int index) {
  const uint32_t half = rows[index / 2][lane] >> index % 2 * 16;
  switch (input) {
    case Input::f32: return lanes::load<float>(rows, lane);
    case Input::f64: return lanes::load<double>(rows, lane);
    case Input::f16: return flushed(half_to_float(half), smallest_normal_half);
    case Input::bf16: return flushed(bit_cast<float>(half << 16));
    default: return T(extract_field<int32_t>(rows[0][lane], 8 * index, 8));
  }
}

struct Place {
  int block, row;
};

// What a lane's element of C or D is. Its column is lane % size.
Place place_of(const Product& product, int element, int lane) {
  const int size = product.size, groups = lane_count / size, group = lane / size;
  if (product.input == Input::f64) return size == 4 ? Place{group % 4, group / 4} : Place{0, 4 * element + group};
  const int row = (element / 4 * groups + group) * 4 + element % 4;
  return {row / size, row % size};
}

// T is the type of the result, and Sum that in which the products of one lane's elements are added to it.
template <class T, class Sum>
void multiply(const Product& product, Wave& wave) {
  const int size = product.size, depth = product.depth, per_lane = product.per_lane(), rows = sizeof(T) / 4;
  // By depth, and then by block and row or column.
  Sum a[16][lane_count], b[16][lane_count];
  const int width = size * product.blocks, shared_blocks = (1 << product.broadcast_bits) - 1;
  for (int lane = 0; lane < lane_count; ++lane) {
    const int position = lane % width, block = position / size;
    const int from_block = (block & ~shared_blocks) | (product.broadcast_block & shared_blocks);
    const int a_lane = (lane + (from_block - block) * size) % lane_count,
              b_lane = patterned_lane(product.lane_pattern, lane);
    for (int i = 0; i < per_lane; ++i) {
      a[lane / width * per_lane + i][position] = read_element<Sum>(product.input, wave.v + product.a, a_lane, i);
      b[lane / width * per_lane + i][position] = read_element<Sum>(product.input, wave.v + product.b, b_lane, i);
    }
  }

  const bool flushes = product.input == Input::f16 || product.input == Input::bf16;
  Row results[32];
  for (int element = 0; element < product.result_count(); ++element) {
    T values[lane_count];
    for (int lane = 0; lane < lane_count; ++lane) {
      values[lane] = product.c < 0 ? bit_cast<T>(typename Format<T>::Bits(product.constant))
                                   : lanes::load<T>(wave.v + product.c + element * rows, lane);
    }
    for (int first = 0; first < lane_count; first += size) {
      const Place place = place_of(product, element, first);
      T* const row = values + first;
      for (int step = 0; step < depth; step += per_lane) {
        Sum sums[32];
        for (int column = 0; column < size; ++column) sums[column] = row[column];
        if constexpr (std::is_same_v<T, float>)
          if (flushes) std::transform(row, row + size, sums, [](T value) { return flushed(value); });
        for (int k = step; k < step + per_lane; ++k) {
          const Sum factor = a[k][place.block * size + place.row], *others = b[k] + place.block * size;
          for (int column = 0; column < size; ++column) {
            if constexpr (std::is_integral_v<Sum>) {
              sums[column] += factor * others[column];
            } else {
              sums[column] = std::fma(factor, others[column], sums[column]);
            }
          }
        }
        for (int column = 0; column < size; ++column) row[column] = T(sums[column]);
      }
    }
    if constexpr (std::is_same_v<T, float>)
      if (flushes) std::transform(values, values + lane_count, values, [](T value) { return flushed(value); });
    for (int lane = 0; lane < lane_count; ++lane) lanes::store(results + element * rows, nullptr, lane, values[lane]);
  }
  std::copy_n(results, product.result_count() * rows, wave.v + product.result);
}

struct Kind {
  Input input;
  int per_lane;
  Type constant;
  void (*multiply)(const Product&, Wave&);
};

}  // namespace

Decoded decode_matrix(const Syntax& syntax) {
  static const auto& kinds = *new Table<Kind>{{"f32", {Input::f32, 1, Type::f32, multiply<float, float>}},
                                              {"f64", {Input::f64, 1, Type::f64, multiply<double, double>}},
                                              {"f16", {Input::f16, 4, Type::f32, multiply<float, double>}},
                                              {"bf16", {Input::bf16, 2, Type::f32, multiply<float, double>}},
                                              {"bf16_1k", {Input::bf16, 4, Type::f32, multiply<float, double>}},
                                              {"i8", {Input::i8, 4, Type::b32, multiply<uint32_t, int64_t>}}};
  // As in v_mfma_f32_16x16x4f16.
  std::string_view name = syntax.name;
  if (!remove_prefix(name, "v_mfma_")) return nullptr;
  Product product{};
  size_t digits = 0;
  product.size = std::stoi(std::string(name.substr(4)));
  name.remove_prefix(name.rfind('x') + 1);
  product.depth = std::stoi(std::string(name), &digits);
  const Kind* kind = find(kinds, name.substr(digits));
  if (!kind) return nullptr;

  product.input = kind->input;
  product.blocks = kind->per_lane * lane_count / (product.size * product.depth);
  product.result = syntax.vector(0);
  product.a = syntax.vector(1);
  product.b = syntax.vector(2);
  product.c = syntax.operand(3).is_vector() ? syntax.vector(3) : -1;
  if (product.c < 0) product.constant = syntax.scalar(3, kind->constant).bits;
  // The instructions on doubles ignore these modifiers.
  if (kind->input != Input::f64) {
    product.broadcast_bits = syntax.number("cbsz");
    product.broadcast_block = syntax.number("abid");
    product.lane_pattern = syntax.number("blgp");
  }
  return instruction([product, multiply = kind->multiply](Wave& wave) { multiply(product, wave); });
}

}  // namespace lockstep::emulator
