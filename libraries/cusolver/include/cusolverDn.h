// cuSOLVER for dense matrices. docs/support.md lists its functions.
#pragma once

#define CUSOLVERDN_H_

#include <cuComplex.h>
#include <cublas_v2.h>
#include <cusolver_common.h>
#include <stdio.h>

typedef struct cusolverDnContext* cusolverDnHandle_t;
typedef struct cusolverDnParams* cusolverDnParams_t;
typedef struct syevjInfo* syevjInfo_t;
typedef struct gesvdjInfo* gesvdjInfo_t;

typedef enum { CUSOLVERDN_GETRF, CUSOLVERDN_POTRF, CUSOLVERDN_SYEVBATCHED } cusolverDnFunction_t;

#include <lockstep/cusolver/declarations.h>
