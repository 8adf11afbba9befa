// Usage: ptx_read LIBRARY FILE [FIRST COUNT]
// Reads a module of PTX into the bitcode of the reader's library, and prints the log. With FIRST and COUNT it reads the
// mutants of those seeds instead, and fails unless each gives valid code or a log with lines. The last stays in
// mutant.ptx.
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <fstream>
#include <random>

#include "compiler/passes/modules.hpp"
#include "compiler/ptx/lexer.hpp"
#include "compiler/ptx/table.hpp"

using namespace lockstep::detail;

namespace {

class Mutant {
 public:
  Mutant(StringRef text, unsigned seed) : text_(text), random_(seed) {
    for (size_t changes = 1 + below(3) * below(2); changes > 0 && !text_.empty(); --changes) change();
  }

  const std::string& text() const { return text_; }

 private:
  size_t below(size_t end) { return random_() % end; }

  template <class List>
  auto one_of(const List& list) {
    return *std::next(std::begin(list), below(std::size(list)));
  }

  std::string word_of(StringRef words) { return one_of(to_vector(split(words, ' '))).str(); }
  size_t start_of_line() { return text_.rfind('\n', below(text_.size())) + 1; }
  std::string line_at(size_t start) const { return StringRef(text_).substr(start).split('\n').first.str() + '\n'; }

  // Any form of the table, with operands that may or may not suit it.
  std::string instruction() {
    const ptx::Entry& entry = ptx::table()[below(ptx::table().size())];
    SmallVector<std::string> words, operands;
    for (const ptx::Slot& slot : entry.slots) {
      if (!slot.is_optional || below(2) == 0) words.push_back(one_of(slot.choices).str());
    }
    for (const StringRef wanted : split(entry.form->operands, ' ')) {
      if (wanted.empty() || (wanted.ends_with("?") && below(2) == 0)) continue;
      const std::string given = word_of(
          "w0 w1 w0 w1 d0 d0 h0 p0 !p0 v0 v0.y q0 _ 0 -1 7 0f3F800000 1.5 w1/0 out twice "
          "{w0,w1} {w0,w1,w0,w1} {d0,d0} d0,{w0,w1} w0.b1 %tid.x counter outer+4");
      operands.push_back(wanted.starts_with("[") ? "[" + given + "]" : given);
    }
    return "{ .reg .b16 h0; .reg .b32 w<2>; .reg .b64 d0; .reg .pred p0; .reg .v4 .b32 v0; .reg .b128 q0; " +
           std::string(below(4) == 0 ? "@p0 " : "") + join(words, ".") + " " + join(operands, ", ") + "; }\n";
  }

  void change() {
    const std::vector<ptx::Token> tokens = ptx::lex(text_);
    const ptx::Token token = tokens[below(tokens.size())];
    if (token.kind == ptx::TokenKind::end) return;
    const auto put = [&](const std::string& other) {
      text_.replace(token.spelling.data() - text_.data(), token.spelling.size(), other);
    };
    ptx::Token akin = one_of(tokens);
    while (akin.kind != token.kind) akin = one_of(tokens);
    const size_t line = start_of_line(), place = below(text_.size());
    switch (below(12)) {
      case 0: text_[place] = static_cast<char>(random_()); break;
      case 1: text_.erase(place, below(8) == 0 ? std::string::npos : below(40)); break;
      case 2: put(""); break;
      case 3: put(word_of("0 -1 3 64 65536 1048576 4294967296 18446744073709551615 0d7FF8000000000000 1e999 (")); break;
      case 4:
        put(word_of(".reg .param .local .shared .const .global .extern .weak .func .entry .pred .b128 .v4"));
        break;
      case 5: text_.erase(line, line_at(line).size()); break;
      case 6: text_.insert(line, line_at(start_of_line())); break;
      case 7:
      case 8: put(akin.spelling.str()); break;
      default: text_.insert(line, instruction());
    }
  }

  std::string text_;
  std::mt19937 random_;
};

// The reader only calls the library, and a copy without the bodies is quickly made.
void empty_bodies(Module& library) {
  for (Function& function : library) {
    if (function.isDeclaration()) continue;
    const GlobalValue::LinkageTypes linkage = function.getLinkage();
    function.deleteBody();
    IRBuilder<>(BasicBlock::Create(library.getContext(), "", &function)).CreateUnreachable();
    function.setLinkage(linkage);
  }
  lower::remove_unused(library);
}

enum class Outcome { accepted, refused, broken };

Outcome read(const Module& library, StringRef text, bool is_relocatable, std::string& log) {
  lower::Options options;
  options.is_relocatable = is_relocatable;
  const std::unique_ptr<Module> device = CloneModule(library);
  device->setSourceFileName("ptx");
  raw_string_ostream out(log);
  if (!lower::read_ptx_module(text, *device, options, out))
    return Regex("^(ptx:[1-9][0-9]*: error: [ -~]+\n)+$").match(log) ? Outcome::refused : Outcome::broken;
  return verifyModule(*device, &out) || !log.empty() ? Outcome::broken : Outcome::accepted;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3 && argc != 5) return errs() << "usage: ptx_read LIBRARY FILE [FIRST COUNT]\n", 2;
  LLVMContext context;
  const std::unique_ptr<Module> library = lower::read_side(argv[1], context);
  empty_bodies(*library);
  const auto file = MemoryBuffer::getFile(argv[2]);
  if (!file) return errs() << "cannot read " << argv[2] << '\n', 2;
  std::string log;
  if (argc == 3) {
    const Outcome outcome = read(*library, (*file)->getBuffer(), false, log);
    outs() << log;
    return static_cast<int>(outcome);
  }
  const unsigned first = std::stoul(argv[3]), count = std::stoul(argv[4]);
  unsigned accepted = 0;
  for (unsigned seed = first; seed < first + count; ++seed, log.clear()) {
    const Mutant mutant((*file)->getBuffer(), seed);
    std::ofstream("mutant.ptx") << mutant.text();
    const Outcome outcome = read(*library, mutant.text(), seed % 2 == 1, log);
    if (outcome == Outcome::broken) return outs() << "seed " << seed << ":\n" << log, 1;
    accepted += outcome == Outcome::accepted ? 1 : 0;
  }
  outs() << accepted << " accepted, " << count - accepted << " refused\n";
}
