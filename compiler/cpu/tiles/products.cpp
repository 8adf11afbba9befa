// Tile products. Each element of the sum is a chain of multiply-adds in the order of k, on every instruction set.
//
// The sum stays in its fragment's layout, where a vector holds some rows of it, and four columns of each. For one k,
// the left factor's elements for that vector are each quad's own, spread over the quad. The right factor's are the same
// four for every quad, which one load repeats. So a product needs one shuffle for several multiply-adds, and no
// transposition of the sum.
#include "routines.hpp"

namespace lockstep::detail::tiles {
namespace {

class Multiplier {
 public:
  Multiplier(Routine& routine, const Product& product)
      : r_(routine),
        product_(product),
        is_bits_(product.left.element.kind == Element::bit),
        number_(is_bits_                                    ? routine.getInt32Ty()
                : product.left.element.kind == Element::f64 ? routine.getDoubleTy()
                                                            : routine.getFloatTy()),
        number_bytes_(number_->getScalarSizeInBits() / 8),
        width_(std::max(quad_lanes, routine.target.vector_bytes() / number_bytes_)),
        planes_per_block_(is_bits_ ? 1 : product.left.run()),
        first_right_(product.left.register_types(routine.getContext()).size()),
        first_addend_(first_right_ + product.right.register_types(routine.getContext()).size()) {}

  void run() {
    // A plane has the numbers of one block for four values of k. The left factor's are in the order of the lanes.
    left_ =
        planes_of(product_.left, 0, [](unsigned place) { return std::pair(place / quad_lanes, place % quad_lanes); });
    // For each k, the right factor's have the even columns and then the odd ones, as the sum's registers do.
    right_ = planes_of(product_.right, 1, [](unsigned place) {
      return std::pair(place % quad_lanes * 2 + place / quad_lanes % 2, place / quads);
    });
    // Half of the CPU's registers hold sums.
    const bool has_32 = is_contained({simd::Target::Kind::avx512, simd::Target::Kind::neon}, r_.target.kind);
    const unsigned held = (has_32 ? 16 : 8) * r_.target.vector_bytes() / (width_ * number_bytes_);
    const unsigned strips = product_.sum.lines * quad_lanes / width_, together = std::max(1U, held / columns());
    for (unsigned first = 0; first < strips; first += together) add_up(first, std::min(together, strips - first));
  }

 private:
  // A strip is the lines that one vector holds. Its vectors are the even and the odd columns of each block.
  unsigned columns() const { return 2 * product_.sum.blocks_along(); }
  unsigned block_of(unsigned strip) const { return strip * width_ / warp_lanes; }
  unsigned lane_of(unsigned strip) const { return strip * width_ % warp_lanes; }

  unsigned plane_count() const { return product_.left.blocks_along() * planes_per_block_; }
  unsigned plane_bytes() const { return warp_lanes * number_bytes_; }

  // Gives the line and the k for a place in a plane.
  using Source = function_ref<std::pair<unsigned, unsigned>(unsigned)>;

  Value* planes_of(const Fragment& factor, unsigned side, Source source) {
    Value* given = r_.common(2 * side);
    Value* planes = r_.CreateSelect(r_.CreateIsNull(given), r_.scratch(laid_out_bytes(factor)), given);
    r_.unless(r_.common(2 * side + 1), [&] { spread(factor, side * first_right_, source, planes); });
    return planes;
  }

  // Puts a factor's planes in memory, in the order of k and then of the lines.
  void spread(const Fragment& factor, unsigned first_operand, Source source, Value* planes) {
    for (unsigned along = 0; along < factor.blocks_along(); ++along) {
      for (unsigned down = 0; down < factor.blocks_down(); ++down) {
        Value* block = unpack(r_, r_.operand(first_operand + factor.first_register(down, along)), factor.element);
        block = r_.permute(block, planes_per_block_ * warp_lanes, [&](unsigned place) {
          const auto [line, k] = source(place % warp_lanes);
          return (line * planes_per_block_ + place / warp_lanes) * quad_lanes + k;
        });
        for (unsigned plane = 0; plane < planes_per_block_; ++plane) {
          Value* elements = r_.settle(r_.slice(block, plane * warp_lanes, warp_lanes));
          const unsigned index = (along * planes_per_block_ + plane) * factor.blocks_down() + down;
          r_.CreateAlignedStore(to_reals(r_, elements, factor.element), r_.at(planes, index * plane_bytes()),
                                Align(64));
        }
      }
    }
  }

