#include "warp_functions.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "thread.hpp"

namespace lockstep::detail::simd {
namespace {

constexpr StringLiteral routine_prefix = "lockstep.routine.";
constexpr StringLiteral tile_read_mark = "lockstep.tile_read", kept_factors_mark = "lockstep.kept_factors";

void set_mark(Function& function, StringRef name, ArrayRef<unsigned> numbers) {
  SmallVector<Metadata*> fields;
  for (const unsigned number : numbers)
    fields.push_back(ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(function.getContext()), number)));
  function.setMetadata(name, MDNode::get(function.getContext(), fields));
}

// Empty if the call's function has no such mark.
SmallVector<unsigned> read_mark(const Instruction& call, StringRef name) {
  SmallVector<unsigned> numbers;
  if (const MDNode* mark = cast<CallInst>(call).getCalledFunction()->getMetadata(name)) {
    for (const MDOperand& field : mark->operands())
      numbers.push_back(mdconst::extract<ConstantInt>(field)->getZExtValue());
  }
  return numbers;
}

Function* make_function(Function& model, const Twine& name, Type* result, ArrayRef<Type*> parameters) {
  Function* function = Function::Create(FunctionType::get(result, parameters, false), Function::InternalLinkage, name,
                                        model.getParent());
  copy_target(model, *function);
  // The checker is told of the program's memory, and must not see the buffers.
  function->removeFnAttr(Attribute::SanitizeThread);
  function->addFnAttr(Attribute::NoInline);
  Target(*function).tune(*function);
  return function;
}

Value* place_in_wavefront(IRBuilder<>& builder) {
  Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction("lockstep_place_in_wavefront", builder.getInt64Ty()));
}

void define_for_fibers(Function& function, Function& routine, const WarpSignature& signature) {
  Module& module = *function.getParent();
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "", &function));
  Instruction* end = builder.CreateUnreachable();
  builder.SetInsertPoint(end);
  Type* lane_set = builder.getInt64Ty();
  Value* operands = builder.CreateCall(module.getOrInsertFunction("lockstep_warp_buffer", builder.getPtrTy()));
  Value* results = builder.CreatePtrAdd(operands, builder.getInt64(signature.operands.size() * warp_value_bytes));
  Value* lane = builder.CreateAnd(place_in_wavefront(builder), warp_lanes - 1);
  Value* warp = lanes_of_warp(builder);
  const auto own = [&](Value* values, unsigned index, Type* type) {
    return builder.CreateGEP(type, builder.CreatePtrAdd(values, builder.getInt64(index * warp_value_bytes)), lane);
  };
  // To the checker a vote orders no accesses, and neither does a product.
  const auto meet = [&] {
    CallInst* vote = builder.CreateCall(
        declare(module, Primitive::ballot, FunctionType::get(lane_set, {lane_set, builder.getInt1Ty()}, false)),
        {warp, builder.getTrue()});
    vote->addParamAttr(1, Attribute::ZExt);
    return builder.CreateAnd(vote, warp);
  };
  const auto when = [&](Value* condition, FunctionCallee callee, ArrayRef<Value*> arguments) {
    IRBuilder<>(SplitBlockAndInsertIfThen(condition, end, false)).CreateCall(callee, arguments);
    builder.SetInsertPoint(end);
  };

  for (const auto& [index, type] : enumerate(signature.operands)) {
    builder.CreateStore(function.getArg(1 + signature.common.size() + index), own(operands, index, type));
  }
  when(builder.CreateICmpNE(meet(), warp), module.getOrInsertFunction("lockstep_incomplete_warp", builder.getVoidTy()),
       {});
  SmallVector<Value*> arguments{operands, results};
  while (arguments.size() < routine.arg_size()) arguments.push_back(function.getArg(arguments.size() - 1));
  when(builder.CreateIsNull(lane), &routine, arguments);
  meet();
  Value* all = PoisonValue::get(function.getReturnType());
  for (const auto& [index, type] : enumerate(signature.results)) {
    all = builder.CreateInsertValue(all, builder.CreateLoad(type, own(results, index, type)), index);
  }
  signature.results.empty() ? builder.CreateRetVoid() : builder.CreateRet(all);
  end->eraseFromParent();
}

}  // namespace

Routine::Routine(Function& function, const WarpSignature& signature, bool checks)
    : IRBuilder<>(BasicBlock::Create(function.getContext(), "", &function)),
      target(function),
      function_(function),
      signature_(signature),
      checks_(checks) {}

