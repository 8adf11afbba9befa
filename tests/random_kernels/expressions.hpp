// Random expressions over a kernel's variables. None has an effect.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <vector>

// Only the engine's own output is used, which is the same in every standard library.
class Random {
 public:
  explicit Random(uint32_t seed) : engine_(seed) {}
  unsigned below(unsigned limit) { return engine_() % limit; }
  bool percent(unsigned chance) { return below(100) < chance; }
  std::string number(unsigned limit) { return std::to_string(below(limit)); }
  std::string one_of(std::initializer_list<const char*> choices) { return choices.begin()[below(choices.size())]; }

 private:
  std::mt19937 engine_;
};

class Expressions {
 public:
  explicit Expressions(Random& random) : random_(random) {}

  // Fills a pattern from left to right:
  //   $u unsigned   $i int   $l 64 bits   $f float   $d double   $c a condition   $n a small number
  //   $b unsigned, the same in the whole block   $x unsigned, an index that mostly follows the thread's
  //   $w a float and $v a double that may fit no integer   $s a shift's count, which may be too wide
  //   $U, $I, $L, $F, $D a variable of the type
  std::string fill(const std::string& pattern, unsigned depth = 2);

  // The counters of the enclosing loops, and those among them that all threads share.
  std::vector<std::string> counters, block_counters;

 private:
  std::string pick(char kind, unsigned depth);
  std::string wild(char kind);
  std::string leaf(char kind);
  std::string edge(char kind);
  std::string compound(char kind);

  Random& random_;
};
