#include "own_headers.hpp"

#include <clang/Basic/CharInfo.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/SetVector.h>

namespace lockstep::detail::frontend {
namespace {

class MacroHider final : public PPCallbacks {
 public:
  MacroHider(const SourceManager& sources, OwnHeaders headers) : sources_(sources), headers_(std::move(headers)) {}

  void MacroDefined(const Token& name, const MacroDirective*) override {
    IdentifierInfo* identifier = name.getIdentifierInfo();
    const StringRef text = identifier->getName();
    if (!is_inside_ && text.size() > 1 && isUppercase(text[0]) && isLowercase(text[1])) defined_.insert(identifier);
  }

  void FileChanged(SourceLocation place, FileChangeReason, SrcMgr::CharacteristicKind, FileID) override {
    if (const bool is_inside = headers_.hold(place, sources_); is_inside == std::exchange(is_inside_, is_inside))
      return;
    if (is_inside_) defined_.remove_if([](const IdentifierInfo* name) { return !name->hasMacroDefinition(); });
    for (IdentifierInfo* name : defined_) name->setHasMacroDefinition(!is_inside_);
  }

 private:
  const SourceManager& sources_;
  OwnHeaders headers_;
  llvm::SetVector<IdentifierInfo*> defined_;
  bool is_inside_ = false;
};

}  // namespace

bool OwnHeaders::hold(SourceLocation place, const SourceManager& sources) const {
  const StringRef file = place.isValid() ? sources.getFilename(sources.getFileLoc(place)) : "";
  return llvm::any_of(folders, [&](const std::string& folder) { return file.starts_with(folder + '/'); });
}

void hide_macros(Preprocessor& preprocessor, const OwnHeaders& headers) {
  preprocessor.addPPCallbacks(std::make_unique<MacroHider>(preprocessor.getSourceManager(), headers));
}

}  // namespace lockstep::detail::frontend
