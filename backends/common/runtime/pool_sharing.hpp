// Pools that processes share, as the backends' pools meet them.
#pragma once

#include <cuda_runtime.h>

namespace lockstep::detail::runtime {

// For cudaMemPoolCreate: the first comes before the pool is made, and the second after.
void require_handle_types(const cudaMemPoolProps& properties);
void note_new_pool(cudaMemPool_t pool, const cudaMemPoolProps& properties);

// Throws for another process's pool, which gives no memory to this one.
void require_own_pool(cudaMemPool_t pool);

// Waits for the stream and ends an import. False if the pointer is not an imported one.
bool free_if_imported(void* pointer, cudaStream_t stream);

// For cudaDeviceReset.
void forget_imports_of(int device);

// The backend defines this. It throws unless a block that is in use begins there.
cudaMemPool_t pool_of_block(void* pointer);

}  // namespace lockstep::detail::runtime
