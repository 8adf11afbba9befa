// Branches, and the instructions that pause or end a thread.
#include "../table.hpp"

namespace lockstep::detail::ptx {
namespace {

void branch(Step& s) {
  BasicBlock* label = s.names.find_label(s.operand(0).text);
  if (label == nullptr) return s.fail("there is no label '" + s.operand(0).text + "'");
  s.end_block([&] { s.ir.CreateBr(label); });
}

void end_thread(Step& s) {
  if (!s.is_in_kernel) return s.fail("its function is recursive, or is called through a pointer or from another file");
  s.end_block([&] { s.ir.CreateRetVoid(); });
}

const Form control_table[] = {
    {"bra uni?", "label", branch},
    {"exit", "", end_thread},
    {"trap|brkpt", "", [](Step& s) { s.call("trap"); }},
    {"nanosleep u32", "t", [](Step& s) { s.call("sleep", s[0]); }},
    // It raises a counter of NVIDIA's profiler.
    {"pmevent mask?", "a", [](Step& s) { s.word(0); }},
};

}  // namespace

Part control_forms() { return {control_table, false}; }

}  // namespace lockstep::detail::ptx
