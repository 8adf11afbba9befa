// Turns what a program says of a texture into what its kernels read.
#pragma once

#include <cuda_runtime.h>

#include "../device/image_layout.hpp"

namespace lockstep::detail::runtime {

// `view` may be null. Throws for what is invalid or not offered.
image::Texture describe_texture(const cudaResourceDesc& resource, cudaTextureDesc sampling,
                                const cudaResourceViewDesc* view);

}  // namespace lockstep::detail::runtime