  Value* numbers(Value* planes, const Fragment& factor, Value* plane, unsigned first, unsigned count) {
    Value* start = r_.CreatePtrAdd(planes, r_.CreateMul(plane, r_.getInt64(factor.blocks_down() * plane_bytes())));
    return r_.CreateAlignedLoad(FixedVectorType::get(number_, count), r_.at(start, first * number_bytes_),
                                Align(count * number_bytes_));
  }

  void add_up(unsigned first_strip, unsigned strips) {
    SmallVector<Value*> sums;
    for (unsigned i = 0; i < strips * columns(); ++i) {
      sums.push_back(product_.sum.element.is_integer() ? Constant::getNullValue(FixedVectorType::get(number_, width_))
                                                       : addend(first_strip + i / columns(), i % columns()));
    }
    r_.repeat(plane_count(), sums, [&](Value* plane) {
      SmallVector<Value*> lefts;
      for (unsigned strip = 0; strip < strips; ++strip) {
        lefts.push_back(numbers(left_, product_.left, plane, (first_strip + strip) * width_, width_));
      }
      for (unsigned k = 0; k < quad_lanes; ++k) {
        SmallVector<Value*> rights;
        for (unsigned column = 0; column < columns(); ++column) {
          const unsigned first = column / 2 * warp_lanes + k * quads + column % 2 * quad_lanes;
          rights.push_back(r_.permute(numbers(right_, product_.right, plane, first, quad_lanes), width_,
                                      [](unsigned lane) { return lane % quad_lanes; }));
        }
        for (unsigned strip = 0; strip < strips; ++strip) {
          Value* left = r_.permute(lefts[strip], width_, [&](unsigned lane) { return lane - lane % quad_lanes + k; });
          for (unsigned column = 0; column < columns(); ++column) {
            Value*& sum = sums[strip * columns() + column];
            sum = multiply_add(left, rights[column], sum);
          }
        }
      }
    });
    for (unsigned i = 0; i < sums.size(); i += 2)
      finish(first_strip + i / columns(), i % columns(), sums[i], sums[i + 1]);
  }

  // A float holds any product of the narrower formats, so it does not matter whether the CPU fuses.
  Value* multiply_add(Value* left, Value* right, Value* sum) {
    if (!is_bits_) {
      return r_.CreateIntrinsic(sum->getType(), number_->isDoubleTy() ? Intrinsic::fma : Intrinsic::fmuladd,
                                {left, right, sum});
    }
    Value* bits = product_.variant == Product::common_bits ? r_.CreateAnd(left, right) : r_.CreateXor(left, right);
    return r_.CreateAdd(sum, r_.CreateUnaryIntrinsic(Intrinsic::ctpop, bits));
  }

  Value* addend(unsigned strip, unsigned column) {
    const Fragment& fragment = product_.addend;
    const unsigned first = first_addend_ + fragment.first_register(block_of(strip), column / 2);
    if (fragment.registers_per_block() == 2) return r_.operand(first + column % 2, lane_of(strip), width_);
    Value* halves = unpack(r_, r_.operand(first, lane_of(strip), width_), fragment.element);
    return to_reals(r_, r_.permute(halves, width_, [&](unsigned lane) { return 2 * lane + column % 2; }),
                    fragment.element);
  }

