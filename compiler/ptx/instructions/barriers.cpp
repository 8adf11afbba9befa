// A block's numbered barriers, and the barriers that lie in shared memory.
#include "../table.hpp"

namespace lockstep::detail::ptx {
namespace {

// Gives the number of true votes. The barrier's number is operand `first`, and a count of threads may follow.
Value* meet(Step& s, unsigned first, bool has_count, Value* vote) {
  Value* number = s.word(first);
  if (const auto* known = dyn_cast<ConstantInt>(number); known != nullptr && known->getZExtValue() > 15) {
    s.fail("a block's barriers have the numbers 0 to 15");
  }
  if (has_count) return s.call("wait_at_barrier", {number, s.word(first + 1), vote});
  // Where all threads wait, the number tells nothing. But others may name it with a count.
  return s.has_counted_barriers ? s.call("wait_with_block", {number, vote}) : s.call("synchronize_block", vote);
}

void reduce_at_barrier(Step& s) {
  Value* vote = s.read(s.size() - 1, pred);
  Value* count = meet(s, 1, s.size() == 4, s.has("and") ? s.ir.CreateNot(vote) : vote);
  s.write(s.has("popc") ? count : s.has("and") ? s.ir.CreateIsNull(count) : s.ir.CreateIsNotNull(count));
}

Value* barrier_object(Step& s, unsigned index) {
  Value* pointer = s.pointer(index, s.space());
  s.target.note_access(s.ir, pointer, Align(8));
  return pointer;
}

void arrive_at_object(Step& s) {
  Value* count = s.size() == 3 ? s.word(2) : s.ir.getInt32(1);
  const bool drops = s.has("arrive_drop");
  s.write(s.call("mbarrier_arrive", {barrier_object(s, 1), count, drops ? count : s.ir.getInt32(0)}));
}

// The copies are complete already. Without .noinc, the arrival only makes up for the one that it adds.
void arrive_after_copies(Step& s) {
  s.call("mbarrier_arrive", {barrier_object(s, 0), s.ir.getInt32(s.has("noinc") ? 1 : 0), s.ir.getInt32(0)});
}

void test_phase(Step& s) {
  Value* parity = s.has("parity") ? s.word(2) : s.call("mbarrier_parity", s[2]);
  s.write(s.call("mbarrier_has_passed", {barrier_object(s, 1), parity}));
}

const Form barrier_table[] = {
    {"bar|barrier cta? sync aligned?", "a b?", [](Step& s) { meet(s, 0, s.size() == 2, s.ir.getFalse()); }},
    {"bar|barrier cta? arrive aligned?", "a b", [](Step& s) { s.call("arrive_at_barrier", {s.word(0), s.word(1)}); }},
    {"bar|barrier cta? red popc aligned? u32", "d a b? c", reduce_at_barrier},
    {"bar|barrier cta? red and|or aligned? pred", "p a b? c", reduce_at_barrier},
    {"mbarrier init <shared>? b64", "[a] count",
     [](Step& s) { s.call("mbarrier_init", {barrier_object(s, 0), s.word(1)}); }},
    {"mbarrier inval <shared>? b64", "[a]", [](Step& s) { barrier_object(s, 0); }},
    {"mbarrier arrive|arrive_drop noComplete? release? cta? <shared>? b64", "state [a] count?", arrive_at_object},
    {"mbarrier test_wait parity? acquire? cta? <shared>? b64", "p [a] state", test_phase},
    {"mbarrier pending_count b64", "d state", [](Step& s) { s.write(s.call("mbarrier_pending", s[1])); }},
    {"cp async mbarrier arrive noinc? <shared>? b64", "[a]", arrive_after_copies},
};

}  // namespace

Part barrier_forms() { return {barrier_table, false}; }

}  // namespace lockstep::detail::ptx
