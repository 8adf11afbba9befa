// cuRAND's device API. The digests are of what an H100 gives.
#include <curand_kernel.h>

#include "arrays.hpp"
#include "box_muller.hpp"
#include "digest.hpp"

namespace {

using Philox = curandStatePhilox4_32_10_t;

constexpr int threads = 64;
constexpr int slots = 32;

static_assert(sizeof(curandState) == 48 && sizeof(curandStateMRG32k3a_t) == 48);
static_assert(sizeof(Philox) == 64 && alignof(Philox) == 16);

// Thread t gets numbers of t bits, so that together they reach every digit of the jumps.
__device__ unsigned long long number(int salt) {
  return (0x9e3779b97f4a7c15 * (threadIdx.x * 8 + salt) >> 1) >> (63 - threadIdx.x);
}

// Each thread appends to a row of its own. A double holds every result exactly.
struct Row {
  double* next;

  __device__ explicit Row(double* rows) : next(rows + threadIdx.x * slots) {}
  __device__ void add(double value) { *next++ = value; }
  template <class Vector>
  __device__ void add2(Vector vector) {
    add(vector.x), add(vector.y);
  }
  template <class Vector>
  __device__ void add4(Vector vector) {
    add2(vector), add(vector.z), add(vector.w);
  }
};

// MRG32k3a has only 2^51 subsequences.
template <class State>
__global__ void start(State* states) {
  const int spare_bits = std::is_same_v<State, curandStateMRG32k3a> ? 13 : 0;
  curand_init(number(1), number(2) >> spare_bits, number(3), &states[threadIdx.x]);
}

template <class State>
__global__ void draw_exactly(const State* states, double* rows) {
  State state = states[threadIdx.x];
  Row row(rows);
  row.add(curand(&state));
  row.add(curand_uniform(&state));
  row.add(curand_uniform_double(&state));
  skipahead_sequence(number(4), &state);
  if constexpr (std::is_same_v<State, curandStateMRG32k3a>) {
    skipahead_subsequence(number(5) >> 13, &state);
    row.add(state.s1[0]), row.add(state.s2[2]);
  } else if constexpr (std::is_same_v<State, Philox>) {
    row.add4(curand4(&state));
    row.add4(curand_uniform4(&state));
    row.add2(curand_uniform2_double(&state));
    row.add4(curand_uniform4_double(&state));
    row.add4(state.ctr), row.add4(state.output), row.add2(state.key), row.add(state.STATE);
  } else {
    row.add(state.d), row.add(state.v[0]);
  }
  row.add(curand(&state));
}

template <class State>
__global__ void skip_and_step(const State* states, unsigned* skipped, unsigned* stepped) {
  const unsigned count = threadIdx.x * 7;
  State state = states[threadIdx.x];
  skipahead(count, &state);
  skipped[threadIdx.x] = curand(&state);
  state = states[threadIdx.x];
  for (unsigned i = 0; i <= count; ++i) stepped[threadIdx.x] = curand(&state);
}

// A row gets 8 uniform numbers, the 8 normal numbers of their pairs, and the 8 log-normal ones with parameters 1 and
// 1/4.
template <class State>
__global__ void draw_floats(const State* states, double* rows) {
  State state = states[threadIdx.x];
  Row row(rows);
  for (int i = 0; i < 8; ++i) row.add(curand_uniform(&state));
  state = states[threadIdx.x];
  constexpr bool has_four = std::is_same_v<State, Philox>;
  for (int i = 0; i < (has_four ? 2 : 6); ++i) row.add(curand_normal(&state));
  if constexpr (has_four) row.add4(curand_normal4(&state));
  row.add2(curand_normal2(&state));
  state = states[threadIdx.x];
  for (int i = 0; i < (has_four ? 2 : 6); ++i) row.add(curand_log_normal(&state, 1, 0.25f));
  if constexpr (has_four) row.add4(curand_log_normal4(&state, 1, 0.25f));
  row.add2(curand_log_normal2(&state, 1, 0.25f));
}

template <class State>
__global__ void draw_doubles(const State* states, double* rows) {
  State state = states[threadIdx.x];
  Row row(rows);
  constexpr bool has_four = std::is_same_v<State, Philox>;
  for (int i = 0; i < 4; ++i) {
    if constexpr (has_four) {
      row.add2(curand_uniform2_double(&state));
    } else {
      row.add(curand_uniform_double(&state)), row.add(curand_uniform_double(&state));
    }
  }
  state = states[threadIdx.x];
  for (int i = 0; i < (has_four ? 2 : 6); ++i) row.add(curand_normal_double(&state));
  if constexpr (has_four) row.add4(curand_normal4_double(&state));
  row.add2(curand_normal2_double(&state));
  state = states[threadIdx.x];
  for (int i = 0; i < (has_four ? 2 : 6); ++i) row.add(curand_log_normal_double(&state, 1, 0.25));
  if constexpr (has_four) row.add4(curand_log_normal4_double(&state, 1, 0.25));
  row.add2(curand_log_normal2_double(&state, 1, 0.25));
}

template <class State>
__global__ void draw_counts(const State* states, double lambda, curandDiscreteDistribution_t prepared, double* rows) {
  State state = states[threadIdx.x];
  Row row(rows);
  for (int i = 0; i < 3; ++i) row.add(curand_discrete(&state, prepared)), row.add(curand_poisson(&state, lambda));
  if constexpr (std::is_same_v<State, Philox>) {
    row.add4(curand_discrete4(&state, prepared));
    row.add4(curand_poisson4(&state, lambda));
  }
  row.add(curand(&state));
}

template <class State>
std::vector<double> rows_of(void (*kernel)(const State*, double*), const DeviceArray<State>& states) {
  const DeviceArray<double> rows(threads * slots);
  kernel<<<1, threads>>>(states, rows);
  return rows.read();
}

template <class Real>
int count_wrong_normals(const std::vector<double>& rows) {
  int wrong = 0;
  for (const double* row = rows.data(); row != rows.data() + rows.size(); row += slots) {
    for (int i = 0; i < 8; ++i) {
      const double normal = box_muller(row[i & ~1], row[i | 1], i % 2 == 1);
      if (!is_close(static_cast<Real>(row[8 + i]), normal)) ++wrong;
      if (!is_close(static_cast<Real>(row[16 + i]), std::exp(1 + normal / 4))) ++wrong;
    }
  }
  return wrong;
}

template <class State>
void check_generator(uint32_t digest_of_numbers, uint32_t digest_of_counts) {
  const DeviceArray<State> states(threads);
  start<<<1, threads>>>(states.data());
  CHECK(digest_of(rows_of(draw_exactly<State>, states)) == digest_of_numbers);
  CHECK(count_wrong_normals<float>(rows_of(draw_floats<State>, states)) == 0);
  CHECK(count_wrong_normals<double>(rows_of(draw_doubles<State>, states)) == 0);

  const DeviceArray<unsigned> skipped(threads), stepped(threads);
  skip_and_step<State><<<1, threads>>>(states, skipped, stepped);
  CHECK(skipped.read() == stepped.read());

  // The means reach each method of both functions.
  Digest counts;
  for (const double lambda : {0.5, 40.0, 64.0, 150.0, 4001.0}) {
    curandDiscreteDistribution_t prepared = nullptr;
    REQUIRE(curandCreatePoissonDistribution(lambda, &prepared) == CURAND_STATUS_SUCCESS);
    const DeviceArray<double> rows(threads * slots);
    draw_counts<State><<<1, threads>>>(states, lambda, prepared, rows);
    counts.add(rows.read());
    CHECK(curandDestroyDistribution(prepared) == CURAND_STATUS_SUCCESS);
  }
  CHECK(counts.value == digest_of_counts);
}

}  // namespace

TEST_CASE("kernels get NVIDIA's numbers from XORWOW") { check_generator<curandState>(0x98957d8c, 0xea8ea30e); }

TEST_CASE("kernels get NVIDIA's numbers from MRG32k3a") {
  check_generator<curandStateMRG32k3a>(0xb582d8b3, 0x615faf3a);
}

TEST_CASE("kernels get NVIDIA's numbers from Philox") { check_generator<Philox>(0x9b4792b0, 0xb90313f7); }
