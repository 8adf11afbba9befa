// Atomic operations and fences. Like CUDA's atomic functions, each operation is acquire-release unless the target
// weakens it.
#include "ordering.hpp"
#include "reals.hpp"

namespace lockstep::detail::ptx {
namespace {

AtomicRMWInst::BinOp update_of(const Step& s) {
  const bool is_signed = s.type().is_signed();
  if (s.has("add")) return s.type().is_real() ? AtomicRMWInst::FAdd : AtomicRMWInst::Add;
  if (s.has("min")) return is_signed ? AtomicRMWInst::Min : AtomicRMWInst::UMin;
  if (s.has("max")) return is_signed ? AtomicRMWInst::Max : AtomicRMWInst::UMax;
  constexpr AtomicRMWInst::BinOp others[] = {AtomicRMWInst::And, AtomicRMWInst::Or, AtomicRMWInst::Xor,
                                             AtomicRMWInst::Xchg};
  return others[s.choice({"and", "or", "xor"})];
}

Value* operate(Step& s, Value* pointer, unsigned first) {
  constexpr AtomicOrdering ordering = AtomicOrdering::AcquireRelease;
  const DataType type = s.type();
  const Align alignment(type.width() / 8);
  if (s.has("inc") || s.has("dec"))
    return weakened(s, s.call(s.has("inc") ? "increment" : "decrement", {pointer, s[first]}));
  if (s.has("noftz"))
    return weakened(s, s.call(typed(type.count == 2 ? "atomic_add_pair" : "atomic_add", type), {pointer, s[first]}));
  if (!s.has("cas")) return weakened(s, s.ir.CreateAtomicRMW(update_of(s), pointer, s[first], alignment, ordering));
  return s.ir.CreateExtractValue(weakened(s, s.ir.CreateAtomicCmpXchg(pointer, s[first], s[first + 1], alignment,
                                                                      ordering, AtomicOrdering::Acquire)),
                                 0);
}

// red is atom without the result.
void update(Step& s) {
  const unsigned address = s.opcode() == "atom" ? 1 : 0;
  Value* pointer = s.pointer(address, s.space());
  release_if_asked(s);
  if (scope_of(s) == Scope::block) s.call("narrow_scope", pointer);
  Value* old = operate(s, pointer, address + 1);
  if (address == 1) s.write(old);
}

void make_fence(Step& s) {
  const bool is_sequential = s.has("sc") || s.opcode() == "membar";
  fence(s, is_sequential ? AtomicOrdering::SequentiallyConsistent : AtomicOrdering::AcquireRelease, scope_of(s));
}

const Form atomic_table[] = {
    {"atom <semantics>? <scope>? global|<shared>? <logic>|exch L2::cache_hint? b32|b64", "d [a] b policy?", update},
    {"atom <semantics>? <scope>? global|<shared>? add|min|max L2::cache_hint? <long>", "d [a] b policy?", update},
    {"atom <semantics>? <scope>? global|<shared>? inc|dec L2::cache_hint? u32", "d [a] b policy?", update},
    {"atom <semantics>? <scope>? global|<shared>? add L2::cache_hint? f32|f64", "d [a] b policy?", update},
    {"atom <semantics>? <scope>? global|<shared>? add noftz L2::cache_hint? <half>", "d [a] b policy?", update},
    {"atom <semantics>? <scope>? global|<shared>? cas <bits>", "d [a] b c", update},
    {"red relaxed|release? <scope>? global|<shared>? <logic> L2::cache_hint? b32|b64", "[a] b policy?", update},
    {"red relaxed|release? <scope>? global|<shared>? add|min|max L2::cache_hint? <long>", "[a] b policy?", update},
    {"red relaxed|release? <scope>? global|<shared>? inc|dec L2::cache_hint? u32", "[a] b policy?", update},
    {"red relaxed|release? <scope>? global|<shared>? add L2::cache_hint? f32|f64", "[a] b policy?", update},
    {"red relaxed|release? <scope>? global|<shared>? add noftz L2::cache_hint? <half>", "[a] b policy?", update},
    {"fence sc|acq_rel|acquire|release? <scope>", "", make_fence},
    {"membar cta|gl|sys", "", make_fence},
    {"fence|membar proxy alias", "", make_fence},
};

}  // namespace

Part atomic_forms() { return {atomic_table, false}; }

}  // namespace lockstep::detail::ptx
