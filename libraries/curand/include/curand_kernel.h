// cuRAND's device API. Its functions also run on the host, and need no library at the link.
#pragma once

// Programs test this to learn whether the header has been included.
#define CURAND_KERNEL_H_

#include "curand.h"
#include "curand_discrete.h"
#include "curand_lognormal.h"
#include "curand_normal.h"
#include "curand_poisson.h"
#include "curand_uniform.h"
