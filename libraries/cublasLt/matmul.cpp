// cuBLASLt's operations, as cuBLAS's gemm and an epilogue.
#include <climits>

#include "descriptors.hpp"
#include "epilogue.hpp"
#include "libraries/cublas/scratch.hpp"

namespace lockstep::detail::cublasLt {
namespace {

using namespace cublas;

// The bits of a cublasLtEpilogue_t that have no name of their own.
constexpr uint32_t uses_aux = 128, is_gelu_gradient = 64, sums_result = 16;

bool is_byte_float(cudaDataType type) { return type == CUDA_R_8F_E4M3 || type == CUDA_R_8F_E5M2; }
bool is_real_float(cudaDataType type) { return is_half(type) || type == CUDA_R_32F || type == CUDA_R_64F; }

// A conjugate without a transposition is no operation of BLAS's.
Factor transposed(const Factor& a) {
  require_supported(a.operation != CUBLAS_OP_C);
  return {a, a.is_transposed() ? CUBLAS_OP_N : CUBLAS_OP_T};
}

// A matrix that is stored by rows is the transpose of one that is stored by columns.
Factor operand(const void* first, cublasLtMatrixLayout_t descriptor, Operation operation, int count) {
  const auto layout = contents_of<Layout>(descriptor);
  require_valid(layout.order <= CUBLASLT_ORDER_COL32_2R_4R4 && layout.batch_mode <= CUBLASLT_BATCH_MODE_POINTER_ARRAY);
  require_valid(count >= 0 && (layout.count == count || layout.count == 1));
  require_supported(layout.order <= CUBLASLT_ORDER_ROW && layout.plane_offset == 0 && size_of(layout.type) > 0);
  require_supported(layout.type != CUDA_R_64I && std::max(layout.rows, layout.columns) <= INT_MAX &&
                    layout.ld <= INT_MAX);
  const bool by_rows = layout.order == CUBLASLT_ORDER_ROW;
  const auto rows = static_cast<int>(by_rows ? layout.columns : layout.rows),
             columns = static_cast<int>(by_rows ? layout.rows : layout.columns);
  require_valid(layout.ld >= rows);
  const bool is_list = layout.batch_mode == CUBLASLT_BATCH_MODE_POINTER_ARRAY;
  const Array array =
      is_list ? Array::list_of(first, layout.type) : Array(first, layout.type, layout.count == 1 ? 0 : layout.stride);
  const Factor stored = applied(operation, general(array, rows, columns, std::max(static_cast<int>(layout.ld), 1)));
  return by_rows ? transposed(stored) : stored;
}

void require_same_size(const Factor& a, const Factor& b) {
  require_valid(a.height() == b.height() && a.width() == b.width());
}

// For copies of a complex matrix.
Factor as_real(Factor a) {
  if (!is_complex(a.type)) return a;
  require_supported(a.ld <= INT_MAX / 2);
  a.type = real_of(a.type);
  a.rows *= 2;
  a.ld *= 2;
  a.stride *= 2;
  return a;
}

Scale scale_of(const void* scalar, cudaDataType type, bool is_on_device) {
  require_valid(scalar != nullptr);
  return is_on_device ? Scale{0, {scalar, type}} : Scale{load(scalar, type, 0)};
}

// A product whose descriptors have been checked.
class Product {
 public:
  struct Given {
    const void* first;
    cublasLtMatrixLayout_t layout;
  };

  Product(cublasLtMatmulDesc_t descriptor, Given a, Given b, Given c, Given d)
      : settings_(contents_of<Matmul>(descriptor)),
        count_(contents_of<Layout>(d.layout).count),
        a_(operand(a.first, a.layout, settings_.terms.transa, count_)),
        b_(operand(b.first, b.layout, settings_.terms.transb, count_)),
        c_(operand(c.first, c.layout != nullptr ? c.layout : d.layout, settings_.transc, count_)),
        d_(operand(d.first, d.layout, CUBLAS_OP_N, count_)),
        sum_type_(scalar_type(settings_.compute_type, d_.type)) {
    require_valid(a_.height() == d_.height() && b_.width() == d_.width() && a_.width() == b_.height());
    require_same_size(c_, d_);
    check_types();
    check_epilogue();
    require_valid(settings_.terms.pointer_mode <= CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST);
    require_supported(settings_.fill == CUBLAS_FILL_MODE_FULL && a_.is_list == d_.is_list && b_.is_list == d_.is_list);
    for (const int32_t mode : settings_.scale_modes) require_supported(mode == CUBLASLT_MATMUL_MATRIX_SCALE_SCALAR_32F);
    require_supported(is_plain() || !(is_complex(d_.type) || d_.is_list));
    if (is_complex(d_.type)) require_supported(c_.operation == d_.operation);
  }

