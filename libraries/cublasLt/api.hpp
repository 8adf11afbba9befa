// What the functions of cuBLASLt's table call.
#pragma once

#include <cublasLt.h>

#include <memory>

#include "libraries/cublas/api.hpp"
#include "libraries/cublas/checks.hpp"

namespace lockstep::detail::cublasLt {

using cublas::get_property;
using cublas::require_valid;
using cublas::status_name;
using cublas::status_of;
using cublas::status_string;

void create(cublasLtHandle_t* handle);
void destroy(cublasLtHandle_t handle);
inline size_t version() { return CUBLAS_VERSION; }

void initialize(cublasLtMatrixLayout_t layout, size_t size, cudaDataType type, uint64_t rows, uint64_t columns,
                int64_t ld);
void initialize(cublasLtMatmulDesc_t matmul, size_t size, cublasComputeType_t compute_type, cudaDataType scale_type);
void initialize(cublasLtMatrixTransformDesc_t transform, size_t size, cudaDataType scale_type);
void initialize(cublasLtMatmulPreference_t preference, size_t size);

template <class Opaque, class... Arguments>
void create_descriptor(Opaque** descriptor, Arguments... arguments) {
  require_valid(descriptor != nullptr);
  auto made = std::make_unique<Opaque>();
  initialize(made.get(), sizeof(Opaque), arguments...);
  *descriptor = made.release();
}

template <class Opaque>
void destroy_descriptor(Opaque* descriptor) {
  delete descriptor;
}

// Where a descriptor holds an attribute.
struct Field {
  size_t offset;
  size_t size;
};

Field field_of(cublasLtMatrixLayoutAttribute_t attribute);
Field field_of(cublasLtMatmulDescAttributes_t attribute);
Field field_of(cublasLtMatrixTransformDescAttributes_t attribute);
Field field_of(cublasLtMatmulPreferenceAttributes_t attribute);
Field field_of(cublasLtMatmulAlgoConfigAttributes_t attribute);
void set_field(void* descriptor, Field field, const void* value, size_t size);
void get_field(const void* descriptor, Field field, void* value, size_t size, size_t* written);

template <class Attribute>
void set_attribute(void* descriptor, Attribute attribute, const void* value, size_t size) {
  set_field(descriptor, field_of(attribute), value, size);
}

template <class Attribute>
void get_attribute(const void* descriptor, Attribute attribute, void* value, size_t size, size_t* written) {
  get_field(descriptor, field_of(attribute), value, size, written);
}

void get_heuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor, cublasLtMatrixLayout_t a_layout,
                   cublasLtMatrixLayout_t b_layout, cublasLtMatrixLayout_t c_layout, cublasLtMatrixLayout_t d_layout,
                   cublasLtMatmulPreference_t preference, int wanted, cublasLtMatmulHeuristicResult_t* results,
                   int* found);
void list_algorithms(cublasLtHandle_t handle, cublasComputeType_t compute_type, cudaDataType scale_type,
                     cudaDataType a_type, cudaDataType b_type, cudaDataType c_type, cudaDataType d_type, int wanted,
                     int* ids, int* found);
void initialize_algorithm(cublasLtHandle_t handle, cublasComputeType_t compute_type, cudaDataType scale_type,
                          cudaDataType a_type, cudaDataType b_type, cudaDataType c_type, cudaDataType d_type, int id,
                          cublasLtMatmulAlgo_t* algorithm);
void check_algorithm(cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor, cublasLtMatrixLayout_t a_layout,
                     cublasLtMatrixLayout_t b_layout, cublasLtMatrixLayout_t c_layout, cublasLtMatrixLayout_t d_layout,
                     const cublasLtMatmulAlgo_t* algorithm, cublasLtMatmulHeuristicResult_t* result);
void get_capability(const cublasLtMatmulAlgo_t* algorithm, cublasLtMatmulAlgoCapAttributes_t attribute, void* value,
                    size_t size, size_t* written);
void configure(cublasLtMatmulAlgo_t* algorithm, cublasLtMatmulAlgoConfigAttributes_t attribute, const void* value,
               size_t size);

void matmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor, const void* alpha, const void* a,
            cublasLtMatrixLayout_t a_layout, const void* b, cublasLtMatrixLayout_t b_layout, const void* beta,
            const void* c, cublasLtMatrixLayout_t c_layout, void* d, cublasLtMatrixLayout_t d_layout,
            const cublasLtMatmulAlgo_t* algorithm, void* workspace, size_t workspace_bytes, cudaStream_t stream);
void transform(cublasLtHandle_t handle, cublasLtMatrixTransformDesc_t descriptor, const void* alpha, const void* a,
               cublasLtMatrixLayout_t a_layout, const void* beta, const void* b, cublasLtMatrixLayout_t b_layout,
               void* c, cublasLtMatrixLayout_t c_layout, cudaStream_t stream);

}  // namespace lockstep::detail::cublasLt
