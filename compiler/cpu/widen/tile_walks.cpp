// Tiles that a loop loads from global memory, one after another.
//
// A tile's rows lie in as many pages, which is more than a CPU's prefetcher follows. With a stride of a power of two
// they also fall in one set of the cache, and are gone by the next trip. So a load
// - packs the tiles that one warp after another asks for, as a BLAS packs a panel;
// - keeps the whole cache lines of rows that it walks along;
// - and asks in advance for the tile that it will want if it goes on in equal steps.
#include <llvm/ADT/DepthFirstIterator.h>

#include "../warp_functions.hpp"
#include "widener.hpp"

namespace lockstep::detail::simd {
namespace {

constexpr uint64_t cache_line_bytes = 64, crowding_stride = 2048, tiles_ahead = 4;
// For all the loads of a loop, on the worker's stack.
constexpr uint64_t panel_bytes = 256 << 10;

// Fences, atomics and barriers count, since the warp may then see what others have written.
bool changes_memory(const BasicBlock* block) {
  return any_of(*block, [](const Instruction& step) {
    const auto* store = dyn_cast<StoreInst>(&step);
    if (store != nullptr && is_input(getUnderlyingObject(store->getPointerOperand(), 0), private_memory)) return false;
    return primitive_of(step) == Primitive::warp_function ? step.getType()->isVoidTy() : step.mayWriteToMemory();
  });
}

// If a warp has changed nothing when it loads a tile, the tile is as earlier warps found it, or the program has a race.
bool sees_launch_unchanged(const Widener& widener, const Loop& loop) {
  return widener.is_first_region && none_of(inverse_depth_first(loop.getHeader()), changes_memory);
}

// For reading, into the second level, as data.
void prefetch(Builder& builder, Value* address) {
  builder.CreateIntrinsic(Intrinsic::prefetch, address->getType(),
                          {address, builder.getInt32(0), builder.getInt32(2), builder.getInt32(1)});
}

// Which tile a buffer holds. All zeros name none.
class Label {
 public:
  static Type* type(Builder& builder) { return ArrayType::get(builder.getInt64Ty(), 2); }

  Label(Builder& builder, Value* memory)
      : builder_(builder),
        address_(memory),
        stride_(builder.CreateConstInBoundsGEP1_32(builder.getInt64Ty(), memory, 1)) {}

  Value* has_address(Value* tile) const {
    return builder_.CreateICmpEQ(builder_.CreateLoad(tile->getType(), address_), tile);
  }
  Value* has_stride(Value* stride) const {
    return builder_.CreateICmpEQ(builder_.CreateLoad(stride->getType(), stride_), stride);
  }
  void set(Value* tile, Value* stride) const {
    builder_.CreateStore(tile, address_);
    builder_.CreateStore(stride, stride_);
  }

 private:
  Builder& builder_;
  Value *address_, *stride_;
};

class TileLoad {
 public:
  TileLoad(Builder& builder, const TileRead& read, const Widener::TileWalk& walk, Value* tile, Value* stride)
      : builder_(builder),
        read_(read),
        walk_(walk),
        tile_(tile),
        stride_(stride),
        found_tile_(builder.variable(tile->getType())),
        found_stride_(builder.variable(stride->getType())) {}

  std::pair<Value*, Value*> find() {
    walk_.panel != nullptr ? from_panel() : from_matrix();
    return {builder_.read(found_tile_), builder_.read(found_stride_)};
  }

