// The routines of the warp functions that stand for a tensor core's operations.
#pragma once

#include "../warp_functions.hpp"
#include "compiler/passes/fragments.hpp"

namespace lockstep::detail::tiles {

using simd::Routine;

// moves.cpp

// The common values are the tile's address and its stride in bytes. `across` says that what is contiguous in memory
// runs across the fragment's lines. The registers are the results, or the operands.
void load_tile(Routine& routine, const Fragment& fragment, bool across);
void store_tile(Routine& routine, const Fragment& fragment, bool across);

// For 8 x 8 matrices of 16-bit elements. The first operand is the address of a row, and any others are the registers.
void load_rows(Routine& routine, unsigned matrices, bool transposes);
void store_rows(Routine& routine, unsigned matrices, bool transposes);
void transpose_matrix(Routine& routine);

// products.cpp

// The operands are the registers of the left factor, the right factor and the addend, and the results those of the sum.
void multiply(Routine& routine, const Product& product);
// See simd::KeptFactor.
unsigned laid_out_bytes(const Fragment& factor);

void multiply(Routine& routine, const QuadPairProduct& product);

// numbers.cpp

// The elements in a vector of registers, each as an integer of at least a byte. Single bits stay in their words.
Value* unpack(Routine& routine, Value* registers, Element element);

// Those as floats or doubles, exactly.
Value* to_reals(Routine& routine, Value* elements, Element element);

// The bits of the halves that are nearest to some floats.
Value* to_halves(Routine& routine, Value* floats);

}  // namespace lockstep::detail::tiles
