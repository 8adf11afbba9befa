// Thrust includes this header and uses nothing of it. NVIDIA's calculator for its own GPUs is not offered: the
// occupancy functions of cuda_runtime.h answer for this device.
#pragma once

#include <cuda_runtime.h>
