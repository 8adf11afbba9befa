// Each address is computed again. A generic one becomes a pointer, with the same steps as its integer. One of 32 bits
// becomes a distance from its base, which may wrap on the way just as the address does.
#include <llvm/IR/Operator.h>
#include <llvm/IR/ValueHandle.h>

#include "origins.hpp"
#include "restore.hpp"

namespace lockstep::detail::ptx {
namespace {

class Addresses {
 public:
  Addresses(Function& function, Target& target)
      : function_(function),
        target_(target),
        order_(to_vector(ReversePostOrderTraversal<Function*>(&function))),
        origins_(order_, target) {}

  void restore() {
    SmallVector<Instruction*> users = instructions_of(function_);
    erase_if(users, [&](Instruction* step) { return !takes_addresses(*step); });
    for (Instruction* user : users) {
      for (unsigned i = 0; i < (isa<ICmpInst>(user) ? 2 : 1); ++i) needed_.insert(user->getOperand(i));
    }
    for (size_t i = 0; i < needed_.size(); ++i) {
      for (const Use* carrier : origins_.carriers(needed_[i])) needed_.insert(carrier->get());
    }
    rebuild_all();

    // Nothing is replaced until all that needs the origins is made.
    for (Instruction* user : users) replacements_.emplace_back(user, new_result(*user));
    for (const auto& [old, value] : replacements_) old->replaceAllUsesWith(value);
    for (const auto& [old, value] : replacements_) old->eraseFromParent();
    for (CallInst* call : instructions_of<CallInst>(function_)) {
      if (finds_shared_memory(*call)) wrap_with_offsets(*call);
    }
  }

 private:
  bool is_offset(Value* value) const { return origins_[value].kind == Origin::offset; }

  bool finds_shared_memory(const Instruction& step) const {
    return isa<CallInst>(step) && cast<CallInst>(step).getCalledOperand() == shared_address_;
  }

  bool takes_addresses(Instruction& step) const {
    if (step.use_empty()) return false;
    if (isa<IntToPtrInst>(step)) return step.getOperand(0)->getType()->isIntegerTy(64);
    if (finds_shared_memory(step)) return is_offset(step.getOperand(0));
    return isa<ICmpInst>(step) &&
           all_of(step.operand_values(), [&](Value* side) { return origins_[side].kind == Origin::pointer; });
  }

  void rebuild_all() {
    SmallVector<PHINode*> phis;
    for (BasicBlock* block : order_) {
      for (Instruction* step : to_vector(make_pointer_range(*block))) {
        if (!needed_.contains(step) || origins_.carriers(step).empty()) continue;
        Value* value = rebuild(*step);
        rebuilt_[step] = value;
        if (auto* phi = dyn_cast<PHINode>(step)) phis.push_back(phi);
        if (!is_offset(step)) stand_in_for(*step, *value);
      }
    }
    for (PHINode* phi : phis) {
      for (const auto& [value, block] : zip(phi->incoming_values(), phi->blocks())) {
        Value* incoming = rebuilt(value);
        cast<PHINode>(rebuilt_[phi])->addIncoming(incoming, block);
      }
    }
  }

  Value* rebuild(Instruction& step) {
    IRBuilder<> ir(&step);
    if (isa<PHINode>(step)) return ir.CreatePHI(is_offset(&step) ? cast<Type>(ir.getInt32Ty()) : ir.getPtrTy(), 2);
    const Use& carrier = *origins_.carriers(&step).front();
    Value* from = rebuilt(carrier);
    if (isa<SelectInst>(step)) return ir.CreateSelect(step.getOperand(0), from, rebuilt(step.getOperand(2)));
    if (isa<CastInst>(step)) return from;
    Value* distance = step.getOperand(1 - carrier.getOperandNo());
    if (step.getOpcode() == Instruction::Sub) distance = ir.CreateNeg(distance);
    return is_offset(&step) ? ir.CreateAdd(from, ir.CreateTrunc(distance, ir.getInt32Ty()))
                            : ir.CreatePtrAdd(from, distance);
  }

  Value* rebuilt(Value* value) {
    if (Value* known = rebuilt_.lookup(value)) return known;
    Value* first = beginning(value);
    return rebuilt_[value] = first;
  }

  Value* beginning(Value* value) {
    IRBuilder<> ir(&function_.getEntryBlock().front());
    if (is_offset(value)) return ir.getInt32(0);
    if (auto* address = dyn_cast<PtrToIntOperator>(value)) return address->getPointerOperand();
    auto* step = dyn_cast<Instruction>(value);
    if (step != nullptr) ir.SetInsertPoint(after(*step));
    auto* load = dyn_cast<LoadInst>(value);
    const bool is_argument = load != nullptr && load->isSimple() && function_.arg_size() == 1 &&
                             load->getPointerOperand()->stripInBoundsConstantOffsets() == function_.getArg(0);
    if (!is_argument) return ir.CreateIntToPtr(value, ir.getPtrTy());
    // That is how the passes know a kernel's pointers.
    Value* pointer = ir.CreateAlignedLoad(ir.getPtrTy(), load->getPointerOperand(), load->getAlign());
    stand_in_for(*load, *pointer);
    return pointer;
  }

  static Instruction* after(Instruction& step) {
    return isa<PHINode>(step) ? &*step.getParent()->getFirstInsertionPt() : step.getNextNode();
  }

  // Any other use of the integer takes it from the pointer, so that no loop carries both.
  void stand_in_for(Instruction& integer, Value& pointer) {
    auto* step = dyn_cast<Instruction>(&pointer);
    IRBuilder<> ir(after(isa<LoadInst>(integer) ? *step : integer));
    replacements_.emplace_back(&integer, ir.CreatePtrToInt(&pointer, integer.getType()));
  }

  Value* new_result(Instruction& user) {
    Value *address = user.getOperand(0), *value = rebuilt(address);
    IRBuilder<> ir(&user);
    if (const auto* test = dyn_cast<ICmpInst>(&user))
      return ir.CreateICmp(test->getPredicate(), value, rebuilt(user.getOperand(1)));
    if (!is_offset(address)) return value;
    return ir.CreatePtrAdd(origins_[address].base, ir.CreateSExt(value, ir.getInt64Ty()));
  }

  // In `[a+8]`, the register alone may lie before the start of shared memory.
  void wrap_with_offsets(CallInst& call) {
    for (User* user : to_vector(call.users())) {
      auto* element = dyn_cast<GetElementPtrInst>(user);
      if (element == nullptr || element->isInBounds()) continue;
      IRBuilder<> ir(element);
      replace(*element,
              target_.to_generic(ir, Space::shared, ir.CreateAdd(call.getArgOperand(0), element->getOperand(1))));
    }
  }

  Function& function_;
  Target& target_;
  const Function* shared_address_ = target_.library_function("shared_address");
  SmallVector<BasicBlock*> order_;
  Origins origins_;
  SetVector<Value*> needed_;
  DenseMap<Value*, Value*> rebuilt_;
  SmallVector<std::pair<Instruction*, WeakTrackingVH>> replacements_;
};

}  // namespace

void restore_pointers(Function& function, Target& target) { Addresses(function, target).restore(); }

}  // namespace lockstep::detail::ptx