  void compute(Context context, const void* alpha, const void* beta, void* workspace, size_t workspace_bytes) const {
    if (d_.is_empty() || count_ == 0) return;
    const bool has_device_scalars = settings_.terms.pointer_mode == CUBLASLT_POINTER_MODE_DEVICE;
    context.pointer_mode = is_plain() && has_device_scalars ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST;
    if (is_plain()) return compute_plain(context, present({alpha, sum_type_}), present({beta, sum_type_}));

    Epilogue epilogue = epilogue_with(alpha, beta);
    // The sums go to D if that loses nothing, and else to the program's workspace if that is large enough.
    Scratch sums(context.stream), wide_a(context.stream), wide_b(context.stream);
    const cudaDataType type = sum_type_ == CUDA_R_16F ? CUDA_R_32F : sum_type_;
    const bool needs_c = epilogue.beta.place.first != nullptr || epilogue.beta.value != 0;
    if (d_.type != type || (needs_c && c_.first == d_.first)) {
      const size_t bytes = bytes_of(d_, type);
      const bool fits =
          workspace != nullptr && bytes <= workspace_bytes && reinterpret_cast<uintptr_t>(workspace) % 16 == 0;
      epilogue.a = like(d_, {fits ? workspace : sums.allocate(bytes), type});
    }
    double one = 0, zero = 0;
    store(&one, type, 0, 1);
    multiply(context, {&one, type}, widened(a_, context.stream, wide_a), widened(b_, context.stream, wide_b),
             {&zero, type}, epilogue.a);
    run(context.stream, epilogue);
    if (has(sums_result)) sum_rows(context.stream, d_, bias(), count_);
    if (has(CUBLASLT_EPILOGUE_BGRADA)) sum_rows(context.stream, a_, bias(), count_);
    if (has(CUBLASLT_EPILOGUE_BGRADB)) sum_rows(context.stream, transposed(b_), bias(), count_);
  }

 private:
  bool has(uint32_t bits) const { return (settings_.epilogue & bits) != 0; }

  void check_types() const {
    const cudaDataType scale = settings_.terms.scale_type;
    if (is_byte_float(a_.type)) {
      require_supported(is_byte_float(b_.type) && sum_type_ == CUDA_R_32F && scale == CUDA_R_32F);
      require_supported((is_half(c_.type) || c_.type == CUDA_R_32F) && (d_.type == c_.type || is_byte_float(d_.type)));
    } else if (d_.type == CUDA_R_8I) {
      require_supported(is_product(sum_type_, a_.type, b_.type, CUDA_R_32I) && scale == CUDA_R_32F &&
                        c_.type == d_.type);
    } else {
      require_valid(a_.type == b_.type);
      require_supported(is_product(sum_type_, a_.type, b_.type, d_.type) && scale == sum_type_ && c_.type == d_.type);
    }
  }

  void check_epilogue() const {
    constexpr uint32_t offered[] = {
        CUBLASLT_EPILOGUE_DEFAULT,     CUBLASLT_EPILOGUE_BIAS,          CUBLASLT_EPILOGUE_RELU,
        CUBLASLT_EPILOGUE_RELU_BIAS,   CUBLASLT_EPILOGUE_GELU,          CUBLASLT_EPILOGUE_GELU_BIAS,
        CUBLASLT_EPILOGUE_GELU_AUX,    CUBLASLT_EPILOGUE_GELU_AUX_BIAS, CUBLASLT_EPILOGUE_DGELU,
        CUBLASLT_EPILOGUE_DGELU_BGRAD, CUBLASLT_EPILOGUE_BGRADA,        CUBLASLT_EPILOGUE_BGRADB};
    require_supported(std::count(std::begin(offered), std::end(offered), settings_.epilogue) == 1);
    for (const int32_t type : {settings_.bias_type, settings_.aux_type})
      require_supported(type == default_type || type == d_.type ||
                        (type >= 0 && type <= CUDA_R_16BF && is_real_float(static_cast<cudaDataType>(type))));
  }

