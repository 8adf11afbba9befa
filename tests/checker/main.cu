// Runs one planted bug, or its twin.
#include <stdio.h>
#include <string.h>

#include "planted.hpp"

static Case* first_case = nullptr;
static Case** end_of_cases = &first_case;
static bool judging = false;
static bool failed = false;

Case::Case(const char* name, void (*run)(bool bug)) : name(name), run(run) {
  *end_of_cases = this;
  end_of_cases = &next;
}

void expect(bool holds, const char* what) {
  if (holds || !judging || failed) return;
  fprintf(stderr, "the twin expected that %s\n", what);
  failed = true;
}

void finish() {
  expect(cudaGetLastError() == cudaSuccess, "no call has failed");
  expect(cudaDeviceSynchronize() == cudaSuccess, "the kernels end well");
}

int main(int argc, char** argv) {
  const auto given = [&](int index, const char* word) { return index < argc && strcmp(argv[index], word) == 0; };
  if (given(1, "--list")) {
    for (const Case* each = first_case; each; each = each->next) puts(each->name);
    return 0;
  }
  judging = given(2, "twin");
  for (const Case* each = first_case; each; each = each->next) {
    if (!given(1, each->name) || !(judging || given(2, "bug"))) continue;
    each->run(!judging);
    if (judging) finish();
    // compute-sanitizer counts leaks when the context ends.
    if (given(3, "--reset")) cudaDeviceReset();
    return failed ? 1 : 0;
  }
  fprintf(stderr, "usage: %s NAME bug|twin [--reset], with a NAME that --list prints\n", argv[0]);
  return 2;
}
