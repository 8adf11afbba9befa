#include "expressions.hpp"

namespace lockstep::detail::frontend {

void define_constant_shifts(Stmt* body, ASTContext& context) {
  walk(body, [&](Stmt& statement) {
    if (auto* member = dyn_cast<CXXDefaultInitExpr>(&statement)) define_constant_shifts(member->getExpr(), context);
    auto* shift = dyn_cast<BinaryOperator>(&statement);
    if (shift == nullptr || !shift->isShiftOp() || shift->isInstantiationDependent()) return;
    const QualType type = shift->getType();
    Expr::EvalResult distance;
    if (!type->isIntegerType() || !shift->getRHS()->EvaluateAsInt(distance, context)) return;
    const unsigned width = context.getIntWidth(type);
    if (!distance.Val.getInt().isNegative() && distance.Val.getInt().ult(width)) return;
    const bool keeps_sign = shift->getOpcode() == BO_Shr && type->isSignedIntegerType();
    const llvm::APInt operand(width, keeps_sign ? width - 1 : 0);
    shift->setRHS(IntegerLiteral::Create(context, operand, type, shift->getOperatorLoc()));
    if (!keeps_sign) shift->setOpcode(BO_And);
  });
}

// clang forgets where a pointer came from once an operator has been applied to it.
void expose_alignments(Stmt* body, ASTContext& context) {
  walk(body, [&](Stmt& statement) {
    auto* cast = dyn_cast<ExplicitCastExpr>(&statement);
    if (cast == nullptr || cast->getCastKind() != CK_BitCast || cast->getType()->getPointeeCXXRecordDecl() == nullptr)
      return;
    Expr* pointer = cast->getSubExpr();
    cast->setSubExpr(UnaryOperator::Create(context, pointer, UO_Plus, pointer->getType(), VK_PRValue, OK_Ordinary,
                                           pointer->getBeginLoc(), false, {}));
  });
}

}  // namespace lockstep::detail::frontend
