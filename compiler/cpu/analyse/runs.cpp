#include "runs.hpp"

#include <map>

namespace lockstep::detail::simd {
namespace {

// More would take quadratic time, and seldom be one run.
constexpr unsigned most_open_families = 8;

enum class Memory { unknown, own, shared, global };

Memory memory_of(const Value* pointer) {
  if (is_input(getUnderlyingObject(pointer, 0), private_memory)) return Memory::own;
  return is_global(pointer) ? Memory::global : is_local(pointer) ? Memory::shared : Memory::unknown;
}

bool may_overlap(const Value* a, const Value* b) {
  const auto is_vague = [](const Value* pointer) {
    return memory_of(pointer) == Memory::unknown || isa<PHINode, SelectInst>(getUnderlyingObject(pointer, 0));
  };
  return !is_argument(a) && !is_argument(b) && (is_vague(a) || is_vague(b) || memory_of(a) == memory_of(b));
}

int64_t size_of(const Instruction& access) {
  Type* type = getLoadStoreType(const_cast<Instruction*>(&access));
  const bool is_word = type->isIntegerTy(32) || type->isFloatTy();
  return is_word ? 4 : type->isIntegerTy(64) || type->isDoubleTy() || type->isPointerTy() ? 8 : 0;
}

// Accesses that lie at constant distances from the first.
struct Family {
  const Instruction* first;
  std::map<int64_t, const Instruction*> members;

  const Value* pointer() const { return getLoadStorePointerOperand(first); }
};

class RunFinder {
 public:
  explicit RunFinder(const Shapes& shapes) : shapes_(shapes) {}

  SmallVector<Run, 0> find(const BasicBlock& block) {
    for (const Instruction& step : block) {
      if (step.mayReadOrWriteMemory() || step.mayHaveSideEffects()) note(step);
    }
    close([](const Family&) { return true; });
    return runs_;
  }

 private:
  // Closer lanes are served as well by whole rows.
  bool is_candidate(const Instruction& access) const {
    const Shape shape = shapes_[getLoadStorePointerOperand(&access)];
    const int64_t closest = isa<LoadInst>(access) ? 4 * size_of(access) + 1 : piece_bytes;
    return size_of(access) != 0 && shape.is_affine() && std::abs(shape.stride) >= closest;
  }

  // One lane's stores stay clear of the next one's, so their order does not matter.
  bool admit(Family& family, const Instruction& access) const {
    const Value* pointer = getLoadStorePointerOperand(&access);
    if (access.getOpcode() != family.first->getOpcode() || size_of(access) != size_of(*family.first)) return false;
    const std::optional<int64_t> offset = shapes_.distance(family.pointer(), pointer);
    if (!offset || *offset % size_of(access) != 0) return false;
    const int64_t extent =
        std::max(*offset, family.members.rbegin()->first) - std::min(*offset, family.members.begin()->first);
    if (isa<StoreInst>(access) && extent + size_of(access) > std::abs(shapes_[pointer].stride)) return false;
    return family.members.emplace(*offset, &access).second;
  }

  void note(const Instruction& step) {
    const Value* pointer = getLoadStorePointerOperand(&step);
    if (pointer == nullptr || step.isVolatile() || step.isAtomic()) return close([](const Family&) { return true; });
    const bool may_join = is_candidate(step);
    const Instruction* joined = nullptr;
    for (Family& family : open_) {
      if (may_join && joined == nullptr && admit(family, step)) joined = family.first;
    }
    close([&](const Family& family) {
      const bool writes = isa<StoreInst>(step) || isa<StoreInst>(family.first);
      return family.first != joined && writes && may_overlap(pointer, family.pointer());
    });
    if (!may_join || joined != nullptr) return;
    if (open_.size() == most_open_families)
      close([oldest = open_.front().first](const Family& family) { return family.first == oldest; });
    open_.push_back({&step, {{0, &step}}});
  }

  void close(function_ref<bool(const Family&)> is_chosen) {
    for (const Family& family : make_filter_range(open_, is_chosen)) {
      const int64_t size = size_of(*family.first);
      SmallVector<const Instruction*> accesses;
      for (const auto& [offset, access] : family.members) {
        accesses.push_back(access);
        if (family.members.count(offset + size) != 0) continue;
        if (size * accesses.size() >= piece_bytes) add_run(accesses);
        accesses.clear();
      }
    }
    erase_if(open_, is_chosen);
  }

  void add_run(ArrayRef<const Instruction*> accesses) {
    const auto [first, last] = std::minmax_element(
        accesses.begin(), accesses.end(), [](const Instruction* a, const Instruction* b) { return a->comesBefore(b); });
    runs_.push_back({SmallVector<const Instruction*>(accesses), isa<LoadInst>(*first) ? *first : *last});
  }

  const Shapes& shapes_;
  SmallVector<Family, 0> open_;
  SmallVector<Run, 0> runs_;
};

}  // namespace

SmallVector<Run, 0> find_runs(const BasicBlock& block, const Shapes& shapes) { return RunFinder(shapes).find(block); }

}  // namespace lockstep::detail::simd
