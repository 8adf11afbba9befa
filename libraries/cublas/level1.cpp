// The arguments of operations on vectors.
#include <cstring>

#include "api.hpp"
#include "checks.hpp"

namespace lockstep::detail::cublas {
namespace {

void set_zero(const Context& context, const Array& result) {
  if (context.has_device_scalars())
    return check(cudaMemsetAsync(result.first, 0, size_of(result.type), context.stream));
  std::memset(result.first, 0, size_of(result.type));
}

// The type that vectors of type `x` are computed in.
cudaDataType execution_type_of(cudaDataType x) {
  require_supported(is_standard(x) || is_half(x));
  return is_half(x) ? CUDA_R_32F : x;
}

}  // namespace

void reduce(Reduction reduction, const Context& context, int n, Array x, int incx, Array result) {
  present(result);
  if (n <= 0 || incx <= 0) return set_zero(context, result);
  backend::reduce(context, reduction, {x, n, incx}, result);
}

void dot(Conjugate conjugate, const Context& context, int n, Array x, int incx, Array y, int incy, Array result) {
  present(result);
  if (n <= 0) return set_zero(context, result);
  backend::dot(context, conjugate, {x, n, incx}, {y, n, incy}, result);
}

void axpy(const Context& context, int n, Array alpha, Array x, int incx, Array y, int incy) {
  if (n > 0) backend::axpy(context, present(alpha), {x, n, incx}, {y, n, incy});
}

void scal(const Context& context, int n, Array alpha, Array x, int incx) {
  if (n > 0 && incx > 0) backend::scal(context, present(alpha), {x, n, incx});
}

void copy(const Context& context, int n, Array x, int incx, Array y, int incy) {
  if (n > 0) backend::copy(context, Vector(x, n, incx), Vector(y, n, incy));
}

void swap(const Context& context, int n, Array x, int incx, Array y, int incy) {
  if (n > 0) backend::swap(context, {x, n, incx}, {y, n, incy});
}

void rot(const Context& context, int n, Array x, int incx, Array y, int incy, Array c, Array s) {
  if (n > 0) backend::rot(context, {x, n, incx}, {y, n, incy}, present(c), present(s));
}

void rotm(const Context& context, int n, Array x, int incx, Array y, int incy, Array param) {
  if (n > 0) backend::rotm(context, {x, n, incx}, {y, n, incy}, present(param));
}

void rotg(const Context& context, Array a, Array b, Array c, Array s) {
  backend::rotg(context, present(a), present(b), present(c), present(s));
}

void rotmg(const Context& context, Array d1, Array d2, Array x1, Array y1, Array param) {
  backend::rotmg(context, present(d1), present(d2), present(x1), present(y1), present(param));
}

void axpy_ex(const Context& context, int n, const void* alpha, Type alpha_type, const void* x, Type x_type, int incx,
             void* y, Type y_type, int incy, Type execution_type) {
  require_supported(execution_type == execution_type_of(x_type) && alpha_type == execution_type && y_type == x_type);
  axpy(context, n, {alpha, alpha_type}, {x, x_type}, incx, {y, y_type}, incy);
}

void scal_ex(const Context& context, int n, const void* alpha, Type alpha_type, void* x, Type x_type, int incx,
             Type execution_type) {
  require_supported(execution_type == execution_type_of(x_type) && real_of(alpha_type) == real_of(execution_type));
  require_supported(is_complex(x_type) || !is_complex(alpha_type));
  scal(context, n, {alpha, alpha_type}, {x, x_type}, incx);
}

void dot_ex(Conjugate conjugate, const Context& context, int n, const void* x, Type x_type, int incx, const void* y,
            Type y_type, int incy, void* result, Type result_type, Type execution_type) {
  require_supported(execution_type == execution_type_of(x_type) && y_type == x_type && result_type == x_type);
  dot(conjugate, context, n, {x, x_type}, incx, {y, y_type}, incy, {result, result_type});
}

void nrm2_ex(const Context& context, int n, const void* x, Type x_type, int incx, void* result, Type result_type,
             Type execution_type) {
  require_supported(real_of(execution_type) == real_of(execution_type_of(x_type)) && result_type == real_of(x_type));
  nrm2(context, n, Array(x, x_type), incx, Array(result, result_type));
}

void rot_ex(const Context& context, int n, void* x, Type x_type, int incx, void* y, Type y_type, int incy,
            const void* c, const void* s, Type cs_type, Type execution_type) {
  require_supported(execution_type == execution_type_of(x_type) && y_type == x_type);
  require_supported(cs_type == x_type || cs_type == real_of(x_type));
  rot(context, n, {x, x_type}, incx, {y, y_type}, incy, {c, real_of(cs_type)}, {s, cs_type});
}

}  // namespace lockstep::detail::cublas
