// What the functions of the table call. An address has become a pointer, and a stream the runtime's.
#pragma once

#include <vector>

#include "conversions.hpp"
#include "graphs.hpp"

namespace lockstep::detail::cuda {

// A copy or a set without one uses the default stream, and may wait.
using MaybeStream = std::optional<cudaStream_t>;

struct Function {
  const char* name;  // Without _v2 and its kin.
  int since;
  void *address, *per_thread_address;
};

// Those of one name stand from the oldest to the newest.
const std::vector<Function>& all_functions();

// devices.cpp
void get_version(int* version);
void get_error_name(CUresult error, const char** name);
void get_error_text(CUresult error, const char** text);
void get_function(const char* name, void** function, int version, cuuint64_t flags);
void look_up_function(const char* name, void** function, int version, cuuint64_t flags,
                      CUdriverProcAddressQueryResult* found);
void get_device(CUdevice* device, int ordinal);
void get_device_name(char* name, int length, CUdevice device);
void get_uuid(CUuuid* uuid, CUdevice device);
void get_total_memory(size_t* bytes, CUdevice device);
void get_device_attribute(int* value, CUdevice_attribute attribute, CUdevice device);
void get_properties(CUdevprop* properties, CUdevice device);
void get_capability(int* major, int* minor, CUdevice device);

// contexts.cpp
void initialize(unsigned flags);
void retain_primary(CUcontext* context, CUdevice device);
void release_primary(CUdevice device);
void reset_primary(CUdevice device);
void set_primary_flags(CUdevice device, unsigned flags);
void get_primary_state(CUdevice device, unsigned* flags, int* is_active);
void create_context(CUcontext* context, unsigned flags, CUdevice device);
void create_context(CUcontext* context, const CUexecAffinityParam* affinities, int count, unsigned flags,
                    CUdevice device);
void create_context(CUcontext* context, const CUctxCreateParams* parameters, unsigned flags, CUdevice device);
void destroy_context(CUcontext context);
void attach_context(CUcontext* context, unsigned flags);
void detach_context(CUcontext context);
void push_context(CUcontext context);
void pop_context(CUcontext* context);
void set_context(CUcontext context);
void get_context(CUcontext* context);
void get_context_device(CUdevice* device, CUcontext context = nullptr);
void get_context_flags(unsigned* flags);
void set_context_flags(unsigned flags);
void get_context_id(CUcontext context, unsigned long long* id);
void get_context_version(CUcontext context, unsigned* version);
void synchronize_context(CUcontext context = nullptr);
void enable_peer(CUcontext peer, unsigned flags);
void disable_peer(CUcontext peer);

// modules.cpp
void load_module(CUmodule* module, const void* image, unsigned count = 0, CUjit_option* options = nullptr,
                 void** values = nullptr);
void load_module_file(CUmodule* module, const char* path);
void unload_module(CUmodule module);
void get_module_function(CUfunction* function, CUmodule module, const char* name);
void count_functions(unsigned* count, CUmodule module);
void list_functions(CUfunction* functions, unsigned count, CUmodule module);
void get_module_variable(void** pointer, size_t* bytes, CUmodule module, const char* name);
void get_loading_mode(CUmoduleLoadingMode* mode);
void get_function_module(CUmodule* module, CUfunction function);
void load_library(CUlibrary* library, const void* image, CUjit_option* options, void** values, unsigned count,
                  CUlibraryOption* library_options, void** library_values, unsigned library_count);
void load_library_file(CUlibrary* library, const char* path, CUjit_option* options, void** values, unsigned count,
                       CUlibraryOption* library_options, void** library_values, unsigned library_count);
void unload_library(CUlibrary library);
void get_library_module(CUmodule* module, CUlibrary library);
void get_kernel_library(CUlibrary* library, CUkernel kernel);

// links.cpp
void create_link(unsigned count, CUjit_option* options, void** values, CUlinkState* link);
void add_to_link(CUlinkState link, CUjitInputType type, const void* data, size_t bytes, const char* name,
                 unsigned count, CUjit_option* options, void** values);
void add_file_to_link(CUlinkState link, CUjitInputType type, const char* path, unsigned count, CUjit_option* options,
                      void** values);
void complete_link(CUlinkState link, void** image, size_t* bytes);
void destroy_link(CUlinkState link);

// kernels.cpp
void require_function(const void* function);
void get_loading_state(CUfunctionLoadingState* state, CUfunction function);
void get_function_attribute(int* value, CUfunction_attribute attribute, const void* function);
void set_function_attribute(const void* function, CUfunction_attribute attribute, int value);
void get_kernel_function(CUfunction* function, CUkernel kernel);
void get_kernel_attribute(int* value, CUfunction_attribute attribute, CUkernel kernel, CUdevice device);
void set_kernel_attribute(CUfunction_attribute attribute, int value, CUkernel kernel, CUdevice device);
void set_kernel_cache(CUkernel kernel, CUfunc_cache preference, CUdevice device);
void choose_block_size(int* grid_size, int* block_size, const void* function, CUoccupancyB2DSize shared_bytes_for,
                       size_t shared_bytes, int limit, unsigned flags = 0);
void launch(const void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,
            unsigned block_z, unsigned shared_bytes, cudaStream_t stream, void** arguments, void** extra);
void launch_cooperative(const void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared_bytes, cudaStream_t stream,
                        void** arguments);
void launch_configured(const CUlaunchConfig* launch, const void* function, void** arguments, void** extra);
void stage_block(CUfunction function, int x, int y, int z);
void stage_shared_bytes(CUfunction function, unsigned bytes);
void stage_argument_bytes(CUfunction function, unsigned bytes);
void stage_argument(CUfunction function, int offset, const void* value, unsigned bytes);
template <class T>
void stage_number(CUfunction function, int offset, T value) {
  stage_argument(function, offset, &value, sizeof value);
}
void launch_staged(CUfunction function, int width = 1, int height = 1, MaybeStream stream = {});

// memory.cpp
void allocate(void** pointer, size_t bytes);
void allocate_rows(void** pointer, size_t* pitch, size_t width, size_t height, unsigned element_bytes);
void allocate_managed(void** pointer, size_t bytes, unsigned flags);
void free_memory(void* pointer);
void allocate_host(void** pointer, size_t bytes, unsigned flags = 0);
void free_host(void* pointer);
void register_host(void* pointer, size_t bytes, unsigned flags);
void unregister_host(void* pointer);
void get_range(void** begin, size_t* bytes, const void* pointer);
void get_pointer_attribute(void* value, CUpointer_attribute attribute, const void* pointer);
void get_pointer_attributes(unsigned count, const CUpointer_attribute* attributes, void** values, const void* pointer);
void create_pool(CUmemoryPool* pool, const CUmemPoolProps* properties);

// pages.cpp and mappings.cpp
void get_granularity(size_t* bytes, const CUmemAllocationProp* properties, CUmemAllocationGranularity_flags option);
void create_pages(CUmemGenericAllocationHandle* handle, size_t bytes, const CUmemAllocationProp* properties,
                  unsigned long long flags);
void release_pages(CUmemGenericAllocationHandle handle);
void retain_pages(CUmemGenericAllocationHandle* handle, const void* pointer);
void describe_pages(CUmemAllocationProp* properties, CUmemGenericAllocationHandle handle);
void export_pages(void* shared, CUmemGenericAllocationHandle handle, CUmemAllocationHandleType type,
                  unsigned long long flags);
void import_pages(CUmemGenericAllocationHandle* handle, const void* shared, CUmemAllocationHandleType type);
void reserve_addresses(void** pointer, size_t bytes, size_t alignment, void* wanted, unsigned long long flags);
void free_addresses(void* pointer, size_t bytes);
void map_pages(void* pointer, size_t bytes, size_t offset, CUmemGenericAllocationHandle handle,
               unsigned long long flags);
void unmap_pages(void* pointer, size_t bytes);
void set_access(void* pointer, size_t bytes, const CUmemAccessDesc* accesses, size_t count);
void get_access(unsigned long long* flags, const CUmemLocation* location, const void* pointer);

// copies.cpp
void copy_bytes(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, MaybeStream stream);
template <cudaMemcpyKind kind>
void copy(void* to, const void* from, size_t bytes, MaybeStream stream = {}) {
  copy_bytes(to, from, bytes, kind, stream);
}
void copy_to_peer(void* to, CUcontext to_context, const void* from, CUcontext from_context, size_t bytes,
                  MaybeStream stream = {});
void copy_box(const CUDA_MEMCPY2D* copy, MaybeStream stream = {});
void copy_box(const CUDA_MEMCPY3D* copy, MaybeStream stream = {});
void copy_box(const CUDA_MEMCPY3D_PEER* copy, MaybeStream stream = {});
void copy_to_array(CUarray to, size_t offset, const void* from, size_t bytes, MaybeStream stream = {});
void copy_from_array(void* to, CUarray from, size_t offset, size_t bytes, MaybeStream stream = {});
void copy_between_arrays(CUarray to, size_t to_offset, CUarray from, size_t from_offset, size_t bytes);
void set_elements(void* to, size_t pitch, unsigned value, unsigned element_bytes, size_t width, size_t height,
                  MaybeStream stream);
template <class T>
void set_rows(void* to, size_t pitch, T value, size_t width, size_t height, MaybeStream stream = {}) {
  set_elements(to, pitch, value, sizeof value, width, height, stream);
}
template <class T>
void set(void* to, T value, size_t count, MaybeStream stream = {}) {
  set_rows(to, 0, value, count, 1, stream);
}

// arrays.cpp
void create_array(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape);
void create_array(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape);
void describe_array(CUDA_ARRAY_DESCRIPTOR* shape, CUarray array);
void describe_array(CUDA_ARRAY3D_DESCRIPTOR* shape, CUarray array);
void destroy_array(CUarray array);
void create_mipmap(CUmipmappedArray* mipmap, const CUDA_ARRAY3D_DESCRIPTOR* shape, unsigned levels);
void destroy_mipmap(CUmipmappedArray mipmap);
void create_texture(CUtexObject* texture, const CUDA_RESOURCE_DESC* resource, const CUDA_TEXTURE_DESC* sampling,
                    const CUDA_RESOURCE_VIEW_DESC* view);
void get_texture_resource(CUDA_RESOURCE_DESC* resource, CUtexObject texture);
void get_texture_sampling(CUDA_TEXTURE_DESC* sampling, CUtexObject texture);
void destroy_texture(CUtexObject texture);
void create_surface(CUsurfObject* surface, const CUDA_RESOURCE_DESC* resource);
void get_surface_resource(CUDA_RESOURCE_DESC* resource, CUsurfObject surface);
void destroy_surface(CUsurfObject surface);

// streams.cpp
void create_stream(CUstream* made, unsigned flags, int priority = 0);
void destroy_stream(CUstream made);
void queue_callback(cudaStream_t stream, std::function<void(CUresult)> call);
void add_callback(CUstream given, CUstreamCallback callback, void* data, unsigned flags);
void get_stream_context(cudaStream_t stream, CUcontext* context, CUgreenCtx* green = nullptr);

// omp/stream_values.cpp
template <class Word>
void write_value(cudaStream_t stream, void* pointer, Word value, unsigned flags);
template <class Word>
void wait_for_value(cudaStream_t stream, void* pointer, Word value, unsigned flags);

}  // namespace lockstep::detail::cuda
