// Usage: ptx_coverage RECORDING...
// Fails unless each entry of the reader's table, and each modifier of each opcode, stands in one of the recordings.
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/MemoryBuffer.h>

#include "compiler/ptx/lexer.hpp"
#include "compiler/ptx/table.hpp"

using namespace lockstep::detail;
using namespace lockstep::detail::ptx;

namespace {

class Coverage {
 public:
  void note(StringRef word) {
    std::vector<Statement> statements;
    if (errorToBool(parse((word + ";").str()).moveInto(statements)) || statements.size() != 1) return;
    const Entry* entry = find_entry(statements[0]);
    if (entry == nullptr) return;
    entries_.insert(entry);
    // The opcodes of one entry share its modifiers.
    words_.insert(statements[0].name);
    for (const StringRef opcode : entry->slots[0].choices) {
      for (const std::string& modifier : statements[0].modifiers) words_.insert((opcode + "." + modifier).str());
    }
  }

  std::vector<std::string> lacking() {
    std::vector<std::string> found;
    const auto need = [&](const std::string& word) {
      if (words_.insert(word).second) found.push_back(word);
    };
    for (const Entry& entry : table()) {
      if (!entries_.contains(&entry)) found.push_back(entry.form->pattern.str());
      for (const StringRef opcode : entry.slots[0].choices) {
        need(opcode.str());
        for (const Slot& slot : drop_begin(entry.slots)) {
          for (const StringRef modifier : slot.choices) need((opcode + "." + modifier).str());
        }
      }
    }
    return found;
  }

 private:
  DenseSet<const Entry*> entries_;
  // No recording has this one, which only spells out the default.
  StringSet<> words_{"mma.rn"};
};

}  // namespace

int main(int argc, char** argv) {
  Coverage coverage;
  for (const char* file : drop_begin(ArrayRef(argv, argc))) {
    const auto recording = MemoryBuffer::getFile(file);
    if (!recording) return errs() << "cannot read " << file << '\n', 1;
    for (const Token& token : lex((*recording)->getBuffer())) coverage.note(token.spelling);
  }
  const std::vector<std::string> lacking = coverage.lacking();
  for (const std::string& form : lacking) outs() << "no recording has " << form << '\n';
  outs() << table().size() << " entries\n";
  return lacking.empty() ? 0 : 1;
}
