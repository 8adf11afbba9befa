#include "generator.hpp"

#include "expressions.hpp"

namespace {

// What may happen at a place in the kernel.
struct Context {
  unsigned depth = 0;
  bool whole_block = true;    // All threads that have not returned come here together.
  std::string mask = "warp";  // Names the lanes of the warp that do. Empty if that is not known.
  bool may_break = false;
  std::string leave = "FINISH";
};

class Kernel {
 public:
  explicit Kernel(uint32_t seed)
      : random_(seed), expressions_(random_), name_("kernel_" + std::to_string(seed)), sleeps_(seed % 4 == 3) {}

  std::string text() {
    // Each kernel has only some features, so that those without barriers or warp operations are tried too.
    const bool is_flat = random_.percent(55);
    uses_barriers_ = random_.percent(45);
    uses_warps_ = random_.percent(35);
    uses_pointers_ = random_.percent(8);
    const std::string begin = is_flat ? "BEGIN_FLAT;\n" : "BEGIN;\n";
    std::string functions;
    for (unsigned count = random_.percent(40) ? 1 + random_.below(2) : 0; count > 0; --count)
      functions += function(begin);
    std::string body = begin;
    if (uses_barriers_) body += random_.percent(70) ? "STATIC_SHARED;\n" : "DYNAMIC_SHARED;\n";
    if (uses_warps_) body += "const unsigned warp = lanes_of_warp(t, threads);\n";
    // Small kernels are compiled in other layouts than large ones.
    const bool is_small = random_.percent(50);
    body = std::string("constexpr bool is_small = ") + (is_small ? "true;\n" : "false;\n") + body;
    if (is_small && random_.percent(60)) body += loop({});
    for (budget_ = is_small ? 1 + random_.below(3) : 4 + random_.below(6); budget_ > 0;) body += statement({});
    return functions + "KERNEL(" + name_ + ") {\n" + body + "FINISH;\n}\nREGISTER(" + name_ + ", " +
           (is_flat ? "true" : "false") + ");\n";
  }

 private:
  std::string fill(const std::string& pattern) { return expressions_.fill(pattern); }
  std::string fresh(const char* prefix) { return prefix + std::to_string(names_++); }

  // A device function that the kernel and later functions may call from anywhere.
  std::string function(const std::string& begin) {
    const std::string name = name_ + fresh("_callee");
    std::string text = random_.one_of({"", "__noinline__ "}) + "FUNCTION(" + name + ") {\n" + begin + "RECEIVE;\n";
    Context context = divergent({});
    context.depth = 1;
    context.leave = "RETURN";
    for (budget_ = 1 + random_.below(3); budget_ > 0;) text += statement(context);
    functions_.push_back(name);
    return text + "RETURN;\n}\n";
  }

  std::string call() {
    const std::string& name = functions_[random_.below(functions_.size())];
    return fill("CALL(" + name + ", $U, $u, $l, $f);\n");
  }

  // nvcc 13.0 leaves a warp split after recursion, so these are for kernels whose threads never meet.
  std::string call_apart() {
    if (uses_pointers_ && random_.percent(50)) return fill("$U += operations[$u % 2]($u, $u);\n");
    return fill(random_.one_of({"u0 += fold(walk($u % 4, pair_of($u, $f), u1));\n",
                                "f0 = walk($b % 3, pair_of($u, $f), own[$u % 6]).real;\n"}));
  }

  std::string block(Context context) {
    ++context.depth;
    std::string text = "{\n";
    for (unsigned count = 1 + random_.below(3); count > 0; --count) text += statement(context);
    return text + "}\n";
  }

  static Context divergent(Context context) {
    context.whole_block = false;
    context.mask.clear();
    return context;
  }

  // A loop that yields, and changes no result.
  std::string nap() {
    const char* naps[] = {"for (unsigned q = u1 % 7; q > 0; --q) __nanosleep(1);\n", "",
                          "for (unsigned q = 0; q < 6 + zero; ++q) __nanosleep(1);\n", "", ""};
    return sleeps_ ? naps[naps_++ % std::size(naps)] : "";
  }

  std::string statement(const Context& context) {
    const std::string before = nap();
    return before + bare_statement(context);
  }

  std::string bare_statement(const Context& context) {
    const unsigned choice = random_.below(100);
    if (--budget_ > 0 && context.depth < 3) {
      if (choice < 20) return branch(context);
      if (choice < 36) return loop(context);
      if (choice < 39) return jumps(context);
    }
    if (random_.percent(40) && uses_barriers_ && context.whole_block) return barrier();
    if (random_.percent(40) && uses_warps_ && !context.mask.empty()) return warp_operation(context.mask);
    if (choice >= 94) return fill("if ($c) " + context.leave + ";\n");
    if (choice >= 82 && context.may_break) return fill(random_.one_of({"if ($c) break;\n", "if ($c) continue;\n"}));
    if (!functions_.empty() && random_.percent(35)) return call();
    if (!uses_barriers_ && !uses_warps_ && random_.percent(uses_pointers_ ? 40 : 8)) return call_apart();
    return fill(random_.one_of({"$U = $u;\n",
                                "$U += unsigned($i);\n",
                                "$U ^= unsigned($l >> 16);\n",
                                "$U += $u;\n",
                                "$U = $x;\n",
                                "$U ^= $u;\n",
                                "$I = $i;\n",
                                "$L += $l;\n",
                                "$F = $f;\n",
                                "$F += $f;\n",
                                "$D = $d;\n",
                                "own[$u % 6] += $u;\n",
                                "own[$b % 6] = $u;\n",
                                "out[total + id] += $u;\n",
                                "out[3 * total - 1 - id] = $u;\n",
                                "out[3 * total + 2 * id + $n % 2] ^= $u;\n",
                                "out_bytes[id] = uint8_t($u);\n",
                                "atomicAdd(&counts[$u % 8], $u);\n",
                                "atomicMax(&counts[8 + $b % 4], $u);\n",
                                "atomicXor(&counts[12], $u);\n",
                                "add_by_swapping(&counts[13 + $x % 2], $u);\n",
                                "change(&$U, $u);\n",
                                "$U = recurse($u % 4, $u);\n"}));
  }

