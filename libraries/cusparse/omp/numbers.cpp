#include "numbers.hpp"

#include "libraries/cusparse/elements.hpp"

namespace lockstep::detail::cusparse::backend {

std::shared_ptr<Library> open_library() { return nullptr; }

double2 load_any(cudaDataType type, const void* first, int64_t at) { return load_element(type, first, at); }
void store_any(cudaDataType type, void* first, int64_t at, double2 value) { store_element(type, first, at, value); }

double2 read_scalar(Work& work, const char* argument, const Scalar& scalar) {
  if (scalar.on_device != nullptr) work.reads(argument, {scalar.on_device, size_of(scalar.type)});
  // A copy has no alignment to satisfy, and no type.
  double2 copy;
  std::memcpy(&copy, scalar.on_device != nullptr ? scalar.on_device : scalar.bytes, size_of(scalar.type));
  return load_any(scalar.type, &copy, 0);
}

Rows bytes_of(const Dense& a) {
  const Dense by_column = a.is_row_major() ? a.transposed() : a;
  const size_t size = size_of(a.type);
  return {a.first, by_column.rows * size, static_cast<size_t>(by_column.columns), by_column.column_step * size};
}

int64_t pieces_for(const Work& work, double cost) {
  constexpr double pieces_per_thread = 8;
  return work.threads() == 1 ? 1 : std::clamp(cost / least_shared_cost, 1.0, pieces_per_thread * work.threads());
}

void share_evenly(Work& work, int64_t units, int64_t cost, Part part) {
  if (units == 0) return;
  const int64_t pieces = pieces_for(work, static_cast<double>(units) * cost);
  const int64_t length = (units + pieces - 1) / pieces;
  work.share((units + length - 1) / length,
             [&](int64_t first, int64_t end) { part(first * length, std::min(end * length, units)); });
}

template <class T>
DenseRows<T>::DenseRows(Work& work, const char* argument, const Dense& a)
    : first_(static_cast<const T*>(a.first)), step_(a.row_step) {
  work.reads(argument, bytes_of(a));
  if (a.type == type_of<T> && !a.is_conjugate && (a.column_step == 1 || a.columns == 1)) return;
  copy_ = scratch<T>(a.rows * a.columns);
  first_ = copy_.get();
  step_ = a.columns;
  share_evenly(work, a.rows, a.columns, [&](int64_t first, int64_t end) {
    // A strip of columns is narrow enough to stay in the cache while it is transposed.
    constexpr int64_t strip = 16;
    const int64_t width = a.is_row_major() ? a.columns : strip;
    for (int64_t left = 0; left < a.columns; left += width) {
      for (int64_t row = first; row < end; ++row) {
        for (int64_t column = left; column < std::min(left + width, a.columns); ++column)
          copy_[row * step_ + column] = load<T>(a, row * a.row_step + column * a.column_step);
      }
    }
  });
}

template class DenseRows<float>;
template class DenseRows<double>;
template class DenseRows<Complex<float>>;
template class DenseRows<Complex<double>>;

}  // namespace lockstep::detail::cusparse::backend
