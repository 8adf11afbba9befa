// The complex transform of one line, which finds its lanes and its threads' shares within that line.
#pragma once

#include "../scratch.hpp"
#include "tables.hpp"

namespace lockstep::detail::cufft {

// A thread's room for one group of lines.
template <class Real>
Real* buffer_of_thread(size_t points) {
  thread_local Scratch scratch;
  return scratch.at_least<Real>(points * 2 * Kernels<Real>::lanes());
}

// The four-step algorithm, for a length without large prime factors. It has read all the input before it writes.
template <class Real>
class FourSteps {
 public:
  explicit FourSteps(size_t length) : height_(best_height(length)), column_(height_), row_(length / height_) {
    const Roots roots(length);
    column_groups_ = divide_up(length / height_, lanes_);
    group_twiddles_.reserve(column_groups_ * height_);
    for (size_t group = 0; group < column_groups_; ++group) {
      for (size_t row = 0; row < height_; ++row) group_twiddles_.push_back(roots.power<Real>(group * lanes_ * row));
    }
    for (size_t row = 0; row < height_; ++row) {
      for (size_t lane = 0; lane < lanes_; ++lane) lane_twiddles_.push_back(roots.power<Real>(lane * row).real);
      for (size_t lane = 0; lane < lanes_; ++lane) lane_twiddles_.push_back(roots.power<Real>(lane * row).imaginary);
    }
  }

  // The reals that `run` needs at `middle`. They are a whole number of vectors.
  size_t room() const { return divide_up(height_, lanes_) * column_groups_ * 2 * lanes_ * lanes_; }

  void run(const Points<Real>& input, const Points<Real>& output, Real* middle, libraries::Work* work) const {
    const Matrix<Real> matrix{column_.stages(), row_.stages(), group_twiddles_.data(), lane_twiddles_.data()};
    share(work, column_groups_, [&](size_t first, size_t end) {
      Kernels<Real>::transform_columns(matrix, input, middle, buffer_of_thread<Real>(height_), first, end);
    });
    share(work, divide_up(height_, lanes_),
          [&](size_t first, size_t end) { Kernels<Real>::transform_rows(matrix, middle, output, first, end); });
  }

 private:
  // A square is best for the cache, but whole groups matter more.
  size_t best_height(size_t length) const {
    size_t best = 1;
    double least = HUGE_VAL;
    for (size_t height = 1; height <= length / height; ++height) {
      if (length % height != 0) continue;
      const size_t width = length / height;
      const double cost = static_cast<double>(divide_up(height, lanes_) * divide_up(width, lanes_)) *
                          (30 + std::log2(width) - std::log2(height));
      if (cost < least) best = height;
      least = std::min(least, cost);
    }
    return best;
  }

  const size_t lanes_ = Kernels<Real>::lanes();
  size_t height_, column_groups_;
  StageTables<Real> column_, row_;
  std::vector<Complex<Real>> group_twiddles_;
  std::vector<Real> lane_twiddles_;
};

// Bluestein's algorithm multiplies by the chirp, convolves with its conjugate, and multiplies by it again.
template <class Real>
struct Convolution {
  // Both stay empty for a length that needs no convolution.
  explicit Convolution(size_t length) {
    const size_t padded = staged_length(length);
    if (padded == length) return;
    const Roots roots(2 * length);
    chirp.resize(length);
    filter.resize(padded);
    for (size_t k = 0, square = 0; k < length; square = (square + 2 * k + 1) % (2 * length), ++k) {
      chirp[k] = roots.power<Real>(square);
      filter[k] = conjugate(chirp[k]);
      if (k > 0) filter[padded - k] = filter[k];
    }
    const FourSteps<Real> steps(padded);
    steps.run({&filter[0].real}, {&filter[0].real}, Scratch().at_least<Real>(steps.room()), nullptr);
    for (Complex<Real>& point : filter) point = scaled(point, 1 / static_cast<Real>(padded));
  }

  std::vector<Complex<Real>> chirp;
  std::vector<Complex<Real>> filter;  // The conjugate's spectrum, with the scale of the transform back.
};

// Calls `body` for blocks of the indices below `count`. They are the same blocks with any number of threads.
template <class Body>
void share_blocks(libraries::Work* work, size_t count, const Body& body) {
  constexpr size_t block = 4096;
  share(work, divide_up(count, block), [&](size_t first, size_t end) {
    for (size_t each = first; each < end; ++each) body(each * block, std::min(count, (each + 1) * block));
  });
}

template <class Real, class Function>
void fill_points(const Points<Real>& points, size_t count, libraries::Work* work, const Function& value_at) {
  share_blocks(work, count, [&](size_t first, size_t end) {
    for (size_t k = first; k < end; ++k) set(points, k, value_at(k));
  });
}

// For any length.
template <class Real>
class LongLine {
 public:
  explicit LongLine(size_t length) : convolution_(length), steps_(staged_length(length)) {}

  size_t room() const { return steps_.room() + 2 * convolution_.filter.size(); }

  void run(const Points<Real>& input, const Points<Real>& output, Real* room, libraries::Work* work) const {
    const std::vector<Complex<Real>>&chirp = convolution_.chirp, &filter = convolution_.filter;
    if (chirp.empty()) return steps_.run(input, output, room, work);
    const Points<Real> padded{room + steps_.room()};
    fill_points(padded, filter.size(), work,
                [&](size_t k) { return k < chirp.size() ? get(input, k) * chirp[k] : Complex<Real>{}; });
    steps_.run(padded, padded, room, work);
    fill_points(padded, filter.size(), work, [&](size_t k) { return conjugate(get(padded, k) * filter[k]); });
    steps_.run(padded, padded, room, work);
    fill_points(output, chirp.size(), work, [&](size_t k) { return conjugate(get(padded, k)) * chirp[k]; });
  }

 private:
  Convolution<Real> convolution_;
  FourSteps<Real> steps_;
};

}  // namespace lockstep::detail::cufft
