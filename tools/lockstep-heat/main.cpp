// lockstep-heat: solves the problem of problem.hpp on all ranks, times it, checks it, and prints a digest.
#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <lockstep/mpi.hpp>

#include "options.hpp"
#include "picture.hpp"
#include "placement.hpp"
#include "plate.hpp"
#include "results/files.hpp"
#include "run/digest.hpp"
#include "world.hpp"

namespace lockstep::detail::heat {
namespace {

using lockstep::mpi::Job;

template <class T>
T over_ranks(T value, MPI_Datatype type, MPI_Op operation) {
  mpi::complete(
      [&](MPI_Request* request) { MPI_Iallreduce(MPI_IN_PLACE, &value, 1, type, operation, MPI_COMM_WORLD, request); });
  return value;
}

// A GPU refuses what does not fit. On a CPU each rank's part might, and the system would kill one later.
void require_memory(const mpi::World& world, std::size_t size) {
  const double gib = 1 << 30;
  const bool shares = std::string_view(backend_name()) == "omp";
  const double needed = 2.0 * sizeof(double) * size * size / world.ranks * (shares ? world.local_ranks : 1) / gib;
  const double present = device_properties(current_device()).global_memory_bytes / gib * (shares ? device_count() : 1);
  if (needed <= present) return;
  char text[200];
  std::snprintf(text, sizeof text,
                "--size %zu needs %.1f GiB of each %s, which has %.1f; use a smaller size or more %ss", size, needed,
                shares ? "node" : "device", present, shares ? "node" : "device");
  throw std::runtime_error(text);
}

double seconds_for_steps(Plate& plate, std::uint64_t steps) {
  mpi::complete([](MPI_Request* request) { MPI_Ibarrier(MPI_COMM_WORLD, request); });
  const double start = MPI_Wtime();
  for (std::uint64_t step = 0; step < steps; ++step) plate.step();
  synchronize();
  return over_ranks(MPI_Wtime() - start, MPI_DOUBLE, MPI_MAX);
}

// Of every cell's bits and place.
std::uint64_t hash_field(const Plate& plate) {
  const View<const double> cells = plate.cells(plate.rows());
  const std::size_t first = plate.rows().first * plate.size();
  std::vector<double> piece(std::min<std::size_t>(cells.size(), 1 << 20));
  std::uint64_t sum = 0;
  for (std::size_t done = 0; done < cells.size(); done += piece.size()) {
    const std::size_t bytes = std::min(piece.size(), cells.size() - done) * sizeof(double);
    lockstep::memcpy(piece.data(), cells.data() + done, bytes);
    sum += tool::hash_bytes(piece.data(), bytes, (first + done) * sizeof(double));
  }
  return over_ranks(sum, MPI_UINT64_T, MPI_SUM);
}

void check_against(const Job& job, Plate& plate, const char* name, const Solution& solution) {
  const double error = over_ranks(plate.distance_from(solution.field), MPI_DOUBLE, MPI_MAX);
  if (job.rank() == 0) std::printf("error %.3e, bound %.3e, against the %s's solution\n", error, solution.bound, name);
  if (error > solution.bound) {
    throw std::runtime_error(std::string("the check failed: the field is too far from the ") + name + "'s solution");
  }
}

void solve(const Job& job, const Options& options) {
  const auto [size, steps] = std::pair(options.size, options.steps);
  const bool speaks = job.rank() == 0;
  if (speaks) {
    std::printf("grid %zu x %zu, steps %s, ranks %d\n", size, size, std::to_string(steps).c_str(), job.ranks());
    std::printf("device %s (%s), halos %s\n", device_properties(current_device()).name.c_str(), backend_name(),
                job.is_gpu_aware() ? "direct" : "through pinned memory");
    std::fflush(stdout);
  }

  Plate plate(job, size, initial_field(size));
  const double seconds = seconds_for_steps(plate, steps);
  const double cells = static_cast<double>(size * size);
  if (speaks && is_emulated(device_properties(current_device()))) {
    std::printf("rate not measured: the device is emulated\n");
  } else if (speaks) {
    const double rate = steps > 0 ? cells * steps / seconds : 0;
    std::printf("rate %.5g Mcell/s, %.4g GB/s, %.4g ms a step\n", rate / 1e6, 2 * sizeof(double) * rate / 1e9,
                steps > 0 ? 1e3 * seconds / steps : 0);
  }

  // A wrong field is worth seeing too.
  if (options.picture) write_picture(job, plate, *options.picture);
  check_against(job, plate, "scheme", scheme_solution(size, steps));
  check_against(job, plate, "equation", equation_solution(size, steps));

  const View<const double> own = plate.cells(plate.rows());
  const double totals[] = {job.sum(own), job.dot(own, own)};
  tool::Digest digest;
  digest.add(hash_field(plate));
  digest.add(tool::hash_bytes(totals, sizeof totals));
  if (speaks) {
    std::printf("mean %.17g, mean square %.17g\n", totals[0] / cells, totals[1] / cells);
    std::printf("digest %s\n", digest.text().c_str());
  }
}

// The arguments are read with MPI running, so that a mistake is told once, and before a device is looked for.
int run(mpi::World& world, int argc, char** argv) {
  constexpr int bad_arguments = 2;
  Options options;
  try {
    options = parse_options(argc, argv);
    if (options.picture && world.rank == 0) tool::require_writable(*options.picture);
  } catch (const std::exception& error) {
    world.fail(bad_arguments, error.what());
  }
  world.agree({"lockstep-heat", nullptr, Place::here()},
              "--size " + std::to_string(options.size) + " --steps " + std::to_string(options.steps) +
                  (options.picture ? " --picture" : "") + (options.help ? " --help" : ""));

  if (options.help) {
    if (world.rank == 0) std::fputs(usage, stdout);
  } else if (options.size - 2 < static_cast<std::size_t>(world.ranks)) {
    world.fail(bad_arguments, "--size " + std::to_string(options.size) + " is too small for " +
                                  std::to_string(world.ranks) +
                                  " ranks, each of which needs an inner row; use --size " +
                                  std::to_string(world.ranks + 2) + " or more, or fewer ranks");
  } else {
    mpi::place_rank(world);
    require_memory(world, options.size);
    solve(Job(world), options);
  }
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw std::runtime_error("cannot write to standard output");
  return 0;
}

}  // namespace
}  // namespace lockstep::detail::heat

int main(int argc, char** argv) {
  namespace detail = lockstep::detail;
  return detail::mpi::run_ranks([&](detail::mpi::World& world) { return detail::heat::run(world, argc, argv); });
}
