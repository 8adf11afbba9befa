// hipSPARSE's handle, descriptors and scratch memory, made from the operands of a call.
#pragma once

#include <cuda_runtime.h>
#include <cusparse.h>

// If it saw this macro, the header would declare the interface that hipSPARSE has over NVIDIA's library.
#pragma push_macro("CUDART_VERSION")
#undef CUDART_VERSION
#include <hipsparse/hipsparse.h>
#pragma pop_macro("CUDART_VERSION")

#include <mutex>

#include "kernels.hpp"
#include "libraries/common/calls.hpp"
#include "libraries/cusparse/backend.hpp"

// ROCm 7 deprecates what CUDA 13 does.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

// Calls the one of a legacy function's four forms that is for `type`, and checks its status.
#define LOCKSTEP_CALL_TYPED(type, name, ...)                   \
  check((type) == CUDA_R_32F   ? hipsparseS##name(__VA_ARGS__) \
        : (type) == CUDA_R_64F ? hipsparseD##name(__VA_ARGS__) \
        : (type) == CUDA_C_32F ? hipsparseC##name(__VA_ARGS__) \
                               : hipsparseZ##name(__VA_ARGS__))

namespace lockstep::detail::cusparse::backend {

using libraries::check;
using libraries::require;

void check(hipsparseStatus_t status);

// It converts to whatever pointer the function takes.
struct Untyped {
  const void* first;

  template <class T>
  operator T*() const {
    return static_cast<T*>(const_cast<void*>(first));
  }
};

inline Untyped address_of(const Scalar& scalar) {
  return {scalar.on_device != nullptr ? scalar.on_device : scalar.bytes};
}

hipDataType translate(cudaDataType type);

inline hipsparseIndexBase_t translate_base(int base) {
  return base == 0 ? HIPSPARSE_INDEX_BASE_ZERO : HIPSPARSE_INDEX_BASE_ONE;
}

inline hipsparseOperation_t operation(bool is_transposed) {
  return is_transposed ? HIPSPARSE_OPERATION_TRANSPOSE : HIPSPARSE_OPERATION_NON_TRANSPOSE;
}

// One of hipSPARSE's objects, which `destroy` ends.
template <class Object, auto destroy>
class Owned {
 public:
  Owned() = default;
  Owned(Owned&& other) noexcept { std::swap(object_, other.object_); }
  Owned& operator=(Owned&& other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Owned() {
    if (object_ != nullptr) static_cast<void>(destroy(object_));
  }

  Object* place() { return &object_; }
  operator Object() const { return object_; }

 private:
  Object object_ = nullptr;
};

using SparseDescriptor = Owned<hipsparseSpMatDescr_t, hipsparseDestroySpMat>;
using VectorDescriptor = Owned<hipsparseDnVecDescr_t, hipsparseDestroyDnVec>;
using MatrixDescriptor = Owned<hipsparseDnMatDescr_t, hipsparseDestroyDnMat>;
using LegacyDescriptor = Owned<hipsparseMatDescr_t, hipsparseDestroyMatDescr>;

// None of these sees a transposition or a conjugation that is still to be done.
SparseDescriptor describe(const Sparse& a);
VectorDescriptor describe_vector(const Dense& x);
MatrixDescriptor describe(const Dense& a, bool is_row_major);
inline MatrixDescriptor describe(const Dense& a) { return describe(a, a.is_row_major()); }
LegacyDescriptor describe_base(int base);

// Memory that outlasts a call. Freeing it waits for the device.
using Memory = Owned<void*, cudaFree>;
Memory allocate(size_t bytes);

// The handle, for one thread at a time, with the context's stream and that pointer mode.
class Session {
 public:
  Session(const Context& context, bool has_device_scalars);
  explicit Session(const Context& context) : Session(context, context.has_device_scalars) {}

  operator hipsparseHandle_t() const { return handle_; }

 private:
  std::lock_guard<std::mutex> lock_;
  hipsparseHandle_t handle_;
};

struct Block;

// Memory for the work that is queued while this exists. It has an address even if it is empty.
// The handle keeps it for later calls on the same stream.
class Scratch {
 public:
  Scratch(const Context& context, size_t bytes);

  operator void*() const { return first_; }

 private:
  std::shared_ptr<Block> block_;
  void* first_;
};

// A dense array in a type that hipSPARSE takes, with its conjugation done. It is a copy, column by column, if need be.
class Staged {
 public:
  enum class Use { input, output };

  Staged(const Context& context, const Dense& given, cudaDataType type, Use use = Use::input, bool must_copy = false);

  const Dense& operator*() const { return view_; }
  void write_back() const;

 private:
  cudaStream_t stream_;
  Dense given_;
  bool is_copy_;
  Scratch scratch_;
  Dense view_;
};

// The same for a sparse matrix's values.
class StagedSparse {
 public:
  StagedSparse(const Context& context, const Sparse& given, cudaDataType type, Staged::Use use = Staged::Use::input);

  const Sparse& operator*() const { return view_; }
  void write_back() const { values_.write_back(); }

 private:
  Staged values_;
  Sparse view_;
};

void copy_and_wait(const Context& context, void* to, const void* from, size_t bytes);

// Sets a count to zero where the pointer mode says it is.
void clear_count(const Context& context, int* count);

}  // namespace lockstep::detail::cusparse::backend
