// The dialect pass on its own, as text. The programs beside this file test what clang makes of its output.
#include <doctest/doctest.h>

#include <random>
#include <string>

#include "compiler/dialect/dialect.hpp"
#include "compiler/dialect/launches.hpp"
#include "compiler/dialect/lexer.hpp"

using namespace lockstep::detail::dialect;

namespace {

// The tokens with nothing between them, or the first error.
std::string translated(const std::string& text, const Repairs& repairs = {}) {
  const Tokens tokens = lex(text);
  const Edits edits = translate(tokens, repairs);
  if (!edits.errors().empty()) return "error: " + edits.errors().begin()->second;
  std::string result;
  edits.apply({0, tokens.size()}, [&](size_t index, std::string_view added) {
    const Tokens pieces = lex(added.empty() ? tokens[index] : added);
    for (size_t i = 0; i < pieces.size(); ++i) result += pieces[i];
  });
  return result;
}

bool holds(const std::string& text, const std::string& piece) { return text.find(piece) != std::string::npos; }

}  // namespace

TEST_CASE("plain C++ is left alone") {
  for (const char* text : {"a=\"k<<<1, 1>>>() __global__\";", "b=R\"x(k<<<1, 1>>>() )\" )x\";", "v<v<v<int>>>c;",
                           "S&operator<<<T>(S&,T&);", "__attribute__((__noinline__))"}) {
    CHECK(translated(text) == text);
  }
}

TEST_CASE("a launch becomes a configuration and a call, whatever names the kernel") {
  for (const std::string kernel : {"k", "::a::k<T<int>>", "(*table[i])", "object->kernel", "pick(1)"}) {
    CHECK(translated("if (x) " + kernel + "<<<f<2>(), 8 >> 1>>>(a, b);") ==
          "if(x)(::lockstep::detail::Chevrons(f<2>(),8>>1)," + kernel + "(a,b));");
  }
}

TEST_CASE("a broken launch is an error") {
  CHECK(holds(translated("void f() { k<<<1, 1>>>; }"), "error: expected '>>>(arguments)'"));
  CHECK(holds(translated("void f() { <<<1, 1>>>(); }"), "error: expected a kernel"));
}

TEST_CASE("a lambda's qualifier goes after its parameters") {
  CHECK(translated("[=] __device__ (int i) {}") == "[=](inti)__attribute__((annotate(\"__device__\"))){}");
  CHECK(translated("[] __host__ {}") == "[]()__attribute__((annotate(\"__host__\"))){}");
}

TEST_CASE("damaged source, with repairs at any place, gives tokens or an error and nothing else") {
  const std::string program = R"cuda(
    template <class T, int> [[maybe_unused]] __global__ void add(T* x, int n) {
      extern __shared__ alignas(8) T dynamic[];
      __shared__ union { int tile[4][4]; float flag; };
      struct { int a; } __shared__ pair;
      int rows[n][2] = {{0}}, (*row)[n] = (int (*)[n])x;
    }
    int main() { add<float, 2><<<dim3(1, 2), (8 >> 1)>>>([] __device__ (int) {}, 3); })cuda";
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp)
  int refused = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text = program;
    for (int cut = 0; cut <= trial % 3; ++cut) text.erase(random() % text.size(), 1 + random() % 12);
    const auto repair = static_cast<Repair>(random() % (static_cast<unsigned>(Repair::void_pointer_end) + 1));
    refused += holds(translated(text, {{repair, random() % lex(text).size()}}), "error: ");
  }
  CHECK(refused > 100);
  CHECK(refused < 1500);
}

TEST_CASE("spaced launch brackets are joined for clang, in macros too") {
  CHECK(holds(join_launch_brackets("k << <1, 2>> >(x);").value_or(""), "<<<"));
  CHECK(holds(join_launch_brackets("#define GO(k) k<< <1, 2 >> > ()\n").value_or(""), ">>>"));
  CHECK_FALSE(join_launch_brackets("k<<<1, 2>>>(x); // k << <1, 2>> >(x)").has_value());
}
