// Usage: run_pass FILE.ll
// Runs the pass that the file's first line names on its functions, and matches the result against the file's CHECK
// lines.
//
// The line reads "; PASS NAME [ROW_LANES ROWS]". Functions whose names begin with "test" are the ones to run it on.
// Their parameters are the inputs of thread.hpp, by name, in any order.
#include <llvm/AsmParser/Parser.h>
#include <llvm/FileCheck/FileCheck.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>

#include <map>
#include <sstream>

#include "analyse/hazards.hpp"
#include "analyse/strides.hpp"
#include "compiler/passes/meaning.hpp"
#include "finish/passes.hpp"
#include "layouts.hpp"
#include "prepare/passes.hpp"
#include "schedule/group.hpp"

using namespace lockstep::detail;
using namespace lockstep::detail::simd;

namespace {

struct Test {
  Function& function;
  Layout layout;
  raw_ostream& out;

  // The function with all the inputs.
  Function& thread() const {
    Function* whole = make_thread_function(function, function.getName() + ".thread");
    whole->splice(whole->begin(), &function);
    for (Argument& parameter : function.args()) {
      auto* input =
          find_if(whole->args(), [&](const Argument& known) { return known.getName() == parameter.getName(); });
      if (input == whole->arg_end()) report_fatal_error("no input is called " + parameter.getName());
      parameter.replaceAllUsesWith(input);
    }
    canonicalise_flow(*whole);
    return *whole;
  }

  void show(const Function& result) const {
    if (verifyFunction(result, &errs())) report_fatal_error("the pass made invalid code");
    for (const BasicBlock& block : result) block.print(out);
  }

  template <class Pass>
  void transform(Pass pass) const {
    Function& subject = thread();
    pass(subject);
    show(subject);
  }

  template <class Describe>
  void analyse(Describe describe) const {
    const Structure structure(thread());
    describe(Shapes(structure, layout));
  }

