#include "table.hpp"

#include <llvm/ADT/SmallBitVector.h>
#include <llvm/ADT/StringExtras.h>

namespace lockstep::detail::ptx {
namespace {

constexpr std::pair<StringLiteral, StringLiteral> sets[] = {
    {"<bits>", "b16|b32|b64"},
    {"<int>", "u16|u32|u64|s16|s32|s64"},
    {"<int32>", "u32|s32"},
    {"<long>", "u32|s32|u64|s64"},
    {"<whole>", "u8|s8|<int>"},
    {"<half>", "f16|f16x2|bf16|bf16x2"},
    {"<value>", "<bits>|<int>|f32|f64"},
    {"<stored>", "b8|u8|s8|<value>|b128"},
    {"<round>", "rn|rz|rm|rp"},
    {"<integral>", "rni|rzi|rmi|rpi"},
    {"<order>", "eq|ne|lt|le|gt|ge"},
    {"<compare>", "<order>|lo|ls|hi|hs"},
    {"<unordered>", "<order>|equ|neu|ltu|leu|gtu|geu|num|nan"},
    {"<logic>", "and|or|xor"},
    {"<shared>", "shared|shared::cta"},
    {"<space>", "global|<shared>|const|local"},
    {"<geometry>", "1d|2d|3d|a1d|a2d|cube|acube"},
    {"<shape>", "m16n16k16|m8n32k16|m32n8k16|m16n16k8|m8n8k4|m8n8k32|m8n8k128"},
    {"<sum>", "f16|f32|f64|s32"},
    {"<factor>", "bf16|tf32|f64|s8|u8|s4|u4|b1"},
    {"<scope>", "cta|gpu|sys"},
    {"<semantics>", "relaxed|acquire|release|acq_rel"},
    {"<eviction>", "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate"},
    {"<prefetch>", "L2::64B|L2::128B|L2::256B"},
};

void add_choices(StringRef choices, Slot& slot) {
  for (const StringRef choice : split(choices, '|')) {
    const auto* set = find_if(sets, [&](const auto& named) { return named.first == choice; });
    set != std::end(sets) ? add_choices(set->second, slot) : slot.choices.push_back(choice);
  }
}

std::vector<Entry> make_table() {
  std::vector<Entry> entries;
  for (const Part& part : {integer_forms(), bit_forms(), comparison_forms(), real_forms(), conversion_forms(),
                           move_forms(), video_forms(), memory_forms(), atomic_forms(), warp_forms(), barrier_forms(),
                           control_forms(), call_forms(), image_forms(), tile_forms()}) {
    for (const Form& form : part.forms) {
      std::vector<Slot> slots;
      for (StringRef choices : split(form.pattern, ' ')) {
        slots.push_back({{}, choices.consume_back("?")});
        add_choices(choices, slots.back());
      }
      entries.push_back({&form, part.is_pure, std::move(slots)});
    }
  }
  return entries;
}

using Index = StringMap<SmallVector<const Entry*>>;

Index index_by_opcode() {
  Index index;
  for (const Entry& entry : table()) {
    for (const StringRef opcode : entry.slots[0].choices) index[opcode].push_back(&entry);
  }
  return index;
}

bool modifiers_fit(ArrayRef<Slot> slots, ArrayRef<std::string> modifiers) {
  SmallBitVector is_filled(slots.size());
  for (const std::string& modifier : modifiers) {
    size_t i = 0;
    while (i < slots.size() && (is_filled[i] || !is_contained(slots[i].choices, modifier))) ++i;
    if (i == slots.size()) return false;
    is_filled.set(i);
  }
  return all_of(enumerate(slots),
                [&](const auto& slot) { return slot.value().is_optional || is_filled[slot.index()]; });
}

}  // namespace

ArrayRef<Entry> table() {
  static const std::vector<Entry> entries = make_table();
  return entries;
}

const Entry* find_entry(const Statement& instruction) {
  static const Index index = index_by_opcode();
  for (const Entry* entry : index.lookup(instruction.name)) {
    if (modifiers_fit(ArrayRef(entry->slots).drop_front(), instruction.modifiers)) return entry;
  }
  return nullptr;
}

bool operands_fit(const Form& form, const Statement& instruction) {
  SmallVector<StringRef> wanted;
  form.operands.split(wanted, ' ', -1, false);
  const size_t count = instruction.operands.size();
  if (count > wanted.size() || count + form.operands.count('?') < wanted.size()) return false;
  if (instruction.second_result && !form.operands.contains('|')) return false;
  return all_of(enumerate(instruction.operands), [&](const auto& given) {
    return (given.value().kind == Operand::address) == wanted[given.index()].starts_with("[");
  });
}

}  // namespace lockstep::detail::ptx
