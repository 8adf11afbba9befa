// clang's OpenMP code runs only on LLVM's library, and a link by CMake may put g++'s library first. The two would each
// have their own threads and their own answers. So an object with OpenMP code defines all the functions that both
// libraries have, for its program or shared library, as jumps to LLVM's.
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/Path.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <set>

#include "globals.hpp"

namespace lockstep::detail::lower {
namespace {

std::set<std::string> common_functions(StringRef library) {
  const ExitOnError checked("lockstep: " + library.str() + ": ");
  const auto file = checked(object::ObjectFile::createObjectFile(library));
  std::set<std::string> names;
  for (const object::ELFSymbolRef symbol :
       cast<object::ELFObjectFileBase>(file.getBinary())->getDynamicSymbolIterators()) {
    const StringRef name = checked(symbol.getName());
    const bool is_defined = (checked(symbol.getFlags()) & object::SymbolRef::SF_Undefined) == 0;
    if (is_defined && symbol.getELFType() == ELF::STT_FUNC && (name.starts_with("omp_") || name.starts_with("GOMP_"))) {
      names.insert(name.str());
    }
  }
  return names;
}

void keep_one_copy(GlobalObject& object) {
  object.setLinkage(GlobalValue::WeakODRLinkage);
  object.setVisibility(GlobalValue::HiddenVisibility);
  object.setComdat(object.getParent()->getOrInsertComdat("lockstep.openmp"));
}

// It leaves the registers as they are, whatever the function takes and gives.
void define_jump(Module& module, StringRef name, Constant* slot) {
  FunctionType* type = FunctionType::get(Type::getVoidTy(module.getContext()), true);
  Function* jump = Function::Create(type, GlobalValue::ExternalLinkage, "", module);
  if (Function* declared = module.getFunction(name)) {
    declared->replaceAllUsesWith(jump);
    declared->eraseFromParent();
  }
  jump->setName(name);
  keep_one_copy(*jump);
  jump->addFnAttr("thunk");
  jump->addFnAttr(Attribute::NoInline);
  jump->addFnAttr(Attribute::OptimizeNone);
  IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", jump));
  builder.CreateCall(type, builder.CreateLoad(builder.getPtrTy(), slot))->setTailCallKind(CallInst::TCK_MustTail);
  builder.CreateRetVoid();
}

}  // namespace

void lead_to_one_openmp(Module& object, StringRef library) {
  if (library.empty() ||
      none_of(object, [](const Function& function) { return function.getName().starts_with("__kmpc_"); }))
    return;
  IRBuilder<> builder(object.getContext());
  const std::set<std::string> names = common_functions(library);
  // Each slot holds a function's name until the runtime has put its address there.
  ArrayType* type = ArrayType::get(builder.getPtrTy(), names.size());
  auto* slots = new GlobalVariable(object, type, false, GlobalValue::ExternalLinkage, nullptr, "lockstep.openmp");
  keep_one_copy(*slots);
  SmallVector<Constant*> texts;
  for (const std::string& name : names) {
    const Function* own = object.getFunction(name);
    Constant* slot = ConstantExpr::getInBoundsGetElementPtr(builder.getPtrTy(), slots, builder.getInt64(texts.size()));
    if (own == nullptr || own->isDeclaration()) define_jump(object, name, slot);
    texts.push_back(text_constant(object, name));
  }
  slots->setInitializer(ConstantArray::get(type, texts));

  Function* fill = Function::Create(FunctionType::get(builder.getVoidTy(), false), GlobalValue::ExternalLinkage,
                                    "lockstep.openmp.fill", object);
  keep_one_copy(*fill);
  builder.SetInsertPoint(BasicBlock::Create(object.getContext(), "", fill));
  builder.CreateCall(object.getOrInsertFunction("lockstep_find_functions", builder.getVoidTy(), builder.getPtrTy(),
                                                builder.getPtrTy(), builder.getInt64Ty()),
                     {text_constant(object, sys::path::filename(library)), slots, builder.getInt64(names.size())});
  builder.CreateRetVoid();
  appendToGlobalCtors(object, fill, 99, slots);
}

}  // namespace lockstep::detail::lower
