// What the functions of cuRAND's table call.
#pragma once

#include <curand.h>

#include "libraries/common/calls.hpp"

namespace lockstep::detail::curand {

using namespace libraries;

inline curandStatus_t status_of(cudaError_t error) {
  return error == cudaErrorMemoryAllocation ? CURAND_STATUS_ALLOCATION_FAILED : CURAND_STATUS_LAUNCH_FAILURE;
}

inline void require_object(const void* pointer) { require(pointer != nullptr, CURAND_STATUS_NOT_INITIALIZED); }

void create_on_device(curandGenerator_t* generator, curandRngType_t type);
void create_on_host(curandGenerator_t* generator, curandRngType_t type);
void destroy(curandGenerator_t generator);
void set_stream(curandGenerator_t generator, cudaStream_t stream);
void set_seed(curandGenerator_t generator, unsigned long long seed);
void set_offset(curandGenerator_t generator, unsigned long long offset);
void set_ordering(curandGenerator_t generator, curandOrdering_t ordering);
void get_version(int* version);
void get_property(libraryPropertyType type, int* value);

// NVIDIA's library too refuses these calls for every generator that is offered here.
template <class... Arguments>
void only_for_sobol(curandGenerator_t generator, Arguments... /*unused*/) {
  require_object(generator);
  refuse(CURAND_STATUS_TYPE_ERROR);
}

void generate_seeds(curandGenerator_t generator);
void generate_bits(curandGenerator_t generator, unsigned* output, size_t count);
void generate_uniform(curandGenerator_t generator, float* output, size_t count);
void generate_uniform(curandGenerator_t generator, double* output, size_t count);
void generate_normal(curandGenerator_t generator, float* output, size_t count, float mean, float stddev);
void generate_normal(curandGenerator_t generator, double* output, size_t count, double mean, double stddev);
void generate_log_normal(curandGenerator_t generator, float* output, size_t count, float mean, float stddev);
void generate_log_normal(curandGenerator_t generator, double* output, size_t count, double mean, double stddev);
void generate_poisson(curandGenerator_t generator, unsigned* output, size_t count, double lambda);

void create_poisson(double lambda, curandDiscreteDistribution_t* distribution);
void destroy_distribution(curandDiscreteDistribution_t distribution);

}  // namespace lockstep::detail::curand
