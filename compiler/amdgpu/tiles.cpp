// Tensor cores' operations, by shuffles and multiply-adds. Each sum is a chain in the order of k, as on a CPU.
#include "compiler/passes/fragments.hpp"
#include "compiler/tile_calls.hpp"
#include "passes.hpp"

namespace lockstep::detail::amdgpu {
namespace {

using tiles::Element;
using tiles::Fragment;
using tiles::quad_lanes;
using tiles::quads;

class LaneOfTile : IRBuilder<> {
 public:
  explicit LaneOfTile(CallInst& call)
      : IRBuilder<>(&call),
        call_(call),
        lane_(CreateAnd(call_library(*this, "lockstep_lane", getInt32Ty()), tiles::warp_lanes - 1)),
        quad_(CreateUDiv(lane_, getInt32(quad_lanes))),
        in_quad_(CreateURem(lane_, getInt32(quad_lanes))) {}

  void move_tile(bool stores) {
    const auto [fragment, across] = tiles::moved_by(call_);
    Type* whole = fragment.register_type(Context);
    // Across its lines, a register's elements are no neighbours.
    Type* unit = across && fragment.element.bits < 32 ? getIntNTy(fragment.element.bits) : whole;
    const unsigned bytes = unit->getScalarSizeInBits() / 8, per_register = whole->getScalarSizeInBits() / 8 / bytes;
    const unsigned per_lane = per_register * fragment.registers_per_block();
    for (unsigned down = 0; down < fragment.blocks_down(); ++down) {
      for (unsigned along = 0; along < fragment.blocks_along(); ++along) {
        for (unsigned index = 0; index < per_lane; ++index) {
          Value* line = affine(quad_, 1, down * quads);
          Value* position = affine(in_quad_, per_lane, along * quad_lanes * per_lane + index);
          Value* row = CreateMul(CreateZExt(across ? position : line, getInt64Ty()), call_.getArgOperand(2));
          Value* memory = CreateGEP(unit, CreatePtrAdd(call_.getArgOperand(1), row), across ? line : position);
          Value* held = at(0, unit, fragment.first_register(down, along) * per_register + index);
          CreateStore(CreateLoad(unit, stores ? held : memory), stores ? memory : held);
        }
      }
    }
  }

  void move_rows(bool stores) {
    Value* own_row =
        CreateTrunc(call_library(*this, "lockstep_shared_offset", getInt64Ty(), call_.getArgOperand(1)), getInt32Ty());
    const auto arranged = [&](Value* word) { return tiles::number_in(call_, 3) != 0 ? transposed(word) : word; };
    for (unsigned matrix = 0; matrix < tiles::number_in(call_, 2); ++matrix) {
      Value* offset = CreateAdd(from_lane(own_row, affine(quad_, 1, matrix * quads)), affine(in_quad_, 4, 0));
      Value* memory = call_library(*this, "lockstep_shared_address", getPtrTy(), CreateZExt(offset, getInt64Ty()));
      Value* held = at(0, getInt32Ty(), matrix);
      CreateStore(arranged(CreateLoad(getInt32Ty(), stores ? held : memory)), stores ? memory : held);
    }
  }

  void transpose() {
    CreateStore(transposed(CreateLoad(getInt32Ty(), at(0, getInt32Ty(), 0))), at(0, getInt32Ty(), 0));
  }

  void multiply() {
    if (const std::optional<tiles::QuadPairProduct> product = tiles::quad_pair_product_of(call_))
      return multiply(*product);
    const auto [product, is_transposed] = tiles::product_of(call_);
    // The sum may lie where an operand does.
    SmallVector<std::pair<Value*, Value*>> results;
    const Fragment& sum = product.sum;
    for (unsigned down = 0; down < sum.blocks_down(); ++down) {
      for (unsigned along = 0; along < sum.blocks_along(); ++along) {
        for (unsigned column = 0; column < 2; ++column) {
          Value* addend = number(element_of(3, product.addend, down, along, column), product.addend.element);
          Value* total = add_up(product, is_transposed, down, along, column, addend);
          results.emplace_back(rounded(total, sum.element), place_of(0, sum, down, along, column));
        }
      }
    }
    for (const auto& [value, place] : results) CreateStore(value, place);
  }

 private:
  Value* affine(Value* index, unsigned factor, unsigned term) {
    return CreateAdd(CreateMul(index, getInt32(factor)), getInt32(term));
  }

  Value* at(unsigned argument, Type* type, unsigned index) {
    return CreateConstInBoundsGEP1_32(type, call_.getArgOperand(argument), index);
  }

  // The optimiser merges those that repeat.
  Value* from_lane(Value* word, Value* lane) {
    if (word->getType()->getScalarSizeInBits() == 32)
      return call_library(*this, "lockstep_permute", getInt32Ty(), {word, lane});
    Value* low = CreateZExt(from_lane(CreateTrunc(word, getInt32Ty()), lane), getInt64Ty());
    Value* high = CreateZExt(from_lane(CreateTrunc(CreateLShr(word, 32), getInt32Ty()), lane), getInt64Ty());
    return CreateOr(low, CreateShl(high, 32));
  }

