// Between memory and fragments. Memory is read and written in whole rows, and each block is put in order in registers.
#include "routines.hpp"

namespace lockstep::detail::tiles {
namespace {

// A tile in memory, as rows of contiguous elements and blocks that are cut from those.
class TileRows {
 public:
  TileRows(Routine& routine, const Fragment& fragment, bool across)
      : r_(routine),
        fragment_(fragment),
        across_(across),
        unit_(across && fragment.element.bits < 32 ? routine.getIntNTy(fragment.element.bits)
                                                   : fragment.register_type(routine.getContext())),
        per_register_(fragment.register_type(routine.getContext())->getScalarSizeInBits() /
                      unit_->getScalarSizeInBits()),
        per_lane_(per_register_ * fragment.registers_per_block()),
        block_rows_(across ? quad_lanes * per_lane_ : quads),
        block_columns_(across ? quads : quad_lanes * per_lane_) {}

  void load() {
    for (unsigned band = 0; band < bands(); ++band) {
      SmallVector<Value*> rows;
      for (unsigned row = 0; row < block_rows_; ++row) {
        rows.push_back(
            r_.read(FixedVectorType::get(unit_, blocks_in_band() * block_columns_), address(band, row), Align(1)));
      }
      // Half of a band at a time, which is as much as one shuffle of the widest CPU takes.
      const unsigned width = blocks_in_band() * block_columns_, half = block_rows_ / 2;
      Value* halves[] = {r_.settle(r_.concatenate(ArrayRef(rows).take_front(half))),
                         r_.settle(r_.concatenate(ArrayRef(rows).drop_front(half)))};
      for (unsigned index = 0; index < blocks_in_band(); ++index) {
        const auto part_of = [&](Value* some_rows) {
          return r_.permute(some_rows, half * block_columns_, [&](unsigned place) {
            return place / block_columns_ * width + index * block_columns_ + place % block_columns_;
          });
        };
        Value* block = r_.concatenate({part_of(halves[0]), part_of(halves[1])});
        for (unsigned number = 0; number < fragment_.registers_per_block(); ++number) {
          r_.set_result(first_register(band, index) + number, r_.permute(block, register_units(), [&](unsigned unit) {
            return place_of(number * register_units() + unit);
          }));
        }
      }
    }
  }

  void store() {
    const unsigned units = block_rows_ * block_columns_;
    SmallVector<unsigned> sources(units);
    for (unsigned unit = 0; unit < units; ++unit) sources[place_of(unit)] = unit;
    for (unsigned band = 0; band < bands(); ++band) {
      SmallVector<Value*> blocks;
      for (unsigned index = 0; index < blocks_in_band(); ++index) {
        Value* held = r_.operands(first_register(band, index), fragment_.registers_per_block());
        blocks.push_back(
            r_.permute(r_.as_vector_of(held, unit_), units, [&](unsigned place) { return sources[place]; }));
      }
      for (unsigned row = 0; row < block_rows_; ++row) {
        SmallVector<Value*> pieces;
        for (Value* block : blocks) pieces.push_back(r_.slice(block, row * block_columns_, block_columns_));
        r_.write(r_.concatenate(pieces), address(band, row), Align(1));
      }
    }
  }

 private:
  // The blocks of a band share their rows.
  unsigned bands() const { return across_ ? fragment_.blocks_along() : fragment_.blocks_down(); }
  unsigned blocks_in_band() const { return across_ ? fragment_.blocks_down() : fragment_.blocks_along(); }

  unsigned first_register(unsigned band, unsigned index) const {
    return across_ ? fragment_.first_register(index, band) : fragment_.first_register(band, index);
  }

  Value* address(unsigned band, unsigned row) {
    return r_.CreatePtrAdd(r_.common(0), r_.CreateMul(r_.common(1), r_.getInt64(band * block_rows_ + row)));
  }

  unsigned register_units() const { return warp_lanes * per_register_; }

  // Where in a block's rows a unit of its registers belongs.
  unsigned place_of(unsigned unit) const {
    const unsigned number = unit / register_units(), lane = unit / per_register_ % warp_lanes;
    const unsigned line = lane / quad_lanes;
    const unsigned along = lane % quad_lanes * per_lane_ + number * per_register_ + unit % per_register_;
    return across_ ? along * block_columns_ + line : line * block_columns_ + along;
  }

  Routine& r_;
  const Fragment& fragment_;
  bool across_;
  Type* unit_;  // What moves as one: a register, or an element of it.
  unsigned per_register_, per_lane_, block_rows_, block_columns_;
};

constexpr Align row_alignment = Align::Constant<16>();

Value* transposed(Routine& r, Value* matrix) {
  return r.permute(r.as_vector_of(matrix, r.getInt16Ty()), quads * quads,
                   [](unsigned place) { return place % quads * quads + place / quads; });
}

Value* address_of_row(Routine& r, unsigned matrix, unsigned row) {
  return r.CreateExtractElement(r.operand(0, matrix * quads + row, 1), uint64_t{0});
}

}  // namespace

void load_tile(Routine& routine, const Fragment& fragment, bool across) { TileRows(routine, fragment, across).load(); }

void store_tile(Routine& routine, const Fragment& fragment, bool across) {
  TileRows(routine, fragment, across).store();
}

void load_rows(Routine& r, unsigned matrices, bool transposes) {
  for (unsigned matrix = 0; matrix < matrices; ++matrix) {
    SmallVector<Value*> rows;
    for (unsigned row = 0; row < quads; ++row) {
      rows.push_back(
          r.read(FixedVectorType::get(r.getInt32Ty(), quad_lanes), address_of_row(r, matrix, row), row_alignment));
    }
    r.set_result(matrix, transposes ? transposed(r, r.concatenate(rows)) : r.concatenate(rows));
  }
}

void store_rows(Routine& r, unsigned matrices, bool transposes) {
  for (unsigned matrix = 0; matrix < matrices; ++matrix) {
    Value* words = r.operand(1 + matrix);
    if (transposes) words = r.as_vector_of(transposed(r, words), r.getInt32Ty());
    for (unsigned row = 0; row < quads; ++row) {
      r.write(r.slice(words, row * quad_lanes, quad_lanes), address_of_row(r, matrix, row), row_alignment);
    }
  }
}

void transpose_matrix(Routine& r) { r.set_result(0, transposed(r, r.operand(0))); }

}  // namespace lockstep::detail::tiles
