// Runs pieces of PTX on the values of values.hpp, and prints each with a digest of its results. A program's argument
// names a file for the results themselves.
#pragma once

#include <cstdio>
#include <cstring>
#include <functional>
#include <vector>

#include "values.hpp"

constexpr unsigned operand_count = 3, block_threads = 128, most_results = 256;

struct alignas(16) Scratch {
  uint64_t words[2];
};

// A suite is one function for both sides. On the device it runs its pieces, and on the host it lists them.
struct Trial {
  const uint64_t* __restrict__ inputs;
  uint64_t* __restrict__ results;
  Scratch* global;  // The thread's own.

  template <class T>
  __device__ T input(Kind kind, unsigned operand) const {
    T value;
    memcpy(&value, inputs + (static_cast<unsigned>(kind) * operand_count + operand) * value_count, sizeof value);
    return value;
  }

  template <class T>
  __device__ void put(T value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof value);
    *results = bits;
    results += value_count;
  }
};

// Gives what a result adds to the digest. `operands` are those of its own kind.
using Judge = std::function<uint64_t(uint64_t result, const uint64_t* operands)>;

struct Piece {
  const char* text;  // Empty for a further result of the piece before.
  Kind kind;
  Judge judge;
};

inline std::vector<Piece> pieces;

// PTX does not say which NaN an operation on doubles gives.
inline Judge any_nan(Kind kind) {
  return [kind](uint64_t result, const uint64_t*) { return format_of(kind).is_nan(result) ? UINT64_MAX : result; };
}

// NOLINTBEGIN(bugprone-macro-parentheses): these paste types and statements.
#define TYPE_b16 unsigned short
#define TYPE_b32 unsigned
#define TYPE_b64 unsigned long long
#define TYPE_count unsigned
#define TYPE_f16 unsigned short
#define TYPE_bf16 unsigned short
#define TYPE_f16x2 unsigned
#define TYPE_bf16x2 unsigned
#define TYPE_f32 float
#define TYPE_f64 double
#define LETTER_b16 "h"
#define LETTER_b32 "r"
#define LETTER_b64 "l"
#define LETTER_count "r"
#define LETTER_f16 "h"
#define LETTER_bf16 "h"
#define LETTER_f16x2 "r"
#define LETTER_bf16x2 "r"
#define LETTER_f32 "f"
#define LETTER_f64 "d"
#define INPUT(kind, operand) t.input<TYPE_##kind>(Kind::kind, operand)
#define OPERAND(kind, operand) LETTER_##kind(INPUT(kind, operand))

// The statements leave the result in `d`.
#ifdef __CUDA_ARCH__
#define JUDGED(text, kind, judge, ...) \
  {                                    \
    TYPE_##kind d = 0;                 \
    __VA_ARGS__;                       \
    t.put(d);                          \
  }
#else
#define JUDGED(text, kind, judge, ...) pieces.push_back({text, Kind::kind, judge});
#endif
#define RESULT(text, kind, ...) JUDGED(text, kind, Kind::kind == Kind::f64 ? any_nan(Kind::f64) : nullptr, __VA_ARGS__)

// Each piece has some registers to work in.
#define SCOPED(text) "{ .reg .pred p, q; .reg .b16 h, k; .reg .b32 x, y, z, w; .reg .b64 l, m; " text " }"

// The text has the result as %0, and operands of the kinds A, B and C.
#define RUN(text, D, A, B, C) \
  asm volatile(SCOPED(text) : "=" LETTER_##D(d) : OPERAND(A, 0), OPERAND(B, 1), OPERAND(C, 2))
#define PIECE(text, D, A, B, C) RESULT(text, D, RUN(text, D, A, B, C))
#define UNARY(name, D, A) PIECE(name " %0, %1;", D, A, A, A)
#define BINARY(name, T) PIECE(name " %0, %1, %2;", T, T, T, T)
#define TERNARY(name, T) PIECE(name " %0, %1, %2, %3;", T, T, T, T)
#define SUITE(name) __host__ __device__ __forceinline__ void name([[maybe_unused]] Trial& t)
// NOLINTEND(bugprone-macro-parentheses)

template <void (*suite)(Trial&)>
__global__ void run_suite(const uint64_t* inputs, uint64_t* results, Scratch* scratch) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  Trial trial{inputs + thread, results + thread, scratch + thread};
  suite(trial);
}

class Trials {
 public:
  Trials(int argc, char** argv) : file_(argc > 1 ? std::fopen(argv[1], "wb") : nullptr) {
    std::mt19937_64 random(1);
    for (unsigned row = 0; row < static_cast<unsigned>(Kind::end) * operand_count; ++row) {
      for (unsigned i = 0; i < value_count; ++i) {
        inputs_.push_back(operand_value(static_cast<Kind>(row / operand_count), row % operand_count, i, random));
      }
    }
    write(inputs_);
    cudaMalloc(&device_inputs_, inputs_.size() * sizeof(uint64_t));
    cudaMalloc(&results_, sizeof(uint64_t) * most_results * value_count);
    cudaMalloc(&scratch_, value_count * sizeof(Scratch));
    cudaMemcpy(device_inputs_, inputs_.data(), inputs_.size() * sizeof(uint64_t), cudaMemcpyHostToDevice);
  }
  Trials(const Trials&) = delete;
  Trials& operator=(const Trials&) = delete;
  ~Trials() {
    cudaFree(device_inputs_), cudaFree(results_), cudaFree(scratch_);
    if (file_ != nullptr) std::fclose(file_);
  }

  template <void (*suite)(Trial&)>
  void run(unsigned dynamic_shared_bytes = 0) {
    Trial none{};
    pieces.clear();
    suite(none);
    if (pieces.size() > most_results) return void(std::puts("a suite has too many results"));
    run_suite<suite>
        <<<value_count / block_threads, block_threads, dynamic_shared_bytes>>>(device_inputs_, results_, scratch_);
    std::vector<uint64_t> results(pieces.size() * value_count);
    const cudaError_t status =
        cudaMemcpy(results.data(), results_, results.size() * sizeof(uint64_t), cudaMemcpyDeviceToHost);
    if (status != cudaSuccess) std::puts(cudaGetErrorName(status));
    write(results);
    for (size_t i = 0; i < pieces.size(); ++i) {
      const bool is_last = i + 1 == pieces.size() || *pieces[i + 1].text != 0;
      std::printf("%s %08x%s", pieces[i].text, digest(pieces[i], &results[i * value_count]), is_last ? "\n" : "");
    }
  }

 private:
  unsigned digest(const Piece& piece, const uint64_t* results) const {
    const uint64_t* first = &inputs_[static_cast<size_t>(piece.kind) * operand_count * value_count];
    uint64_t sum = 0;
    for (unsigned i = 0; i < value_count; ++i) {
      const uint64_t operands[] = {first[i], first[i + value_count]};
      sum = (sum ^ sum >> 29 ^ (piece.judge ? piece.judge(results[i], operands) : results[i])) * 0x9e3779b97f4a7c15;
    }
    return sum >> 32;
  }

  void write(const std::vector<uint64_t>& values) const {
    if (file_ != nullptr) std::fwrite(values.data(), sizeof(uint64_t), values.size(), file_);
  }

  std::FILE* file_;
  std::vector<uint64_t> inputs_;
  uint64_t *device_inputs_ = nullptr, *results_ = nullptr;
  Scratch* scratch_ = nullptr;
};
