#include "expressions.hpp"

std::string Expressions::fill(const std::string& pattern, unsigned depth) {
  std::string text;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '$') {
      text += pick(pattern[++i], depth);
    } else {
      text += pattern[i];
    }
  }
  return text;
}

std::string Expressions::pick(char kind, unsigned depth) {
  switch (kind) {
    case 'n': return random_.number(random_.percent(70) ? 9 : 70);
    case 'U': return random_.one_of({"u0", "u1", "u2"});
    case 'I': return "i0";
    case 'L': return "l0";
    case 'F': return random_.one_of({"f0", "f1"});
    case 'D': return "d0";
    case 'w':
    case 'v':
    case 's': return "hide(" + fill(wild(kind), depth == 0 ? 0 : depth - 1) + ", zero)";
    default:
      // The plus keeps `(unsigned(int(id)))` from reading as a type.
      return "(+" + (depth == 0 || random_.percent(25) ? fill(leaf(kind), 0) : fill(compound(kind), depth - 1)) + ")";
  }
}

std::string Expressions::wild(char kind) {
  switch (kind) {
    case 'w':
      return random_.one_of({"$f", "$f * 300", "$f * 4e7f", "$f * 2e17f", "__uint_as_float($u)", "sqrtf($f)",
                             "$f / float($u % 2)", "float($i)"});
    case 'v':
      return random_.one_of({"$d", "$d * $f * 700", "$f * 4e7", "$f * 2e17", "__longlong_as_double($l * $l)",
                             "sqrt(double($f))", "$f / double($u % 2)", "double($l)"});
    default: return random_.one_of({"$u % 80", "$u % 300", "$u", "$b", "t", "int(t) - $n"});
  }
}

std::string Expressions::leaf(char kind) {
  const std::vector<std::string>& loops = kind == 'b' ? block_counters : counters;
  if ((kind == 'u' || kind == 'b' || kind == 'x') && !loops.empty() && random_.percent(30)) {
    const std::string& counter = loops[random_.below(loops.size())];
    return kind == 'x' ? "id + " + counter : counter;
  }
  switch (kind) {
    case 'b': return random_.one_of({"n", "blockIdx.x", "blockDim.x", "$nu", "$nu", "table.words[3]", "in[$n] % 40"});
    case 'x':
      return random_.one_of({"id", "id", "t", "threadIdx.x", "blockIdx.x * blockDim.x + threadIdx.x", "row", "$U"});
    case 'u': return random_.one_of({"$U", "$U", "$U", "$x", "$b"});
    case 'i': return random_.one_of({"$I", "int(t) - $n", "int(id)", "$n"});
    case 'l': return random_.one_of({"$L", "Long($x)", "Long(int($x) - 40)"});
    case 'f': return random_.one_of({"$F", "$F", "$n.25f"});
    case 'd': return random_.one_of({"$D", "$n.5"});
    default:
      return random_.one_of({"$x < $b", "t < $n", "threadIdx.x >= $n", "t == $n", "($U & 3) != 0", "$b % 2 == 0",
                             "id + $n < total", "t / 32 == $n % 3", "row % 2 == 0"});
  }
}

// What C++ leaves undefined and a GPU defines. nvcc may assume that it does not happen, so the operands and the
// results are hidden from its optimiser.
std::string Expressions::edge(char kind) {
  switch (kind) {
    case 'u':
      return random_.one_of({"unsigned($w)", "unsigned($v)", "unsigned(bool($w))", "unsigned(uint8_t($w))",
                             "unsigned(uint8_t($v))", "unsigned(uint16_t($w))", "unsigned(uint16_t($v))",
                             "unsigned($u) << $s", "unsigned($u) >> $s", "quotient<unsigned>($u, hide($u % 3, zero))",
                             "modulus<unsigned>($u, hide($u & $u & 9, zero))"});
    case 'i':
      return random_.one_of({"int($w)", "int($v)", "int(int8_t($w))", "int(int8_t($v))", "int(short($w))",
                             "int(short($v))", "$i << $s", "$i >> $s", "short($u) >> $s", "int($u) + int($u)",
                             "int($u) - $i", "int($u) * $i", "quotient<int>($u << 29, hide($i % 3, zero))",
                             "modulus<int>($u << 29, hide($i % 4, zero))"});
    default:
      return random_.one_of({"Long($w)", "Long($v)", "Long(SignedLong($w))", "Long(SignedLong($v))", "$l << $s",
                             "$l >> $s", "Long(SignedLong($l) >> $s)", "Long(SignedLong($l) * SignedLong($l))",
                             "quotient<Long>($l, hide($l % 3, zero))",
                             "Long(quotient<SignedLong>($l << 62, hide($i % 3, zero)))",
                             "Long(modulus<SignedLong>($l, hide($i % 4, zero)))"});
  }
}

