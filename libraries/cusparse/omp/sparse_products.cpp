// Products and sums of two sparse matrices, row by row.
#include <atomic>

#include "pattern.hpp"

namespace lockstep::detail::cusparse::backend {

struct Product {
  std::vector<int64_t> offsets;
  std::vector<int64_t> columns;  // They ascend in each row.
  std::vector<char> values;      // In the type to compute in.
};

namespace {

// A hash table from the columns of one row to numbers. Unlike an array, it is small even if the matrix is very wide.
class ColumnTable {
 public:
  struct Slot {
    int64_t column;  // Negative if the slot is free.
    int64_t number;
  };

  void clear(int64_t most_columns) {
    for (bits_ = 1; int64_t{1} << bits_ < 2 * most_columns;) ++bits_;
    slots_.assign(size_t{1} << bits_, {-1, 0});
  }

  // The column's slot, or the free one that it would get.
  Slot& operator[](int64_t column) {
    constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    uint64_t at = column * golden_ratio >> (64 - bits_);
    while (slots_[at].column != column && slots_[at].column >= 0) at = (at + 1) & (slots_.size() - 1);
    return slots_[at];
  }

 private:
  std::vector<Slot> slots_;
  int bits_ = 1;
};

struct Multiplication {
  Multiplication(Work& work, const Sparse& left, const Sparse& right) : a(work, "a", left), b(work, "b", right) {}

  int64_t products_in(int64_t row) const {
    int64_t count = 0;
    for (int64_t entry = a.begin(row); entry < a.begin(row + 1); ++entry) {
      const int64_t middle = a.columns()[entry];
      count += b.begin(middle + 1) - b.begin(middle);
    }
    return count;
  }

  // Calls `visit` with the column of each product, and the entries of A and B that make it.
  template <class Visit>
  void for_products_in(int64_t row, const Visit& visit) const {
    const CheckedIndices columns = b.columns();
    for (int64_t of_a = a.begin(row); of_a < a.begin(row + 1); ++of_a) {
      const int64_t middle = a.columns()[of_a];
      for (int64_t of_b = b.begin(middle), end = b.begin(middle + 1); of_b < end; ++of_b)
        visit(columns[of_b], of_a, of_b);
    }
  }

  void share(Part part) const { a.share(4 * (1 + b.begin(b.rows()) / (b.rows() + 1)), part); }