  Function& widen(bool unmasked_copy) const {
    Report report(function);
    Function& group = *build_group_function(Regions(thread(), layout), {layout, 0, unmasked_copy}, report).function;
    report.print("notes", out);
    return group;
  }
};

void show_shapes(const Shapes& shapes, raw_ostream& out) {
  for (const Instruction& value : instructions(shapes.structure().function())) {
    if (value.hasName()) out << value.getName() << ": " << shapes[&value] << '\n';
  }
}

void show_structure(const Shapes& shapes, raw_ostream& out) {
  for (const BasicBlock* block : shapes.structure().order()) {
    out << block->getName() << " runs with " << shapes.within_warp().leader(block)->getName() << '\n';
  }
}

void show_regions(const Test& test) {
  const Regions regions(test.thread(), test.layout);
  const RegionShapes shapes(regions, test.layout);
  test.out << (shapes.are_in_step() ? "in step\n" : "out of step\n") << regions.all().size() << " regions\n";
  for (const auto& [type, shape] : zip(regions.slot_types(), shapes.slots()))
    test.out << "slot " << *type << ": " << shape << '\n';
  test.out << "end of slots\n";
}

void show_layouts(const Shapes& shapes, raw_ostream& out) {
  const uint32_t traits = traits_of(shapes);
  out << ((traits & independent_blocks) != 0 ? "independent:" : "dependent:");
  for (const Choice choice : layouts_for(shapes, traits, 0)) {
    out << ' ' << choice.layout.row_lanes << 'x' << choice.layout.rows
        << (choice.layout.fit == Fit::linear ? "-linear" : "");
  }
  out << '\n';
}

void show_strides(const Shapes& shapes, raw_ostream& out) {
  for (const Loop* loop : shapes.structure().loops())
    out << (strides_through_memory(*loop, shapes) ? "strides\n" : "stays\n");
}

const std::map<std::string, void (*)(const Test&)> passes{
    {"meaning",
     [](const Test& test) {
       test.transform([](Function& thread) {
         meaning::give_meaning(thread);
         meaning::trust_indices(thread);
       });
     }},
    {"inline", [](const Test& test) { test.show(Inliner().flatten(test.function)); }},
    {"obstacles", [](const Test& test) { test.out << find_obstacle(test.function).value_or("none") << '\n'; }},
    {"yields", [](const Test& test) { test.transform(yield_in_spin_loops); }},
    {"builtins", [](const Test& test) { test.show(*bind_builtins(test.function)); }},
    {"shared_variables", [](const Test& test) { test.transform(place_shared_variables); }},
    {"spaces", [](const Test& test) { test.transform(resolve_spaces); }},
    {"pure_math", [](const Test& test) { test.transform(purify_math); }},
    {"argument_copies", [](const Test& test) { test.transform(forward_argument_copies); }},
    {"unroll", [](const Test& test) { test.transform(unroll_short_loops); }},
    {"private_arrays",
     [](const Test& test) {
       Function& thread = test.thread();
       test.out << place_private_arrays(thread) << " bytes\n";
       const Structure structure(thread);
       const Shapes shapes(structure, test.layout);
       for (const StoreInst* store : instructions_of<StoreInst>(thread)) {
         test.out << "store " << *store->getValueOperand()->getType() << " at " << shapes[store->getPointerOperand()]
                  << '\n';
       }
     }},
    {"short_branches", [](const Test& test) { test.transform(flatten_short_branches); }},
    {"row_walks", [](const Test& test) { test.transform([](Function& thread) { read_rows_ahead(thread, 0); }); }},
    {"inductions", [](const Test& test) { test.transform(split_inductions); }},
    {"structure",
     [](const Test& test) { test.analyse([&](const Shapes& shapes) { show_structure(shapes, test.out); }); }},
    {"shapes", [](const Test& test) { test.analyse([&](const Shapes& shapes) { show_shapes(shapes, test.out); }); }},
    {"strides", [](const Test& test) { test.analyse([&](const Shapes& shapes) { show_strides(shapes, test.out); }); }},
    {"hazards",
     [](const Test& test) {
       test.analyse(
           [&](const Shapes& shapes) { test.out << find_split_warp_operation(shapes).value_or("none") << '\n'; });
     }},
    {"layouts", [](const Test& test) { test.analyse([&](const Shapes& shapes) { show_layouts(shapes, test.out); }); }},
    {"regions", show_regions},
    {"widen", [](const Test& test) { test.show(test.widen(true)); }},
    {"widen_masked", [](const Test& test) { test.show(test.widen(false)); }},
    {"masks",
     [](const Test& test) {
       widen_masks(test.function);
       test.show(test.function);
     }},
};

bool matches(StringRef checks, StringRef output) {
  SourceMgr sources;
  FileCheck checker{FileCheckRequest()};
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(checks, "checks"), {});
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(output, "output"), {});
  return !checker.readCheckFile(sources, checks) && checker.checkInput(sources, output);
}

}  // namespace

int main(int argc, char** argv) {
  const auto file = argc == 2 ? MemoryBuffer::getFile(argv[1]) : std::make_error_code(std::errc::invalid_argument);
  if (!file) {
    errs() << "Usage: run_pass FILE.ll\n";
    return 2;
  }
  const StringRef text = (*file)->getBuffer();
  LLVMContext context;
  SMDiagnostic error;
  const std::unique_ptr<Module> module = parseAssemblyString(text, error, context);
  if (module == nullptr) {
    error.print(argv[1], errs());
    return 2;
  }
  std::string skipped, pass;
  Layout layout{32, 1, Fit::padded};
  std::istringstream heading(text.split('\n').first.str());
  if (heading >> skipped >> skipped >> pass && !heading.eof()) heading >> layout.row_lanes >> layout.rows;

  std::string output;
  raw_string_ostream out(output);
  const SmallVector<Function*> functions(make_pointer_range(module->functions()));
  for (Function* function : functions) {
    if (!function->getName().starts_with("test")) continue;
    out << "=== " << function->getName() << '\n';
    passes.at(pass)({*function, layout, out});
  }
  if (matches(text, output)) return 0;
  errs() << output;
  return 1;
}
