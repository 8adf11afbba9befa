// Gives the functions of own_symbols.def their symbols. It must come before they are declared.
#pragma once

#define LOCKSTEP_PRAGMA_OF(text) _Pragma(#text)
#define LOCKSTEP_OWN_SYMBOL(name, symbol) LOCKSTEP_PRAGMA_OF(redefine_extname name symbol)
#include "own_symbols.def"
#undef LOCKSTEP_OWN_SYMBOL
#undef LOCKSTEP_PRAGMA_OF
