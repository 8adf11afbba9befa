// What the merging of a file's two sides keeps, refuses and warns of. tests/porting runs its results.
#include "compiler/frontend/sides.hpp"

#include <doctest/doctest.h>

#include <string>

#include "compiler/rewriter/source.hpp"

namespace {

std::string merged(const std::string& host, const std::string& device) {
  const std::string marker = "# 7 \"my file.cu\"\n";
  try {
    return lockstep::detail::frontend::merge_sides(marker + host, marker + device);
  } catch (const lockstep::detail::rewriter::SourceError& error) {
    return error.what();
  }
}

size_t count(const std::string& text, const std::string& piece) {
  size_t found = 0;
  for (size_t at = text.find(piece); at != std::string::npos; at = text.find(piece, at + 1)) ++found;
  return found;
}

}  // namespace

TEST_CASE("a header that one side includes sooner stands once, at the sooner place") {
  const std::string header = "\n# 1 \"h\" 1\n#pragma pack(1)\nstruct Shared {};\n# 9 \"my file.cu\" 2\n";
  const std::string body = "int a; int b; int c; int d;";
  for (const std::string& text : {merged(header + body, body + header), merged(body + header, header + body)}) {
    CHECK(count(text, "struct Shared") == 1);
    CHECK(count(text, "#pragma pack") == 1);
    CHECK(text.find("#pragma pack") < text.find("struct Shared"));
  }
  CHECK(merged(header + "Shared on_host;" + body, body + header).find("Shared on_host") >
        merged(header + "Shared on_host;" + body, body + header).find("struct Shared"));
}

TEST_CASE("what cannot be merged is refused at its line") {
  CHECK(count(merged("\nstruct S { int x; };", "\nstruct S { long x; };"), "my file.cu:8: error: this member") == 1);
  CHECK(count(merged("struct S { __host__ __device__ S() : x(1) {} int x; };",
                     "struct S { __host__ __device__ S() : x(2) {} int x; };"),
              "my file.cu:7: error: these initialisers change") == 1);
}

TEST_CASE("a specialisation or an overload of one side gets a warning") {
  const std::string shared = "template <class T> struct V {}; __host__ __device__ int f(int) { return 0; }";
  CHECK(count(merged(shared + "template <> struct V<int> {};", shared), "#pragma GCC warning") == 1);
  CHECK(count(merged(shared, shared + "__device__ int f(float) { return 1; }"), "#pragma GCC warning") == 1);
  CHECK(count(merged(shared, shared + "__device__ int g(float) { return 1; }"), "#pragma GCC warning") == 0);
}
