// cuBLASLt's operations, as cuBLAS's gemm and an epilogue.
#include "descriptors.hpp"
#include "layouts.hpp"
#include "libraries/cublas/scratch.hpp"
#include "products.hpp"

namespace lockstep::detail::cublasLt {
namespace {

using namespace cublas;

// The bits of a cublasLtEpilogue_t that have no name of their own.
constexpr uint32_t uses_aux = 128, is_gelu_gradient = 64, is_relu_gradient = 8, sums_result = 16;

bool is_real_float(cudaDataType type) { return is_half(type) || type == CUDA_R_32F || type == CUDA_R_64F; }

Scale scale_of(const void* scalar, cudaDataType type, bool is_on_device) {
  require_valid(scalar != nullptr);
  return is_on_device ? Scale{0, {scalar, type}} : Scale{load(scalar, type, 0)};
}

// Kernels that take tiles read the whole of each, so a transform leaves zeros beyond the matrix's edges.
void clear_partial_tiles(cudaStream_t stream, const Ordered& a, int count) {
  require_supported(a.columns <= INT_MAX - 31);
  Epilogue clearing(a, a, count);
  clearing.alpha = {0};
  clearing.d.rows = static_cast<int>(least_ld(a.order, a.rows) / 32);
  clearing.d.columns = (a.columns + 31) / 32 * 32;
  if (clearing.d.rows != a.rows || clearing.d.columns != a.columns) run(stream, clearing);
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
        c_(addend(c.first, c.layout != nullptr ? c.layout : d.layout, settings_.transc, count_)),
        d_(operand(d.first, d.layout, CUBLAS_OP_N, count_)),
        sum_type_(scalar_type(settings_.compute_type, d_.type)) {
    require_valid(a_.height() == d_.height() && b_.width() == d_.width() && a_.width() == b_.height());
    require_same_size(c_, d_);
    if (!is_byte_float(a_.type) && d_.type != CUDA_R_8I) require_valid(a_.type == b_.type && c_.type == d_.type);
    require_supported(
        takes_types(settings_.compute_type, settings_.terms.scale_type, a_.type, b_.type, c_.type, d_.type));
    // Programs combine the default with other bits.
    if (settings_.epilogue != CUBLASLT_EPILOGUE_DEFAULT) settings_.epilogue &= ~uint32_t{CUBLASLT_EPILOGUE_DEFAULT};
    check_epilogue();
    require_valid(settings_.terms.pointer_mode <= CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST);
    require_supported(settings_.fill == CUBLAS_FILL_MODE_FULL && a_.is_list == d_.is_list && b_.is_list == d_.is_list);
    for (const int32_t mode : settings_.scale_modes) require_supported(mode == CUBLASLT_MATMUL_MATRIX_SCALE_SCALAR_32F);
    require_supported(is_plain() || !(is_complex(d_.type) || d_.is_list));
    if (is_complex(d_.type)) require_supported(c_.operation == d_.operation);
  }

  void compute(Context context, const void* alpha, const void* beta, void* workspace, size_t workspace_bytes) const {
    if (d_.is_empty() || count_ == 0) return;
    require_valid(d_.first != nullptr && (a_.is_empty() || (a_.first != nullptr && b_.first != nullptr)));
    const bool has_device_scalars = settings_.terms.pointer_mode == CUBLASLT_POINTER_MODE_DEVICE;
    context.pointer_mode = is_plain() && has_device_scalars ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST;
    if (is_plain()) return compute_plain(context, present({alpha, sum_type_}), present({beta, sum_type_}));

    Epilogue epilogue = epilogue_with(alpha, beta);
    // The sums go to D if that loses nothing, and else to the program's workspace if that is large enough.
    Scratch sums(context.stream), copy_of_a(context.stream), copy_of_b(context.stream);
    const cudaDataType type = sum_type_ == CUDA_R_16F ? CUDA_R_32F : sum_type_;
    const bool needs_c = epilogue.beta.place.first != nullptr || epilogue.beta.value != 0;
    if (needs_c) check_in_place();
    if (d_.type != type || d_.is_tiled() || (needs_c && c_.first == d_.first)) {
      const size_t bytes = bytes_of(d_, type);
      const bool fits =
          workspace != nullptr && bytes <= workspace_bytes && reinterpret_cast<uintptr_t>(workspace) % 16 == 0;
      epilogue.a = like(d_, {fits ? workspace : sums.allocate(bytes), type});
    }
    double one = 0, zero = 0;
    store(&one, type, 0, 1);
    multiply(context, {&one, type}, for_gemm(a_, context.stream, copy_of_a), for_gemm(b_, context.stream, copy_of_b),
             {&zero, type}, epilogue.a);
    run(context.stream, epilogue);
    if (has(sums_result)) sum_rows(context.stream, d_, bias(), count_);
    if (has(CUBLASLT_EPILOGUE_BGRADA)) sum_rows(context.stream, a_, bias(), count_);
    if (has(CUBLASLT_EPILOGUE_BGRADB)) sum_rows(context.stream, transposed(b_), bias(), count_);
  }

 private:
  bool has(uint32_t bits) const { return (settings_.epilogue & bits) != 0; }
  bool has_mask() const { return has(uses_aux) && has(CUBLASLT_EPILOGUE_RELU | is_relu_gradient); }

  void check_epilogue() const {
    constexpr uint32_t offered[] = {
        CUBLASLT_EPILOGUE_DEFAULT,     CUBLASLT_EPILOGUE_BIAS,          CUBLASLT_EPILOGUE_RELU,
        CUBLASLT_EPILOGUE_RELU_BIAS,   CUBLASLT_EPILOGUE_GELU,          CUBLASLT_EPILOGUE_GELU_BIAS,
        CUBLASLT_EPILOGUE_GELU_AUX,    CUBLASLT_EPILOGUE_GELU_AUX_BIAS, CUBLASLT_EPILOGUE_DGELU,
        CUBLASLT_EPILOGUE_DGELU_BGRAD, CUBLASLT_EPILOGUE_BGRADA,        CUBLASLT_EPILOGUE_BGRADB,
        CUBLASLT_EPILOGUE_RELU_AUX,    CUBLASLT_EPILOGUE_RELU_AUX_BIAS, CUBLASLT_EPILOGUE_DRELU,
        CUBLASLT_EPILOGUE_DRELU_BGRAD};
    require_supported(std::count(std::begin(offered), std::end(offered), settings_.epilogue) == 1);
    require_supported(!has_mask() || !d_.is_transposed());
    for (const int32_t type : {settings_.bias_type, settings_.aux_type})
      require_supported(type == default_type || type == d_.type ||
                        (type >= 0 && type <= CUDA_R_16BF && is_real_float(static_cast<cudaDataType>(type))));
  }

  // Where D replaces C, each element must keep its place.
  void check_in_place() const {
    if (c_.first != d_.first) return;
    require_valid(c_.type == d_.type && c_.ld == d_.ld && c_.order == d_.order && c_.operation == d_.operation &&
                  c_.stride == d_.stride);
  }

  // Whether gemm can do all of it.
  bool is_plain() const {
    const auto is_null = [](const float* scale) { return scale == nullptr; };
    return settings_.epilogue == CUBLASLT_EPILOGUE_DEFAULT && !a_.is_tiled() && !b_.is_tiled() && !c_.is_tiled() &&
           !d_.is_tiled() && settings_.terms.pointer_mode <= CUBLASLT_POINTER_MODE_DEVICE &&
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
    if (needs_c) check_in_place();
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

  // gemm takes neither tiles nor 8-bit floats. Half precision holds both kinds of those exactly.
  Factor for_gemm(const Ordered& a, cudaStream_t stream, Scratch& scratch) const {
    if (!is_byte_float(a.type) && !a.is_tiled()) return a;
    const cudaDataType type = is_byte_float(a.type) ? CUDA_R_16F : a.type;
    const Factor copy = like(a, {scratch.allocate(bytes_of(a, type)), type});
    run(stream, Epilogue(a, copy, count_));
    return copy;
  }

  Array bias() const {
    require_valid(settings_.bias != nullptr);
    cudaDataType type = d_.type == CUDA_R_8I ? CUDA_R_32F : d_.type;
    if (is_byte_float(a_.type)) type = c_.type == CUDA_R_16F ? CUDA_R_16F : CUDA_R_16BF;
    return {settings_.bias, chosen(settings_.bias_type, type), settings_.bias_stride};
  }

  // A mask's sizes are given in bits.
  Factor aux() const {
    require_supported(settings_.aux != nullptr);
    require_valid(settings_.aux_ld >= d_.rows && settings_.aux_ld <= INT_MAX);
    const auto ld = static_cast<int>(settings_.aux_ld);
    if (!has_mask()) {
      const Array values(settings_.aux, chosen(settings_.aux_type, c_.type), settings_.aux_stride);
      return {{values, d_.rows, d_.columns, ld}, d_.operation};
    }
    require_valid(ld % 128 == 0 && settings_.aux_stride % 128 == 0);
    return {{{settings_.aux, CUDA_R_8I, settings_.aux_stride / 8}, (d_.rows + 7) / 8, d_.columns, ld / 8}, CUBLAS_OP_N};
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
    if (has(is_relu_gradient)) epilogue.activation = Activation::relu_gradient;
    if (has(uses_aux)) epilogue.aux = aux();
    return epilogue;
  }

  Matmul settings_;
  int count_;
  Ordered a_, b_, c_, d_;
  cudaDataType sum_type_;
};

}  // namespace

void check_product(cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor, cublasLtMatrixLayout_t a_layout,
                   cublasLtMatrixLayout_t b_layout, cublasLtMatrixLayout_t c_layout, cublasLtMatrixLayout_t d_layout) {
  context_of(handle, nullptr);
  const Product accepted(descriptor, {nullptr, a_layout}, {nullptr, b_layout}, {nullptr, c_layout},
                         {nullptr, d_layout});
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
  const Ordered sum = operand(c, c_layout, CUBLAS_OP_N, count);
  require_supported(settings.pointer_mode <= CUBLASLT_POINTER_MODE_DEVICE && !is_complex(sum.type));
  require_supported(is_real_float(settings.scale_type) || settings.scale_type == CUDA_R_32I);
  Epilogue epilogue(sum, sum, count);
  // A matrix that is absent adds nothing.
  const auto add = [&](Scale& scale, Ordered& term, const void* scalar, const void* first,
                       cublasLtMatrixLayout_t layout, Operation operation) {
    scale = {0};
    if (first == nullptr) return;
    scale = scale_of(scalar, settings.scale_type, settings.pointer_mode == CUBLASLT_POINTER_MODE_DEVICE);
    term = operand(first, layout, operation, count);
    require_same_size(term, sum);
    require_supported(!is_complex(term.type));
  };
  add(epilogue.alpha, epilogue.a, alpha, a, a_layout, settings.transa);
  add(epilogue.beta, epilogue.c, beta, b, b_layout, settings.transb);
  if (sum.is_empty() || count == 0) return;
  require_valid(c != nullptr);
  if (sum.is_tiled() && c != a && c != b) clear_partial_tiles(stream, sum, count);
  run(stream, epilogue);
}

}  // namespace lockstep::detail::cublasLt
