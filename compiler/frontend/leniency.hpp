// Where clang is stricter than nvcc and g++: which of its errors are none here, and which call for a repair.
#pragma once

#include <clang/Frontend/ChainedDiagnosticConsumer.h>

#include "token_stream.hpp"

namespace lockstep::detail::frontend {

// lockstep-cc runs the front end again for as long as a failure makes this file grow.
dialect::Repairs read_repairs(StringRef file);

// Adds to the file what clang's errors call for.
void note_repairs(DiagnosticsEngine& diagnostics, const TokenStream& tokens, dialect::Repairs made, std::string file);

void relax_errors(DiagnosticsEngine& diagnostics);

}  // namespace lockstep::detail::frontend