std::string Expressions::compound(char kind) {
  if ((kind == 'u' || kind == 'i' || kind == 'l') && random_.percent(kind == 'u' ? 25 : 40)) {
    return "hide(" + edge(kind) + ", zero)";
  }
  switch (kind) {
    case 'b': return random_.one_of({"$b + $b", "$b * $b", "$b >> 1", "$b % 5"});
    case 'x':
      return random_.one_of({"$x + $b",
                             "$x - $n",
                             "$x * 2",
                             "$x * 3 + $n",
                             "$b - $x",
                             "$x ^ $b",
                             "$x % ($b % 90 + 1)",
                             "$x / ($b % 90 + 1)",
                             "$x & 63",
                             "$x & ((1u << $b % 9) - 1)",
                             "$x >> 5",
                             "$x & ~31u",
                             "$x % 64",
                             "min($x, $b * 9)",
                             "row * $b + $x",
                             "unsigned(max(int($x % 4096) - $n, 0))",
                             "$x + 0x7fffffe0u",
                             "$x - 0x20u",
                             "unsigned(uint8_t($x + 200))",
                             "unsigned(int8_t($x + 100))",
                             "unsigned((int(t) - 40) / int($b % 50 + 1))",
                             "unsigned((int(id) - 50) % 64)",
                             "$c ? $x : $x"});
    case 'u':
      return random_.one_of({"$u + $u",
                             "$u - $u",
                             "$u * $u",
                             "$u ^ $u",
                             "$u | $u",
                             "$u >> $u % 32",
                             "$u << $n % 32",
                             "$u / ($u | 1)",
                             "$u % 7",
                             "$c ? $u : $u",
                             "unsigned($i)",
                             "unsigned($l >> $n % 64)",
                             "unsigned(__popc($u) + __clz($u))",
                             "bits($f)",
                             "unsigned(uint16_t($u) * uint8_t($u))",
                             "__umulhi($u, $u)",
                             "unsigned(__float2int_rz($f))",
                             "in[$x % size]",
                             "in[$x & (size - 1)]",
                             "in[id + $n]",
                             "in[2 * t + $n]",
                             "in[size - 1 - id]",
                             "in[row * 33 + threadIdx.x]",
                             "middle[int(t) - $n]",
                             "middle[int8_t($x)]",
                             "in[uint8_t($x)]",
                             "unsigned(bytes[id + $n])",
                             "(t >= 7 ? in[t - 7] : 5)",
                             "($x < size ? 1u : 2u)",
                             "own[$u % 6]",
                             "own[$n % 6]",
                             "table.words[$u % 8]",
                             "mix($u, $u)",
                             "fold(pair_of($u, $f))"});
    case 'i':
      return random_.one_of({"int($u)", "$i / int($u % 9 + 1)", "$i % 13", "$i >> $n % 32", "max($i, $i)",
                             "$i % 1000 * ($i % 1000)", "int(short($u))"});
    case 'l':
      return random_.one_of({"$l + $l", "$l * $l", "$l / ($l | 1)", "$l % ($b + 1)", "Long($i)", "$l ^ $l >> 7",
                             "Long($u) << 20", "bits($d)"});
    case 'f':
      return random_.one_of({"$f + $f", "$f * $f", "$f - $f", "$f / $f", "sqrtf(fabsf($f))", "float($i)",
                             "float($u % 1000)", "float($d)", "fminf($f, $f)", "fmaf($f, $f, $f)", "floorf($f)",
                             "$c ? $f : $f", "reals[id + $n]", "quads[id].y + quads[id].w"});
    case 'd': return random_.one_of({"$d + $d", "$d * $d", "$d / $d", "double($f)", "double($l)", "sqrt(fabs($d))"});
    default:
      return random_.one_of({"$u < $u", "$i >= $i", "$f < $f", "$l > $l", "$x < $x", "int($x) <= int($b)", "$x != $b",
                             "$c && $c", "$c || $c", "!$c"});
  }
}
