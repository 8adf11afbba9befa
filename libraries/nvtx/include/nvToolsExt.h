// Where NVTX 2 had this header.
#pragma once

#include <nvtx3/nvToolsExt.h>
