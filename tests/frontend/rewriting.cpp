// The front end on its own. What its output does when it runs is tested by the recorded cases.
#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <string>

#include "compiler/frontend/rewrite.hpp"
#include "compiler/rewriter/launches.hpp"

using lockstep::detail::frontend::rewrite;
using lockstep::detail::rewriter::join_launch_brackets;
using lockstep::detail::rewriter::SourceError;

namespace {

const std::string program = R"cuda(# 1 "app.cu"
template <class T, int>
__global__ void __launch_bounds__(64)
add(T* __restrict__ x,
    int) {
  extern __shared__ T dynamic[];
  __shared__ int tile[4][4], flag;
#pragma unroll 4
  for (int i = 0; i < 4; ++i) printf("%d <<< \" >>>\n", i);
}
__device__ __managed__ int counter = 1'000;
int main() {
  add<float, 2>
      <<<dim3(1, 2),
         (8 >> 1)>>>(nullptr,
                     3);
})cuda";

bool holds(const std::string& text, const std::string& piece) { return text.find(piece) != std::string::npos; }

std::string error_of(const std::string& text) {
  try {
    rewrite("# 7 \"my file.cu\"\n" + text);
  } catch (const SourceError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace

TEST_CASE("every line stays where it was") {
  const std::string result = rewrite(program);
  CHECK(std::count(result.begin(), result.end(), '\n') == std::count(program.begin(), program.end(), '\n'));
  const auto line_of = [](const std::string& text, const char* piece) {
    return std::count(text.begin(), text.begin() + text.find(piece), '\n');
  };
  for (const char* piece : {"tile[4][4]", "for (int i", "int main", "(8 >> 1)", "  3)"}) {
    CHECK(line_of(result, piece) == line_of(program, piece));
  }
}

TEST_CASE("plain C++ is left alone") {
  for (const char* text : {"const char* a = \"k<<<1, 1>>>() __global__\";", "auto b = R\"x(k<<<1, 1>>>() )\" )x\";",
                           "std::vector<std::vector<std::vector<int>>> c;", "friend S& operator<< <>(S&, const T&);",
                           "friend S& operator<<<T>(S&, const T&);", "int main() { printf(\"host\"); }"}) {
    CHECK(rewrite(text) == text);
  }
}

TEST_CASE("printf is redirected in device code only") {
  CHECK(holds(rewrite("__device__ void f() { std::printf(\"a\"); }"), "device_printf"));
  CHECK(holds(rewrite("__host__ __device__ void f() { if (1) printf(\"a\"); }"), "device_printf"));
  CHECK_FALSE(holds(rewrite("__device__ void f(Log log) { log.printf(\"a\"); }"), "device_printf"));
  CHECK_FALSE(holds(rewrite("__device__ void f(); void g() { printf(\"a\"); }"), "device_printf"));
}

TEST_CASE("a device variable's name is wrapped where it means the variable, and nowhere else") {
  // In each text, @ stands before the uses.
  for (const std::string marked : {
           "__device__ int f(int a) { if (a & @x) return a * @x; else @x = 1; g(a, @x); return a < 1 && a > @x; }",
           "__device__ void f(int a) { int b[] = {a * @x, @x}, c = @x; for (; a * @x;) a = a ? a : a * @x; }",
           "__device__ void f() { { float a = 1, *x = &a; *x = 2; } @x = 3; for (V<int> x : v) g(x); *&@x = 4; }",
           "__device__ int f(const T& x) { return x + @::x; } __device__ int g(int a = @x) { return s.x + p->x; }",
           "__device__ void f() { [](T* x) { x++; }(&@x); [x = 1] { x; }; @x++; auto [x, y] = p; x++; }",
           "struct S { __device__ S() : x(1) {} __device__ int f() { return x; } int x; };",
           "struct S { __device__ S() : a(b * @x) {} int a; };",
           "template <class T, int x> __device__ int f() { return x; }",
           "__device__ int f() { { enum : int { a, x = 2 }; int b[x]; } enum class E { x, a = x }; return @x; }",
           "__device__ void f() { decltype(x) a; g<&x>(); static constexpr int* p = &x; T::x; goto x; x: ; }",
           "namespace n { struct x; __device__ void f(x* a) { g((x*)a); } } int host() { return x; }",
           "namespace n { __constant__ int y; } using namespace n; __device__ int f() { return @y + @n::y + m::y; }",
           "__device__ const int c = 1; __managed__ int m; __device__ void f() { float (*x)[c] = g(m); x++; }",
       }) {
    std::string text = marked;
    text.erase(std::remove(text.begin(), text.end(), '@'), text.end());
    std::string found = rewrite("__device__ int x;\n" + text);
    const std::string wrapper = " ::lockstep::detail::on_device(";
    for (size_t at = found.find(wrapper); at != std::string::npos; at = found.find(wrapper)) {
      found.erase(found.find(')', at), 1).replace(at, wrapper.size(), "@");
    }
    // Each use with the text that follows it.
    const auto uses = [](const std::string& code) {
      std::string list;
      for (size_t at = code.find('@'); at != std::string::npos; at = code.find('@', at + 1)) list += code.substr(at, 5);
      return list;
    };
    CAPTURE(found);
    CHECK(uses(found) == uses(marked));
  }
}

TEST_CASE("an error names the user's file and line") {
  const auto check = [](const char* text, const char* place, const char* cause) {
    const std::string error = error_of(text);
    CAPTURE(error);
    CHECK(error.rfind(place, 0) == 0);
    CHECK(holds(error, cause));
  };
  check("void f() {\nk<<<1, 1>>>; }", "my file.cu:8:", "'>>>(arguments)'");
  check("void f() { <<<1, 1>>>(); }", "my file.cu:7:", "expected a kernel");
  check("\n\n__global__ int k() { return 1; }", "my file.cu:9:", "must return void");
  check("__global__ void k() {\n__shared__ int x = 0; }", "my file.cu:8:", "cannot have an initialiser");
  check("__global__ void k() { k<<<1, 1>>>(); }", "my file.cu:7:", "dynamic parallelism");
  check("__global__ void k() {", "my file.cu:7:", "has no partner");
}

TEST_CASE("damaged source gives text or a source error, and nothing else") {
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp)
  int refused = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text = program;
    for (int cut = 0; cut <= trial % 3; ++cut) text.erase(random() % text.size(), 1 + random() % 12);
    try {
      rewrite(text);
    } catch (const SourceError&) {
      ++refused;
    }
  }
  CHECK(refused > 300);
  CHECK(refused < 2900);
}

TEST_CASE("spaced launch brackets are joined for clang, in macros too") {
  CHECK(holds(join_launch_brackets("k << <1, 2>> >(x);").value_or(""), "<<<"));
  CHECK(holds(join_launch_brackets("#define GO(k) k<< <1, 2 >> > ()\n").value_or(""), ">>>"));
  CHECK_FALSE(join_launch_brackets("k<<<1, 2>>>(x); // k << <1, 2>> >(x)").has_value());
}
