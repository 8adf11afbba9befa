// CUDA's specifiers.
#pragma once

#include "../../common/api/specifiers.h"
