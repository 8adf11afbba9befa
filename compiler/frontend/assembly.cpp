#include "assembly.hpp"

#include <clang/Basic/TargetInfo.h>
#include <clang/Basic/Version.h>
#include <llvm/ADT/StringExtras.h>

#include "compiler/marks.hpp"

namespace lockstep::detail::frontend {
namespace {

#if CLANG_VERSION_MAJOR >= 21
using AsmText = Expr;
std::string text_of(const GCCAsmStmt& statement) { return statement.getAsmString(); }
#else
using AsmText = StringLiteral;
std::string text_of(const GCCAsmStmt& statement) { return statement.getAsmString()->getString().str(); }
#endif

// Outputs come first.
struct AsmOperand {
  std::string constraint;
  Expr* value;
};

std::vector<AsmOperand> operands_of(GCCAsmStmt& statement) {
  std::vector<AsmOperand> operands;
  operands.reserve(statement.getNumOutputs() + statement.getNumInputs());
  for (unsigned i = 0; i < statement.getNumOutputs(); ++i) {
    operands.push_back({std::string(statement.getOutputConstraint(i)), statement.getOutputExpr(i)});
  }
  for (unsigned i = 0; i < statement.getNumInputs(); ++i) {
    operands.push_back({std::string(statement.getInputConstraint(i)), statement.getInputExpr(i)});
  }
  return operands;
}

bool suits_host(const GCCAsmStmt& statement, const ASTContext& context) {
  const TargetInfo& host = context.getTargetInfo();
  SmallVector<TargetInfo::ConstraintInfo> outputs;
  for (unsigned i = 0; i < statement.getNumOutputs(); ++i) {
    outputs.emplace_back(statement.getOutputConstraint(i), statement.getOutputName(i));
    // For x86, clang takes PTX's "+f" for the x87's stack, and then crashes.
    if (!host.validateOutputConstraint(outputs.back()) || statement.getOutputConstraint(i) == "+f") return false;
  }
  for (unsigned i = 0; i < statement.getNumInputs(); ++i) {
    TargetInfo::ConstraintInfo input(statement.getInputConstraint(i), statement.getInputName(i));
    if (!host.validateInputConstraint(outputs, input)) return false;
  }
  SmallVector<GCCAsmStmt::AsmStringPiece> pieces;
  unsigned offset = 0;
  return statement.AnalyzeAsmString(pieces, context, offset) == 0;
}

std::string place_of(const Stmt& statement, const ASTContext& context) {
  const PresumedLoc place = context.getSourceManager().getPresumedLoc(statement.getBeginLoc());
  return place.isValid() ? (Twine(place.getFilename()) + ":" + Twine(place.getLine())).str() : "";
}

// clang leaves the text of a "simple" statement as it is, whatever operands it has.
Stmt* respelled(const GCCAsmStmt& old, std::string text, ArrayRef<AsmOperand> operands, ASTContext& context) {
  // clang would look for each new line's place in the source.
  std::replace(text.begin(), text.end(), '\n', '\r');
  const auto literal = [&](StringRef words) -> AsmText* {
    return StringLiteral::Create(context, words, StringLiteralKind::Ordinary, false,
                                 context.getStringLiteralArrayType(context.CharTy, words.size()), old.getAsmLoc());
  };
  SmallVector<IdentifierInfo*> names(operands.size());
  SmallVector<AsmText*> constraints, clobbers;
  SmallVector<Expr*> values;
  for (const AsmOperand& operand : operands) {
    constraints.push_back(literal(operand.constraint));
    values.push_back(operand.value);
  }
  for (unsigned i = 0; i < old.getNumClobbers(); ++i) {
    if (old.getClobber(i) == "memory") clobbers.push_back(literal("memory"));
  }
  const unsigned outputs = operands.empty() ? 0 : old.getNumOutputs();
  return new (context) GCCAsmStmt(context, old.getAsmLoc(), true, old.isVolatile(), outputs, operands.size() - outputs,
                                  names.data(), constraints.data(), values.data(), literal(text), clobbers.size(),
                                  clobbers.data(), 0, old.getRParenLoc());
}

std::optional<std::string> letters_of(const Expr& array) {
  if (const auto* literal = dyn_cast<StringLiteral>(&array)) return literal->getBytes().str();
  const auto* variable = dyn_cast_or_null<VarDecl>(array.getReferencedDeclOfCallee());
  if (variable == nullptr || variable->getAnyInitializer(variable) == nullptr) return std::nullopt;
  const APValue* value = variable->evaluateValue();
  if (value == nullptr || !value->isArray()) return std::nullopt;
  std::string letters;
  for (unsigned i = 0; i < value->getArrayInitializedElts(); ++i) {
    const APValue& letter = value->getArrayInitializedElt(i);
    if (!letter.isInt() || letter.getInt().isZero()) break;
    letters += static_cast<char>(letter.getInt().getExtValue());
  }
  return letters;
}

// What an operand adds to the text itself: the digits of a constant, or the letters of a string.
std::optional<std::string> spelling_of(const AsmOperand& operand, ASTContext& context) {
  if (operand.constraint == "C") return letters_of(*operand.value->IgnoreParenImpCasts());
  Expr::EvalResult result;
  if (operand.constraint != "n" || !operand.value->EvaluateAsInt(result, context)) return std::nullopt;
  return llvm::toString(result.Val.getInt(), 10);
}

// An "n" that is no constant yet stays an operand, which the reader takes wherever a number may stand.
std::string fill_in(StringRef text, const GCCAsmStmt& statement, ArrayRef<AsmOperand> operands, ASTContext& context) {
  std::string filled;
  while (!text.empty()) {
    unsigned index = UINT_MAX;
    if (text.consume_front("%%")) {
      filled += "%%";
    } else if (text.consume_front("%=")) {
      filled += std::to_string(statement.getAsmLoc().getRawEncoding());
    } else if (text.consume_front("%[")) {
      index = statement.getNamedOperand(text.split(']').first);
      text = text.split(']').second;
      filled += "%" + std::to_string(index);
    } else if (text.size() > 1 && text[0] == '%' && llvm::isDigit(text[1])) {
      const StringRef digits = text.drop_front().take_while(llvm::isDigit);
      const bool is_operand = !digits.getAsInteger(10, index) && index < operands.size();
      filled += (is_operand ? spelling_of(operands[index], context) : std::nullopt).value_or("%" + digits.str());
      text = text.drop_front(1 + digits.size());
    } else {
      filled += text[0];
      text = text.drop_front();
    }
  }
  return filled;
}

bool is_ptx_constraint(StringRef constraint, bool is_output, unsigned outputs) {
  unsigned tied = 0;
  if (!is_output && (constraint == "n" || constraint == "C")) return true;
  if (!is_output && !constraint.getAsInteger(10, tied)) return tied < outputs;
  if (is_output && !constraint.consume_front("=") && !constraint.consume_front("+")) return false;
  constraint.consume_front("&");
  return constraint.size() == 1 && StringRef("chrlqfd").contains(constraint);
}

bool is_number_or_pointer(QualType type) {
  return type->isIntegralOrEnumerationType() || type->isRealFloatingType() || type->isPointerType() ||
         type->isNullPtrType();
}

// Null if it is an empty statement that the host's code generator can take as it is.
Stmt* as_ptx(GCCAsmStmt& statement, Sema& sema) {
  ASTContext& context = sema.getASTContext();
  std::vector<AsmOperand> operands = operands_of(statement);
  const unsigned outputs = statement.getNumOutputs();
  const std::string text = fill_in(text_of(statement), statement, operands, context);
  const std::string heading = marks::ptx + place_of(statement, context) + "\n";
  const bool may_stay = StringRef(text).trim().empty() && suits_host(statement, context);
  if (may_stay && operands.empty()) return nullptr;
  const auto refused = [&](const std::string& reason) {
    return may_stay ? nullptr : respelled(statement, heading + marks::ptx_error + reason, {}, context);
  };
  if (statement.isAsmGoto()) return refused("PTX cannot jump to a label of C++");
  for (const auto& [index, operand] : llvm::enumerate(operands)) {
    const bool is_output = index < outputs;
    if (!is_ptx_constraint(operand.constraint, is_output, outputs)) {
      return refused("PTX has no constraint '" + operand.constraint + "'; it has c, h, r, l, q, f, d, n and C");
    }
    // clang has not looked at the operands after one whose constraint it did not know.
    if (!is_output) operand.value = sema.DefaultFunctionArrayLvalueConversion(operand.value).get();
    if (operand.value == nullptr || !is_number_or_pointer(operand.value->getType()) ||
        (is_output && !operand.value->isLValue())) {
      return refused("each operand of PTX must be a number or a pointer, and each output a variable");
    }
    if (!llvm::isDigit(operand.constraint[0]))
      operand.constraint = is_output ? operand.constraint.substr(0, 1) + "r" : "r";
  }
  return respelled(statement, heading + text, operands, context);
}

// The instances of a template may share statements, so some have been replaced already.
void replace_assembly(const FunctionDecl& function, llvm::function_ref<Stmt*(GCCAsmStmt&)> replacement) {
  if (!function.doesThisDeclarationHaveABody()) return;
  const auto replace_children = [&](Stmt& parent) {
    for (Stmt*& child : parent.children()) {
      auto* statement = dyn_cast_or_null<GCCAsmStmt>(child);
      if (statement == nullptr || StringRef(text_of(*statement)).starts_with(marks::ptx)) continue;
      const auto is_dependent = [](const AsmOperand& operand) { return operand.value->isInstantiationDependent(); };
      if (llvm::any_of(operands_of(*statement), is_dependent)) continue;
      if (Stmt* other = replacement(*statement)) child = other;
    }
  };
  walk(function.getBody(), replace_children);
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&function)) {
    for (const CXXCtorInitializer* member : constructor->inits()) walk(member->getInit(), replace_children);
  }
}

