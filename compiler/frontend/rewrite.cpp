#include "rewrite.hpp"

#include <map>

#include "compiler/rewriter/launches.hpp"
#include "inlining.hpp"
#include "kernel_stub.hpp"
#include "symbol_uses.hpp"
#include "variables.hpp"

namespace lockstep::detail::frontend {
namespace {

// Ordered so that a nested scope inherits by taking the larger.
enum class Side { host, host_and_device, device, kernel };

struct Scope {
  std::string name;  // The same for each opening of a namespace, and unique otherwise.
  bool is_namespace = false;
  Side side = Side::host;
  std::optional<size_t> kernel_body;  // Set in a kernel's outermost block only.
  int parentheses = 0;
  // From a function's specifier up to its body: its side, and the parentheses open at the specifier.
  Side announced = Side::host;
  int announced_parentheses = 0;
};

// One pass over the tokens, which knows the scope of each.
class Walker {
 public:
  Walker(Source& source, const Options& options) : source_(source), options_(options), symbol_uses_(source) {
    scopes_.emplace_back().is_namespace = true;
  }

  void walk() {
    for (size_t i = 0; i < source_.size();) {
      const size_t after_attribute = skip_attribute(source_, i);
      if (after_attribute != i) {
        if (source_[i] == "__launch_bounds__") source_.erase({i, after_attribute});
        i = after_attribute;
        continue;
      }
      if (source_.is(i, TokenKind::identifier)) visit_word(i);
      if (source_.is(i, TokenKind::punctuation)) visit_punctuation(i);
      ++i;
    }
    symbol_uses_.rewrite();
  }

 private:
  Scope& scope() { return scopes_.back(); }

  void visit_punctuation(size_t i) {
    switch (source_[i][0]) {
      case '(': ++scope().parentheses; break;
      case ')': --scope().parentheses; break;
      case ';': scope().announced = Side::host; break;
      case '{': open_scope(i); break;
      case '}': close_scope(i); break;
      case '<':
        if (rewriter::opens_launch(source_, i)) rewrite_launch(i);
        break;
      default: break;
    }
  }

  // A device function's default arguments and a constructor's initialisers count.
  bool is_device_code() {
    const bool is_in_head = scope().announced == Side::device || scope().announced == Side::host_and_device;
    return scope().side != Side::host || (is_in_head && scope().parentheses > scope().announced_parentheses);
  }

  void visit_word(size_t i) {
    const std::string_view word = source_[i];
    if (is_device_code()) symbol_uses_.note_word_in_device_code(i);
    if (is_cuda_specifier(source_, i)) {
      visit_specifier(i);
    } else if (word == "__restrict__" || word == "__restrict") {
      const bool of_parameter = scope().announced != Side::host && !source_.is_one_of(i + 1, {"*", "&"});
      if (options_.drop_restrict && of_parameter && scope().parentheses > 0) source_.erase({i, i + 1});
    } else if (scope().side == Side::host) {
      return;
    } else if (word == "static") {
      if (const auto variables = read_variables(source_, i)) symbol_uses_.note_symbols(*variables, true);
    } else if (word == "printf") {
      redirect_call(i, "device_printf");
    } else if (word == "clock" && source_[i + 2] == ")") {
      redirect_call(i, "device_clock");
    } else if (word == "__assert_fail") {
      redirect_call(i, "device_assert_fail");
    } else if (word == "__PRETTY_FUNCTION__" && scope().side == Side::kernel) {
      source_.replace(i, kernel_signature);
    }
  }

  void visit_specifier(size_t i) {
    const std::string_view word = source_[i];
    if (word == "__noinline__") return source_.replace(i, "__attribute__((noinline))");
    source_.erase({i, i + 1});
    if (word == "__global__") {
      kernel_body_ = rewrite_kernel(source_, i);
      announce(Side::kernel);
    } else if (word == "__shared__") {
      visit_shared(i);
    } else if (word != "__host__") {
      const std::optional<Variables> variables = scope().is_namespace ? read_variables(source_, i) : std::nullopt;
      if (variables) {
        visit_symbols(*variables);
      } else {
        announce(has_neighbour(i, "__host__") ? Side::host_and_device : Side::device);
      }
    }
  }

  // Whether `word` is among the few specifiers round the token.
  bool has_neighbour(size_t i, std::string_view word) const {
    size_t first = i;
    while (source_.is(first - 1, TokenKind::identifier) || source_[first - 1] == ")") {
      first = source_[first - 1] == ")" ? source_.partner(first - 1) : first - 1;
    }
    size_t end = i;
    while (source_.is(end, TokenKind::identifier)) end = std::max(end + 1, skip_attribute(source_, end));
    return find_token(source_, {first, end}, word).has_value();
  }

  void announce(Side side) {
    scope().announced = side;
    scope().announced_parentheses = scope().parentheses;
  }

