// Calls of Fortran's BLAS and LAPACK, for an element type that is known only at run time.
#pragma once

#include <array>
#include <cstddef>

#include "libraries/cusolver/problems.hpp"

namespace lockstep::detail::cusolver {

// One routine for float, double and their complex types. Fortran takes nothing but addresses, so a call makes the
// function's type from its arguments.
using Routine = std::array<void (*)(), 4>;

#define LOCKSTEP_FORTRAN_ROUTINE(real, complex) \
  void s##real() asm("s" #real "_");            \
  void d##real() asm("d" #real "_");            \
  void c##complex() asm("c" #complex "_");      \
  void z##complex() asm("z" #complex "_");      \
  constexpr Routine real = {s##real, d##real, c##complex, z##complex}

namespace fortran {
LOCKSTEP_FORTRAN_ROUTINE(gemm, gemm);
LOCKSTEP_FORTRAN_ROUTINE(trmm, trmm);
LOCKSTEP_FORTRAN_ROUTINE(trsm, trsm);
LOCKSTEP_FORTRAN_ROUTINE(getrf, getrf);
LOCKSTEP_FORTRAN_ROUTINE(getrs, getrs);
LOCKSTEP_FORTRAN_ROUTINE(potrf, potrf);
LOCKSTEP_FORTRAN_ROUTINE(potrs, potrs);
LOCKSTEP_FORTRAN_ROUTINE(potri, potri);
LOCKSTEP_FORTRAN_ROUTINE(sytrf, sytrf);
LOCKSTEP_FORTRAN_ROUTINE(geqrf, geqrf);
LOCKSTEP_FORTRAN_ROUTINE(orgqr, ungqr);
LOCKSTEP_FORTRAN_ROUTINE(ormqr, unmqr);
LOCKSTEP_FORTRAN_ROUTINE(sygst, hegst);
LOCKSTEP_FORTRAN_ROUTINE(syevd, heevd);
LOCKSTEP_FORTRAN_ROUTINE(gesvd, gesvd);
LOCKSTEP_FORTRAN_ROUTINE(gesdd, gesdd);
}  // namespace fortran

#undef LOCKSTEP_FORTRAN_ROUTINE

// An option is a char. A matrix stands for its first element, and its leading dimension is an argument of its own.
inline const void* address_of(const char& option) { return &option; }
inline const void* address_of(const int& number) { return &number; }
inline const void* address_of(const void* array) { return array; }
inline const void* address_of(const Matrix& matrix) { return matrix.first; }

// Only for arguments that LAPACK accepts, since it reports others by printing, and may stop the program.
template <class... Arguments>
void call(const Routine& routine, cudaDataType type, const Arguments&... arguments) {
  // The length of each option follows the arguments. No routine here has more than four, and spare ones do no harm.
  using Function = void(decltype(address_of(arguments))..., size_t, size_t, size_t, size_t);
  const auto function = routine[(is_complex(type) ? 2 : 0) + (is_single(type) ? 0 : 1)];
  reinterpret_cast<Function*>(function)(address_of(arguments)..., 1, 1, 1, 1);
}

inline char option(cublasFillMode_t fill) { return fill == CUBLAS_FILL_MODE_LOWER ? 'L' : 'U'; }
inline char option(cublasSideMode_t side) { return side == CUBLAS_SIDE_LEFT ? 'L' : 'R'; }
inline char option(cublasOperation_t operation) { return "NTC"[operation]; }

}  // namespace lockstep::detail::cusolver
