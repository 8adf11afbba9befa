// The instructions by which a warp's lanes exchange values.
#include "../table.hpp"

namespace lockstep::detail::ptx {
namespace {

// The forms without .sync take the lanes that are there.
Value* members(Step& s) { return s.has("sync") ? s.word(s.size() - 1) : s.call("active_lanes"); }

void shuffle(Step& s) {
  IRBuilder<>& ir = s.ir;
  Value* lane = s.call("register_laneid");
  Value *b = ir.CreateAnd(s[2], 31), *segment = ir.CreateAnd(ir.CreateLShr(s[3], 8), 31);
  const auto in_segment = [&](Value* place) {
    return ir.CreateOr(ir.CreateAnd(lane, segment), ir.CreateAnd(place, ir.CreateNot(segment)));
  };
  Value* bound = in_segment(ir.CreateAnd(s[3], 31));
  Value* source = s.has("up")     ? ir.CreateSub(lane, b)
                  : s.has("down") ? ir.CreateAdd(lane, b)
                  : s.has("bfly") ? ir.CreateXor(lane, b)
                                  : in_segment(b);
  Value* is_within = s.has("up") ? ir.CreateICmpSGE(source, bound) : ir.CreateICmpSLE(source, bound);
  s.write(s.call("read_lane", {members(s), s[1], ir.CreateSelect(is_within, source, lane)}));
  s.write_second(is_within);
}

void vote(Step& s) {
  Value *mask = members(s), *choice = s.read(1, pred);
  if (s.has("ballot")) return s.write(s.call("ballot", {mask, choice}));
  const auto none = [&](Value* of) { return s.ir.CreateIsNull(s.call("ballot", {mask, of})); };
  if (s.has("any")) return s.write(s.ir.CreateNot(none(choice)));
  Value* all = none(s.ir.CreateNot(choice));
  s.write(s.has("all") ? all : s.ir.CreateOr(all, none(choice)));
}

void match(Step& s) {
  Value* peers = s.call(Twine(s.has("any") ? "match_any_" : "match_all_") + Twine(s.type().bits), {s.word(2), s[1]});
  s.write(peers);
  s.write_second(s.ir.CreateIsNotNull(peers));
}

void reduce(Step& s) {
  constexpr const char* operations[] = {"add", "and", "or", "xor", "min", "max"};
  const unsigned operation = s.choice({"add", "and", "or", "xor", "min"});
  const char* kind = operation >= 4 && s.type().is_signed() ? "reduce_signed_" : "reduce_";
  s.write(s.call(Twine(kind) + operations[operation], {s[2], s[1]}));
}

const Form warp_table[] = {
    {"shfl sync up|down|bfly|idx b32", "d|p a b c mask", shuffle},
    {"shfl up|down|bfly|idx b32", "d|p a b c", shuffle},
    {"vote sync all|any|uni pred", "d a mask", vote},
    {"vote sync ballot b32", "d a mask", vote},
    {"vote all|any|uni pred", "d a", vote},
    {"vote ballot b32", "d a", vote},
    {"match any sync b32|b64", "d a mask", match},
    {"match all sync b32|b64", "d|p a mask", match},
    {"redux sync add|min|max <int32>", "d a mask", reduce},
    {"redux sync <logic> b32", "d a mask", reduce},
    {"activemask b32", "d", [](Step& s) { s.write(s.call("active_lanes")); }},
    {"bar warp sync", "mask", [](Step& s) { s.call("synchronize_warp", s.word(0)); }},
};

}  // namespace

Part warp_forms() { return {warp_table, false}; }

}  // namespace lockstep::detail::ptx