 private:
  // A tile is packed when it is asked for again in the same trip of another warp, so one that is not costs no copy.
  void from_panel() {
    const uint64_t capacity = walk_.panel->getAllocatedType()->getArrayNumElements();
    Value* trip = builder_.read(walk_.trip);
    builder_.CreateStore(
        builder_.CreateBinaryIntrinsic(Intrinsic::umin, builder_.CreateAdd(trip, number(1)), number(capacity - 1)),
        walk_.trip);
    const Label label(builder_, builder_.CreateInBoundsGEP(Label::type(builder_), walk_.panel_labels, trip));
    const auto again = [&] {
      Value* packed = builder_.CreateInBoundsGEP(walk_.panel->getAllocatedType(), walk_.panel, {number(0), trip});
      builder_.when(
          builder_.CreateNot(label.has_stride(stride_)),
          [&] {
            copy_rows(packed, read_.row_bytes);
            label.set(tile_, stride_);
          },
          nullptr, Odds::unlikely);
      found(packed, number(read_.row_bytes));
    };
    builder_.when(label.has_address(tile_), again, [&] {
      const uint64_t no_stride = UINT64_MAX;
      label.set(tile_, number(no_stride));
      from_matrix();
    });
  }

  void from_matrix() {
    Value* address = builder_.CreatePtrToInt(tile_, builder_.getInt64Ty());
    Value* place_in_line = builder_.CreateAnd(address, cache_line_bytes - 1);
    Value* step = builder_.CreateSub(address, builder_.read(walk_.last_address));
    builder_.CreateStore(address, walk_.last_address);
    // Once for each line.
    builder_.when(builder_.CreateICmpULT(place_in_line, step), [&] {
      Value* row = builder_.CreatePtrAdd(tile_, builder_.CreateMul(step, number(tiles_ahead)));
      for (unsigned i = 0; i < read_.rows; ++i, row = builder_.CreatePtrAdd(row, stride_)) prefetch(builder_, row);
    });
    walk_.lines_label != nullptr ? from_kept_lines(place_in_line) : found(tile_, stride_);
  }

  void from_kept_lines(Value* place) {
    AllocaInst* lines = walk_.lines;
    const Label label(builder_, walk_.lines_label);
    builder_.when(builder_.CreateIsNull(builder_.CreateOr(builder_.CreateAnd(stride_, crowding_stride - 1), place)),
                  [&] {
                    copy_rows(lines, cache_line_bytes);
                    label.set(tile_, stride_);
                  });
    Value* is_kept = builder_.CreateAnd({label.has_address(builder_.CreatePtrAdd(tile_, builder_.CreateNeg(place))),
                                         label.has_stride(stride_),
                                         builder_.CreateICmpULE(place, number(cache_line_bytes - read_.row_bytes))});
    found(builder_.CreateSelect(is_kept, builder_.CreatePtrAdd(lines, place), tile_),
          builder_.CreateSelect(is_kept, number(cache_line_bytes), stride_));
  }

  void copy_rows(Value* buffer, uint64_t bytes) {
    Type* type = FixedVectorType::get(builder_.getInt64Ty(), bytes / 8);
    Value* row = tile_;
    for (unsigned i = 0; i < read_.rows; ++i, row = builder_.CreatePtrAdd(row, stride_)) {
      builder_.CreateAlignedStore(builder_.CreateAlignedLoad(type, row, Align(1)),
                                  builder_.CreateConstInBoundsGEP1_32(type, buffer, i), Align(8));
    }
  }

  void found(Value* tile, Value* stride) {
    builder_.CreateStore(tile, found_tile_);
    builder_.CreateStore(stride, found_stride_);
  }

  Value* number(uint64_t value) { return builder_.getInt64(value); }

