#include "variables.hpp"

#include "kernel_stub.hpp"

namespace lockstep::detail::frontend {
namespace {

constexpr const char* early_object = " __attribute__((init_priority(101))) static const ::lockstep::detail::";

std::optional<size_t> find_specifier(const Source& source, const Variables& variables, std::string_view text) {
  return find_token(source, {variables.begin, variables.first_declarator}, text);
}

// A parenthesis after the name holds parameters, unless it begins with what only a value can.
bool names_variable(const Source& source, Range name) {
  if (name.begin == name.end || source[name.end - 1] == "operator" || source[name.end] == "~") return false;
  if (source[name.end] != "(") return true;
  return source.is(name.end + 1, TokenKind::literal) || source.is_one_of(name.end + 1, {"-", "true", "false"});
}

// C++ wants attributes such as alignas before any other specifier.
size_t place_for_specifiers(const Source& source, size_t i) {
  while (is_cuda_specifier(source, i) || skip_attribute(source, i) != i) {
    i = is_cuda_specifier(source, i) ? i + 1 : skip_attribute(source, i);
  }
  return source[i] == "extern" && source.is(i + 1, TokenKind::literal) ? i + 2 : i;
}

// Gives each worker its own copy, and counts it towards the kernel's shared memory.
void make_per_worker(Source& source, const Variables& variables, const std::string& bytes,
                     std::optional<size_t> kernel_body) {
  const bool has_storage = find_specifier(source, variables, "static") || find_specifier(source, variables, "extern");
  source.insert_before(place_for_specifiers(source, variables.begin),
                       has_storage ? "thread_local " : "static thread_local ");
  if (!kernel_body) return;
  source.insert_after(variables.semicolon, " (void)&::lockstep::detail::StaticShared<" + std::string(kernel_type) +
                                               ", " + std::to_string(variables.begin - *kernel_body) + ", " + bytes +
                                               ">::counted;");
}

// The names that the anonymous union or struct at `brace` brings into the scope round it.
std::vector<Range> member_names(const Source& source, size_t brace) {
  std::vector<Range> names;
  for (size_t i = brace + 1, end = source.partner(brace); i < end;) {
    std::vector<Range> found;
    if (const std::optional<Variables> members = read_variables(source, i)) {
      found = members->names;
    } else if (source[i + 1] == "{") {
      found = member_names(source, i + 1);
    }
    names.insert(names.end(), found.begin(), found.end());
    i = find_token(source, {i, end}, ";").value_or(end) + 1;
  }
  return names;
}

// Declares `name` as the checker's stand-in for a shared variable.
std::string relocation(const std::string& name, const std::string& variable, const std::string& shown) {
  return " __attribute__((unused)) static thread_local auto& " + name + " = ::lockstep::detail::checker::relocated(" +
         variable + ", \"" + shown + "\");";
}

// A variable lies among those that start as zeros or among the others, so each kind gets a margin.
std::string margins(const std::string& name) {
  const std::string size = "[::lockstep::detail::checker::margin_bytes]";
  return " static char " + name + "_zeroed" + size + ", " + name + "_set" + size + " = {1};" + early_object +
         "checker::Margins " + name + "{" + name + "_zeroed, " + name + "_set};";
}

}  // namespace

std::optional<Variables> read_variables(const Source& source, size_t specifier) {
  Variables variables{};
  variables.begin = declaration_begin(source, specifier);
  variables.first_declarator = skip_specifiers(source, variables.begin);
  // The specifier of a lambda, or of a function after a requires-clause, is not among those skipped.
  if (variables.first_declarator < specifier) return std::nullopt;
  const Range first = read_declarator(source, variables.first_declarator).name;
  if (!names_variable(source, first)) return std::nullopt;
  variables.names.push_back(first);

  size_t i = variables.first_declarator;
  for (; source[i] != ";"; i = source.skip(i)) {
    if (i >= source.size()) source.fail(specifier, "expected ';' after this declaration");
    if (source[i] != ",") continue;
    // A comma may also stand between template arguments in an initialiser.
    const Range name = read_declarator(source, i + 1).name;
    const bool continues = source.is_one_of(name.end, {"[", "=", ",", ";", "{", "(", ")", "__attribute__"});
    const size_t next = find_token(source, {name.end, source.size()}, ";").value_or(name.end);
    const size_t initialiser = find_token(source, {name.end, next}, "=").value_or(next);
    if (names_variable(source, name) && continues && !find_token(source, {name.end, initialiser}, ">")) {
      variables.names.push_back(name);
    }
  }
  variables.semicolon = i;
  return variables;
}

void rewrite_static_shared(Source& source, const Variables& variables, std::optional<size_t> kernel_body) {
  if (find_token(source, {variables.first_declarator, variables.semicolon}, "=")) {
    source.fail(variables.begin, "a __shared__ variable cannot have an initialiser; let one thread assign to it");
  }
  std::string bytes = "0";
  for (const Range name : variables.names) bytes += " + sizeof(" + source.spell(name) + ")";
  make_per_worker(source, variables, bytes, kernel_body);
}

// clang silently ignores thread_local on an anonymous union, so the union gets a name and each member a reference.
bool rewrite_anonymous_shared(Source& source, size_t specifier, std::optional<size_t> kernel_body, bool checks) {
  const size_t begin = declaration_begin(source, specifier);
  const size_t semicolon = skip_specifiers(source, begin);
  if (source[semicolon] != ";" || source[semicolon - 1] != "}") return false;
  std::string name = "__lockstep_union_" + std::to_string(begin);
  source.insert_before(semicolon, " " + name);
  Variables variables{};
  variables.begin = begin;
  variables.first_declarator = variables.semicolon = semicolon;
  make_per_worker(source, variables, "sizeof(" + name + ")", kernel_body);
  if (checks) {
    source.insert_after(semicolon, relocation(name + "_placed", name, "union"));
    name += "_placed";
  }
  for (const Range range : member_names(source, source.partner(semicolon - 1))) {
    const std::string member = source.spell(range);
    std::string reference = " __attribute__((unused)) static thread_local auto& ";
    source.insert_after(semicolon,
                        reference.append(member).append(" = ").append(name).append(".").append(member) + ";");
  }
  return true;
}

void relocate_shared(Source& source, const Variables& variables) {
  if (find_specifier(source, variables, "extern") || source[variables.begin] == "template") return;
  for (const Range range : variables.names) {
    const std::string name = source.spell(range), variable = "__lockstep_shared_" + name;
    source.replace(range.begin, variable);
    source.insert_after(variables.semicolon, relocation(name, variable, name));
  }
}

bool is_dynamic_shared(const Source& source, const Variables& variables) {
  return find_specifier(source, variables, "extern") && source[variables.names.front().end] == "[";
}

void rewrite_dynamic_shared(Source& source, const Variables& variables, std::set<std::string>& declared) {
  for (size_t i = variables.begin; i < variables.semicolon; ++i) {
    // The buffer is aligned for anything, and a reference takes no alignment.
    source.erase({i, skip_attribute(source, i)});
    if (source[i] == "extern") source.erase({i, i + 1 + source.is(i + 1, TokenKind::literal)});
  }
  source.insert_before(variables.begin, "__attribute__((unused)) static thread_local ");
  for (const Range range : variables.names) {
    std::string name = source.spell(range);
    if (!declared.insert(name).second) name = "__lockstep_repeat_" + std::to_string(range.begin);
    source.replace(range.begin, "(&" + name + ")");
    size_t end = range.end;
    while (!source.is_one_of(end, {",", ";"})) end = source.skip(end);
    source.insert_before(end, " = ::lockstep::detail::dynamic_shared<decltype(" + name + ")>()");
  }
}

void register_symbols(Source& source, const Variables& variables, bool checks) {
  const bool initialised = find_token(source, {variables.first_declarator, variables.semicolon}, "=") ||
                           find_token(source, {variables.first_declarator, variables.semicolon}, "{");
  if (find_specifier(source, variables, "extern") && !initialised) return;
  const bool is_template = source[variables.begin] == "template";
  const char* managed = find_specifier(source, variables, "__managed__") ? "true" : "false";
  for (const Range name : variables.names) {
    const std::string arguments = is_template ? "" : source.spell(name) + ", " + managed;
    std::string objects =
        std::string(early_object) + "Symbol __lockstep_symbol_" + std::to_string(name.begin) + "{" + arguments + "};";
    if (checks && !is_template) {
      objects += std::string(early_object) + "checker::SymbolName __lockstep_name_" + std::to_string(name.begin) + "{" +
                 source.spell(name) + ", \"" + source.spell(name) + "\"};";
    }
    source.insert_after(variables.semicolon, objects);
  }
  if (!checks || is_template) return;
  source.insert_before(variables.begin, margins("__lockstep_before_" + std::to_string(variables.begin)));
  source.insert_after(variables.semicolon, margins("__lockstep_after_" + std::to_string(variables.begin)));
}

}  // namespace lockstep::detail::frontend