// A lambda belongs to the function that it stands in, and a kernel may call any constexpr function.
bool is_written_for_device(const FunctionDecl& function) {
  for (const DeclContext* scope = &function; scope != nullptr; scope = scope->getParent()) {
    if (const auto* outer = dyn_cast<FunctionDecl>(scope); outer != nullptr && is_for_device(*outer)) return true;
  }
  return function.isConstexpr() && function.getParentFunctionOrMethod() == nullptr;
}

}  // namespace

bool mark_ptx(Sema& sema, const Declarations& declarations) {
  bool has_any = false;
  for (const FunctionDecl* function : declarations.functions) {
    replace_assembly(*function, [&](GCCAsmStmt& statement) {
      const bool is_ptx = is_written_for_device(*function) || !suits_host(statement, sema.getASTContext());
      Stmt* marked = is_ptx ? as_ptx(statement, sema) : nullptr;
      has_any |= marked != nullptr;
      return marked;
    });
  }
  return has_any;
}

void refuse_foreign_assembly(Sema& sema, const Declarations& declarations) {
  ASTContext& context = sema.getASTContext();
  for (const FunctionDecl* function : declarations.functions) {
    replace_assembly(*function, [&](GCCAsmStmt& statement) -> Stmt* {
      if (suits_host(statement, context)) return nullptr;
      return respelled(statement,
                       ".error \"" + place_of(statement, context) +
                           ": the host cannot take this asm statement's constraints or percent signs. If it is PTX, "
                           "put it under #ifdef __CUDA_ARCH__\"",
                       {}, context);
    });
  }
}

}  // namespace lockstep::detail::frontend
