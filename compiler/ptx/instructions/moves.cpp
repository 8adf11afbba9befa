// Moves between registers, and between the kinds of address.
#include "arithmetic.hpp"

namespace lockstep::detail::ptx {
namespace {

// A list on one side holds the parts of the other.
void move(Step& s) {
  const size_t results = s.elements(0).size(), count = std::max(results, s.elements(1).size());
  if (count == 1) return s.write(s[1]);
  const unsigned bits = s.type().bits / count;
  if ((count != 2 && count != 4) || bits < 8) return s.fail("it cannot move a list of " + Twine(count));
  if (results == 1) return s.write(concatenate(s, s.read_list(1, {DataType::untyped, bits}, count)));
  Value* whole = s.read(1, {DataType::untyped, s.type().bits});
  SmallVector<Value*> parts;
  for (unsigned i = 0; i < count; ++i) parts.push_back(field(s, whole, i * bits, bits));
  s.write_list(0, parts);
}

void convert_address(Step& s) {
  s.write(s.has("to") ? s.target.from_generic(s.ir, s.space(), s.pointer(1, Space::generic)) : s.pointer(1, s.space()));
}

void test_space(Step& s) {
  s.write(s.call("is_in_space", {s.pointer(1, Space::generic), s.ir.getInt32(static_cast<unsigned>(s.space()))}));
}

// Only cache hints take the result, and they ignore it.
void create_policy(Step& s) { s.write(s.ir.getInt64(0)); }

const Form move_table[] = {
    {"mov <value>|b128|pred", "d a", move},
    {"mov v2|v4 <value>", "d a", [](Step& s) { s.write_list(0, s.read_list(1, s.type(), s.has("v2") ? 2 : 4)); }},
    {"cvta to? <space> u64", "d a", convert_address},
    {"cvta to? param|param::entry u64", "d a", convert_address},
    {"isspacep <space>", "p a", test_space},
    {"createpolicy fractional L2::evict_last|L2::evict_normal|L2::evict_first|L2::evict_unchanged "
     "L2::evict_first|L2::evict_unchanged? b64",
     "d fraction?", create_policy},
    {"createpolicy range global? L2::evict_last|L2::evict_normal|L2::evict_first|L2::evict_unchanged "
     "L2::evict_first|L2::evict_unchanged? b64",
     "d [a] size total", create_policy},
    {"createpolicy cvt L2 b64", "d property", create_policy},
};

}  // namespace

Part move_forms() { return {move_table, true}; }

}  // namespace lockstep::detail::ptx