  std::string branch(const Context& context) {
    const bool is_uniform = random_.percent(25);
    const std::string condition = fill(is_uniform ? "($b % 3 != 0)" : "$c");
    Context inner = is_uniform ? context : divergent(context);
    std::string text = "{\nconst bool taken = " + condition + ";\n";
    const Context otherwise = inner;
    if (!is_uniform && uses_warps_ && !context.mask.empty()) {
      inner.mask = fresh("mask");
      text += "const unsigned " + inner.mask + " = __ballot_sync(" + context.mask + ", taken);\n";
    }
    text += "if (taken) " + block(inner);
    if (random_.percent(40)) text += "else " + block(otherwise);
    return text + "}\n";
  }

  std::string loop(const Context& context) {
    if (random_.percent(12)) {
      return fill(
          random_.one_of({"for (unsigned k = 0, first = $x % 200 * 37; k < n; ++k) u1 = 3 * u1 + in[first + k];\n",
                          "for (int k = $u % 8000, end = k + $u % 40; k < end; ++k) u1 = 3 * u1 + in[k];\n"}));
    }
    const std::string counter = fresh("k");
    const unsigned kind = random_.below(5);
    // Lanes that leave a loop at different times could not meet inside it.
    const bool stays_whole = kind == 0 || (kind == 1 && random_.percent(60));
    Context inner = stays_whole ? context : divergent(context);
    inner.may_break = !stays_whole;
    const char* const heads[] = {"for (unsigned @ = 0; @ < $n % 5; ++@) ", "for (unsigned @ = $b % 5; @ > 0; --@) ",
                                 "for (unsigned @ = 0, @_end = $u % 6; @ < @_end; ++@) ",
                                 "for (unsigned @ = id; @ < size; @ += total + 150) ",
                                 "for (size_t @_wide = $x % size, @ = 0; @ < 4 && @_wide < size; @_wide += 64, ++@) "};
    std::string text;
    for (const char letter : fill(heads[kind])) text += letter == '@' ? counter : std::string(1, letter);
    if (kind >= 3) text += "if (u0 += in[" + counter + (kind == 3 ? "" : "_wide") + "], true) ";

    expressions_.counters.push_back("unsigned(" + counter + ")");
    const bool is_shared = stays_whole && context.whole_block;
    if (is_shared) expressions_.block_counters.push_back(counter);
    text += block(inner);
    if (is_shared) expressions_.block_counters.pop_back();
    expressions_.counters.pop_back();
    return text;
  }

  // A switch that falls through, or a loop with two entries.
  std::string jumps(const Context& context) {
    Context inner = divergent(context);
    inner.may_break = false;
    if (random_.percent(60)) {
      std::string text = fill("switch ($u % 4) {\ncase 0: ");
      text += block(inner) + "case 1: ";
      text += block(inner) + "break;\ndefault: ";
      return text + block(inner) + "}\n";
    }
    const std::string trips = fresh("trips"), top = fresh("top"), middle = fresh("middle");
    std::string text = "{\nunsigned " + trips + fill(" = $u % 3;\nif ($c) goto ") + middle + ";\n" + top + ": ";
    text += block(inner) + middle + ": ";
    return text + block(inner) + "if (" + trips + "-- > 0) goto " + top + ";\n}\n";
  }

  std::string barrier() {
    return fill(random_.one_of(
        {"shared[t] = $u;\n__syncthreads();\n$U += shared[$x % threads];\n__syncthreads();\n",
         ("if ($c) shared[threads - 1 - t] = $u;\n__syncthreads();\n"
          "if (t >= 3) $U ^= shared[t - 3];\n__syncthreads();\n"),
         "atomicAdd(&shared[$u % threads], $u);\n__syncthreads();\n$U += shared[$b % threads];\n__syncthreads();\n",
         "$U += exchange(shared, t, $x % threads, $u);\n", "$U += __syncthreads_count($c);\n",
         "if (__syncthreads_or($c)) {\n$U += exchange(shared, t, threads - 1 - t, $u);\n}\n",
         "$U = reduce(shared, t, threads, $u);\n"}));
  }

  std::string warp_operation(const std::string& mask) {
    std::string text;
    for (const char letter :
         fill(random_.one_of({"$U += __ballot_sync(@, $c);\n", "$U += __any_sync(@, $c) + 2 * __all_sync(@, $c);\n",
                              "$U ^= shuffle(@, $u, $u % 32);\n", "$U += shuffle(@, $u, $b % 32);\n",
                              "$L += shuffle(@, $l, (t ^ $n) % 32);\n", "$F = shuffle(@, $f, (t + 1) % 32);\n",
                              "$U += shuffle_up(@, t, $u, $n % 32);\n", "$U += __match_any_sync(@, $u % 3);\n",
                              "$U += __reduce_max_sync(@, $u);\n"}))) {
      text += letter == '@' ? mask : std::string(1, letter);
    }
    return text;
  }

  Random random_;
  Expressions expressions_;
  std::string name_;
  bool sleeps_;
  unsigned naps_ = 0;
  bool uses_barriers_ = false;
  bool uses_warps_ = false;
  bool uses_pointers_ = false;
  std::vector<std::string> functions_;
  int budget_ = 0;
  unsigned names_ = 0;
};

}  // namespace

std::string random_kernel(uint32_t seed) { return Kernel(seed).text(); }