  void finish(unsigned strip, unsigned column, Value* even, Value* odd) {
    const unsigned first = product_.sum.first_register(block_of(strip), column / 2);
    if (product_.sum.registers_per_block() == 1) {
      Value* halves = r_.concatenate({to_halves(r_, even), to_halves(r_, odd)});
      return r_.set_result(
          first, r_.permute(halves, 2 * width_, [&](unsigned place) { return place % 2 * width_ + place / 2; }),
          lane_of(strip));
    }
    for (const unsigned parity : {0, 1}) {
      Value* sum = parity == 0 ? even : odd;
      if (product_.sum.element.is_integer()) sum = add_whole(sum, addend(strip, column + parity));
      r_.set_result(first + parity, sum, lane_of(strip));
    }
  }

  // The products of integers add up to less than 2^24, so floats have held them exactly.
  Value* add_whole(Value* products, Value* before) {
    if (!is_bits_) products = r_.CreateFPToSI(products, before->getType());
    return product_.variant == Product::saturated ? r_.CreateBinaryIntrinsic(Intrinsic::sadd_sat, products, before)
                                                  : r_.CreateAdd(products, before);
  }

  Routine& r_;
  const Product& product_;
  bool is_bits_;
  Type* number_;
  unsigned number_bytes_, width_, planes_per_block_, first_right_, first_addend_;
  Value *left_ = nullptr, *right_ = nullptr;
};

// The numbers in some registers, and the spot of each.
struct Spotted {
  Value* numbers;
  SmallVector<Spot> spots;
};

Spotted read_spotted(Routine& r, unsigned first, unsigned elements, Element type,
                     function_ref<Spot(unsigned, unsigned)> spot_of) {
  const unsigned packed = 32 / type.bits;
  Spotted all{to_reals(r, unpack(r, r.operands(first, elements / packed), type), type), {}};
  for (unsigned place = 0; place < elements * warp_lanes; ++place) {
    all.spots.push_back(spot_of(place / packed % warp_lanes, place / packed / warp_lanes * packed + place % packed));
  }
  return all;
}

}  // namespace

unsigned laid_out_bytes(const Fragment& factor) {
  const unsigned elements = factor.lines * factor.length;
  return factor.element.kind == Element::bit ? elements / 8 : elements * std::max(32U, factor.element.bits) / 8;
}

void multiply(Routine& routine, const Product& product) { Multiplier(routine, product).run(); }

void multiply(Routine& r, const QuadPairProduct& product) {
  constexpr Element half{Element::f16, 16};
  const Spotted a = read_spotted(
      r, 0, 4, half, [&](unsigned lane, unsigned element) { return spot_in_factor(lane, element, product.a_by_rows); });
  const Spotted b = read_spotted(r, 2, 4, half, [&](unsigned lane, unsigned element) {
    return spot_in_factor(lane, element, !product.b_by_rows);
  });
  const Spotted c = read_spotted(r, 4, 8, product.addend, [&](unsigned lane, unsigned element) {
    return spot_in_sum(lane, element, product.addend);
  });
  const unsigned packed = 32 / product.sum.bits;
  for (unsigned result = 0; result < 8 / packed; ++result) {
    const auto pick = [&](const Spotted& from, auto wanted) {
      return r.permute(from.numbers, packed * warp_lanes, [&](unsigned place) -> unsigned {
        const Spot own = spot_in_sum(place / packed, result * packed + place % packed, product.sum);
        return find(from.spots, wanted(own)) - from.spots.begin();
      });
    };
    Value* sum = pick(c, [](Spot own) { return own; });
    for (unsigned k = 0; k < 4; ++k) {
      sum = r.CreateIntrinsic(sum->getType(), Intrinsic::fmuladd,
                              {pick(a, [&](Spot own) { return Spot{own.product, own.row, k}; }),
                               pick(b, [&](Spot own) { return Spot{own.product, own.column, k}; }), sum});
    }
    r.set_result(result, packed == 2 ? to_halves(r, sum) : sum);
  }
}

}  // namespace lockstep::detail::tiles