  // Whether gemm can do all of it.
  bool is_plain() const {
    const auto is_null = [](const float* scale) { return scale == nullptr; };
    return settings_.epilogue == CUBLASLT_EPILOGUE_DEFAULT &&
           settings_.terms.pointer_mode <= CUBLASLT_POINTER_MODE_DEVICE &&
           is_product(sum_type_, a_.type, b_.type, d_.type) && settings_.largest == nullptr &&
           std::all_of(std::begin(settings_.scales), std::end(settings_.scales), is_null);
  }

  void multiply(const Context& context, const Array& alpha, const Factor& a, const Factor& b, const Array& beta,
                const Factor& sum) const {
    if (!sum.is_transposed()) return backend::gemm(context, alpha, a, b, beta, sum, count_);
    backend::gemm(context, alpha, transposed(b), transposed(a), beta, sum, count_);
  }

  // gemm adds in place, so C is first copied to D.
  void compute_plain(const Context& context, const Array& alpha, const Array& beta) const {
    const bool needs_c = context.has_device_scalars() || !equals(beta, 0);
    require_valid(c_.first != nullptr || !needs_c || context.has_device_scalars());
    if (needs_c && c_.first != nullptr && c_.first != d_.first)
      run(context.stream, Epilogue(as_real(c_), as_real(d_), count_));
    multiply(context, alpha, a_, b_, beta, d_);
  }

  size_t bytes_of(const Factor& a, cudaDataType type) const {
    return size_t{1} * a.rows * a.columns * count_ * size_of(type);
  }

  // A batch without gaps that has the sizes and the order of `a`.
  static Factor like(const Factor& a, const Array& memory) {
    return {{strided(memory, int64_t{a.rows} * a.columns), a.rows, a.columns, std::max(a.rows, 1)}, a.operation};
  }

  // Half precision holds both kinds of 8-bit float exactly.
  Factor widened(const Factor& a, cudaStream_t stream, Scratch& scratch) const {
    if (!is_byte_float(a.type)) return a;
    const Factor wide = like(a, {scratch.allocate(bytes_of(a, CUDA_R_16F)), CUDA_R_16F});
    run(stream, Epilogue(a, wide, count_));
    return wide;
  }

  Array bias() const {
    require_valid(settings_.bias != nullptr);
    cudaDataType type = d_.type == CUDA_R_8I ? CUDA_R_32F : d_.type;
    if (is_byte_float(a_.type)) type = c_.type == CUDA_R_16F ? CUDA_R_16F : CUDA_R_16BF;
    return {settings_.bias, chosen(settings_.bias_type, type), settings_.bias_stride};
  }

  static cudaDataType chosen(int32_t type, cudaDataType otherwise) {
    return type == default_type ? otherwise : static_cast<cudaDataType>(type);
  }

  Epilogue epilogue_with(const void* alpha, const void* beta) const {
    Epilogue epilogue(d_, d_, count_);
    epilogue.c = c_;
    const uint32_t mode = settings_.terms.pointer_mode;
    epilogue.alpha = scale_of(alpha, settings_.terms.scale_type, mode != CUBLASLT_POINTER_MODE_HOST);
    epilogue.alpha.is_vector = mode >= CUBLASLT_POINTER_MODE_DEVICE_VECTOR;
    if (mode == CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST)
      epilogue.alpha.place.stride = settings_.alpha_stride;
    if (mode != CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO) {
      epilogue.beta = scale_of(beta, settings_.terms.scale_type,
                               mode == CUBLASLT_POINTER_MODE_DEVICE || mode == CUBLASLT_POINTER_MODE_DEVICE_VECTOR);
      epilogue.beta.is_vector = mode == CUBLASLT_POINTER_MODE_DEVICE_VECTOR;
    }
    require_valid(c_.first != nullptr || epilogue.beta.value == 0);
    epilogue.a_scale.place = settings_.scales[0];
    epilogue.b_scale.place = settings_.scales[1];
    epilogue.c_scale.place = settings_.scales[2];
    epilogue.d_scale.place = settings_.scales[3];
    epilogue.largest = settings_.largest;
    if (has(CUBLASLT_EPILOGUE_BIAS)) epilogue.bias = bias();
    if (has(sums_result | CUBLASLT_EPILOGUE_BGRADA | CUBLASLT_EPILOGUE_BGRADB))
      require_valid(settings_.bias != nullptr);
    if (has(CUBLASLT_EPILOGUE_RELU)) epilogue.activation = Activation::relu;
    if (has(CUBLASLT_EPILOGUE_GELU)) epilogue.activation = Activation::gelu;
    if (has(is_gelu_gradient)) epilogue.activation = Activation::gelu_gradient;
    if (has(uses_aux)) {
      require_valid(settings_.aux != nullptr && settings_.aux_ld >= d_.rows && settings_.aux_ld <= INT_MAX);
      const Array aux(settings_.aux, chosen(settings_.aux_type, c_.type), settings_.aux_stride);
      epilogue.aux = {{aux, d_.rows, d_.columns, static_cast<int>(settings_.aux_ld)}, d_.operation};
    }
    return epilogue;
  }

