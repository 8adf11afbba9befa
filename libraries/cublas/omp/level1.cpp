// Operations on vectors. They go by chunks of a fixed length, so that a sum does not depend on the number of threads.
#include <array>
#include <limits>
#include <numeric>

#include "access.hpp"
#include "fortran.hpp"

namespace lockstep::detail::cublas {
namespace {

constexpr int64_t chunk_length = 4096;

int64_t chunks_of(const Vector& x) { return (x.size + chunk_length - 1) / chunk_length; }

Vector chunk(const Vector& x, int64_t index) {
  const int64_t first = index * chunk_length;
  return stretch(x, first, static_cast<int>(std::min(chunk_length, x.size - first)));
}

struct Operand {
  const char* name;
  Use use;
  Vector vector;
};

// Gives `body` the index of each chunk, and that chunk of each operand as neighbouring elements of a standard type.
void for_chunks(Work& work, std::initializer_list<Operand> operands,
                const std::function<void(int64_t, const Vector&, const Vector&)>& body) {
  const Operand &x = *operands.begin(), &y = *std::rbegin(operands);
  bool is_ordered = false;
  for (const Operand& operand : operands) {
    take(work, operand.use, operand.name, operand.vector);
    is_ordered |= operand.use != Use::reads && operand.vector.increment == 0;
  }
  const cudaDataType type = is_half(x.vector.type) ? CUDA_R_32F : x.vector.type;
  share(work, chunks_of(x.vector), is_ordered ? 0 : x.vector.size, [&](int64_t first, int64_t end) {
    Buffer x_buffer, y_buffer;
    for (int64_t i = first; i < end; ++i) {
      const Vector x_chunk = chunk(x.vector, i), y_chunk = chunk(y.vector, i);
      const Vector x_plain = x_buffer.as(type, x_chunk), y_plain = &x == &y ? x_plain : y_buffer.as(type, y_chunk);
      body(i, x_plain, y_plain);
      if (x.use != Use::reads && x_plain.first != x_chunk.first) convert(x_plain, x_chunk);
      if (&x != &y && y.use != Use::reads && y_plain.first != y_chunk.first) convert(y_plain, y_chunk);
    }
  });
}

// A result in host memory is there when the call returns.
void queue_result(const Context& context, const Array& result, const std::function<Number(Work&)>& compute) {
  const bool on_device = context.has_device_scalars();
  (on_device ? queue : queue_and_wait)(context.stream, [=](Work& work) {
    const Number value = compute(work);
    if (on_device) take(work, Use::writes, "result", Vector(result, 1, 1));
    write_number(result.first, result.type, value);
  });
}

// Of `term` over all real and imaginary parts. Separate sums let the compiler use vector instructions.
template <class Real, class Term>
double sum_parts(const Vector& x, Term term) {
  constexpr int lanes = 8;
  const auto* parts = static_cast<const Real*>(x.first);
  const int count = is_complex(x.type) ? 2 * x.size : x.size;
  std::array<double, lanes> sums = {};
  int i = 0;
  for (; i + lanes <= count; i += lanes)
    for (int lane = 0; lane < lanes; ++lane) sums[lane] += term(parts[i + lane]);
  for (; i < count; ++i) sums[0] += term(parts[i]);
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

template <class Term>
double sum(const Vector& x, Term term) {
  return real_of(x.type) == CUDA_R_32F ? sum_parts<float>(x, term) : sum_parts<double>(x, term);
}

// Squares that overflow or vanish are summed again, scaled by a power of two.
double norm_of(const Vector& x) {
  const auto scaled = [&](double scale) {
    return std::sqrt(sum(x, [=](double part) { return (part * scale) * (part * scale); })) / scale;
  };
  const double plain = scaled(1);
  if (std::isinf(plain)) return scaled(0x1p-600);
  return plain < 0x1p-450 ? scaled(0x1p600) : plain;
}

struct Candidate {
  double merit = -std::numeric_limits<double>::infinity();
  int64_t index = 0;
};

// The first element whose magnitude, times `sign`, is the greatest.
int64_t find_extreme(Work& work, const Vector& x, double sign) {
  std::vector<Candidate> best(chunks_of(x));
  for_chunks(work, {{"x", Use::reads, x}}, [&](int64_t index, const Vector& part, const Vector&) {
    with_type(part.type, [&](auto zero) {
      const auto* values = static_cast<const decltype(zero)*>(part.first);
      Candidate found;
      for (int i = 0; i < part.size; ++i) {
        const double merit = sign * (std::abs(std::real(values[i])) + std::abs(std::imag(values[i])));
        if (merit > found.merit) found = {merit, index * chunk_length + i};
      }
      best[index] = found;
    });
  });
  return std::max_element(best.begin(), best.end(), [](Candidate a, Candidate b) { return a.merit < b.merit; })->index;
}

// Multiplies each pair of elements by the 2 by 2 matrix `h`, which is stored by columns.
void transform_pairs(Work& work, const Vector& x, const Vector& y, const std::array<Number, 4>& h) {
  for_chunks(work, {{"x", Use::updates, x}, {"y", Use::updates, y}}, [&](int64_t, const Vector& u, const Vector& v) {
    with_type(u.type, [&](auto zero) {
      using T = decltype(zero);
      const T h11 = as<T>(h[0]), h21 = as<T>(h[1]), h12 = as<T>(h[2]), h22 = as<T>(h[3]);
      T *first = static_cast<T*>(u.first), *second = static_cast<T*>(v.first);
      for (int i = 0; i < u.size; ++i) {
        const T old = first[i];
        first[i] = h11 * old + h12 * second[i];
        second[i] = h21 * old + h22 * second[i];
      }
    });
  });
}

// For the functions whose operands are all scalars. In host memory those are computed at once.
void run_on_scalars(const Context& context, const std::vector<Operand>& operands, const std::function<void()>& body) {
  if (!context.has_device_scalars()) return body();
  queue(context.stream, [=](Work& work) {
    for (const Operand& operand : operands) take(work, operand.use, operand.name, operand.vector);
    body();
  });
}

}  // namespace

void backend::reduce(const Context& context, Reduction reduction, const Vector& x, const Array& result) {
  queue_result(context, result, [=](Work& work) -> Number {
    if (reduction == Reduction::largest || reduction == Reduction::smallest)
      return static_cast<double>(1 + find_extreme(work, x, reduction == Reduction::largest ? 1 : -1));
    std::vector<double> partial(chunks_of(x));
    const bool is_norm = reduction == Reduction::norm;
    for_chunks(work, {{"x", Use::reads, x}}, [&](int64_t i, const Vector& part, const Vector&) {
      partial[i] = is_norm ? norm_of(part) : sum(part, [](double value) { return std::abs(value); });
    });
    if (is_norm) return norm_of({partial.data(), static_cast<int>(partial.size()), 1});
    return std::accumulate(partial.begin(), partial.end(), 0.0);
  });
}

void backend::dot(const Context& context, Conjugate conjugate, const Vector& x, const Vector& y, const Array& result) {
  queue_result(context, result, [=](Work& work) {
    std::vector<Number> partial(chunks_of(x));
    const Operation operation = conjugate == Conjugate::yes ? CUBLAS_OP_C : CUBLAS_OP_T;
    for_chunks(work, {{"x", Use::reads, x}, {"y", Use::reads, y}}, [&](int64_t i, const Vector& u, const Vector& v) {
      // As the product of a matrix with one column, which is a subroutine.
      const Typed one(1, u.type);
      Number product = 0;
      fortran(routine::gemv(u.type), operation, u.size, 1, one, u.first, u.size, v.first, 1, one, &product, 1);
      partial[i] = read_number(&product, u.type);
    });
    return std::accumulate(partial.begin(), partial.end(), Number());
  });
}

void backend::axpy(const Context& context, const Array& alpha, const Vector& x, const Vector& y) {
  queue_scaled(context, alpha, [=](Work& work, Number factor) {
    if (factor == 0.0) return;
    for_chunks(work, {{"x", Use::reads, x}, {"y", Use::updates, y}}, [&](int64_t, const Vector& u, const Vector& v) {
      fortran(routine::axpy(u.type), u.size, Typed(factor, u.type), u.first, 1, v.first, 1);
    });
  });
}

// Libraries differ on whether their scal keeps a NaN that it multiplies by zero.
void backend::scal(const Context& context, const Array& alpha, const Vector& x) {
  queue_scaled(context, alpha, [=](Work& work, Number factor) {
    for_chunks(work, {{"x", Use::updates, x}}, [&](int64_t, const Vector& part, const Vector&) {
      const int count = is_complex(part.type) == is_complex(alpha.type) ? part.size : 2 * part.size;
      with_type(alpha.type, [&](auto zero) {
        using T = decltype(zero);
        const T scale = as<T>(factor);
        for (int i = 0; i < count; ++i) static_cast<T*>(part.first)[i] *= scale;
      });
    });
  });
}

void backend::copy(const Context& context, const Vector& x, const Vector& y) {
  queue(context.stream, [=](Work& work) {
    for_chunks(work, {{"x", Use::reads, x}, {"y", Use::writes, y}},
               [](int64_t, const Vector& u, const Vector& v) { convert(u, v); });
  });
}

void backend::swap(const Context& context, const Vector& x, const Vector& y) {
  queue(context.stream, [=](Work& work) {
    for_chunks(work, {{"x", Use::updates, x}, {"y", Use::updates, y}}, [](int64_t, const Vector& u, const Vector& v) {
      std::swap_ranges(static_cast<char*>(u.first), static_cast<char*>(u.at(u.size)), static_cast<char*>(v.first));
    });
  });
}

void backend::rot(const Context& context, const Vector& x, const Vector& y, const Array& c, const Array& s) {
  queue(context.stream, [=, get_c = Scalar(context, "c", c), get_s = Scalar(context, "s", s)](Work& work) {
    const Number cosine = get_c(work), sine = get_s(work);
    transform_pairs(work, x, y, {cosine, -std::conj(sine), sine, cosine});
  });
}

void backend::rotm(const Context& context, const Vector& x, const Vector& y, const Array& param) {
  std::vector<Scalar> get;
  get.reserve(5);
  for (int i = 0; i < 5; ++i) get.emplace_back(context, "param", Array(param.at(i), param.type));
  queue(context.stream, [=](Work& work) {
    // The flag says which entries of the matrix are implied.
    const double flag = get[0](work).real();
    if (flag == -2) return;
    if (flag < 0) return transform_pairs(work, x, y, {get[1](work), get[2](work), get[3](work), get[4](work)});
    if (flag == 0) return transform_pairs(work, x, y, {1, get[2](work), get[3](work), 1});
    transform_pairs(work, x, y, {get[1](work), -1, 1, get[4](work)});
  });
}

void backend::rotg(const Context& context, const Array& a, const Array& b, const Array& c, const Array& s) {
  run_on_scalars(context,
                 {{"a", Use::updates, {a, 1, 1}},
                  {"b", Use::updates, {b, 1, 1}},
                  {"c", Use::writes, {c, 1, 1}},
                  {"s", Use::writes, {s, 1, 1}}},
                 [=] { fortran(routine::rotg(a.type), a.first, b.first, c.first, s.first); });
}

void backend::rotmg(const Context& context, const Array& d1, const Array& d2, const Array& x1, const Array& y1,
                    const Array& param) {
  Routine* const called = d1.type == CUDA_R_32F ? routine::srotmg_ : routine::drotmg_;
  run_on_scalars(context,
                 {{"d1", Use::updates, {d1, 1, 1}},
                  {"d2", Use::updates, {d2, 1, 1}},
                  {"x1", Use::updates, {x1, 1, 1}},
                  {"y1", Use::reads, {y1, 1, 1}},
                  {"param", Use::writes, {param, 5, 1}}},
                 [=] { fortran(called, d1.first, d2.first, x1.first, y1.first, param.first); });
}

}  // namespace lockstep::detail::cublas
