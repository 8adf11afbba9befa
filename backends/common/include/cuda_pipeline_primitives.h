// Another name for what Lockstep offers of cuda_pipeline.h.
#pragma once

#include "cuda_pipeline.h"