  const Pattern a;
  const Pattern b;
};

void find_pattern(const Multiplication& factors, Product& product) {
  const int64_t rows = factors.a.rows();
  product.offsets.assign(rows + 1, 0);
  // Each part leaves its columns at its first row.
  std::vector<std::unique_ptr<std::vector<int64_t>>> parts(rows);
  factors.share([&](int64_t first, int64_t end) {
    if (first == end) return;
    std::vector<int64_t>& found = *(parts[first] = std::make_unique<std::vector<int64_t>>());
    ColumnTable table;
    for (int64_t row = first; row < end; ++row) {
      const size_t before = found.size();
      table.clear(std::min(factors.products_in(row), factors.b.columns().limit));
      factors.for_products_in(row, [&](int64_t column, int64_t, int64_t) {
        ColumnTable::Slot& slot = table[column];
        if (slot.column < 0) found.push_back(slot.column = column);
      });
      std::sort(found.begin() + before, found.end());
      product.offsets[row + 1] = found.size() - before;
    }
  });
  accumulate(product.offsets);
  product.columns.reserve(product.offsets.back());
  for (auto& part : parts) {
    if (part != nullptr) product.columns.insert(product.columns.end(), part->begin(), part->end());
    part = nullptr;
  }
}

void find_values(Work& work, const Multiplication& factors, const Sparse& a, const Sparse& b, Product& product) {
  with_arithmetic(a.type, [&](auto zero) {
    using T = decltype(zero);
    const Entries<T> left(work, factors.a, a);
    const Entries<T> right(work, factors.b, b);
    product.values.assign(product.columns.size() * sizeof(T), 0);
    T* sums = reinterpret_cast<T*>(product.values.data());
    factors.share([&](int64_t first, int64_t end) {
      ColumnTable table;
      for (int64_t row = first; row < end; ++row) {
        table.clear(product.offsets[row + 1] - product.offsets[row]);
        for (int64_t entry = product.offsets[row]; entry < product.offsets[row + 1]; ++entry)
          table[product.columns[entry]] = {product.columns[entry], entry};
        factors.for_products_in(row, [&](int64_t column, int64_t of_a, int64_t of_b) {
          const ColumnTable::Slot& slot = table[column];
          if (slot.column < 0) work.fail("a", "another pattern than the one that was analysed");
          sums[slot.number] += left.data()[of_a] * right.data()[of_b];
        });
      }
    });
  });
}

// Calls `visit` with each column of a row of the sum, and the entries of A and B in it, or -1 for none.
template <class Visit>
void merge_rows(const Pattern& a, const Pattern& b, int64_t row, const Visit& visit) {
  int64_t of_a = a.begin(row);
  int64_t of_b = b.begin(row);
  while (true) {
    const int64_t in_a = of_a < a.begin(row + 1) ? a.columns()[of_a] : INT64_MAX;
    const int64_t in_b = of_b < b.begin(row + 1) ? b.columns()[of_b] : INT64_MAX;
    const int64_t column = std::min(in_a, in_b);
    if (column == INT64_MAX) return;
    visit(column, in_a == column ? of_a++ : -1, in_b == column ? of_b++ : -1);
  }
}

}  // namespace

int64_t count_products(const Context& context, const Sparse& a, const Sparse& b) {
  const auto total = std::make_shared<std::atomic<int64_t>>(0);
  queue_and_wait(context.stream, [=](Work& work) {
    const Multiplication factors(work, a, b);
    factors.a.share(1, [&](int64_t first, int64_t end) {
      int64_t count = 0;
      for (int64_t row = first; row < end; ++row) count += factors.products_in(row);
      *total += count;
    });
  });
  return *total;
}

std::shared_ptr<Product> find_product(const Context& context, const Sparse& a, const Sparse& b, bool has_values,
                                      int64_t& nnz) {
  auto product = std::make_shared<Product>();
  queue_and_wait(context.stream, [=](Work& work) {
    const Multiplication factors(work, a, b);
    find_pattern(factors, *product);
    if (has_values) find_values(work, factors, a, b, *product);
  });
  nnz = product->columns.size();
  return product;
}

void refresh_product(const Context& context, const std::shared_ptr<Product>& product, const Sparse& a,
                     const Sparse& b) {
  queue(context.stream, [=](Work& work) { find_values(work, Multiplication(work, a, b), a, b, *product); });
}

void copy_pattern(const Context& context, const std::shared_ptr<Product>& product, const Sparse& c) {
  queue(context.stream, [=](Work& work) {
    write_offsets(work, "c", product->offsets, c);
    const Indices columns = indices_of(c);
    work.writes("c", columns.bytes(0, c.nnz));
    share_evenly(work, c.nnz, 1, [&](int64_t first, int64_t end) {
      for (int64_t entry = first; entry < end; ++entry) columns.set(entry, product->columns[entry]);
    });
  });
}

void copy_values(const Context& context, const Scalar& alpha, const std::shared_ptr<Product>& product,
                 const Scalar& beta, const Sparse& c) {
  queue(context.stream, [=](Work& work) {
    with_arithmetic(c.type, [&](auto zero) {
      using T = decltype(zero);
      const Output<T> output(work, "c", alpha, beta, c.entries());
      const T* sums = reinterpret_cast<const T*>(product->values.data());
      share_evenly(work, c.nnz, 1, [&](int64_t first, int64_t end) {
        for (int64_t entry = first; entry < end; ++entry) output.set(entry, sums[entry]);
      });
    });
  });
}

void count_sum(const Context& context, const Sparse& a, const Sparse& b, const Sparse& c, int* nnz) {
  const bool is_on_device = context.has_device_scalars;
  (is_on_device ? queue : queue_and_wait)(context.stream, [=](Work& work) {
    const Pattern left(work, "a", a);
    const Pattern right(work, "b", b);
    std::vector<int64_t> offsets(c.rows + 1);
    left.share(4, [&](int64_t first, int64_t end) {
      for (int64_t row = first; row < end; ++row)
        merge_rows(left, right, row, [&](int64_t, int64_t, int64_t) { ++offsets[row + 1]; });
    });
    accumulate(offsets);
    if (offsets.back() + c.base > INT32_MAX)
      work.fail("b", "so many entries that an int cannot count those of the sum");
    if (c.rows > 0 || c.offsets != nullptr) write_offsets(work, "offsets_c", offsets, c);
    if (is_on_device) work.writes("nnz_c", elements(nnz, 1));
    *nnz = offsets.back();
  });
}

void add(const Context& context, const Scalar& alpha, const Sparse& a, const Scalar& beta, const Sparse& b,
         const Sparse& c) {
  queue(context.stream, [=](Work& work) {
    const Pattern left(work, "a", a);
    const Pattern right(work, "b", b);
    Sparse bounded = c;
    bounded.nnz = a.nnz + b.nnz;
    const Pattern sum(work, "offsets_c", bounded, Pattern::Reading::rows_only);
    const Indices columns = indices_of(c);
    work.writes("indices_c", columns.bytes(sum.begin(0), sum.begin(c.rows)));
    work.writes("values_c", sum.bytes_of_values(c.entries()));
    with_arithmetic(c.type, [&](auto zero) {
      using T = decltype(zero);
      const T factor_a = narrow<T>(read_scalar(work, "alpha", alpha));
      const T factor_b = narrow<T>(read_scalar(work, "beta", beta));
      const Entries<T> values_a(work, left, a);
      const Entries<T> values_b(work, right, b);
      sum.share(4, [&](int64_t first, int64_t end) {
        for (int64_t row = first; row < end; ++row) {
          int64_t entry = sum.begin(row);
          merge_rows(left, right, row, [&](int64_t column, int64_t of_a, int64_t of_b) {
            if (entry == sum.begin(row + 1)) work.fail("offsets_c", "other offsets than those of the sum");
            columns.set(entry, column);
            static_cast<T*>(c.values)[entry++] = (of_a < 0 ? zero : factor_a * values_a.data()[of_a]) +
                                                 (of_b < 0 ? zero : factor_b * values_b.data()[of_b]);
          });
        }
      });
    });
  });
}

}  // namespace lockstep::detail::cusparse::backend
