// Levels 1 and 2 over hipBLAS.
#include "hipblas.hpp"
#include "libraries/cublas/scratch.hpp"

namespace lockstep::detail::cublas {
namespace {

// On a non-blocking stream, rocBLAS of ROCm 5.5 may hand the host a result before it has been computed. So `compute`
// always puts it in device memory, and the copy follows the stream.
template <class Compute>
void fetch_result(Context context, const Array& result, Compute compute) {
  Scratch scratch(context.stream);
  const Array on_device(scratch.allocate(size_of(result.type)), result.type);
  context.pointer_mode = CUBLAS_POINTER_MODE_DEVICE;
  compute(context, on_device);
  check(cudaMemcpyAsync(result.first, on_device.first, size_of(result.type), cudaMemcpyDefault, context.stream));
  check(cudaStreamSynchronize(context.stream));
}

}  // namespace

void backend::reduce(const Context& context, Reduction reduction, const Vector& x, const Array& result) {
  if (!context.has_device_scalars())
    return fetch_result(context, result,
                        [&](const Context& inner, const Array& to) { reduce(inner, reduction, x, to); });
  if (is_half(x.type))
    return call(context, hipblasNrm2Ex, x.size, x, x.type, x.increment, result, result.type, CUDA_R_32F);
  // hipBLAS writes the low half of a 64-bit index.
  if (result.type == CUDA_R_64I) check(cudaMemsetAsync(result.first, 0, sizeof(int64_t), context.stream));
  const auto run = [&](auto... family) { call(context, x.type, family_of(family...), x.size, x, x.increment, result); };
  switch (reduction) {
    case Reduction::largest: return run(hipblasIsamax, hipblasIdamax, hipblasIcamax, hipblasIzamax);
    case Reduction::smallest: return run(hipblasIsamin, hipblasIdamin, hipblasIcamin, hipblasIzamin);
    case Reduction::absolute_sum: return run(hipblasSasum, hipblasDasum, hipblasScasum, hipblasDzasum);
    case Reduction::norm: return run(hipblasSnrm2, hipblasDnrm2, hipblasScnrm2, hipblasDznrm2);
  }
}

void backend::dot(const Context& context, Conjugate conjugate, const Vector& x, const Vector& y, const Array& result) {
  if (!context.has_device_scalars())
    return fetch_result(context, result,
                        [&](const Context& inner, const Array& to) { dot(inner, conjugate, x, y, to); });
  if (is_half(x.type))
    return call(context, hipblasDotEx, x.size, x, x.type, x.increment, y, y.type, y.increment, result, result.type,
                CUDA_R_32F);
  call(context, x.type,
       conjugate == Conjugate::yes ? LOCKSTEP_MIXED_FAMILY(dot, dotc) : LOCKSTEP_MIXED_FAMILY(dot, dotu), x.size, x,
       x.increment, y, y.increment, result);
}

void backend::axpy(const Context& context, const Array& alpha, const Vector& x, const Vector& y) {
  call(context, hipblasAxpyEx, x.size, alpha, alpha.type, x, x.type, x.increment, y, y.type, y.increment, alpha.type);
}

void backend::scal(const Context& context, const Array& alpha, const Vector& x) {
  call(context, hipblasScalEx, x.size, alpha, alpha.type, x, x.type, x.increment,
       is_half(x.type) ? CUDA_R_32F : x.type);
}

void backend::copy(const Context& context, const Vector& x, const Vector& y) {
  call(context, x.type, LOCKSTEP_FAMILY(copy), x.size, x, x.increment, y, y.increment);
}

void backend::swap(const Context& context, const Vector& x, const Vector& y) {
  call(context, x.type, LOCKSTEP_FAMILY(swap), x.size, x, x.increment, y, y.increment);
}

void backend::rot(const Context& context, const Vector& x, const Vector& y, const Array& c, const Array& s) {
  if (is_half(x.type))
    return call(context, hipblasRotEx, x.size, x, x.type, x.increment, y, y.type, y.increment, c, s, s.type,
                CUDA_R_32F);
  const auto run = [&](auto family) { call(context, x.type, family, x.size, x, x.increment, y, y.increment, c, s); };
  s.type == x.type ? run(LOCKSTEP_FAMILY(rot)) : run(family_of(hipblasSrot, hipblasDrot, hipblasCsrot, hipblasZdrot));
}

void backend::rotm(const Context& context, const Vector& x, const Vector& y, const Array& param) {
  const auto run = [&](auto function) { call(context, function, x.size, x, x.increment, y, y.increment, param); };
  x.type == CUDA_R_32F ? run(hipblasSrotm) : run(hipblasDrotm);
}

void backend::rotg(const Context& context, const Array& a, const Array& b, const Array& c, const Array& s) {
  call(context, a.type, LOCKSTEP_FAMILY(rotg), a, b, c, s);
}

void backend::rotmg(const Context& context, const Array& d1, const Array& d2, const Array& x1, const Array& y1,
                    const Array& param) {
  const auto run = [&](auto function) { call(context, function, d1, d2, x1, y1, param); };
  d1.type == CUDA_R_32F ? run(hipblasSrotmg) : run(hipblasDrotmg);
}

void backend::multiply_vector(const Context& context, const Array& alpha, const Factor& a, const Vector& x,
                              const Array& beta, const Vector& y, int count) {
  if (a.is_list)
    return call(context, a.type, LOCKSTEP_FAMILY(gemvBatched), a.operation, a.rows, a.columns, alpha, a, a.ld, x,
                x.increment, beta, y, y.increment, count);
  if (count > 1)
    return call(context, a.type, LOCKSTEP_FAMILY(gemvStridedBatched), a.operation, a.rows, a.columns, alpha, a, a.ld,
                a.stride, x, x.increment, x.stride, beta, y, y.increment, y.stride, count);
  const auto run = [&](auto family, const auto&... leading) {
    call(context, a.type, family, leading..., x, x.increment, beta, y, y.increment);
  };
  if (a.shape == Shape::general) {
    if (a.storage == Storage::full) return run(LOCKSTEP_FAMILY(gemv), a.operation, a.rows, a.columns, alpha, a, a.ld);
    return run(LOCKSTEP_FAMILY(gbmv), a.operation, a.rows, a.columns, a.below, a.above, alpha, a, a.ld);
  }
  if (a.storage == Storage::packed) return run(LOCKSTEP_MIXED_FAMILY(spmv, hpmv), a.fill, a.rows, alpha, a);
  if (a.storage == Storage::banded)
    return run(LOCKSTEP_MIXED_FAMILY(sbmv, hbmv), a.fill, a.rows, a.below + a.above, alpha, a, a.ld);
  run(a.shape == Shape::hermitian ? LOCKSTEP_MIXED_FAMILY(symv, hemv) : LOCKSTEP_FAMILY(symv), a.fill, a.rows, alpha, a,
      a.ld);
}

void backend::apply_triangle(const Context& context, Solve solve, const Factor& a, const Vector& x) {
  const auto run = [&](auto multiplies, auto solves, const auto&... matrix) {
    call(context, a.type, solve == Solve::yes ? solves : multiplies, a.fill, a.operation, a.diagonal, a.rows, matrix...,
         x, x.increment);
  };
  if (a.storage == Storage::full) return run(LOCKSTEP_FAMILY(trmv), LOCKSTEP_FAMILY(trsv), a, a.ld);
  if (a.storage == Storage::packed) return run(LOCKSTEP_FAMILY(tpmv), LOCKSTEP_FAMILY(tpsv), a);
  run(LOCKSTEP_FAMILY(tbmv), LOCKSTEP_FAMILY(tbsv), a.below + a.above, a, a.ld);
}

void backend::update(const Context& context, Conjugate conjugate, const Array& alpha, const Vector& x,
                     const std::optional<Vector>& y, const Matrix& a) {
  const bool is_conjugated = conjugate == Conjugate::yes;
  if (y && a.shape == Shape::general) {
    return call(context, a.type, is_conjugated ? LOCKSTEP_MIXED_FAMILY(ger, gerc) : LOCKSTEP_MIXED_FAMILY(ger, geru),
                a.rows, a.columns, alpha, x, x.increment, *y, y->increment, a, a.ld);
  }
  const auto run = [&](auto family, const auto&... trailing) {
    call(context, a.type, family, a.fill, a.rows, alpha, x, x.increment, trailing...);
  };
  if (a.storage == Storage::packed)
    return y ? run(LOCKSTEP_MIXED_FAMILY(spr2, hpr2), *y, y->increment, a) : run(LOCKSTEP_MIXED_FAMILY(spr, hpr), a);
  if (y)
    return run(is_conjugated ? LOCKSTEP_MIXED_FAMILY(syr2, her2) : LOCKSTEP_FAMILY(syr2), *y, y->increment, a, a.ld);
  is_conjugated ? run(LOCKSTEP_MIXED_FAMILY(syr, her), a, a.ld) : run(LOCKSTEP_FAMILY(syr), a, a.ld);
}

}  // namespace lockstep::detail::cublas
