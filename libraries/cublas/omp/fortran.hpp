// Calls BLAS and LAPACK through Fortran's interface. Only subroutines are used, since libraries differ in how their
// functions return a float or a complex number.
#pragma once

#include <tuple>

#include "libraries/common/blas_threads.hpp"
#include "libraries/cublas/operands.hpp"

namespace lockstep::detail::cublas {

// Its parameters are supplied by `fortran`.
using Routine = void();

// NOLINTBEGIN(bugprone-macro-parentheses)
#define LOCKSTEP_ROUTINES(name, s, d, c, z)                        \
  extern "C" Routine s##_, d##_, c##_, z##_;                       \
  inline Routine* name(cudaDataType type) {                        \
    if (is_complex(type)) return type == CUDA_C_32F ? c##_ : z##_; \
    return type == CUDA_R_32F ? s##_ : d##_;                       \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define LOCKSTEP_FAMILY(name) LOCKSTEP_ROUTINES(name, s##name, d##name, c##name, z##name)

// Each of these gives the routine for one of the four standard types.
namespace routine {
LOCKSTEP_FAMILY(axpy)
LOCKSTEP_FAMILY(rotg)
LOCKSTEP_FAMILY(gemv)
LOCKSTEP_FAMILY(gbmv)
LOCKSTEP_FAMILY(symv)
LOCKSTEP_FAMILY(trmv)
LOCKSTEP_FAMILY(trsv)
LOCKSTEP_FAMILY(tbmv)
LOCKSTEP_FAMILY(tbsv)
LOCKSTEP_FAMILY(tpmv)
LOCKSTEP_FAMILY(tpsv)
LOCKSTEP_FAMILY(gemm)
LOCKSTEP_FAMILY(symm)
LOCKSTEP_FAMILY(trmm)
LOCKSTEP_FAMILY(trsm)
LOCKSTEP_FAMILY(getrf)
LOCKSTEP_FAMILY(getrs)
LOCKSTEP_FAMILY(getri)
LOCKSTEP_FAMILY(geqrf)
LOCKSTEP_FAMILY(gels)
LOCKSTEP_ROUTINES(hemv, ssymv, dsymv, chemv, zhemv)
LOCKSTEP_ROUTINES(hbmv, ssbmv, dsbmv, chbmv, zhbmv)
LOCKSTEP_ROUTINES(hpmv, sspmv, dspmv, chpmv, zhpmv)
LOCKSTEP_ROUTINES(hemm, ssymm, dsymm, chemm, zhemm)
extern "C" Routine srotmg_, drotmg_;
}  // namespace routine

#undef LOCKSTEP_FAMILY
#undef LOCKSTEP_ROUTINES

inline const void* by_reference(const void* address) { return address; }
inline const void* by_reference(const int& number) { return &number; }
inline const void* by_reference(Operation operation) { return &"NTC"[operation]; }
inline const void* by_reference(Fill fill) { return &"LU"[fill]; }
inline const void* by_reference(Diagonal diagonal) { return &"NU"[diagonal]; }
inline const void* by_reference(Side side) { return &"LR"[side]; }

// An enumeration goes as a letter, whose length follows the other arguments.
template <class T>
auto hidden_length() {
  if constexpr (std::is_enum_v<T>)
    return std::tuple<size_t>(1);
  else
    return std::tuple<>();
}

template <class... Arguments>
void fortran(Routine* called, const Arguments&... arguments) {
  const auto call = [&](auto... lengths) {
    using Exact = void(decltype(by_reference(arguments))..., decltype(lengths)...);
    reinterpret_cast<Exact*>(called)(by_reference(arguments)..., lengths...);
  };
  std::apply(call, std::tuple_cat(hidden_length<Arguments>()...));
}

}  // namespace lockstep::detail::cublas