  Builder& builder_;
  const TileRead& read_;
  const Widener::TileWalk& walk_;
  Value *tile_, *stride_;
  AllocaInst *found_tile_, *found_stride_;
};

// The labels are cleared once for the whole group of warps.
void make_panel(Builder& builder, Widener::TileWalk& walk, uint64_t tile_bytes, uint64_t capacity) {
  walk.trip = builder.variable(builder.getInt64Ty());
  walk.panel = builder.stack_slot(ArrayType::get(ArrayType::get(builder.getInt8Ty(), tile_bytes), capacity));
  walk.panel->setAlignment(Align(cache_line_bytes));
  walk.panel_labels = builder.stack_slot(ArrayType::get(Label::type(builder), capacity));
  IRBuilder<>(walk.panel_labels->getNextNode())
      .CreateMemSet(walk.panel_labels, builder.getInt8(0), 2 * sizeof(uint64_t) * capacity, Align(8));
}

}  // namespace

void begin_tile_walks(Widener& widener, const Loop& loop) {
  SmallVector<std::pair<const Instruction*, TileRead>> loads;
  uint64_t bytes_per_trip = 0;
  for (const BasicBlock* block : loop.blocks()) {
    if (widener.shapes.structure().loops().getLoopFor(block) != &loop) continue;
    for (const Instruction& instruction : *block) {
      const std::optional<TileRead> read = tile_read_by(instruction);
      if (!read || is_local(read->tile)) continue;
      loads.emplace_back(&instruction, *read);
      bytes_per_trip += read->rows * read->row_bytes;
    }
  }
  if (loads.empty()) return;

  Builder& builder = widener.builder;
  const auto clear = [&](AllocaInst*& memory, Type* type) {
    if (memory == nullptr) memory = builder.stack_slot(type);
    builder.CreateStore(Constant::getNullValue(type), memory);
  };
  // Reading a whole line never faults, but may pass an array's end.
  const bool may_keep =
      !builder.function().hasFnAttribute(Attribute::SanitizeAddress) && none_of(loop.blocks(), changes_memory);
  const bool packs = loop.isOutermost() && bytes_per_trip <= panel_bytes && sees_launch_unchanged(widener, loop) &&
                     none_of(widener.tile_walks, [](const auto& entry) { return entry.second.panel != nullptr; });
  for (const auto& [load, read] : loads) {
    // A loop is widened with masks and without, and the two share these.
    Widener::TileWalk& walk = widener.tile_walks[load];
    clear(walk.last_address, builder.getInt64Ty());
    if (may_keep && read.has_rows_along_k && read.row_bytes < cache_line_bytes) {
      clear(walk.lines_label, Label::type(builder));
      if (walk.lines == nullptr)
        walk.lines = builder.stack_slot(ArrayType::get(builder.getInt8Ty(), read.rows * cache_line_bytes));
      walk.lines->setAlignment(Align(cache_line_bytes));
    }
    if (packs) make_panel(builder, walk, read.rows * read.row_bytes, panel_bytes / bytes_per_trip);
    if (walk.trip != nullptr) clear(walk.trip, builder.getInt64Ty());
  }
}

std::pair<Value*, Value*> find_tile(Widener& widener, const CallInst& call, Value* tile, Value* stride) {
  const std::optional<TileRead> read = tile_read_by(call);
  if (!read || !widener.tile_walks.contains(&call)) return {tile, stride};
  return TileLoad(widener.builder, *read, widener.tile_walks[&call], tile, stride).find();
}

// Neighbouring lanes mostly read neighbouring bytes, so one in each half of a line will do.
void widen_prefetch(Widener& widener, const CallInst& call) {
  Builder& builder = widener.builder;
  const uint64_t bytes = cast<ConstantInt>(call.getArgOperand(1))->getZExtValue();
  const Value* pointer = call.getArgOperand(0);
  const Shape shape = widener.shapes[pointer];
  // A wrong guess does no harm, so no guard is tested.
  if (!shape.varying && shape.stride == static_cast<int64_t>(bytes)) {
    for (Value* row : widener.bases(pointer)) {
      for (uint64_t offset = 0; offset < bytes * builder.layout.row_lanes; offset += cache_line_bytes)
        prefetch(builder, builder.CreatePtrAdd(builder.CreateFreeze(row), builder.getInt64(offset)));
    }
    return;
  }
  Value* addresses = builder.CreateFreeze(widener.vector(pointer));
  for (uint64_t lane = 0; lane < builder.lanes(); lane += divideCeil(cache_line_bytes / 2, bytes)) {
    prefetch(builder, builder.CreateExtractElement(addresses, lane));
  }
}

}  // namespace lockstep::detail::simd
