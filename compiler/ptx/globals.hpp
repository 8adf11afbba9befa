// A module's variables and functions, marked as the front end marks those of a .cu file.
#pragma once

#include <llvm/ADT/MapVector.h>

#include "syntax.hpp"
#include "target.hpp"

namespace lockstep::detail::ptx {

// It has a variable or a routine, which is the definition if the module has one.
struct Global {
  const Declaration* variable = nullptr;
  const Routine* routine = nullptr;
  GlobalObject* value = nullptr;

  bool is_kernel() const { return routine != nullptr && routine->is_kernel; }
  bool is_defined() const;
  Space space() const { return variable != nullptr ? variable->space.value_or(Space::global) : Space::global; }
  unsigned line() const { return variable != nullptr ? variable->line : routine->line; }
  Linkage linkage() const { return variable != nullptr ? variable->linkage : routine->linkage; }
};

class Globals {
 public:
  // The functions get no bodies yet. `syntax` must outlive this.
  Globals(const ModuleSyntax& syntax, Module& device, Target& target, bool is_relocatable, Faults& faults);

  const Global* find(StringRef name) const;
  const MapVector<StringRef, Global>& all() const { return globals_; }

  // For a variable that is declared within a function.
  GlobalVariable* add_variable(const Declaration& declaration);

  // Drops what nothing uses, and gives the rest their names.
  void finish();

 private:
  void choose(StringRef name, const Global& candidate);
  void resolve_alias(const Routine& alias);
  GlobalVariable* make_variable(const Declaration& declaration);
  Function* make_function(const Routine& routine);
  void initialise(GlobalVariable& variable, const Declaration& declaration);
  GlobalValue::LinkageTypes linkage_for(Linkage linkage) const;
  void publish(GlobalObject& value, const std::string& name, unsigned line);

  Module& device_;
  Target& target_;
  bool is_relocatable_;
  Faults& faults_;
  MapVector<StringRef, Global> globals_;
  MapVector<StringRef, Global> aliases_;
};

}  // namespace lockstep::detail::ptx
