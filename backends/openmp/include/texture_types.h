// The types and constants of CUDA arrays, texture objects and surface objects.
#pragma once

#include "driver_types.h"

#include "../../common/api/image_types.h"