  // Of an 8 x 8 matrix of 16-bit elements.
  Value* transposed(Value* word) {
    Value* shift = affine(CreateAnd(quad_, 1), 16, 0);
    const auto half = [&](unsigned column) {
      Value* lane = CreateAdd(affine(in_quad_, 2 * quad_lanes, column * quad_lanes), CreateLShr(quad_, 1));
      return CreateAnd(CreateLShr(from_lane(word, lane), shift), 0xffff);
    };
    return CreateOr(half(0), CreateShl(half(1), 16));
  }

  Value* place_of(unsigned argument, const Fragment& sum, unsigned down, unsigned along, unsigned column) {
    const unsigned per_register = 2 / sum.registers_per_block();
    return at(argument, getIntNTy(sum.element.bits), sum.first_register(down, along) * per_register + column);
  }

  Value* element_of(unsigned argument, const Fragment& sum, unsigned down, unsigned along, unsigned column) {
    return CreateLoad(getIntNTy(sum.element.bits), place_of(argument, sum, down, along, column));
  }

  // An element's bits as a float, a double or a 32-bit integer.
  Value* number(Value* bits, Element element) {
    const auto widened = [&](unsigned width, unsigned shift) {
      return CreateShl(CreateZExt(bits, getIntNTy(width)), shift);
    };
    const auto from_half = [&](Value* half) { return CreateFPExt(CreateBitCast(half, getHalfTy()), getFloatTy()); };
    switch (element.kind) {
      case Element::f64: return CreateBitCast(bits, getDoubleTy());
      case Element::f32: return CreateBitCast(bits, getFloatTy());
      case Element::tf32: return CreateBitCast(CreateAnd(bits, UINT32_MAX << 13), getFloatTy());
      case Element::f16: return from_half(bits);
      case Element::bf16: return CreateBitCast(widened(32, 16), getFloatTy());
      case Element::e5m2: return from_half(widened(16, 8));
      case Element::e4m3: {
        // With one more bit of exponent it is a half, and 2^8 too small.
        Value* half = CreateAnd(CreateAShr(widened(16, 8), 1), 0xbfff);
        Value* is_nan = CreateICmpEQ(CreateAnd(bits, 0x7f), getInt8(0x7f));
        return CreateFMul(from_half(CreateSelect(is_nan, getInt16(0x7fff), half)), ConstantFP::get(getFloatTy(), 256));
      }
      default: return CreateIntCast(bits, getInt32Ty(), element.kind == Element::signed_integer);
    }
  }

  Value* rounded(Value* sum, Element element) {
    return element.kind == Element::f16 ? CreateFPTrunc(sum, getHalfTy()) : sum;
  }

  Value* add_up(const tiles::Product& product, bool is_transposed, unsigned down, unsigned along, unsigned column,
                Value* addend) {
    const Element left = product.left.element, right = product.right.element;
    Type* word = getIntNTy(std::max(32U, left.bits));
    Value* sum = left.is_integer() ? getInt32(0) : addend;
    for (unsigned block = 0; block < product.left.blocks_along(); ++block) {
      Value* own_a = CreateLoad(word, at(is_transposed ? 2 : 1, word, product.left.first_register(down, block)));
      Value* own_b = CreateLoad(word, at(is_transposed ? 1 : 2, word, product.right.first_register(along, block)));
      for (unsigned lane = 0; lane < quad_lanes; ++lane) {
        Value* a = from_lane(own_a, affine(quad_, quad_lanes, lane));
        Value* b = from_lane(own_b, affine(in_quad_, 2 * quad_lanes, column * quad_lanes + lane));
        if (left.kind == Element::bit) {
          Value* bits = product.variant == tiles::Product::common_bits ? CreateAnd(a, b) : CreateXor(a, b);
          sum = CreateAdd(sum, CreateUnaryIntrinsic(Intrinsic::ctpop, bits));
          continue;
        }
        for (unsigned k = 0; k < product.left.run(); ++k) {
          const auto factor = [&](Value* packed, Element element) {
            return number(CreateTrunc(CreateLShr(packed, k * element.bits), getIntNTy(element.bits)), element);
          };
          Value *x = factor(a, left), *y = factor(b, right);
          sum = left.is_integer() ? CreateAdd(sum, CreateMul(x, y))
                                  : CreateIntrinsic(sum->getType(), Intrinsic::fma, {x, y, sum});
        }
      }
    }
    if (!left.is_integer()) return sum;
    return product.variant == tiles::Product::saturated ? CreateBinaryIntrinsic(Intrinsic::sadd_sat, sum, addend)
                                                        : CreateAdd(sum, addend);
  }

