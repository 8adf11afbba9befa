// The texture and surface objects that a program has made.
#pragma once

namespace lockstep::detail::runtime {

void destroy_textures_and_surfaces_of(int device);

}  // namespace lockstep::detail::runtime
