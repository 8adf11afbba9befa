// How a header offers a function to the PTX reader, in compiler/ptx.
#pragma once

// The reader calls it by this name, and the compiler emits it only in a file that has PTX. Its parameters and its
// result are pointers, bools, or numbers of 32 or 64 bits.
#define LOCKSTEP_PTX(Result, name, ...)                                      \
  __device__ inline Result name(__VA_ARGS__) __asm__("lockstep_ptx_" #name); \
  __device__ inline Result name(__VA_ARGS__)
