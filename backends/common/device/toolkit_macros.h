// The macros that the toolkit's headers define for themselves, and that programs have come to use.
#pragma once

#define __device_builtin__
#define __device_builtin_texture_type__
#define __device_builtin_surface_type__
#define __cudart_builtin__
#define __no_return__ __attribute__((noreturn))
#define __thread__ __thread
#define __annotate__(space) __##space##__
#define __location__(space) __annotate__(space)
