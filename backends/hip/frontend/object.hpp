// lockstep-cc compiles this for the host, once for each .cu file. The passes then bring in the file's host side, and
// define what is only declared here. With -rdc the program's device code is one image, in an object of its own.
#include "linked_kernels.hpp"

extern "C" {

using Module = void**;
using Size = __SIZE_TYPE__;

// What clang's own objects call of ROCm.
Module __hipRegisterFatBinary(const void* wrapper);
void __hipUnregisterFatBinary(Module module);
void __hipRegisterFunction(Module, const void*, const char*, const char*, unsigned, void*, void*, void*, void*, int*);
void __hipRegisterVar(Module, void*, const char*, const char*, int, Size, int, int);
void __hipRegisterManagedVar(Module, void** address, void* first_value, const char* name, Size bytes,
                             unsigned alignment);

int atexit(void (*)()) noexcept;
int dprintf(int, const char*, ...);
[[noreturn]] void abort() noexcept;

#if defined(__CUDACC_RDC__) && !defined(LOCKSTEP_LINKED_IMAGE)
__attribute__((visibility("hidden"))) Module lockstep_linked_module();
__attribute__((visibility("hidden"))) void lockstep_linked_stub(const void* stub, const char* name);
#else
extern const char lockstep_image[];

static Module own_module() {
  static const struct {
    unsigned magic, version;
    const char *image, *unused;
  } wrapper __attribute__((section(".hipFatBinSegment"))) = {0x48495046, 1, lockstep_image, nullptr};
  static Module module = nullptr;
  if (module != nullptr) return module;
  module = __hipRegisterFatBinary(&wrapper);
  atexit([] { __hipUnregisterFatBinary(module); });
  return module;
}
#endif

#ifdef LOCKSTEP_LINKED_IMAGE
// By this, a link knows that an earlier one has made the image.
__attribute__((visibility("hidden"))) char lockstep_device_code_is_linked;
__attribute__((visibility("hidden"))) Module lockstep_linked_module() { return own_module(); }

extern const lockstep::detail::children::LinkedKernel lockstep_linked_kernels[];

__attribute__((visibility("hidden"))) void lockstep_linked_stub(const void* stub, const char* name) {
  using namespace lockstep::detail::children;
  if (lockstep_linked_kernels[0].name == nullptr) return;
  static bool is_known = false;
  if (!is_known) atexit([] { remove_link(lockstep_linked_kernels); });
  is_known = true;
  add_linked_stub(own_module(), lockstep_linked_kernels, stub, name);
}
#else
void lockstep_register(Module module);

void lockstep_add_kernel(Module module, const void* stub, const char* name) {
  __hipRegisterFunction(module, stub, name, name, ~0U, nullptr, nullptr, nullptr, nullptr, nullptr);
#ifdef __CUDACC_RDC__
  lockstep_linked_stub(stub, name);
#endif
}

void lockstep_add_variable(Module module, void* shadow, const char* name, Size bytes, int is_constant) {
  __hipRegisterVar(module, shadow, name, name, 0, bytes, is_constant, 0);
}

void lockstep_add_managed(Module module, void** address, void* first_value, const char* name, Size bytes,
                          unsigned alignment) {
  __hipRegisterManagedVar(module, address, first_value, name, bytes, alignment);
}

void lockstep_called_on_host(const char* name) {
  dprintf(2, "lockstep: the host called '%s', which is a __device__ function. Declare it __host__ __device__.\n", name);
  abort();
}

// The constructors of the program's own objects may launch kernels.
__attribute__((constructor(101))) static void load() {
#ifdef __CUDACC_RDC__
  lockstep_register(lockstep_linked_module());
#else
  lockstep_register(own_module());
#endif
}
#endif
}
