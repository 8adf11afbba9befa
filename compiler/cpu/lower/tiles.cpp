// Each call of compiler/tile_calls.hpp becomes that of a warp function. Registers then pass as values, so that a
// fragment need not stay in memory.
#include "../thread.hpp"
#include "../tiles/routines.hpp"
#include "compiler/tile_calls.hpp"
#include "lower.hpp"

namespace lockstep::detail::lower {
namespace {

class TileCall {
 public:
  TileCall(CallInst& call, Function& model, const Options& options)
      : call_(call), model_(model), options_(options), builder_(&call), context_(call.getContext()) {}

  void move_tile(bool stores) {
    const std::pair moved = tiles::moved_by(call_);
    const tiles::Fragment fragment = moved.first;
    const bool across = moved.second;
    for (const unsigned index : {1, 2}) {
      arguments_.push_back(call_.getArgOperand(index));
      signature_.common.push_back(arguments_.back()->getType());
    }
    move(stores, fragment.register_types(context_), 3,
         [&](simd::Routine& routine) { (stores ? tiles::store_tile : tiles::load_tile)(routine, fragment, across); });
    if (fragment.role == tiles::Fragment::sum) return;
    const unsigned rows = across ? fragment.length : fragment.lines;
    simd::mark_tile_read(*function_, rows, fragment.lines * fragment.length / rows * fragment.element.bits / 8,
                         !across);
  }

  void move_rows(bool stores) {
    arguments_.push_back(call_.getArgOperand(1));
    signature_.operands.push_back(builder_.getPtrTy());
    move(stores, SmallVector<Type*>(number(2), builder_.getInt32Ty()), 2, [&](simd::Routine& routine) {
      (stores ? tiles::store_rows : tiles::load_rows)(routine, number(2), number(3) != 0);
    });
  }

  void transpose() {
    pass(0, builder_.getInt32Ty());
    finish(builder_.getInt32Ty(), 1, tiles::transpose_matrix);
  }

  void multiply() {
    if (const auto product = tiles::quad_pair_product_of(call_)) return multiply_in_quad_pairs(*product);
    const std::pair asked = tiles::product_of(call_);
    const tiles::Product& product = asked.first;
    SmallVector<simd::KeptFactor, 2> factors;
    for (const tiles::Fragment& factor : {product.left, product.right}) {
      arguments_.append({ConstantPointerNull::get(builder_.getPtrTy()), builder_.getFalse()});
      signature_.common.append({builder_.getPtrTy(), builder_.getInt1Ty()});
      factors.push_back({static_cast<unsigned>(factor.register_types(context_).size()), tiles::laid_out_bytes(factor)});
    }
    pass(asked.second ? 2 : 1, product.left.register_types(context_));
    pass(asked.second ? 1 : 2, product.right.register_types(context_));
    pass(3, product.addend.register_types(context_));
    finish(product.sum.register_types(context_), 4, [&](simd::Routine& routine) { tiles::multiply(routine, product); });
    simd::mark_kept_factors(*function_, factors);
  }

 private:
  using Build = function_ref<void(simd::Routine&)>;

  unsigned number(unsigned index) const { return tiles::number_in(call_, index); }

  void multiply_in_quad_pairs(const tiles::QuadPairProduct& product) {
    const auto registers = [&](tiles::Element element, unsigned count) {
      return SmallVector<Type*>(count * element.bits / 32,
                                element.bits == 32 ? builder_.getFloatTy() : builder_.getInt32Ty());
    };
    for (const unsigned factor : {1, 2}) pass(factor, registers(tiles::element_named("f16"), 4));
    pass(3, registers(product.addend, 8));
    finish(registers(product.sum, 8), 4, [&](simd::Routine& routine) { tiles::multiply(routine, product); });
  }

  Value* register_at(unsigned argument, unsigned index, Type* type) {
    return builder_.CreateConstInBoundsGEP1_32(type, call_.getArgOperand(argument), index);
  }

  void pass(unsigned argument, ArrayRef<Type*> registers) {
    for (const auto& [index, type] : enumerate(registers)) {
      arguments_.push_back(builder_.CreateLoad(type, register_at(argument, index, type)));
      signature_.operands.push_back(type);
    }
  }

  // The checker sees one lane make all the accesses, after all that the others did before and before all that follows.
  void move(bool stores, ArrayRef<Type*> registers, unsigned first_constant, Build build) {
    const auto order_lanes = [&] {
      if (!options_.checks) return;
      Value* warp = simd::lanes_of_warp(builder_);
      builder_.CreateCall(simd::declare(*model_.getParent(), simd::Primitive::synchronize,
                                        FunctionType::get(builder_.getVoidTy(), warp->getType(), false)),
                          warp);
    };
    if (stores) pass(0, registers);
    order_lanes();
    finish(stores ? ArrayRef<Type*>() : registers, first_constant, build);
    order_lanes();
  }

  // The results go to the registers of the first argument.
  void finish(ArrayRef<Type*> results, unsigned first_constant, Build build) {
    signature_.results.assign(results.begin(), results.end());
    std::string name = call_.getCalledFunction()->getName().split('_').second.str();
    for (unsigned index = first_constant; index < call_.arg_size(); ++index) {
      name += '.' + (isa<ConstantInt>(call_.getArgOperand(index)) ? std::to_string(number(index))
                                                                  : tiles::text_in(call_, index).str());
    }
    function_ = &simd::warp_function(model_, name, signature_, options_.checks, build);
    CallInst* all = simd::call_warp_function(builder_, *function_, arguments_);
    // The checker tells a line by the address of the call.
    if (options_.checks) all->addFnAttr(Attribute::NoMerge);
    for (const auto& [index, type] : enumerate(results)) {
      builder_.CreateStore(builder_.CreateExtractValue(all, index), register_at(0, index, type));
    }
  }

  CallInst& call_;
  Function& model_;
  const Options& options_;
  IRBuilder<> builder_;
  LLVMContext& context_;
  simd::WarpSignature signature_;
  SmallVector<Value*> arguments_;
  Function* function_ = nullptr;
};

}  // namespace

void lower_tile_calls(Module& object, const Options& options) {
  const auto lower_each = [&](StringRef name, auto lower, auto... arguments) {
    Function* function = object.getFunction(name);
    if (function == nullptr) return;
    for (User* user : make_early_inc_range(function->users())) {
      auto* call = cast<CallInst>(user);
      (TileCall(*call, *object.getFunction("lockstep_run_threads"), options).*lower)(arguments...);
      call->eraseFromParent();
    }
    function->eraseFromParent();
  };
  lower_each(tile_calls::load, &TileCall::move_tile, false);
  lower_each(tile_calls::store, &TileCall::move_tile, true);
  lower_each(tile_calls::load_rows, &TileCall::move_rows, false);
  lower_each(tile_calls::store_rows, &TileCall::move_rows, true);
  lower_each(tile_calls::transpose, &TileCall::transpose);
  lower_each(tile_calls::multiply, &TileCall::multiply);
}

}  // namespace lockstep::detail::lower
