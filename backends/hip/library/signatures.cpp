// A kernel's parameters. ROCm cannot say what they are, but the code objects in the kernel's own file can.
#include <link.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string_view>

#include "../../../compiler/marks.hpp"
#include "rocm.hpp"

// Only the header for profilers declares this in every release.
extern "C" const char* hipKernelNameRefByPtr(const void* kernel, hipStream_t stream);  // NOLINT

namespace lockstep::detail::runtime {

struct Signatures {
  std::map<std::pair<const void*, std::string>, Signature> known;
  std::map<const void*, const char*> bundles_of_modules;
};

namespace {

constexpr std::string_view bundle_magic = "__CLANG_OFFLOAD_BUNDLE__";
constexpr uintptr_t bundle_alignment = 4096;

template <class Number>
Number take(const char*& cursor) {
  Number number;
  std::memcpy(&number, cursor, sizeof number);
  cursor += sizeof number;
  return number;
}

// A bundle lists its code objects, each with an offset, a size and a name. Their kernels' parameters are the same.
std::string_view last_code_object(const char* bundle) {
  const char* cursor = bundle + bundle_magic.size();
  std::string_view object;
  for (auto count = take<uint64_t>(cursor); count > 0; --count) {
    const auto offset = take<uint64_t>(cursor);
    if (const auto size = take<uint64_t>(cursor)) object = {bundle + offset, size};
    const auto name_length = take<uint64_t>(cursor);
    cursor += name_length;
  }
  return object;
}

struct Search {
  uintptr_t kernel;
  bool is_elsewhere;  // It looks in every file but the kernel's.
  std::vector<std::string_view> objects;
};

int add_code_objects(dl_phdr_info* file, size_t /*size*/, void* data) {
  Search& search = *static_cast<Search*>(data);
  const auto *first = file->dlpi_phdr, *end = first + file->dlpi_phnum;
  const bool is_own = std::any_of(first, end, [&](const auto& segment) {
    return segment.p_type == PT_LOAD && search.kernel - file->dlpi_addr - segment.p_vaddr < segment.p_memsz;
  });
  for (const auto* segment = first; segment != end; ++segment) {
    if (segment->p_type != PT_LOAD || (segment->p_flags & PF_R) == 0 || is_own == search.is_elsewhere) continue;
    const uintptr_t begin = file->dlpi_addr + segment->p_vaddr;
    for (uintptr_t at = (begin + bundle_alignment - 1) & -bundle_alignment; at + 64 < begin + segment->p_filesz;
         at += bundle_alignment) {
      const char* const page = reinterpret_cast<const char*>(at);  // NOLINT(performance-no-int-to-ptr)
      // A mere string has text where a bundle has its small count.
      const bool is_bundle =
          std::string_view(page, bundle_magic.size()) == bundle_magic && page[24] != 0 && page[25] == 0;
      if (is_bundle) search.objects.push_back(last_code_object(page));
    }
  }
  return 0;
}

// An ELF note holds the size of its contents, the type 32, the name "AMDGPU" and then the metadata as MessagePack.
void read_parameters(std::string_view object, std::string_view name, std::optional<Signature>& signature) {
  constexpr std::string_view type_and_name("\x20\0\0\0AMDGPU\0\0", 12);
  for (size_t at = 4; (at = object.find(type_and_name, at)) != std::string_view::npos;) {
    const char* cursor = &object[at - 4];
    at += type_and_name.size();
    const std::string_view note = object.substr(at, take<uint32_t>(cursor));
    if (note.find(name) == std::string_view::npos) continue;
    const auto metadata = nlohmann::json::from_msgpack(note, true, false);
    if (!metadata.contains("amdhsa.kernels")) continue;
    for (const auto& kernel : metadata["amdhsa.kernels"]) {
      if (kernel.at(".name").get<std::string>() != name) continue;
      Signature found{};
      for (const auto& argument : kernel.value(".args", nlohmann::json::array())) {
        if (argument.at(".value_kind").get<std::string>().rfind("hidden_", 0) == 0) continue;
        if (argument.value(".name", "") == marks::parent_parameter) continue;
        found.offsets.push_back(argument.at(".offset"));
        found.sizes.push_back(argument.at(".size"));
      }
      // Two files may each have a kernel of this name, on types of their own.
      if (!signature || found.bytes() > signature->bytes()) signature = found;
    }
  }
}

}  // namespace

void note_bundle(const void* kernel, const char* bundle) { Locked<Signatures>()->bundles_of_modules[kernel] = bundle; }

Signature signature_of(const void* kernel) {
  require(kernel != nullptr, cudaErrorInvalidDeviceFunction);
  hipFuncAttributes attributes{};
  check(hipFuncGetAttributes(&attributes, kernel));
  const char* const name = hipKernelNameRefByPtr(kernel, nullptr);
  require(name != nullptr, cudaErrorInvalidDeviceFunction);
  Locked<Signatures> signatures;
  const auto known = signatures->known.find({kernel, name});
  if (known != signatures->known.end()) return known->second;

  std::optional<Signature> found;
  const auto bundle = signatures->bundles_of_modules.find(kernel);
  if (bundle != signatures->bundles_of_modules.end()) read_parameters(last_code_object(bundle->second), name, found);
  // A program that names a library's kernel may hold the address by which both know it.
  for (const bool is_elsewhere : {false, true}) {
    Search search{reinterpret_cast<uintptr_t>(kernel), is_elsewhere, {}};
    if (!found) dl_iterate_phdr(add_code_objects, &search);
    for (const std::string_view object : search.objects) read_parameters(object, name, found);
  }
  // Its code is compressed.
  if (!found) throw Failure{cudaErrorNotSupported};
  auto& [key, signature] = *signatures->known.insert({{kernel, name}, *found}).first;
  signature.name = key.second.c_str();
  return signature;
}

}  // namespace lockstep::detail::runtime
