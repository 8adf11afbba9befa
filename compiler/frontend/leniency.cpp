#include "leniency.hpp"

#include <clang/Basic/DiagnosticAST.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/Version.h>

#include <fstream>

namespace lockstep::detail::frontend {
namespace {

using dialect::Repair;

std::optional<Repair> repair_for(const Diagnostic& error) {
  switch (error.getID()) {
    case diag::err_variable_object_no_init: return Repair::array_initialiser;
    case diag::err_typename_missing:
    case diag::err_typename_missing_template: return Repair::missing_typename;
    case diag::err_ovl_unresolvable:  // clang took the angle brackets for comparisons.
    case diag::err_template_kw_missing:
    case diag::err_missing_dependent_template_keyword: return Repair::missing_template;
    case diag::err_missing_type_specifier: return Repair::missing_int;
    case diag::err_bad_reinterpret_cast_small_int: return Repair::narrowed_pointer;
    case diag::err_typecheck_ordered_comparison_of_pointer_and_zero: return Repair::pointer_and_zero;
    case diag::warn_non_pod_vararg_with_format_string:
    case diag::warn_cannot_pass_non_pod_arg_to_vararg: return Repair::variadic_object;
    case diag::err_typecheck_convert_incompatible_pointer:
    case diag::err_init_conversion_failed:
    case diag::err_typecheck_convert_incompatible: break;
    default: return std::nullopt;
  }
  unsigned variable_types = 0;
  for (unsigned i = 0; i < error.getNumArgs(); ++i) {
    if (error.getArgKind(i) != DiagnosticsEngine::ak_qualtype) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): so clang keeps a type.
    variable_types += QualType::getFromOpaquePtr(reinterpret_cast<void*>(error.getRawArg(i)))->isVariablyModifiedType();
  }
  return variable_types == 2 ? std::optional(Repair::array_cast) : std::nullopt;
}

class RepairNotes final : public DiagnosticConsumer {
 public:
  RepairNotes(const TokenStream& tokens, dialect::Repairs made, std::string file)
      : tokens_(tokens), known_(std::move(made)), file_(std::move(file)) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& error) override {
#if CLANG_VERSION_MAJOR >= 20  // Before, a flag allowed it.
    if (error.getID() == diag::note_constexpr_unscoped_enum_out_of_range && has_error_) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): so clang keeps a declaration.
      const auto* enumeration = reinterpret_cast<const NamedDecl*>(error.getRawArg(error.getNumArgs() - 1));
      if (const auto name = tokens_.index_at(enumeration->getLocation())) add(Repair::open_enumeration, *name);
    }
#endif
    if (level != DiagnosticsEngine::Error) return;
    const std::optional<Repair> repair = repair_for(error);
    const std::optional<size_t> index = repair ? tokens_.index_at(error.getLocation()) : std::nullopt;
    // Almost any error may come of reading a template early, but not one of the front end's own, nor one that follows
    // from another.
    const bool may_be_early = !has_error_ && error.getID() < diag::DIAG_UPPER_LIMIT;
    has_error_ = true;
    if (error.getID() == diag::err_typecheck_pointer_arith_void_type) {
      for (const CharSourceRange& pointer : error.getRanges()) add_void_pointer(pointer);
    } else if (repair && index) {
      add(*repair, *index);
    } else if (may_be_early) {
      add(Repair::late_templates, 0);
    }
  }

 private:
  void add_void_pointer(CharSourceRange range) {
    const std::optional<size_t> begin = tokens_.index_at(range.getBegin()), end = tokens_.index_at(range.getEnd());
    if (!begin || !end) return;
    add(Repair::void_pointer_begin, *begin);
    add(Repair::void_pointer_end, *end);
  }

  void add(Repair repair, size_t index) {
    if (!known_.emplace(repair, index).second) return;
    std::ofstream(file_, std::ios::app) << static_cast<int>(repair) << ' ' << index << '\n';
  }

  const TokenStream& tokens_;
  dialect::Repairs known_;
  std::string file_;
  bool has_error_ = false;
};

}  // namespace

dialect::Repairs read_repairs(StringRef file) {
  dialect::Repairs repairs;
  std::ifstream lines(file.str());
  for (size_t repair = 0, index = 0; lines >> repair >> index;) repairs.emplace(static_cast<Repair>(repair), index);
  return repairs;
}

void note_repairs(DiagnosticsEngine& diagnostics, const TokenStream& tokens, dialect::Repairs made, std::string file) {
  diagnostics.setClient(new ChainedDiagnosticConsumer(
      diagnostics.takeClient(), std::make_unique<RepairNotes>(tokens, std::move(made), std::move(file))));
}

void relax_errors(DiagnosticsEngine& diagnostics) {
  // After each of these, clang goes on as g++ does. It turns an error into a warning only by way of ignoring it.
  for (const diag::kind error : {diag::err_goto_into_protected_scope, diag::err_switch_into_protected_scope,
                                 diag::err_param_default_argument_member_template_redecl}) {
    diagnostics.setSeverity(error, diag::Severity::Ignored, {});
    diagnostics.setSeverity(error, diag::Severity::Warning, {});
  }
  // The statement may be PTX. See assembly.hpp.
  for (const diag::kind error : std::initializer_list<diag::kind>{
           diag::err_asm_invalid_output_constraint, diag::err_asm_invalid_input_constraint,
           diag::err_asm_invalid_escape, diag::err_asm_invalid_operand_number}) {
    diagnostics.setSeverity(error, diag::Severity::Ignored, {});
  }
  diagnostics.setSeverity(diag::warn_asm_mismatched_size_modifier, diag::Severity::Ignored, {});
}

}  // namespace lockstep::detail::frontend
