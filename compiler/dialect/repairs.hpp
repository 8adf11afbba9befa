// What g++ and nvcc take and clang refuses, where the tokens alone cannot tell that a change is due. clang's error
// marks the place, and the file is read again with the repair made there.
#pragma once

#include "edits.hpp"

namespace lockstep::detail::dialect {

enum class Repair {
  // Templates are read when they are used, since they name what is completed later. This changes no token.
  late_templates,
  // `T name[n] = {...}`, where n is no constant.
  array_initialiser,
  // A value of type `T (*)[n]`, which to clang is another type each time that it is written.
  array_cast,
  missing_typename,
  missing_template,
  // main(), with no return type.
  missing_int,
  // (int)pointer
  narrowed_pointer,
  // pointer > 0
  pointer_and_zero,
  // An object with a copy constructor, passed through `...`. g++ passes its address.
  variadic_object,
  // An enumeration that a constant leaves the range of. It gets a type of its own.
  open_enumeration,
  // The first and the last token of a pointer to void, in arithmetic that counts bytes.
  void_pointer_begin,
  void_pointer_end,
};

// `index` is the token that clang's error points at.
void make_repair(const Tokens& tokens, Repair repair, size_t index, Edits& edits);

}  // namespace lockstep::detail::dialect
