#include "kernels.hpp"

#include <clang/AST/Mangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/DJB.h>

#include "compiler/marks.hpp"

namespace lockstep::detail::frontend {
namespace {

constexpr const char* parameter_mark = "lockstep.parameter";

// clang takes a plain function for numbering lambdas.
const TokenStream* numbered_tokens = nullptr;

// A lambda that captures other variables on the other side is another type, so that no launch mistakes its members.
auto number_lambda(ASTContext&, const NamedDecl* declaration)
    -> std::invoke_result_t<ItaniumMangleContext::DiscriminatorOverrideTy, ASTContext&, const NamedDecl*> {
  const auto* record = dyn_cast<CXXRecordDecl>(declaration);
  if (record == nullptr || !record->isLambda()) return std::nullopt;
  std::string text = numbered_tokens->place_of_lambda(record->getLocation());
  for (const LambdaCapture& capture : record->captures()) {
    text += "," + (capture.capturesVariable() ? capture.getCapturedVar()->getNameAsString() : "");
  }
  // Zero would mean that it has no number.
  return llvm::djbHash(text) % INT32_MAX + 1;
}

std::string key_of(const FunctionDecl& kernel, MangleContext& mangler) {
  if (!mangler.shouldMangleDeclName(&kernel)) return kernel.getNameAsString();
  std::string key;
  llvm::raw_string_ostream out(key);
  mangler.mangleName(&kernel, out);
  return key;
}

// However the calling convention passes a parameter, clang annotates its address once it lies in memory.
SmallVector<llvm::IntrinsicInst*> parameter_notes(llvm::Function& function) {
  SmallVector<llvm::IntrinsicInst*> notes;
  for (llvm::Instruction& step : llvm::instructions(function)) {
    auto* note = dyn_cast<llvm::IntrinsicInst>(&step);
    if (note == nullptr || note->getIntrinsicID() != llvm::Intrinsic::var_annotation) continue;
    const auto* text = cast<llvm::GlobalVariable>(note->getArgOperand(1))->getInitializer();
    if (cast<llvm::ConstantDataArray>(text)->getAsCString() == parameter_mark) notes.push_back(note);
  }
  return notes;
}

// Zero if it is not given.
uint64_t launch_bound(const FunctionDecl& kernel, unsigned index) {
  const AnnotateAttr* bounds = find_qualifier(kernel, "__launch_bounds__");
  if (bounds == nullptr || bounds->args_size() <= index) return 0;
  const Expr* bound = bounds->args_begin()[index];
  Expr::EvalResult result;
  if (!bound->isValueDependent() && bound->EvaluateAsInt(result, kernel.getASTContext())) {
    return result.Val.getInt().getLimitedValue(UINT32_MAX);
  }
  report(kernel, "__launch_bounds__ needs a constant integer, on the kernel's first declaration");
  return 0;
}

std::string parameter_types_of(const FunctionDecl& kernel) {
  PrintingPolicy policy(kernel.getLangOpts());
  policy.AnonymousTagLocations = false;
  SmallVector<std::string> types;
  for (const ParmVarDecl* parameter : kernel.parameters()) {
    types.push_back(parameter->getType().getCanonicalType().getUnqualifiedType().getAsString(policy));
  }
  return "(" + llvm::join(types, ", ") + ")";
}

llvm::MDNode* describe(const FunctionDecl& kernel, ArrayRef<Slot> slots, llvm::LLVMContext& context) {
  const auto number = [&](uint64_t value) {
    return llvm::ConstantAsMetadata::get(llvm::ConstantInt::get(llvm::Type::getInt64Ty(context), value));
  };
  SmallVector<llvm::Metadata*> fields{
      llvm::MDString::get(context, PredefinedExpr::ComputeName(PredefinedIdentKind::PrettyFunction, &kernel)),
      llvm::MDString::get(context, parameter_types_of(kernel)), number(launch_bound(kernel, 0)),
      number(launch_bound(kernel, 1)), number(slots.empty() ? 0 : slots.back().offset + slots.back().bytes)};
  for (const Slot& slot : slots) {
    fields.push_back(
        llvm::MDNode::get(context, {number(slot.offset), number(slot.bytes), number(slot.alignment.value()),
                                    number(slot.is_data_pointer), number(slot.is_restrict)}));
  }
  return llvm::MDNode::get(context, fields);
}

// Each thread gets a copy of the argument's bits, and no constructor or destructor runs for it.
void unpack(const Slot& slot, llvm::IntrinsicInst& note, llvm::Value* packed) {
  llvm::Value* place = note.getArgOperand(0);
  llvm::IRBuilder<> builder(&note);
  if (isa<llvm::Argument>(place)) {
    llvm::IRBuilder<> entry(&note.getFunction()->getEntryBlock().front());
    llvm::AllocaInst* own = entry.CreateAlloca(llvm::ArrayType::get(builder.getInt8Ty(), slot.bytes));
    own->setAlignment(std::max(slot.alignment, llvm::Align(8)));
    place->replaceAllUsesWith(own);
    place = own;
  }
  // The buffer begins on a cache line.
  const llvm::Align alignment = llvm::commonAlignment(llvm::Align(64), slot.offset);
  llvm::Value* source = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), packed, slot.offset);
  const auto* variable = dyn_cast<llvm::AllocaInst>(place);
  if (variable != nullptr && variable->getAllocatedType()->isSingleValueType()) {
    builder.CreateStore(builder.CreateAlignedLoad(variable->getAllocatedType(), source, alignment), place);
  } else {
    builder.CreateMemCpy(place, slot.alignment, source, alignment, slot.bytes);
  }
  note.eraseFromParent();
}

}  // namespace

