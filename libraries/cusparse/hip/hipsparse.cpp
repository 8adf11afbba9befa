#include "hipsparse.hpp"

#include <algorithm>
#include <thread>
#include <vector>

namespace lockstep::detail::cusparse::backend {

struct Block {
  Memory memory;
  size_t bytes;
  cudaStream_t stream;
  std::thread::id thread = std::this_thread::get_id();  // cudaStreamPerThread is another stream in each.
};

struct Library {
  std::mutex mutex;
  Owned<hipsparseHandle_t, hipsparseDestroy> handle;
  Memory token = allocate(0);  // The address of all empty scratch memory.
  std::mutex blocks_mutex;
  std::vector<std::shared_ptr<Block>> blocks;  // Those that have no other owner are free.
};

namespace {

std::shared_ptr<Block> take_block(Library& library, cudaStream_t stream, size_t bytes) {
  const std::lock_guard lock(library.blocks_mutex);
  auto& blocks = library.blocks;
  const auto is_free = [&](const auto& block) {
    return block.use_count() == 1 && block->stream == stream && block->thread == std::this_thread::get_id();
  };
  for (const auto& block : blocks) {
    if (is_free(block) && block->bytes >= bytes) return block;
  }
  // The new block takes the place of those that are too small.
  blocks.erase(std::remove_if(blocks.begin(), blocks.end(), is_free), blocks.end());
  return blocks.emplace_back(std::make_shared<Block>(Block{allocate(bytes), bytes, stream}));
}

}  // namespace

std::shared_ptr<Library> open_library() {
  auto library = std::make_shared<Library>();
  check(hipsparseCreate(library->handle.place()));
  return library;
}

void check(hipsparseStatus_t status) {
  using libraries::refuse;
  switch (status) {
    case HIPSPARSE_STATUS_SUCCESS: return;
    case HIPSPARSE_STATUS_NOT_INITIALIZED: refuse(CUSPARSE_STATUS_NOT_INITIALIZED);
    case HIPSPARSE_STATUS_ALLOC_FAILED: refuse(CUSPARSE_STATUS_ALLOC_FAILED);
    case HIPSPARSE_STATUS_INVALID_VALUE: refuse(CUSPARSE_STATUS_INVALID_VALUE);
    case HIPSPARSE_STATUS_ARCH_MISMATCH: refuse(CUSPARSE_STATUS_ARCH_MISMATCH);
    case HIPSPARSE_STATUS_EXECUTION_FAILED: refuse(CUSPARSE_STATUS_EXECUTION_FAILED);
    case HIPSPARSE_STATUS_NOT_SUPPORTED: refuse(CUSPARSE_STATUS_NOT_SUPPORTED);
    case HIPSPARSE_STATUS_INSUFFICIENT_RESOURCES: refuse(CUSPARSE_STATUS_INSUFFICIENT_RESOURCES);
    default: refuse(CUSPARSE_STATUS_INTERNAL_ERROR);
  }
}

hipDataType translate(cudaDataType type) {
  switch (arithmetic_type(type)) {
    case CUDA_R_32F: return HIP_R_32F;
    case CUDA_R_64F: return HIP_R_64F;
    case CUDA_C_32F: return HIP_C_32F;
    default: return HIP_C_64F;
  }
}

SparseDescriptor describe(const Sparse& a) {
  SparseDescriptor result;
  const hipsparseIndexType_t index_type = a.is_wide ? HIPSPARSE_INDEX_64I : HIPSPARSE_INDEX_32I;
  if (a.is_coordinates) {
    check(hipsparseCreateCoo(result.place(), a.rows, a.columns, a.nnz, a.offsets, a.indices, a.values, index_type,
                             translate_base(a.base), translate(a.type)));
  } else {
    check(hipsparseCreateCsr(result.place(), a.rows, a.columns, a.nnz, a.offsets, a.indices, a.values, index_type,
                             index_type, translate_base(a.base), translate(a.type)));
  }
  return result;
}

VectorDescriptor describe_vector(const Dense& x) {
  VectorDescriptor result;
  check(hipsparseCreateDnVec(result.place(), x.rows, x.first, translate(x.type)));
  return result;
}

MatrixDescriptor describe(const Dense& a, bool is_row_major) {
  MatrixDescriptor result;
  const int64_t ld = is_row_major ? std::max(a.row_step, a.columns) : std::max(a.column_step, a.rows);
  check(hipsparseCreateDnMat(result.place(), a.rows, a.columns, ld, a.first, translate(a.type),
                             is_row_major ? HIPSPARSE_ORDER_ROW : HIPSPARSE_ORDER_COL));
  return result;
}

LegacyDescriptor describe_base(int base) {
  LegacyDescriptor result;
  check(hipsparseCreateMatDescr(result.place()));
  check(hipsparseSetMatIndexBase(result, translate_base(base)));
  return result;
}

Memory allocate(size_t bytes) {
  Memory result;
  check(cudaMalloc(result.place(), std::max<size_t>(bytes, 256)));
  return result;
}

Session::Session(const Context& context, bool has_device_scalars)
    : lock_(context.library->mutex), handle_(context.library->handle) {
  check(hipsparseSetStream(handle_, context.stream));
  check(hipsparseSetPointerMode(handle_,
                                has_device_scalars ? HIPSPARSE_POINTER_MODE_DEVICE : HIPSPARSE_POINTER_MODE_HOST));
}

Scratch::Scratch(const Context& context, size_t bytes)
    : block_(bytes == 0 ? nullptr : take_block(*context.library, context.stream, bytes)),
      first_(bytes == 0 ? context.library->token : block_->memory) {}

Staged::Staged(const Context& context, const Dense& given, cudaDataType type, Use use, bool must_copy)
    : stream_(context.stream),
      given_(given),
      is_copy_(must_copy || given.type != type || given.is_conjugate),
      scratch_(context, is_copy_ ? given.rows * given.columns * size_of(type) : 0),
      view_(is_copy_ ? Dense{scratch_, type, given.rows, given.columns} : given) {
  if (is_copy_ && use == Use::input) copy(stream_, given_, view_);
}

void Staged::write_back() const {
  if (is_copy_) copy(stream_, view_, given_);
}

StagedSparse::StagedSparse(const Context& context, const Sparse& given, cudaDataType type, Staged::Use use)
    : values_(context, given.entries(), type, use), view_(given) {
  view_.values = (*values_).first;
  view_.type = type;
  view_.is_conjugate = false;
}

void copy_and_wait(const Context& context, void* to, const void* from, size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, context.stream));
  check(cudaStreamSynchronize(context.stream));
}

void clear_count(const Context& context, int* count) {
  if (context.has_device_scalars) return check(cudaMemsetAsync(count, 0, sizeof(int), context.stream));
  *count = 0;
}

}  // namespace lockstep::detail::cusparse::backend