Value* Routine::operand(unsigned index, unsigned first_lane, unsigned lanes) {
  Type* type = signature_.operands[index];
  const uint64_t offset = index * warp_value_bytes + first_lane * data_layout(function_).getTypeStoreSize(type);
  return CreateAlignedLoad(FixedVectorType::get(type, lanes), at(function_.getArg(0), offset),
                           commonAlignment(Align(64), offset));
}

Value* Routine::operands(unsigned first, unsigned count) {
  SmallVector<Value*> all;
  for (unsigned index = first; index < first + count; ++index) all.push_back(operand(index));
  return concatenate(all);
}

void Routine::set_result(unsigned index, Value* vector, unsigned first_lane) {
  Type* type = signature_.results[index];
  const uint64_t offset = index * warp_value_bytes + first_lane * data_layout(function_).getTypeStoreSize(type);
  CreateAlignedStore(as_vector_of(vector, type), at(function_.getArg(1), offset), commonAlignment(Align(64), offset));
}

// A checked routine is inlined in its warp function, which therefore returns to the kernel's line.
void Routine::check(Value* address, Type* type, Align alignment, bool writes) {
  if (!checks_) return;
  const FunctionCallee callee =
      function_.getParent()->getOrInsertFunction(writes ? "lockstep_check_write" : "lockstep_check_read", getVoidTy(),
                                                 getPtrTy(), getInt64Ty(), getInt64Ty(), getPtrTy());
  CreateCall(callee, {address, getInt64(data_layout(function_).getTypeStoreSize(type)), getInt64(alignment.value()),
                      CreateIntrinsic(getPtrTy(), Intrinsic::returnaddress, {getInt32(0)})});
}

Value* Routine::read(Type* type, Value* address, Align alignment) {
  check(address, type, alignment, false);
  // Otherwise LLVM loads each part where it needs it. Rows that share a set of the cache then miss once for each part.
  constexpr bool is_volatile = true;
  return CreateAlignedLoad(type, address, Align(1), is_volatile);
}

void Routine::write(Value* value, Value* address, Align alignment) {
  check(address, value->getType(), alignment, true);
  CreateAlignedStore(value, address, Align(1));
}

Value* Routine::scratch(uint64_t bytes) {
  BasicBlock& entry = function_.getEntryBlock();
  AllocaInst* memory = IRBuilder<>(&entry, entry.begin()).CreateAlloca(ArrayType::get(getInt8Ty(), bytes));
  memory->setAlignment(Align(64));
  return memory;
}

Value* Routine::permute(Value* vector, unsigned count, function_ref<unsigned(unsigned)> source) {
  SmallVector<int, 64> sources;
  for (unsigned place = 0; place < count; ++place) sources.push_back(static_cast<int>(source(place)));
  return CreateShuffleVector(vector, sources);
}

Value* Routine::slice(Value* vector, unsigned first, unsigned count) {
  return CreateShuffleVector(vector, createSequentialMask(first, count, 0));
}

Value* Routine::concatenate(ArrayRef<Value*> vectors) {
  return vectors.size() == 1 ? vectors.front() : concatenateVectors(*this, vectors);
}

Value* Routine::settle(Value* vector) {
  const unsigned words = target.vector_bytes() / 4, bits = vector->getType()->getPrimitiveSizeInBits();
  if (target.kind < Target::Kind::avx2 || bits < 32 * words) return vector;
  Type* native = FixedVectorType::get(getInt32Ty(), words);
  InlineAsm* nothing = InlineAsm::get(FunctionType::get(native, native, false), "", "=v,0", false);
  SmallVector<Value*> registers;
  for (unsigned first = 0; first < bits / 32; first += words) {
    CallInst* settled = CreateCall(nothing, slice(as_vector_of(vector, getInt32Ty()), first, words));
    settled->setDoesNotAccessMemory();
    settled->setDoesNotThrow();
    registers.push_back(settled);
  }
  return CreateBitCast(concatenate(registers), vector->getType());
}

Value* Routine::as_vector_of(Value* vector, Type* element) {
  const unsigned count = vector->getType()->getPrimitiveSizeInBits() / element->getPrimitiveSizeInBits();
  return CreateBitCast(vector, FixedVectorType::get(element, count));
}

void Routine::unless(Value* condition, function_ref<void()> body) {
  BasicBlock* needed = BasicBlock::Create(getContext(), "", &function_);
  BasicBlock* after = BasicBlock::Create(getContext(), "", &function_);
  CreateCondBr(condition, after, needed);
  SetInsertPoint(needed);
  body();
  CreateBr(after);
  SetInsertPoint(after);
}

