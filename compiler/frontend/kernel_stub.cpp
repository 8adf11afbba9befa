#include "kernel_stub.hpp"

#include <map>

namespace lockstep::detail::frontend {
namespace {

void append_item(std::string& list, const std::string& item) { list += (list.empty() ? "" : ", ") + item; }

Declarator read_template_parameter(const Source& source, Range parameter) {
  size_t i = parameter.begin;
  if (source[i] == "template") i = source.angle_partner(i + 1) + 1;
  const bool is_type = source.is_one_of(i, {"class", "typename"}) &&
                       (!source.is(i + 1, TokenKind::identifier) || source.is_one_of(i + 2, {",", ">", "="})) &&
                       source[i + 1] != "::";
  return read_declarator(source, is_type ? i + 1 : skip_specifiers(source, i));
}

// The kernel's own template parameters as a list of arguments, such as <T, N>. Unnamed ones get a name.
std::string own_template_arguments(Source& source, size_t begin) {
  if (source[begin] != "template" || source[begin + 1] != "<") return "";
  std::string arguments;
  for (const Range parameter : split_parameters(source, begin + 1, source.angle_partner(begin + 1))) {
    const Declarator declarator = read_template_parameter(source, parameter);
    std::string name = source.spell(declarator.name);
    if (!declarator.named()) {
      name = "__lockstep_parameter_" + std::to_string(parameter.begin - begin);
      source.insert_before(declarator.name.begin, " " + name + " ");
    }
    append_item(arguments, name + (declarator.is_pack ? "..." : ""));
  }
  return arguments.empty() ? "" : "<" + arguments + ">";
}

struct Parameters {
  std::string types;      // Packed<decltype(argument_0)>, ...
  std::string arguments;  // argument_0, ...
  std::string of_body;    // Parameter<decltype(argument_0)> x, ...
};

// The stub's parameters get new names, since the user's may be missing or hide the kernel's own.
Parameters rename_parameters(Source& source, size_t open) {
  Parameters result;
  std::map<std::string_view, std::string> new_names;
  size_t count = 0;
  for (const Range parameter : split_parameters(source, open, source.partner(open))) {
    if (source.spell(parameter) == "void") continue;
    const Declarator declarator = read_declarator(source, skip_specifiers(source, parameter.begin));
    const std::string name = "__lockstep_argument_" + std::to_string(count++);
    for (size_t i = parameter.begin; i < parameter.end; ++i) {
      const auto earlier = new_names.find(source[i]);
      const bool is_member = source.is_one_of(i - 1, {"::", ".", "->", "struct", "class"}) || source[i + 1] == "::";
      if (earlier != new_names.end() && !is_member) source.replace(i, earlier->second);
    }
    std::string own_name;
    if (declarator.named()) {
      own_name = source[declarator.name.begin];
      new_names[source[declarator.name.begin]] = name;
      source.replace(declarator.name.begin, name);
    } else {
      source.insert_before(declarator.name.begin, " " + name + " ");
    }
    const std::string type = "decltype(" + name + ")";
    const char* dots = declarator.is_pack ? "..." : "";
    append_item(result.types, "::lockstep::detail::Packed<" + type + ">" + dots);
    append_item(result.arguments, name + dots);
    std::string of_body = "__attribute__((unused)) ::lockstep::detail::Parameter<";
    append_item(result.of_body, of_body.append(type).append(">").append(dots).append(" ").append(own_name));
  }
  return result;
}

std::string launch_bounds(const Source& source, Range header) {
  const std::optional<size_t> bounds = find_token(source, header, "__launch_bounds__");
  return bounds ? source.spell({*bounds + 1, source.skip(*bounds + 1)}) : "(0)";
}

// The name without its namespace and template arguments.
std::string_view plain_name(const Source& source, Range name) {
  return source[source[name.end - 1] == ">" ? source.angle_partner(name.end - 1) - 1 : name.end - 1];
}

}  // namespace

std::optional<size_t> rewrite_kernel(Source& source, size_t specifier) {
  const size_t begin = declaration_begin(source, specifier);
  size_t after_type = skip_specifiers(source, begin);
  // A requires-clause before the specifier would be read as the type.
  if (after_type < specifier) after_type = skip_specifiers(source, specifier);
  size_t body = after_type;
  while (body < source.size() && !source.is_one_of(body, {"{", ";"})) body = source.skip(body);
  if (source[body] != "{") return std::nullopt;

  const bool in_parentheses = source[after_type] == "(";
  const Range name = read_declarator(source, after_type + in_parentheses).name;
  const size_t open = name.end + in_parentheses;
  if (name.begin == name.end || source[open] != "(") source.fail(specifier, "expected a function after __global__");
  const bool returns_void = find_token(source, {begin, body}, "void").has_value();
  if (!returns_void && source.is_one_of(after_type - 1, {"int", "float", "double", "bool", "char", "long"})) {
    source.fail(specifier, "a __global__ function must return void; pass results through a pointer");
  }

  const std::string stub = source.spell(name) + own_template_arguments(source, begin);
  const Parameters parameters = rename_parameters(source, open);
  // Under the kernel's own name, the body would hide the overloads that it calls.
  const std::string own_name(plain_name(source, name));
  const std::string function = "__lockstep_run_" + own_name;
  for (size_t i = body, end = source.partner(body); i < end; ++i) {
    if (source.is_one_of(i, {"__func__", "__FUNCTION__"})) source.replace(i, '"' + own_name + '"');
  }
  const std::string kernel(kernel_type);
  const std::string signature(kernel_signature);

  source.insert_before(body, "{ static constexpr const char* " + signature + " = __PRETTY_FUNCTION__; struct " +
                                 kernel + "; struct __lockstep_body { __attribute__((always_inline)) static void " +
                                 function + "(" + parameters.of_body + ") ");
  source.insert_after(
      source.partner(body),
      " }; struct " + kernel + " { static const char* __lockstep_name() { return " + signature +
          "; } static auto __lockstep_stub() { return static_cast<void (*)(" + parameters.types + ")>(&" + stub +
          "); } static constexpr unsigned __lockstep_bounds() { return ::lockstep::detail::thread_limit" +
          launch_bounds(source, {begin, body}) + "; } static constexpr auto __lockstep_function() { return &" +
          "__lockstep_body::" + function + "; } }; ::lockstep::detail::launch_from_stub<" + kernel + ">(" +
          parameters.arguments + "); }");
  return body;
}

}  // namespace lockstep::detail::frontend
