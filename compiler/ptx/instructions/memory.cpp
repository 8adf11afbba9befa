// Loads, stores and copies. Cache hints change nothing.
#include "arithmetic.hpp"
#include "ordering.hpp"

namespace lockstep::detail::ptx {
namespace {

class Access {
 public:
  Access(Step& s, unsigned address)
      : s_(s),
        count_(s.has("v2")   ? 2
               : s.has("v4") ? 4
                             : 1),
        bits_(s.type().bits * count_),
        alignment_(bits_ / 8),
        pointer_(s.pointer(address, s.space())) {
    if (bits_ > 128) s.fail("it moves more than 16 bytes");
    s.target.note_access(s.ir, pointer_, alignment_);
  }

  unsigned count() const { return count_; }

  SmallVector<Value*> load() const {
    IRBuilder<>& ir = s_.ir;
    Value* whole = nullptr;
    if (is_strong()) {
      LoadInst* load = ir.CreateAlignedLoad(whole_type(), pointer_, alignment_, !is_atomic());
      if (is_atomic()) load->setAtomic(AtomicOrdering::Acquire);
      if (is_atomic()) weakened(s_, load);
      if (!is_atomic() && s_.has("acquire")) fence(s_, AtomicOrdering::Acquire, scope_of(s_));
      whole = ir.CreateBitCast(load, ir.getIntNTy(bits_));
    }
    SmallVector<Value*> values;
    for (unsigned i = 0; i < count_; ++i) {
      values.push_back(whole != nullptr
                           ? field(s_, whole, i * s_.type().bits, s_.type().bits)
                           : ir.CreateAlignedLoad(s_.type().in_ir(ir.getContext()), element(i), element_alignment()));
    }
    return values;
  }

  void store(ArrayRef<Value*> values) const {
    IRBuilder<>& ir = s_.ir;
    if (!is_strong()) {
      for (unsigned i = 0; i < count_; ++i) ir.CreateAlignedStore(values[i], element(i), element_alignment());
      return;
    }
    release_if_asked(s_);
    Value* whole = ir.CreateBitCast(concatenate(s_, values), whole_type());
    StoreInst* store = ir.CreateAlignedStore(whole, pointer_, alignment_, !is_atomic());
    if (!is_atomic()) return;
    store->setAtomic(AtomicOrdering::Monotonic);
    weakened(s_, store);
  }

 private:
  bool is_ordered() const { return s_.has("relaxed") || s_.has("acquire") || s_.has("release"); }
  bool is_atomic() const { return is_ordered() && bits_ <= 64; }

  // Programs also poll and signal through the forms that bypass a GPU's private cache. A GPU moves a vector in one
  // piece, and scans rely on that to publish a flag together with a value.
  bool is_strong() const {
    return is_ordered() || s_.has("volatile") || s_.has("cv") || (s_.is_volatile && (s_.has("cg") || s_.has("wt")));
  }

  // A CPU moves 16 bytes at once only as a vector.
  Type* whole_type() const {
    if (bits_ <= 64) return s_.ir.getIntNTy(bits_);
    return FixedVectorType::get(s_.ir.getInt64Ty(), bits_ / 64);
  }

  Align element_alignment() const { return Align(s_.type().bits / 8); }
  Value* element(unsigned index) const {
    return s_.ir.CreateConstInBoundsGEP1_32(s_.type().in_ir(s_.ir.getContext()), pointer_, index);
  }

  Step& s_;
  unsigned count_, bits_;
  Align alignment_;
  Value* pointer_;
};

void load(Step& s) { s.write_list(0, Access(s, 1).load()); }

void store(Step& s) {
  const Access access(s, 0);
  access.store(s.read_list(1, s.type(), access.count()));
}

void only_hint(Step& s) { s.pointer(0, Space::generic); }

// The copy is made at once, so there is never anything to wait for.
void copy_to_shared(Step& s) {
  Value *to = s.pointer(0, Space::shared), *from = s.pointer(1, Space::global), *bytes = s.word(2);
  if (const auto* known = dyn_cast<ConstantInt>(bytes)) {
    if (!is_contained({4U, 8U, 16U}, known->getZExtValue())) return s.fail("it copies 4, 8 or 16 bytes");
    s.target.note_access(s.ir, to, Align(known->getZExtValue()));
    s.target.note_access(s.ir, from, Align(known->getZExtValue()));
  }
  Value* read = bytes;
  if (s.size() > (s.has("L2::cache_hint") ? 4 : 3)) {
    const bool may_ignore = s.register_type(s.operand(3)) == s.ir.getInt1Ty() || s.operand(3).text == "!";
    read = may_ignore ? s.ir.CreateSelect(s.read(3, pred), s.ir.getInt32(0), bytes) : s.word(3);
  }
  s.call("copy", {to, from, bytes, read});
}

void nothing_pending(Step& /*s*/) {}

const Form memory_table[] = {
    {"ld weak? <space>? ca|cg|cs|lu|cv? nc? <eviction>? L2::cache_hint? <prefetch>? v2|v4? <stored>", "d [a] policy?",
     load},
    {"ld weak? param|param::entry|param::func v2|v4? <stored>", "d [a]", load},
    {"st weak? param|param::func v2|v4? <stored>", "[a] b", store},
    {"ld volatile <space>? <prefetch>? v2|v4? <stored>", "d [a]", load},
    {"ld mmio? relaxed|acquire <scope> <space>? <eviction>? L2::cache_hint? <prefetch>? v2|v4? <stored>",
     "d [a] policy?", load},
    {"ldu global? v2|v4? <stored>", "d [a]", load},
    {"st weak? global|<shared>|local? wb|cg|cs|wt? <eviction>? L2::cache_hint? v2|v4? <stored>", "[a] b policy?",
     store},
    {"st volatile global|<shared>|local? v2|v4? <stored>", "[a] b", store},
    {"st mmio? relaxed|release <scope> global|<shared>? <eviction>? L2::cache_hint? v2|v4? <stored>", "[a] b policy?",
     store},
    {"prefetch global|local? L1|L2|L2::evict_last|L2::evict_normal", "[a]", only_hint},
    {"prefetchu L1", "[a]", only_hint},
    {"applypriority global? L2::evict_normal", "[a] size", only_hint},
    {"discard global? L2", "[a] size", only_hint},
    {"cp async ca|cg <shared> global L2::cache_hint? <prefetch>?", "[to] [from] size read? policy?", copy_to_shared},
    {"cp async commit_group|wait_all", "", nothing_pending},
    {"cp async wait_group", "n", nothing_pending},
};

}  // namespace

Part memory_forms() { return {memory_table, false}; }

}  // namespace lockstep::detail::ptx
