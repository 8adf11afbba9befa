// cuRAND spreads its discrete distributions over two headers.
#pragma once

#include "curand_discrete.h"
