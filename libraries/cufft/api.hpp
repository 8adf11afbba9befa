// What the functions of cuFFT's table call.
#pragma once

#include "libraries/common/calls.hpp"
#include "problem.hpp"

namespace lockstep::detail::cufft {

cufftResult status_of(cudaError_t error);

void create(cufftHandle* plan);
void destroy(cufftHandle plan);
void set_stream(cufftHandle plan, cudaStream_t stream);
void set_auto_allocation(cufftHandle plan, int allocates);
void set_work_area(cufftHandle plan, void* work_area);
void get_size(cufftHandle plan, size_t* work_size);

// As in NVIDIA's library, the plan gives the types, and a function's name no more than the direction.
void execute(cufftHandle plan, void* input, void* output, int direction);
inline void execute_forward(cufftHandle plan, void* input, void* output) {
  execute(plan, input, output, CUFFT_FORWARD);
}
inline void execute_inverse(cufftHandle plan, void* input, void* output) {
  execute(plan, input, output, CUFFT_INVERSE);
}

void get_version(int* version);
void get_property(libraryPropertyType type, int* value);

// The four uses of a problem.
void create_for(cufftHandle* plan, const Problem& problem);
void make(cufftHandle plan, const Problem& problem, size_t* work_size);
void get_size_for(cufftHandle plan, const Problem& problem, size_t* work_size);
void estimate(const Problem& problem, size_t* work_size);

// The ways to state one.
inline Problem problem_1d(int nx, cufftType type, int batch) { return describe(1, &nx, type, batch); }
inline Problem problem_2d(int nx, int ny, cufftType type) { return describe(2, std::array{nx, ny}.data(), type, 1); }
inline Problem problem_3d(int nx, int ny, int nz, cufftType type) {
  return describe(3, std::array{nx, ny, nz}.data(), type, 1);
}
template <class Integer>
Problem problem_many(int rank, Integer* n, Integer* inembed, Integer istride, Integer idist, Integer* onembed,
                     Integer ostride, Integer odist, cufftType type, Integer batch) {
  return describe<Integer>(rank, n, type, batch, {inembed, istride, idist}, {onembed, ostride, odist});
}

// Each use with each way. The parameters of `state` stand among the function's own.
template <auto state>
struct Stated;

template <class... Parameters, Problem (*state)(Parameters...)>
struct Stated<state> {
  static void plan(cufftHandle* plan, Parameters... arguments) {
    libraries::require(plan != nullptr, CUFFT_INVALID_VALUE);
    *plan = 0;
    create_for(plan, state(arguments...));
  }
  static void make(cufftHandle plan, Parameters... arguments, size_t* work_size) {
    cufft::make(plan, state(arguments...), work_size);
  }
  static void get_size(cufftHandle plan, Parameters... arguments, size_t* work_size) {
    get_size_for(plan, state(arguments...), work_size);
  }
  static void estimate(Parameters... arguments, size_t* work_size) { cufft::estimate(state(arguments...), work_size); }
};

using Rank1 = Stated<problem_1d>;
using Rank2 = Stated<problem_2d>;
using Rank3 = Stated<problem_3d>;
using Many = Stated<problem_many<int>>;
using Many64 = Stated<problem_many<long long>>;

// cufftXt's way names the three types apart.
template <auto use>
void typed(cufftHandle plan, int rank, long long* n, long long* inembed, long long istride, long long idist,
           cudaDataType input_type, long long* onembed, long long ostride, long long odist, cudaDataType output_type,
           long long batch, size_t* work_size, cudaDataType execution_type) {
  const cufftType type = type_of(input_type, output_type, execution_type);
  use(plan, problem_many(rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch), work_size);
}

constexpr auto make_typed = typed<make>;
constexpr auto get_size_typed = typed<get_size_for>;

}  // namespace lockstep::detail::cufft
