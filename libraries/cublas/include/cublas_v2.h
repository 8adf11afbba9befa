// cuBLAS, under the name that programs include.
#pragma once

#ifdef CUBLAS_H_
#error "cublas_v2.h gives other meanings to the names of cublas.h. Include only one of them"
#endif

#define CUBLAS_V2_H_
#include "cublas_api.h"