  Matmul settings_;
  int count_;
  Factor a_, b_, c_, d_;
  cudaDataType sum_type_;
};

Context context_of(cublasLtHandle_t handle, cudaStream_t stream) {
  Context context(reinterpret_cast<cublasHandle_t>(handle));
  context.stream = stream;
  return context;
}

}  // namespace

void get_heuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor, cublasLtMatrixLayout_t a_layout,
                   cublasLtMatrixLayout_t b_layout, cublasLtMatrixLayout_t c_layout, cublasLtMatrixLayout_t d_layout,
                   cublasLtMatmulPreference_t preference, int wanted, cublasLtMatmulHeuristicResult_t* results,
                   int* found) {
  context_of(handle, nullptr);
  require_valid(preference != nullptr && wanted > 0 && results != nullptr && found != nullptr);
  *found = 0;
  const Product accepted(descriptor, {nullptr, a_layout}, {nullptr, b_layout}, {nullptr, c_layout},
                         {nullptr, d_layout});
  for (int i = 0; i < wanted; ++i)
    results[i] = {{}, 0, i == 0 ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_SUPPORTED, 1, {}};
  *found = 1;
}

void matmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor, const void* alpha, const void* a,
            cublasLtMatrixLayout_t a_layout, const void* b, cublasLtMatrixLayout_t b_layout, const void* beta,
            const void* c, cublasLtMatrixLayout_t c_layout, void* d, cublasLtMatrixLayout_t d_layout,
            const cublasLtMatmulAlgo_t*, void* workspace, size_t workspace_bytes, cudaStream_t stream) {
  const Context context = context_of(handle, stream);
  const Product product(descriptor, {a, a_layout}, {b, b_layout}, {c, c_layout}, {d, d_layout});
  product.compute(context, alpha, beta, workspace, workspace_bytes);
}

void transform(cublasLtHandle_t handle, cublasLtMatrixTransformDesc_t descriptor, const void* alpha, const void* a,
               cublasLtMatrixLayout_t a_layout, const void* beta, const void* b, cublasLtMatrixLayout_t b_layout,
               void* c, cublasLtMatrixLayout_t c_layout, cudaStream_t stream) {
  context_of(handle, stream);
  const auto settings = contents_of<Transform>(descriptor);
  const int count = contents_of<Layout>(c_layout).count;
  const Factor sum = operand(c, c_layout, CUBLAS_OP_N, count);
  require_supported(settings.pointer_mode <= CUBLASLT_POINTER_MODE_DEVICE && !is_complex(sum.type));
  require_supported(is_real_float(settings.scale_type) || settings.scale_type == CUDA_R_32I);
  Epilogue epilogue(sum, sum, count);
  // A matrix that is absent adds nothing.
  const auto add = [&](Scale& scale, Factor& term, const void* scalar, const void* first, cublasLtMatrixLayout_t layout,
                       Operation operation) {
    scale = {0};
    if (first == nullptr) return;
    scale = scale_of(scalar, settings.scale_type, settings.pointer_mode == CUBLASLT_POINTER_MODE_DEVICE);
    term = operand(first, layout, operation, count);
    require_same_size(term, sum);
    require_supported(!is_complex(term.type));
  };
  add(epilogue.alpha, epilogue.a, alpha, a, a_layout, settings.transa);
  add(epilogue.beta, epilogue.c, beta, b, b_layout, settings.transb);
  if (!sum.is_empty() && count > 0) run(stream, epilogue);
}

}  // namespace lockstep::detail::cublasLt
