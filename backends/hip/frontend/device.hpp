// What CUDA gives a .cu file that Lockstep's own front end reads. compiler/amdgpu makes AMD's code of it.
#pragma once

#include "../../common/frontend/device.hpp"
#include "launch.hpp"

// It needs the launch's configuration.
#include "../../common/frontend/chevrons.hpp"
