// Runs an epilogue on the CPU's threads.
#include "libraries/cublasLt/epilogue.hpp"

#include <mutex>

#include "libraries/cublas/omp/access.hpp"

namespace lockstep::detail::cublasLt {
namespace {

using cublas::take;
using cublas::Use;
using cublas::Vector;
using libraries::Work;

// Names the bytes of one member. Every order of tiles keeps four elements of a row together.
void take_member(Work& work, Use use, const char* name, Ordered a, int64_t member) {
  if (a.ld == 0) a.columns = 1;
  if (!a.is_tiled()) {
    take(work, use, name, a, member);
    return;
  }
  const Array first = cublas::member_of(work, name, Array(a), member);
  for (int i = 0; i < a.rows; ++i) {
    for (int64_t j = 0; j < a.columns; j += 4) {
      const auto length = static_cast<int>(std::min<int64_t>(4, a.columns - j));
      take(work, use, name, Vector({first.at(a.place(i, j)), a.type}, length, 1));
      if (!work.is_checked()) return;
    }
  }
}

// A single scalar in device memory is read once. Returns whether the scale may be other than zero.
bool resolve(Work& work, const char* name, Scale& scale, const Epilogue& epilogue) {
  if (scale.is_vector) {
    for (int member = 0; member < epilogue.count; ++member)
      take(work, Use::reads, name, Vector(scale.place, epilogue.d.height(), 1), member);
    return true;
  }
  if (scale.place.first != nullptr) {
    take(work, Use::reads, name, Vector(scale.place, 1, 1));
    scale = {scale()};
  }
  return scale.value != 0;
}

Epilogue resolved(Work& work, Epilogue epilogue) {
  const bool reads_a = resolve(work, "alpha", epilogue.alpha, epilogue),
             reads_c = resolve(work, "beta", epilogue.beta, epilogue);
  for (Scale* scale : {&epilogue.a_scale, &epilogue.b_scale, &epilogue.c_scale, &epilogue.d_scale})
    resolve(work, "scale", *scale, epilogue);
  const Use of_aux = epilogue.activation == Activation::gelu || epilogue.saves_mask() ? Use::writes : Use::reads;
  for (int member = 0; member < epilogue.count; ++member) {
    if (reads_a) take_member(work, Use::reads, "a", epilogue.a, member);
    if (reads_c) take_member(work, Use::reads, "c", epilogue.c, member);
    if (epilogue.bias.first != nullptr)
      take(work, Use::reads, "bias", Vector(epilogue.bias, epilogue.d.height(), 1), member);
    if (epilogue.aux.first != nullptr) take(work, of_aux, "aux", epilogue.aux, member);
    take_member(work, Use::writes, "d", epilogue.d, member);
  }
  if (epilogue.largest != nullptr) work.writes("amax", libraries::elements(epilogue.largest, 1));
  return epilogue;
}

}  // namespace

void run(cudaStream_t stream, const Epilogue& epilogue) {
  libraries::queue(stream, [=](Work& work) {
    constexpr double cost_of_element = 16;
    const Epilogue ready = resolved(work, epilogue);
    const Factor& d = ready.d;
    const int64_t lines = int64_t{d.columns} * ready.count;
    std::mutex mutex;
    float largest = 0;
    cublas::share(work, lines, cost_of_element * lines * d.rows, [&](int64_t first, int64_t end) {
      // The compiler can see that no store changes this copy.
      const Epilogue own = ready;
      float found = 0;
      for (int64_t line = first; line < end; ++line)
        found = std::max(found, own.compute(line / d.columns, line % d.columns, 0, d.rows));
      const std::lock_guard lock(mutex);
      largest = std::max(largest, found);
    });
    if (ready.largest != nullptr) *ready.largest = largest;
  });
}

void sum_rows(cudaStream_t stream, const Ordered& a, const Array& sums, int count) {
  libraries::queue(stream, [=](Work& work) {
    constexpr int height = 32;
    for (int member = 0; member < count; ++member) {
      take_member(work, Use::reads, "a", a, member);
      const Vector to = take(work, Use::writes, "bias", Vector(sums, a.height(), 1), member);
      cublas::share(work, (int64_t{a.height()} + height - 1) / height, 4.0 * a.rows * a.columns,
                    [&](int64_t first, int64_t end) {
                      for (int64_t row = first * height; row < end * height; row += height) {
                        const int64_t rows = std::min<int64_t>(height, a.height() - row);
                        double partial[height] = {};
                        for (int64_t j = 0; j < a.width(); ++j)
                          for (int i = 0; i < rows; ++i) partial[i] += element(a, member, row + i, j);
                        for (int i = 0; i < rows; ++i) store(to.first, to.type, row + i, partial[i]);
                      }
                    });
    }
  });
}

}  // namespace lockstep::detail::cublasLt