  // The element that lies at `wanted`, for each lane. The layouts have no simple formula, so a table says where.
  Value* pick(unsigned argument, unsigned count, Element element, function_ref<tiles::Spot(unsigned, unsigned)> spot_of,
              function_ref<tiles::Spot(unsigned)> wanted) {
    SmallVector<uint8_t, tiles::warp_lanes> places;
    for (unsigned lane = 0; lane < tiles::warp_lanes; ++lane) {
      unsigned place = 0;
      while (!(spot_of(place % tiles::warp_lanes, place / tiles::warp_lanes) == wanted(lane))) ++place;
      places.push_back(place);
    }
    Constant* table = lower::private_constant(*call_.getModule(), ConstantDataArray::get(Context, places));
    Value* place = CreateZExt(CreateLoad(getInt8Ty(), CreatePtrAdd(table, lane_)), getInt32Ty());
    Type* type = getIntNTy(element.bits);
    Value* bits = getInt32(0);
    for (unsigned index = 0; index < count; ++index) {
      Value* own = CreateZExt(CreateLoad(type, at(argument, type, index)), getInt32Ty());
      Value* is_it = CreateICmpEQ(CreateUDiv(place, getInt32(tiles::warp_lanes)), getInt32(index));
      bits = CreateSelect(is_it, from_lane(own, CreateURem(place, getInt32(tiles::warp_lanes))), bits);
    }
    return number(CreateTrunc(bits, type), element);
  }

  void multiply(const tiles::QuadPairProduct& product) {
    constexpr Element half{Element::f16, 16};
    const auto in_a = [&](unsigned lane, unsigned index) {
      return tiles::spot_in_factor(lane, index, product.a_by_rows);
    };
    const auto in_b = [&](unsigned lane, unsigned index) {
      return tiles::spot_in_factor(lane, index, !product.b_by_rows);
    };
    const auto in_c = [&](unsigned lane, unsigned index) { return tiles::spot_in_sum(lane, index, product.addend); };
    SmallVector<Value*> sums;
    for (unsigned index = 0; index < 8; ++index) {
      const auto own = [&](unsigned lane) { return tiles::spot_in_sum(lane, index, product.sum); };
      Value* sum = pick(3, 8, product.addend, in_c, own);
      for (unsigned k = 0; k < 4; ++k) {
        Value* a =
            pick(1, 4, half, in_a, [&](unsigned lane) { return tiles::Spot{own(lane).product, own(lane).row, k}; });
        Value* b =
            pick(2, 4, half, in_b, [&](unsigned lane) { return tiles::Spot{own(lane).product, own(lane).column, k}; });
        sum = CreateIntrinsic(sum->getType(), Intrinsic::fma, {a, b, sum});
      }
      sums.push_back(rounded(sum, product.sum));
    }
    for (const auto& [index, sum] : enumerate(sums)) CreateStore(sum, at(0, sum->getType(), index));
  }

  CallInst& call_;
  Value *lane_, *quad_, *in_quad_;
};

void for_each_call(Module& device, StringRef name, function_ref<void(CallInst&)> visit) {
  if (Function* function = device.getFunction(name)) {
    for (User* user : make_early_inc_range(function->users())) visit(*cast<CallInst>(user));
  }
}

}  // namespace

void meet_before_tile_calls(Module& device) {
  using namespace tile_calls;
  for (const char* name : {load, store, multiply, load_rows, store_rows, transpose}) {
    for_each_call(device, name, [](CallInst& call) {
      IRBuilder<> builder(&call);
      Value* first_lane =
          builder.CreateAnd(call_library(builder, "lockstep_lane", builder.getInt32Ty()), tiles::warp_lanes);
      Value* warp =
          builder.CreateShl(builder.getInt64(UINT32_MAX), builder.CreateZExt(first_lane, builder.getInt64Ty()));
      call_library(builder, "lockstep_synchronize", builder.getVoidTy(), warp);
    });
  }
}

void lower_tile_calls(Module& device) {
  const auto lower_each = [&](StringRef name, auto lower) {
    for_each_call(device, name, [&](CallInst& call) {
      LaneOfTile lane(call);
      lower(lane);
      call.eraseFromParent();
    });
  };
  lower_each(tile_calls::load, [](LaneOfTile& lane) { lane.move_tile(false); });
  lower_each(tile_calls::store, [](LaneOfTile& lane) { lane.move_tile(true); });
  lower_each(tile_calls::load_rows, [](LaneOfTile& lane) { lane.move_rows(false); });
  lower_each(tile_calls::store_rows, [](LaneOfTile& lane) { lane.move_rows(true); });
  lower_each(tile_calls::transpose, [](LaneOfTile& lane) { lane.transpose(); });
  lower_each(tile_calls::multiply, [](LaneOfTile& lane) { lane.multiply(); });
}

}  // namespace lockstep::detail::amdgpu
