// Handles, the objects that hold settings, and the sizes of workspaces.
#pragma once

#include <tuple>
#include <type_traits>

#include "checked.hpp"

// It would hold the choice among NVIDIA's algorithms, which all compute the same factors.
struct cusolverDnParams {};

struct syevjInfo : lockstep::detail::cusolver::Jacobi {};
struct gesvdjInfo : lockstep::detail::cusolver::Jacobi {};

namespace lockstep::detail::cusolver {

cusolverStatus_t status_of(cudaError_t error);

// What a pointer argument leads to.
template <class T>
T& target(T* pointer) {
  require_valid(pointer != nullptr);
  return *pointer;
}

inline cusolverDnContext& target(cusolverDnHandle_t handle) {
  require(handle != nullptr, CUSOLVER_STATUS_NOT_INITIALIZED);
  return *handle;
}

template <class Object>
void create(Object** object) {
  Object*& result = target(object);
  result = new Object;
}

template <class Object>
void destroy_settings(Object* settings) {
  delete settings;
}

void destroy(cusolverDnHandle_t handle);
void get_version(int* version);
void get_property(libraryPropertyType type, int* value);
void set_stream(cusolverDnHandle_t handle, cudaStream_t stream);
void get_stream(cusolverDnHandle_t handle, cudaStream_t* stream);
void set_determinism(cusolverDnHandle_t handle, cusolverDeterministicMode_t mode);
void get_determinism(cusolverDnHandle_t handle, cusolverDeterministicMode_t* mode);
void set_algorithm(cusolverDnParams_t params, cusolverDnFunction_t function, cusolverAlgMode_t algorithm);
void set_tolerance(Jacobi* jacobi, double tolerance);
void set_most_sweeps(Jacobi* jacobi, int sweeps);
void set_sorting(Jacobi* jacobi, int sorts);
void get_residual(cusolverDnHandle_t handle, const Jacobi* jacobi, double* residual);
void get_sweeps(cusolverDnHandle_t handle, const Jacobi* jacobi, int* sweeps);

// Every bufferSize function. The backends bring their own workspaces, so the answer is the least for which a program
// still gets a pointer from cudaMalloc. It goes to the last int*, or to both size_t*. Like NVIDIA's, these functions
// check hardly anything but that the arguments at the positions `sizes` are not negative.
template <size_t... sizes, class... Arguments>
void buffer_size(cusolverDnHandle_t handle, Arguments... arguments) {
  target(handle);
  require_valid(((std::get<sizes - 1>(std::tuple(arguments...)) >= 0) && ...));
  int* lwork = nullptr;
  const auto answer = [&](auto argument) {
    if constexpr (std::is_same_v<decltype(argument), int*>) lwork = argument;
    if constexpr (std::is_same_v<decltype(argument), size_t*>) target(argument) = sizeof(cuDoubleComplex);
  };
  (answer(arguments), ...);
  if constexpr (!(std::is_same_v<Arguments, size_t*> || ...)) target(lwork) = 1;
}

}  // namespace lockstep::detail::cusolver
