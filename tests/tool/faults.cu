// Plants faults in a kernel and in its peer, and sees `verify` and `bench` catch them.
#include <doctest/doctest.h>

#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <sstream>
#include <thread>

#include "commands/commands.hpp"
#include "run/bench.hpp"
#include "run/timer.hpp"
#include "run/verify.hpp"

using namespace lockstep::detail::tool;

namespace {

enum class Fault { none, wrong_value, nan, past_end, before_start, copies_guard, unwritten, writes_input, bad_launch };

__global__ void negate_kernel(Fault fault, float nan, float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const bool is_last = i == n - 1;
  if (!is_last || fault != Fault::unwritten) y[i] = -x[i];
  if (!is_last) return;
  if (fault == Fault::wrong_value) y[i] = __int_as_float(__float_as_int(y[i]) ^ 1);
  if (fault == Fault::nan) y[i] = nan;
  if (fault == Fault::past_end) y[n + 1000] = 0;
  if (fault == Fault::before_start) y[-1] = 0;
  if (fault == Fault::copies_guard) y[n] = x[n];
  if (fault == Fault::writes_input) x[i] = 0;
}

void negate(Fault fault, const Array<float>& x, const Array<float>& y) {
  const int n = static_cast<int>(x.size());
  const int threads = fault == Fault::bad_launch ? 4096 : 128;
  negate_kernel<<<(n + 127) / 128, threads>>>(fault, std::numeric_limits<float>::quiet_NaN(), x.data(), y.data(), n);
}

// The fault shows from `first_faulty_size` on.
Case negation(Fault fault, std::size_t first_faulty_size = 300, Fault peer_fault = Fault::none) {
  const auto define = [=](Trial& trial) {
    const auto x = trial.input<float>("x", trial.size());
    const auto y = trial.output<float>("y", trial.size());
    trial.run = [=] { negate(x.size() >= first_faulty_size ? fault : Fault::none, x, y); };
    trial.expect(y, [=](std::size_t i) { return exactly(-x.initial(i)); });
    trial.bytes = 2 * trial.size() * sizeof(float);
    trial.make_peers = [=](Trial&) {
      return std::vector<Peer>{{"first", [=] { negate(peer_fault, x, y); }},
                               {"second", [=] { negate(Fault::none, x, y); }, Clock::host}};
    };
  };
  return {"test/negate/f32", define, {7, 300}, streaming};
}

bool contains(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

CaseResult bench(const Case& timed) {
  return bench_case(timed, 1, {1000}, true, [](const std::string&) {});
}

// A case whose "kernel" stores `value` on the host.
template <class T>
Outcome outcome_of(T value, Expected expected) {
  const auto define = [=](Trial& trial) {
    const auto result = trial.output<T>("result", 1, {Memory::host});
    trial.run = [=] { *result.data() = value; };
    trial.expect(result, [=](std::size_t) { return expected; });
  };
  return verify_case({"test/store", define, {1}}, 1).outcome;
}

}  // namespace

TEST_CASE("verify names each planted fault, and the next case is not blamed for it") {
  const std::pair<Fault, const char*> faults[] = {
      {Fault::wrong_value, "(1 of 300 wrong)"},
      {Fault::nan, "y[299] is nan"},
      {Fault::past_end, "y[1300] was written, past the end"},
      {Fault::before_start, "y[-1] was written, before the start"},
      {Fault::copies_guard, "y[300] was written, past the end"},
      {Fault::unwritten, "y[299] was never written"},
      {Fault::writes_input, "x[299] was written, but is an input"},
      {Fault::bad_launch, "a launch or call of the run"},
  };
  for (const auto& planted : faults) {
    std::ostringstream out;
    const int status = verify_command({negation(planted.first), negation(Fault::none)}, {}, out);
    const std::string text = out.str();
    CAPTURE(text);
    CHECK(status == exit_failed);
    CHECK(contains(text, "size 300: "));
    CHECK(contains(text, planted.second));
    CHECK(contains(text, "2 cases: 1 passed, 1 FAILED"));
  }
}

TEST_CASE("a fault is found beyond the first window of a long array") {
  Case long_case = negation(Fault::none);
  long_case.sizes = {(1 << 23) + 77};
  long_case.define = [](Trial& trial) {
    const auto y = trial.input_output<unsigned char>("y", trial.size());
    trial.run = [] {};
    trial.expect(y, [=](std::size_t i) { return exactly(y.initial(i) + (i == y.size() - 2 ? 1 : 0)); });
  };
  CHECK(contains(verify_case(long_case, 1).outcome.message, "y[8388683] is"));
}

TEST_CASE("errors are measured against the reference, and no bound admits NaN") {
  const Outcome close = outcome_of(4.0F, {4 + 0x3p-22L, 0x3p-22L});
  CHECK(close.passed);
  CHECK(close.errors.absolute == 0x3p-22);
  CHECK(close.errors.relative == 0x3p-22 / (4 + 0x3p-22));
  CHECK(close.errors.ulp == 1.5);
  CHECK_FALSE(outcome_of(4.0F, {4 + 0x3p-22L, 0x2p-22L}).passed);
  CHECK(outcome_of(1.0, {1 + 0x1p-54L, 1}).errors.ulp == 0.25);
  CHECK_FALSE(outcome_of(~std::uint64_t{0}, exactly(static_cast<Real>(~std::uint64_t{1}))).passed);

  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  CHECK(outcome_of(infinity, exactly(infinity)).passed);
  CHECK_FALSE(outcome_of(1.0, {2, infinity}).passed);
  CHECK_FALSE(outcome_of(nan, {nan, 1}).passed);
  CHECK(std::isnan(outcome_of(nan, {1, 1e300}).errors.ulp));
  CHECK(outcome_of(0.0F, exactly(0)).digest != outcome_of(-0.0F, exactly(0)).digest);
}

TEST_CASE("a case that leaves an output unchecked, or hides managed memory, fails") {
  const auto unchecked = [](Trial& trial) {
    trial.output<int>("y", 1);
    trial.run = [] {};
  };
  CHECK(contains(verify_case({"test/unchecked", unchecked, {1}}, 1).outcome.message, "y has 0 expectations"));
  const auto managed = [](Trial& trial) { trial.output<int>("y", 1, {Memory::managed}); };
  CHECK(contains(verify_case({"test/managed", managed, {1}}, 1).outcome.message, "uses_managed_memory"));
}

TEST_CASE("a correctly rounded subnormal is within the bound, and its neighbour is not") {
  const Real product = Real{1e-30F} * 1e-14F;
  const auto [value, bound] = rounded<float>(product, product, 1);
  const auto nearest = static_cast<float>(product);
  CHECK(std::abs(nearest - value) <= bound);
  CHECK(std::abs(std::nextafter(nearest, 1.F) - value) > bound);
}

TEST_CASE("a case marked as managed is skipped unless asked for") {
  Cases cases = {negation(Fault::none), negation(Fault::nan)};
  cases[1].name = "test/marked";
  cases[1].uses_managed_memory = true;
  RunOptions options;
  std::ostringstream out;
  CHECK(verify_command(cases, options, out) == exit_passed);
  CHECK(contains(out.str(), "1 passed, 1 skipped"));
  options.filters = {"marked"};
  CHECK_THROWS_WITH(verify_command(cases, options, out),
                    "every case that matches 'marked' uses managed memory; add --managed");
  options.managed = true;
  CHECK(verify_command(cases, options, out) == exit_failed);
}

TEST_CASE("bench times nothing that is wrong, even if only at the timed size") {
  for (const std::size_t first_faulty_size : {300, 1000}) {
    const CaseResult result = bench(negation(Fault::wrong_value, first_faulty_size));
    CHECK_FALSE(result.outcome.passed);
    CHECK(result.timings.empty());
  }
}

TEST_CASE("a wrong peer is not timed, and does not spoil the others") {
  for (const Fault fault : {Fault::unwritten, Fault::writes_input}) {
    const CaseResult result = bench(negation(Fault::none, 0, fault));
    CHECK(result.outcome.digest == verify_case(negation(Fault::none), 1).outcome.digest);
    const Timing& timing = result.timings.at(0);
    CHECK(timing.measurement.clock == "device");
    CHECK(timing.measurement.samples >= 5);
    CHECK(timing.measurement.bytes == 8000);
    CHECK_FALSE(timing.peers.at(0).passed);
    CHECK(timing.peers.at(0).measurement.samples == 0);
    CHECK(timing.peers.at(1).passed);
    CHECK(timing.peers.at(1).measurement.clock == "host");
  }
}

// The command refuses an emulated device.
TEST_CASE("bench fails on a wrong peer, and keeps its progress out of the table" *
          doctest::skip(std::getenv("LOCKSTEP_TEST_IS_EMULATED") != nullptr)) {
  std::ostringstream out;
  std::ostringstream terminal;
  RunOptions options;
  options.lengths = {1000};
  options.terminal = &terminal;
  CHECK(bench_command({negation(Fault::none, 0, Fault::nan)}, options, out) == exit_failed);
  CHECK(contains(out.str(), "first FAILED"));
  CHECK(contains(terminal.str(), "[1/1] test/negate/f32: timing"));
  CHECK_FALSE(contains(out.str(), "\r"));
}

TEST_CASE("the timer waits for a spinning thread") {
  std::atomic<bool> started{false};
  std::atomic<bool> finished{false};
  std::thread spinner([&] {
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(50);
    started = true;
    while (std::chrono::steady_clock::now() < end) continue;
    finished = true;
  });
  while (!started) std::this_thread::yield();
  CHECK(wait_for_idle_threads());
  CHECK(finished.load());
  spinner.join();
}
