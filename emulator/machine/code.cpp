#include "emulator/machine/code.hpp"

#include <new>

namespace lockstep::emulator {
namespace {

Decoded decode_any(const Syntax& syntax) {
  for (const auto decoder : {decode_scalar, decode_control, decode_lanes, decode_vector, decode_packed, decode_matrix,
                             decode_scalar_memory, decode_vector_memory, decode_global_sync, decode_lds})
    if (Decoded decoded = decoder(syntax)) return decoded;
  reject_instruction();
}

}  // namespace

Code::Code(const void* begin, size_t bytes) : cache(std::make_unique<Cache>(bit_cast<uint64_t>(begin), bytes)) {}

Code::~Code() = default;

Code::Cache::Cache(uint64_t begin, uint64_t bytes)
    : begin_(begin),
      bytes_(bytes / 4 * 4),
      slots_(static_cast<Slot*>(std::calloc(bytes / 4 + 1, sizeof(Slot))), std::free) {
  if (!slots_) throw std::bad_alloc();
}

const Instruction& Code::Cache::decode(uint64_t address) {
  if (!holds(address)) throw Fault(Fault::Kind::memory, "the kernel's code object has no instruction there");
  const std::lock_guard lock(mutex_);
  Slot& slot = slots_.get()[offset(address) / 4];
  if (const Instruction* known = slot.load()) return *known;

  const Syntax parts = syntax(address);
  Decoded decoded = decode_any(parts);
  decoded->next = address + parts.bytes;
  for (size_t i = decoded->is_load ? 1 : 0; i < parts.operands.size(); ++i)
    decoded->touched.add(parts.operands[i].registers());
  if (starts_with(parts.name, "s_cbranch_vcc") || starts_with(parts.name, "v_div_fmas"))
    decoded->touched.add({vector_count + vcc_register, 2});
  instructions_.push_back(std::move(decoded));
  slot.store(instructions_.back().get(), std::memory_order_release);
  return *instructions_.back();
}

}  // namespace lockstep::emulator
