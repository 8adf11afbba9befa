#include "child_launches.hpp"

namespace lockstep::detail::frontend {

bool is_of_children(const NamedDecl* declaration, StringRef name) {
  return declaration != nullptr && declaration->getIdentifier() != nullptr && declaration->getName() == name &&
         declaration->getQualifiedNameAsString() == "lockstep::detail::children::" + name.str();
}

namespace {

class LaunchRewriter {
 public:
  explicit LaunchRewriter(const File& file) : context_(file.sema.getASTContext()) {
    for (FunctionDecl* function : file.declarations.functions) {
      if (is_of_children(function, "pack_child_argument")) pack_ = function;
      if (is_of_children(function, "launch_child")) launch_ = function;
    }
  }

  // The dialect pass has spelled a launch as (Configuration(...), kernel(arguments)). The arguments have been converted
  // to the types of the parameters.
  void rewrite(Stmt& statement) {
    auto* comma = dyn_cast<BinaryOperator>(&statement);
    if (comma == nullptr || !comma->isCommaOp() || comma->isInstantiationDependent() ||
        comma->getRHS()->getStmtClass() != Stmt::CallExprClass ||
        !is_of_children(comma->getLHS()->getType()->getAsRecordDecl(), "Configuration"))
      return;
    auto& launch = cast<CallExpr>(*comma->getRHS());
    const QualType callee = launch.getCallee()->getType();
    if (!callee->isFunctionPointerType() || !launch.getType()->isVoidType()) return;
    place_ = launch.getBeginLoc();
    const ArrayRef<QualType> types = callee->getPointeeType()->castAs<FunctionProtoType>()->getParamTypes();
    const std::vector<Slot> slots = lay_out(types, context_);
    const uint64_t bytes = slots.empty() ? 0 : slots.back().offset + slots.back().bytes;
    Expr* packed = address_of(new (context_) ImplicitValueInitExpr(context_.getConstantArrayType(
        context_.CharTy, llvm::APInt(64, bytes + 1), nullptr, ArraySizeModifier::Normal, 0)));
    for (const auto& [type, slot, given] : llvm::zip(types, slots, launch.arguments())) {
      Expr* argument = type->isReferenceType() ? address_of(given) : given;
      packed = call(*pack_, {packed, number(slot.offset), address_of(argument), number(slot.bytes)});
    }
    comma->setRHS(call(*launch_, {address_of(comma->getLHS()), untyped(launch.getCallee()), packed, number(bytes)}));
    comma->setLHS(number(0));
  }

 private:
  Expr* convert(Expr* value, QualType type, CastKind kind) const {
    return ImplicitCastExpr::Create(context_, type, kind, value, nullptr, VK_PRValue, {});
  }

  Expr* untyped(Expr* pointer) const { return convert(pointer, context_.VoidPtrTy, CK_BitCast); }

  Expr* number(uint64_t value) const {
    return IntegerLiteral::Create(context_, llvm::APInt(64, value), context_.getSizeType(), place_);
  }

  Expr* address_of(Expr* value) const {
    if (value->isPRValue()) value = new (context_) MaterializeTemporaryExpr(value->getType(), value, true);
    return untyped(UnaryOperator::Create(context_, value, UO_AddrOf, context_.getPointerType(value->getType()),
                                         VK_PRValue, OK_Ordinary, place_, false, {}));
  }

  Expr* call(FunctionDecl& function, ArrayRef<Expr*> arguments) const {
    Expr* name = DeclRefExpr::Create(context_, {}, {}, &function, false, place_, function.getType(), VK_LValue);
    Expr* pointer = convert(name, context_.getPointerType(function.getType()), CK_FunctionToPointerDecay);
    return CallExpr::Create(context_, pointer, arguments, function.getReturnType(), VK_PRValue, place_, {});
  }

  ASTContext& context_;
  FunctionDecl *pack_ = nullptr, *launch_ = nullptr;
  SourceLocation place_;
};

}  // namespace

void queue_child_launches(const File& file) {
  if (!file.is_relocatable) return;
  LaunchRewriter rewriter(file);
  for (FunctionDecl* function : file.declarations.functions) {
    if (function->hasAttr<CUDADeviceAttr>() && function->doesThisDeclarationHaveABody())
      walk(function->getBody(), [&](Stmt& statement) { rewriter.rewrite(statement); });
  }
}

}  // namespace lockstep::detail::frontend
