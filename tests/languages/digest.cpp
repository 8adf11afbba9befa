// The calls of examples/languages in C++, whose digest the other languages must print.
#include <cinttypes>
#include <cstdio>
#include <vector>

#include <lockstep/lockstep.hpp>

int main() {
  constexpr int side = 64, cells = side * side;
  std::vector<double> host(cells);
  for (int i = 0; i < cells; ++i) host[i] = (i * 7919 % 1009 - 500) / 1009.0;
  lockstep::Buffer<double> x(host), y(cells), z(cells);
  const auto square = [](lockstep::Buffer<double>& buffer) { return lockstep::matrix(buffer, side, side); };

  lockstep::inclusive_scan(x, y);
  lockstep::axpy(0.3, x, y);
  lockstep::gemm(1.0, square(x), lockstep::transposed(square(y)), 0.0, square(z));
  lockstep::stencil(square(z), {0.4, 0.1, 0.2, 0.17, 0.13}, square(y));
  host = y.to_vector();
  host.push_back(lockstep::sum(y));

  std::uint32_t hash = 2166136261u;
  const auto* bytes = reinterpret_cast<const unsigned char*>(host.data());
  for (std::size_t i = 0; i < host.size() * sizeof(double); ++i) hash = (hash ^ bytes[i]) * 16777619u;
  std::printf("digest %08" PRIX32 "\n", hash);
}
