#include "symbol_uses.hpp"

#include <algorithm>

namespace lockstep::detail::frontend {
namespace {

// A constant is the same on every device, and may be needed in a constant expression.
bool is_common_to_devices(const Source& source, const Variables& variables, Range name) {
  const auto specifies = [&](std::string_view word) {
    return find_token(source, {variables.begin, variables.first_declarator}, word).has_value();
  };
  return specifies("__managed__") || specifies("__shared__") || specifies("constexpr") ||
         (specifies("const") && source[name.begin - 1] != "*" && source[name.begin - 1] != "__restrict__");
}

// The first token of `outer::inner::name`.
size_t qualified_begin(const Source& source, size_t name) {
  while (source[name - 1] == "::") {
    const bool has_qualifier = source.is(name - 2, TokenKind::identifier) && !is_expression_keyword(source, name - 2);
    if (!has_qualifier) return name - 1;
    name -= 2;
  }
  return name;
}

// As a template's argument, an address must be a constant.
bool is_template_argument(const Source& source, Range name) {
  const bool is_address = source[name.begin - 1] == "&";
  const size_t before = name.begin - 1 - is_address;
  if (source[before] == "<" && source[before - 1] != "<") {
    return is_address || (source[name.end] == ">" && source.is_one_of(name.end + 1, {"(", "::", "{"}));
  }
  return is_address && source[before] == "," && source[name.end] == ">";
}

// False for members, types and labels, and where only the name's type or constant address counts.
bool is_evaluated(const Source& source, const Nesting& nesting, Range name) {
  const size_t before = name.begin - 1, open = nesting.bracket_round(name.begin);
  const auto is_other_word = [&](size_t word) {
    return source.is(word, TokenKind::identifier) && !is_expression_keyword(source, word);
  };
  if (source.is_one_of(before, {".", "::"}) || is_other_word(before) || is_other_word(name.end)) return false;
  // The arrow in `i-->name` is none.
  if (source[before] == "->" && source[before - 1] != "-") return false;
  if (source[name.end] == "::" || (source[name.end] == ":" && source.is_one_of(before, {";", "{", "}"}))) return false;
  if (source[open - 1] == "__builtin_offsetof" || is_template_argument(source, name)) return false;
  if (open == before && source[name.end] == "]" && source.is(name.end + 1, TokenKind::literal))
    return false;  // In asm.
  if (open == before && source.is_one_of(open - 1, {"decltype", "__typeof__", "typeof", "alignof", "__alignof__"})) {
    return false;
  }
  return !source.is_one_of(nesting.statement_begin(name.begin), {"static", "constexpr"});
}

}  // namespace

// What an unnamed namespace declares is its parent's too.
void SymbolUses::note_namespace(size_t brace, const std::string& path) {
  Path& parts = namespaces_[brace];
  for (size_t begin = path.find_first_not_of(": "); begin != std::string::npos;) {
    const size_t end = path.find_first_of(": ", begin);
    parts.push_back(path.substr(begin, end - begin));
    begin = path.find_first_not_of(": ", end);
  }
}

void SymbolUses::note_symbols(const Variables& variables, bool is_local) {
  for (const Range name : variables.names) {
    if (is_common_to_devices(source_, variables, name)) continue;
    const size_t word = source_[name.end - 1] == ">" ? source_.angle_partner(name.end - 1) - 1 : name.end - 1;
    symbols_[word] = {is_local, source_[variables.begin] == "template"};
    uses_.try_emplace(source_[word]);
  }
}

void SymbolUses::note_word_in_device_code(size_t word) {
  const auto known = uses_.find(source_[word]);
  if (known != uses_.end() && symbols_.count(word) == 0) known->second.push_back(word);
}

SymbolUses::Path SymbolUses::path_at(size_t token) const {
  while (token != Nesting::outside && namespaces_.count(token) == 0) token = nesting_->bracket_round(token);
  return token != Nesting::outside ? namespaces_.at(token) : Path{};
}

// The innermost declaration counts. With none in sight, a using-directive may have brought the symbol in.
const SymbolUses::Symbol* SymbolUses::resolve(const std::vector<Declaration>& declarations, size_t use) const {
  const Path here = path_at(use);
  const Symbol* found = nullptr;
  std::pair<size_t, size_t> nearest{0, 0};
  for (const Declaration& declaration : declarations) {
    std::pair<size_t, size_t> nearness{declaration.reach.begin, 0};
    if (declaration.is_local()) {
      if (use < declaration.reach.begin || use >= declaration.reach.end) continue;
    } else {
      if (declaration.name > use) continue;
      const Path there = path_at(declaration.name);
      const bool is_round = there.size() <= here.size() && std::equal(there.begin(), there.end(), here.begin());
      nearness.second = (is_round ? 2 * there.size() + 2 : 0) + (declaration.symbol != nullptr);
    }
    if (nearness <= nearest) continue;
    nearest = nearness;
    found = declaration.symbol;
  }
  return found;
}

const SymbolUses::Symbol* SymbolUses::resolve_qualified(const std::vector<Declaration>& declarations,
                                                        size_t use) const {
  const bool is_global = qualified_begin(source_, use) == use - 1;
  if (is_global && source_.is_one_of(use - 2, {">", ")"}) && source_.touches_next(use - 2)) return nullptr;
  for (const Declaration& declaration : declarations) {
    if (declaration.symbol == nullptr || declaration.is_local()) continue;
    const Path there = path_at(declaration.name);
    if (is_global ? there.empty() : std::count(there.begin(), there.end(), source_[use - 2]) != 0) {
      return declaration.symbol;
    }
  }
  return nullptr;
}

// The symbol that a using-declaration or a block's `extern` names again, or null.
const SymbolUses::Symbol* SymbolUses::redeclared(const std::vector<Declaration>& earlier, size_t name) const {
  const Range specifiers{nesting_->statement_begin(name), name};
  if (source_[specifiers.begin] == "using" && source_[name - 1] == "::") return resolve_qualified(earlier, name);
  if (!find_token(source_, specifiers, "extern") || find_token(source_, specifiers, "__shared__")) return nullptr;
  const auto found = std::find_if(earlier.begin(), earlier.end(), [&](const Declaration& declaration) {
    return declaration.symbol != nullptr && !declaration.is_local() && path_at(declaration.name) == path_at(name);
  });
  return found != earlier.end() ? found->symbol : nullptr;
}

void SymbolUses::wrap(const std::vector<Declaration>& declarations, size_t use) {
  Range name{qualified_begin(source_, use), use + 1};
  if (!is_evaluated(source_, *nesting_, name)) return;
  const Symbol* symbol = name.begin == use ? resolve(declarations, use) : resolve_qualified(declarations, use);
  if (symbol == nullptr || (symbol->is_template && source_[use + 1] != "<")) return;
  // It could be a member that a class inherits, or a function that its arguments bring.
  const bool may_name_function = std::any_of(declarations.begin(), declarations.end(), [&](const Declaration& other) {
    return other.symbol == nullptr && source_[other.name + 1] == "(";
  });
  if (may_name_function && source_[use + 1] == "(") return;
  if (symbol->is_template) name.end = source_.angle_partner(use + 1) + 1;
  const bool is_unlisted = symbol->is_template || symbol->is_local;
  source_.insert_before(name.begin,
                        is_unlisted ? " ::lockstep::detail::unlisted_on_device(" : " ::lockstep::detail::on_device(");
  source_.insert_after(name.end - 1, ")");
}

void SymbolUses::rewrite() {
  if (std::all_of(uses_.begin(), uses_.end(), [](const auto& named) { return named.second.empty(); })) return;
  nesting_ = std::make_unique<Nesting>(source_);
  const Nesting& nesting = *nesting_;
  std::map<std::string_view, std::vector<Declaration>> declarations;
  for (size_t i = 0; i < source_.size(); ++i) {
    const auto named = source_.is(i, TokenKind::identifier) ? uses_.find(source_[i]) : uses_.end();
    if (named == uses_.end()) continue;
    const auto symbol = symbols_.find(i);
    if (symbol == symbols_.end() && !nesting.is_declared(i)) continue;
    const size_t scope = nesting.scope_of(i);
    const bool is_local =
        symbol != symbols_.end() ? symbol->second.is_local : scope != Nesting::outside && namespaces_.count(scope) == 0;
    std::vector<Declaration>& earlier = declarations[source_[i]];
    earlier.push_back({i, is_local ? nesting.reach_of(i) : Range{0, 0},
                       symbol != symbols_.end() ? &symbol->second : redeclared(earlier, i)});
  }
  for (const auto& [name, uses] : uses_) {
    for (const size_t use : uses) {
      if (!nesting.is_declared(use)) wrap(declarations[name], use);
    }
  }
}

}  // namespace lockstep::detail::frontend
