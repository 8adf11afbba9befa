// Makes device code reach the running device's copy of each __device__ and __constant__ variable.
//
// Tokens cannot always tell what a name means. Where it may be a variable's, it is wrapped: the runtime leaves any
// object that is no symbol where it is.
#pragma once

#include <map>
#include <memory>

#include "nesting.hpp"
#include "variables.hpp"

namespace lockstep::detail::frontend {

class SymbolUses {
 public:
  explicit SymbolUses(Source& source) : source_(source) {}

  // These are told in the order of the source. `path` is the whole name, as in "::outer::inner".
  void note_namespace(size_t brace, const std::string& path);
  // At namespace scope, or static in a device function.
  void note_symbols(const Variables& variables, bool is_local);
  void note_word_in_device_code(size_t word);

  void rewrite();

 private:
  using Path = std::vector<std::string>;

  struct Symbol {
    bool is_local;
    bool is_template;
  };

  struct Declaration {
    size_t name;
    Range reach;           // Unless it is at namespace scope.
    const Symbol* symbol;  // Null if it declares something else.

    bool is_local() const { return reach.end != 0; }
  };

  Path path_at(size_t token) const;
  const Symbol* resolve(const std::vector<Declaration>& declarations, size_t use) const;
  const Symbol* resolve_qualified(const std::vector<Declaration>& declarations, size_t use) const;
  const Symbol* redeclared(const std::vector<Declaration>& earlier, size_t name) const;
  void wrap(const std::vector<Declaration>& declarations, size_t use);

  Source& source_;
  std::map<size_t, Path> namespaces_;                     // By opening brace.
  std::map<size_t, Symbol> symbols_;                      // By the token of the name.
  std::map<std::string_view, std::vector<size_t>> uses_;  // Possible ones, by name.
  std::unique_ptr<Nesting> nesting_;                      // Made only for a file that has a use.
};

}  // namespace lockstep::detail::frontend
