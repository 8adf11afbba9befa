// What the functions of NVRTC's table call.
#pragma once

#include <nvrtc.h>

#include "libraries/common/calls.hpp"

namespace lockstep::detail::nvrtc {

nvrtcResult status_of(cudaError_t error);

template <class T>
T& output(T* pointer) {
  libraries::require(pointer != nullptr, NVRTC_ERROR_INVALID_INPUT);
  return *pointer;
}

const char* error_string(nvrtcResult result);
void get_version(int* major, int* minor);
void count_architectures(int* count);
void list_architectures(int* architectures);
void get_heap_size(size_t* bytes);
void set_heap_size(size_t bytes);

void create(nvrtcProgram* program, const char* source, const char* name, int count, const char* const* headers,
            const char* const* header_names);
void destroy(nvrtcProgram* program);
void add_name_expression(nvrtcProgram program, const char* expression);
void set_flow_callback(nvrtcProgram program, int (*callback)(void*, void*), void* payload);
void compile(nvrtcProgram program, int count, const char* const* options);
void get_lowered_name(nvrtcProgram program, const char* expression, const char** name);
void get_header_status(nvrtcProgram program);
void get_needed_heap(nvrtcProgram program, size_t* bytes);

enum class Result { ptx, cubin, lto, optix, log };

void get_size(Result kind, nvrtcProgram program, size_t* bytes);
void get(Result kind, nvrtcProgram program, char* text);

inline void get_ptx_size(nvrtcProgram program, size_t* bytes) { get_size(Result::ptx, program, bytes); }
inline void get_ptx(nvrtcProgram program, char* text) { get(Result::ptx, program, text); }
inline void get_cubin_size(nvrtcProgram program, size_t* bytes) { get_size(Result::cubin, program, bytes); }
inline void get_cubin(nvrtcProgram program, char* text) { get(Result::cubin, program, text); }
inline void get_lto_size(nvrtcProgram program, size_t* bytes) { get_size(Result::lto, program, bytes); }
inline void get_lto(nvrtcProgram program, char* text) { get(Result::lto, program, text); }
inline void get_optix_size(nvrtcProgram program, size_t* bytes) { get_size(Result::optix, program, bytes); }
inline void get_optix(nvrtcProgram program, char* text) { get(Result::optix, program, text); }
inline void get_log_size(nvrtcProgram program, size_t* bytes) { get_size(Result::log, program, bytes); }
inline void get_log(nvrtcProgram program, char* text) { get(Result::log, program, text); }

}  // namespace lockstep::detail::nvrtc
