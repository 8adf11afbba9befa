// The memory in which a warp keeps its state while others run.
#pragma once

#include "compiler/passes/llvm.hpp"

namespace lockstep::detail::simd {

class Frame {
 public:
  struct Field {
    Type* type;
    uint64_t offset;
    Align alignment;

    Value* load(IRBuilderBase& builder, Value* frame) const {
      return builder.CreateAlignedLoad(type, address(builder, frame), alignment);
    }
    void store(IRBuilderBase& builder, Value* frame, Value* value) const {
      builder.CreateAlignedStore(value, address(builder, frame), alignment);
    }
    Value* address(IRBuilderBase& builder, Value* frame) const {
      return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), frame, offset);
    }
  };

  explicit Frame(const DataLayout& layout) : layout_(layout) {}

  Field add(Type* type) {
    const uint64_t bytes = layout_.getTypeStoreSize(type);
    const Align alignment(std::min<uint64_t>(PowerOf2Ceil(std::max<uint64_t>(bytes, 1)), line));
    const Field field{type, alignTo(bytes_, alignment), alignment};
    bytes_ = field.offset + bytes;
    return field;
  }

  uint64_t bytes() const { return alignTo(bytes_, line); }

 private:
  static constexpr uint64_t line = 64;

  const DataLayout& layout_;
  uint64_t bytes_ = 0;
};

}  // namespace lockstep::detail::simd
