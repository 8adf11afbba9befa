#include "code_object.hpp"

#include <elf.h>

#include <algorithm>
#include <vector>

namespace lockstep::emulator {
namespace {

// From LLVM's user guide for AMDGPU.
constexpr uint32_t processor_mask = 0xff, gfx90a = 0x3f;
constexpr uint8_t abi_of_version_4 = 2, abi_of_version_6 = 4;
enum Relocation : uint8_t { none = 0, low_half = 1, high_half = 2, absolute_64 = 3, absolute_32 = 6, relative_64 = 13 };

[[noreturn]] void reject(const std::string& reason) { throw LoadError(HSA_STATUS_ERROR_INVALID_CODE_OBJECT, reason); }

std::string_view part(std::string_view file, uint64_t offset, uint64_t bytes) {
  if (offset > file.size() || bytes > file.size() - offset) reject("it is cut short");
  return file.substr(offset, bytes);
}

template <class T>
std::vector<T> read_table(std::string_view file, uint64_t offset, uint64_t count) {
  const std::string_view bytes = part(file, offset, count * sizeof(T));
  std::vector<T> table(count);
  bytes.copy(reinterpret_cast<char*>(table.data()), bytes.size());
  return table;
}

template <class T>
const T& entry(const std::vector<T>& table, size_t index) {
  if (index >= table.size()) reject("it refers to a section or a symbol that it lacks");
  return table[index];
}

struct Elf {
  explicit Elf(std::string_view file) : file(file) {
    const Elf64_Ehdr header = read_table<Elf64_Ehdr>(file, 0, 1)[0];
    if (file.substr(0, SELFMAG) != ELFMAG || header.e_machine != EM_AMDGPU || header.e_type != ET_DYN)
      reject("it is no linked ELF file for an AMD GPU");
    if (const uint8_t abi = header.e_ident[EI_ABIVERSION]; abi < abi_of_version_4 || abi > abi_of_version_6)
      reject("it has version " + std::to_string(abi + 2) + ", and the emulator reads 4 to 6");
    if ((header.e_flags & processor_mask) != gfx90a)
      throw LoadError(HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS,
                      "it is for another GPU. Compile with --offload-arch=gfx90a");
    for (const Elf64_Phdr& segment : read_table<Elf64_Phdr>(file, header.e_phoff, header.e_phnum)) {
      if (segment.p_type != PT_LOAD) continue;
      if (segment.p_filesz > segment.p_memsz || segment.p_vaddr + segment.p_memsz < segment.p_vaddr)
        reject("a segment has an impossible size");
      segments.push_back(segment);
      image_bytes = std::max(image_bytes, segment.p_vaddr + segment.p_memsz);
    }
    if (image_bytes == 0) reject("it has nothing to load");
    sections = read_table<Elf64_Shdr>(file, header.e_shoff, header.e_shnum);
  }

  template <class T>
  std::vector<T> contents(const Elf64_Shdr& section) const {
    return read_table<T>(file, section.sh_offset, section.sh_size / sizeof(T));
  }

  std::string name(const Elf64_Shdr& table, const Elf64_Sym& symbol) const {
    const Elf64_Shdr& strings = entry(sections, table.sh_link);
    const std::string_view rest =
        part(part(file, strings.sh_offset, strings.sh_size), symbol.st_name, strings.sh_size - symbol.st_name);
    return std::string(rest.substr(0, rest.find('\0')));
  }

  std::string_view file;
  std::vector<Elf64_Phdr> segments;
  std::vector<Elf64_Shdr> sections;
  uint64_t image_bytes = 0;
};

void relocate(const Elf& elf, const Elf64_Shdr& section, char* image,
              const std::map<std::string, uint64_t>& externals) {
  const Elf64_Shdr& table = entry(elf.sections, section.sh_link);
  const std::vector<Elf64_Sym> symbols = elf.contents<Elf64_Sym>(table);
  for (const Elf64_Rela& relocation : elf.contents<Elf64_Rela>(section)) {
    const auto target = [&]() -> uint64_t {
      const Elf64_Sym& symbol = entry(symbols, ELF64_R_SYM(relocation.r_info));
      if (symbol.st_shndx != SHN_UNDEF)
        return (symbol.st_shndx == SHN_ABS ? 0 : address_of(image)) + symbol.st_value + relocation.r_addend;
      const std::string name = elf.name(table, symbol);
      if (const auto external = externals.find(name); external != externals.end())
        return external->second + relocation.r_addend;
      if (ELF64_ST_BIND(symbol.st_info) == STB_WEAK) return relocation.r_addend;
      throw LoadError(HSA_STATUS_ERROR_VARIABLE_UNDEFINED, "it uses " + name + ", which nothing defines");
    };
    const auto write = [&](auto value) {
      part({image, elf.image_bytes}, relocation.r_offset, sizeof value);
      std::memcpy(image + relocation.r_offset, &value, sizeof value);
    };
    switch (const uint64_t type = ELF64_R_TYPE(relocation.r_info)) {
      case none: break;
      case low_half:
      case absolute_32: write(static_cast<uint32_t>(target())); break;
      case high_half: write(static_cast<uint32_t>(target() >> 32)); break;
      case absolute_64: write(target()); break;
      case relative_64: write(address_of(image) + relocation.r_addend); break;
      default: reject("it has a relocation of the unknown type " + std::to_string(type));
    }
  }
}

}  // namespace

CodeObject::CodeObject(std::string_view file, Agent& gpu, const std::map<std::string, uint64_t>& externals) : gpu(gpu) {
  const Elf elf(file);
  // All of it is writable, since ROCm may fill a constant with a kernel. Compilers widen loads near the end.
  image.reset(
      static_cast<char*>(allocate(gpu, std::max(elf.image_bytes, round_up(elf.image_bytes, 64)), false, all_gpus)));
  if (!image) throw LoadError(HSA_STATUS_ERROR_OUT_OF_RESOURCES, "the device has too little free memory for it");
  uint64_t code_end = 0;
  for (const Elf64_Phdr& segment : elf.segments) {
    part(file, segment.p_offset, segment.p_filesz).copy(image.get() + segment.p_vaddr, segment.p_filesz);
    if (segment.p_flags & PF_X) code_end = std::max(code_end, segment.p_vaddr + segment.p_memsz);
  }

  for (const Elf64_Shdr& section : elf.sections) {
    if (section.sh_type == SHT_RELA && (section.sh_flags & SHF_ALLOC)) relocate(elf, section, image.get(), externals);
    if (section.sh_type != SHT_DYNSYM && section.sh_type != SHT_SYMTAB) continue;
    for (const Elf64_Sym& symbol : elf.contents<Elf64_Sym>(section)) {
      if (ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT || symbol.st_shndx == SHN_UNDEF ||
          symbol.st_shndx >= SHN_LORESERVE)
        continue;
      part({image.get(), elf.image_bytes}, symbol.st_value, symbol.st_size);
      const std::string name = elf.name(section, symbol);
      const bool is_kernel = name.size() > 3 && name.compare(name.size() - 3, 3, ".kd") == 0;
      const bool is_constant = !is_kernel && !(entry(elf.sections, symbol.st_shndx).sh_flags & SHF_WRITE);
      symbols.emplace(name,
                      Symbol{name, address_of(image.get()) + symbol.st_value, symbol.st_size, is_kernel, is_constant});
    }
  }
  code = std::make_unique<Code>(image.get(), code_end);
}

}  // namespace lockstep::emulator
