#include "report.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace lockstep::detail::simd {
namespace {

bool is_library_header(StringRef file) { return file.contains("/backends/openmp/") || file.contains("/include/c++/"); }

}  // namespace

std::string readable_name(const Value& function) { return demangle(function.getName().split('.').first); }

Report::Report(const Function& body) {
  if (const DISubprogram* source = body.getSubprogram()) {
    heading_ = (source->getFilename() + ":" + Twine(source->getLine()) + ": ").str();
  }
  heading_ += "kernel '" + readable_name(body) + "': ";
}

void Report::note(const Instruction& instruction, const Twine& text) {
  if (closed_) return;
  const DILocation* place = instruction.getDebugLoc();
  while (place != nullptr && place->getInlinedAt() != nullptr && is_library_header(place->getFilename())) {
    place = place->getInlinedAt();
  }
  notes_.emplace(place != nullptr ? place->getFilename() : "", place != nullptr ? place->getLine() : 0, text.str());
}

void Report::print(const Twine& verdict, raw_ostream& out) const {
  out << heading_ << verdict << '\n';
  for (const auto& [file, line, text] : notes_) {
    out << "  " << file;
    if (line != 0) out << ':' << line;
    out << (file.empty() ? "" : ": ") << text << '\n';
  }
}

}  // namespace lockstep::detail::simd
