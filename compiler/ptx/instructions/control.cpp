// Branches, and the instructions that pause or end a thread.
#include "../exits.hpp"
#include "../table.hpp"

namespace lockstep::detail::ptx {
namespace {

void branch(Step& s) {
  BasicBlock* label = s.names.find_label(s.operand(0).text);
  if (label == nullptr) return s.fail("there is no label '" + s.operand(0).text + "'");
  s.end_block([&] { s.ir.CreateBr(label); });
}

// An index beyond the list takes the last label.
void branch_by_index(Step& s) {
  const Statement* list = s.names.find_description(s.operand(1).text);
  if (list == nullptr || list->kind != Statement::targets) return s.fail("its second operand must name .branchtargets");
  SmallVector<BasicBlock*> labels;
  for (const Operand& target : list->operands) {
    labels.push_back(s.names.find_label(target.text));
    if (labels.back() == nullptr) return s.fail("there is no label '" + target.text + "'");
  }
  Value* index = s.word(0);
  s.end_block([&] {
    SwitchInst* choice = s.ir.CreateSwitch(index, labels.back());
    for (size_t i = 0; i + 1 < labels.size(); ++i) choice->addCase(s.ir.getInt32(i), labels[i]);
  });
}

void leave_function(Step& s) {
  if (s.return_block == nullptr) return s.fail("an asm statement cannot return from its function");
  s.end_block([&] { s.ir.CreateBr(s.return_block); });
}

void end_thread(Step& s) {
  if (!s.is_in_kernel && s.return_block != nullptr) return s.end_block([&] { note_exit(s.ir); });
  if (!s.is_in_kernel) return s.fail("its function is recursive, or is called through a pointer or from another file");
  s.end_block([&] { s.ir.CreateRetVoid(); });
}

const Form control_table[] = {
    {"bra uni?", "label", branch},
    {"brx idx uni?", "index list", branch_by_index},
    {"ret uni?", "", leave_function},
    {"exit", "", end_thread},
    {"trap|brkpt", "", [](Step& s) { s.call("trap"); }},
    {"nanosleep u32", "t", [](Step& s) { s.call("sleep", s[0]); }},
    // It raises a counter of NVIDIA's profiler.
    {"pmevent mask?", "a", [](Step& s) { s.word(0); }},
};

}  // namespace

Part control_forms() { return {control_table, false}; }

}  // namespace lockstep::detail::ptx