std::vector<Slot> lay_out(ArrayRef<QualType> parameters, const ASTContext& context) {
  std::vector<Slot> slots;
  uint64_t end = 0;
  for (QualType type : parameters) {
    if (type->isReferenceType()) type = context.getPointerType(type.getNonReferenceType());
    const TypeInfoChars info = context.getTypeInfoInChars(type);
    const llvm::Align alignment = info.Align.getAsAlign();
    const auto bytes = static_cast<uint64_t>(info.Width.getQuantity());
    slots.push_back(
        {llvm::alignTo(end, alignment), bytes, alignment, type->isObjectPointerType(), type.isRestrictQualified()});
    end = slots.back().offset + bytes;
  }
  return slots;
}

std::vector<Kernel> prepare_kernels(ASTContext& context, const Declarations& declarations, const TokenStream& tokens) {
  numbered_tokens = &tokens;
  const std::unique_ptr<MangleContext> mangler(
      ItaniumMangleContext::create(context, context.getDiagnostics(), number_lambda));
  std::vector<Kernel> kernels;
  llvm::StringMap<unsigned> uses;
  for (FunctionDecl* function : declarations.functions) {
    if (!function->doesThisDeclarationHaveABody() || function->getBody() == nullptr || !is_kernel(*function)) continue;
    // The lambdas of a pack expansion all have one place.
    const std::string key = key_of(*function, *mangler);
    kernels.push_back({function, key + "#" + std::to_string(uses[key]++)});
    for (ParmVarDecl* parameter : function->parameters()) {
      parameter->addAttr(AnnotateAttr::CreateImplicit(context, parameter_mark, nullptr, 0));
    }
  }
  return kernels;
}

void make_stub(const Kernel& kernel, llvm::Function& function) {
  // The place of a launch is its caller's line.
  llvm::stripDebugInfo(function);
  function.addFnAttr(marks::stub, kernel.key);
  const SmallVector<llvm::IntrinsicInst*> notes = parameter_notes(function);
  llvm::IRBuilder<> builder(&function.getEntryBlock().front());
  llvm::Value* addresses = builder.CreateAlloca(llvm::ArrayType::get(builder.getPtrTy(), notes.size() + 1));
  builder.SetInsertPoint(notes.empty() ? function.getEntryBlock().getTerminator() : notes.back());
  for (const auto& [index, note] : llvm::enumerate(notes)) {
    builder.CreateStore(note->getArgOperand(0), builder.CreateConstGEP1_64(builder.getPtrTy(), addresses, index));
  }
  builder.CreateCall(function.getParent()->getOrInsertFunction(marks::launch, builder.getVoidTy(), builder.getPtrTy(),
                                                               builder.getPtrTy()),
                     {&function, addresses});
  for (llvm::IntrinsicInst* note : notes) note->eraseFromParent();
}

void make_thread(const Kernel& kernel, llvm::Function& function) {
  llvm::LLVMContext& context = function.getContext();
  auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(context), {llvm::PointerType::get(context, 0)}, false);
  llvm::Function* thread = llvm::Function::Create(type, llvm::Function::ExternalLinkage, function.getName() + ".thread",
                                                  function.getParent());
  thread->addFnAttrs(llvm::AttrBuilder(context, function.getAttributes().getFnAttrs()));
  thread->addFnAttr(marks::kernel, kernel.key);
  thread->copyMetadata(&function, 0);
  thread->splice(thread->end(), &function);

  SmallVector<QualType> types;
  for (const ParmVarDecl* parameter : kernel.definition->parameters()) types.push_back(parameter->getType());
  const std::vector<Slot> slots = lay_out(types, kernel.definition->getASTContext());
  thread->setMetadata(marks::description, describe(*kernel.definition, slots, context));
  const SmallVector<llvm::IntrinsicInst*> notes = parameter_notes(*thread);
  for (const auto& [slot, note] : llvm::zip(slots, notes)) unpack(slot, *note, thread->getArg(0));
  // What is left of the calling convention only fills the variables that have just been overwritten.
  for (llvm::Argument& argument : function.args()) {
    llvm::Value* nothing = llvm::Constant::getNullValue(argument.getType());
    for (llvm::User* user : llvm::make_early_inc_range(argument.users())) {
      if (isa<llvm::StoreInst, llvm::MemCpyInst>(user)) cast<llvm::Instruction>(user)->eraseFromParent();
    }
    argument.replaceAllUsesWith(nothing);
  }
  // Its address is that of the host's stub.
  function.deleteBody();
  function.setComdat(nullptr);
}

}  // namespace lockstep::detail::frontend
