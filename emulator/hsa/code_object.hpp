// A code object, loaded into a GPU's memory and relocated.
#pragma once

#include <map>
#include <string_view>

#include "memory.hpp"

namespace lockstep::emulator {

struct LoadError : std::runtime_error {
  LoadError(hsa_status_t status, const std::string& message) : std::runtime_error(message), status(status) {}

  hsa_status_t status;
};

struct Symbol {
  std::string name;
  uint64_t address = 0, bytes = 0;
  bool is_kernel = false;  // Then the address is its descriptor's.
  bool is_constant = false;
};

struct CodeObject {
  // `externals` has the addresses of the variables that the file uses and does not define. Throws LoadError.
  CodeObject(std::string_view file, Agent& gpu, const std::map<std::string, uint64_t>& externals);

  const Agent& gpu;
  Owned<char> image;
  std::unique_ptr<Code> code;
  std::map<std::string, Symbol> symbols;
};

}  // namespace lockstep::emulator