void Routine::repeat(unsigned trips, MutableArrayRef<Value*> carried, function_ref<void(Value*)> body) {
  BasicBlock* before = GetInsertBlock();
  BasicBlock* loop = BasicBlock::Create(getContext(), "", &function_);
  CreateBr(loop);
  SetInsertPoint(loop);
  PHINode* trip = CreatePHI(getInt64Ty(), 2);
  trip->addIncoming(getInt64(0), before);
  SmallVector<PHINode*> phis;
  for (Value*& value : carried) {
    phis.push_back(CreatePHI(value->getType(), 2));
    phis.back()->addIncoming(std::exchange(value, phis.back()), before);
  }
  body(trip);
  Value* next = CreateAdd(trip, getInt64(1));
  trip->addIncoming(next, GetInsertBlock());
  for (const auto& [phi, value] : zip(phis, carried)) phi->addIncoming(value, GetInsertBlock());
  MDNode* once = MDNode::getDistinct(
      getContext(), {nullptr, MDNode::get(getContext(), MDString::get(getContext(), "llvm.loop.unroll.disable"))});
  once->replaceOperandWith(0, once);
  BasicBlock* after = BasicBlock::Create(getContext(), "", &function_);
  CreateCondBr(CreateICmpULT(next, getInt64(trips)), loop, after)->setMetadata(LLVMContext::MD_loop, once);
  SetInsertPoint(after);
}

bool Routine::has_feature(StringRef name) const {
  return is_contained(split(function_.getFnAttribute("target-features").getValueAsString(), ','), name);
}

Function& warp_function(Function& model, const Twine& name, const WarpSignature& signature, bool checks,
                        function_ref<void(Routine&)> build) {
  const std::string full_name = (warp_function_prefix + name).str();
  if (Function* known = model.getParent()->getFunction(full_name)) return *known;
  LLVMContext& context = model.getContext();
  Type *nothing = Type::getVoidTy(context), *pointer = PointerType::get(context, 0);
  SmallVector<Type*> parameters{pointer, pointer};
  append_range(parameters, signature.common);
  Function* routine = make_function(model, routine_prefix + name, nothing, parameters);
  for (const unsigned values : {0, 1}) routine->addParamAttr(values, Attribute::NoAlias);
  if (checks) {
    routine->removeFnAttr(Attribute::NoInline);
    routine->addFnAttr(Attribute::AlwaysInline);
  }
  Routine builder(*routine, signature, checks);
  build(builder);
  builder.CreateRetVoid();

  parameters = {Type::getInt64Ty(context)};
  append_range(parameters, signature.common);
  append_range(parameters, signature.operands);
  Function* function = make_function(
      model, full_name, signature.results.empty() ? nothing : StructType::get(context, signature.results), parameters);
  function->setConvergent();
  define_for_fibers(*function, *routine, signature);
  return *function;
}

Value* lanes_of_warp(IRBuilder<>& builder) {
  return builder.CreateShl(builder.getInt64(UINT32_MAX), builder.CreateAnd(place_in_wavefront(builder), warp_lanes));
}

Function& WarpCall::routine() const {
  const StringRef name = call.getCalledFunction()->getName().drop_front(warp_function_prefix.size());
  return *call.getModule()->getFunction((routine_prefix + name).str());
}

CallInst* call_warp_function(IRBuilder<>& builder, Function& function, ArrayRef<Value*> arguments) {
  SmallVector<Value*> all{builder.getInt64(UINT32_MAX)};
  append_range(all, arguments);
  return builder.CreateCall(&function, all);
}

void mark_tile_read(Function& function, unsigned rows, unsigned row_bytes, bool has_rows_along_k) {
  set_mark(function, tile_read_mark, {rows, row_bytes, has_rows_along_k});
}

std::optional<TileRead> tile_read_by(const Instruction& instruction) {
  if (primitive_of(instruction) != Primitive::warp_function) return std::nullopt;
  const SmallVector<unsigned> mark = read_mark(instruction, tile_read_mark);
  if (mark.empty()) return std::nullopt;
  return TileRead{instruction.getOperand(1), instruction.getOperand(2), mark[0], mark[1], mark[2] != 0};
}

void mark_kept_factors(Function& function, ArrayRef<KeptFactor> factors) {
  SmallVector<unsigned> numbers;
  for (const KeptFactor& factor : factors) numbers.append({factor.operands, factor.bytes});
  set_mark(function, kept_factors_mark, numbers);
}

SmallVector<KeptFactor, 2> factors_kept_by(const CallInst& call) {
  const SmallVector<unsigned> mark = read_mark(call, kept_factors_mark);
  SmallVector<KeptFactor, 2> factors;
  for (size_t i = 0; i < mark.size(); i += 2) factors.push_back({mark[i], mark[i + 1]});
  return factors;
}

}  // namespace lockstep::detail::simd