  void visit_shared(size_t i) {
    if (rewrite_anonymous_shared(source_, i, scope().kernel_body, options_.checks)) return;
    const std::optional<Variables> variables = read_variables(source_, i);
    if (!variables) source_.fail(i, "expected a variable after __shared__");
    if (is_dynamic_shared(source_, *variables)) {
      rewrite_dynamic_shared(source_, *variables, dynamic_shared_names_[scope().name]);
    } else {
      if (options_.checks) relocate_shared(source_, *variables);
      // nvcc drops a variable in a branch that is never taken, so only the outermost block's are sure to count.
      rewrite_static_shared(source_, *variables, scope().kernel_body);
    }
  }

  // A variable may have several specifiers, as in __device__ __managed__.
  void visit_symbols(const Variables& variables) {
    if (last_symbols_ == variables.semicolon) return;
    last_symbols_ = variables.semicolon;
    if (!find_token(source_, {variables.begin, variables.first_declarator}, "__shared__")) {
      register_symbols(source_, variables, options_.checks);
      symbol_uses_.note_symbols(variables, false);
    }
  }

  void open_scope(size_t brace) {
    Scope inner;
    inner.name = std::to_string(brace);
    const bool is_announced_body = scope().parentheses == scope().announced_parentheses;
    inner.side = std::max(scope().side, is_announced_body ? scope().announced : Side::host);
    if (kernel_body_ == brace) inner.kernel_body = brace;

    size_t head = brace - 1;
    if (source_[head] == ")" && source_[source_.partner(head) - 1] == "__attribute__") head = source_.partner(head) - 2;
    const size_t name_end = head + 1;
    while (source_[head] != "namespace" && (source_.is(head, TokenKind::identifier) || source_[head] == "::")) --head;
    if (source_[head] == "namespace") {
      inner.is_namespace = true;
      inner.name = scope().name + "::" + source_.spell({head + 1, name_end});
    } else if (source_.is(brace - 1, TokenKind::literal) && source_[brace - 2] == "extern") {
      inner.is_namespace = true;
      inner.name = scope().name;
    }
    if (inner.is_namespace) symbol_uses_.note_namespace(brace, inner.name);
    scopes_.push_back(std::move(inner));
  }

  void close_scope(size_t brace) {
    if (scopes_.size() > 1) scopes_.pop_back();
    // Braces in a default argument or in a constructor's initialisers come before the body.
    const bool was_body =
        scope().parentheses <= scope().announced_parentheses && !source_.is_one_of(brace + 1, {",", "{"});
    if (was_body) scope().announced = Side::host;
  }

  // kernel<<<configuration>>>(arguments) becomes (Chevrons(configuration), kernel(arguments)).
  void rewrite_launch(size_t open) {
    if (scope().side >= Side::device) {
      source_.fail(open, "dynamic parallelism is not offered on the omp backend; it needs -DBACKEND=cuda");
    }
    const std::optional<size_t> close = rewriter::find_launch_close(source_, open);
    if (!close || source_[*close + 3] != "(") source_.fail(open, "expected '>>>(arguments)' after '<<<'");
    const Range kernel{rewriter::find_kernel_begin(source_, open), open};
    source_.erase({kernel.begin, open + 3});
    source_.erase({*close, *close + 3});
    source_.insert_before(open, "(::lockstep::detail::Chevrons(");
    source_.insert_before(*close, "), " + source_.spell(kernel));
    source_.insert_after(source_.partner(*close + 3), ")");
  }

  // Sends a call to a function of the C library to the runtime's own.
  void redirect_call(size_t name, const std::string& target) {
    if (source_[name + 1] != "(" || source_.is_one_of(name - 1, {".", "->"})) return;
    size_t begin = name;
    if (source_[begin - 1] == "::" && source_[begin - 2] == "std") begin -= 2;
    if (source_[begin - 1] == "::") --begin;
    // Any other word before it is a namespace, or the type in a declaration.
    if (source_.is(begin - 1, TokenKind::identifier) && !source_.is_one_of(begin - 1, {"return", "else", "do"})) return;
    source_.erase({begin, name});
    source_.replace(name, " ::lockstep::detail::" + target);
  }

  Source& source_;
  const Options& options_;
  SymbolUses symbol_uses_;
  std::vector<Scope> scopes_;
  std::map<std::string, std::set<std::string>> dynamic_shared_names_;
  std::optional<size_t> kernel_body_;
  std::optional<size_t> last_symbols_;
};

// These are hints for nvcc, and their arguments may name macros, which no longer exist.
void drop_nvcc_pragmas(Source& source) {
  for (const std::string_view directive : source.directives()) {
    if (directive.substr(0, 7) != "#pragma") continue;
    const Source words(directive, rewriter::Stage::written);
    if (words.is_one_of(2, {"unroll", "nounroll", "hd_warning_disable"}) || words[2].substr(0, 3) == "nv_") {
      source.replace(directive, "");
    }
  }
}

}  // namespace

std::string rewrite(std::string_view preprocessed, const Options& options) {
  Source source(preprocessed, rewriter::Stage::preprocessed);
  force_inlining(source);
  Walker(source, options).walk();
  drop_nvcc_pragmas(source);
  return source.edited_text();
}

}  // namespace lockstep::detail::frontend
