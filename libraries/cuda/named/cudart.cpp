// The plain names of the functions that have other symbols in the runtime. The loader asks for each one's address.
#define LOCKSTEP_OWN_SYMBOL(name, symbol)  \
  void symbol();                           \
  Address find_##name() { return symbol; } \
  void name() __attribute__((ifunc("find_" #name)));

extern "C" {
using Address = void (*)();
#include "../../../backends/common/api/own_symbols.def"
}
