#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "backends/devices.hpp"
#include "tiles/tiling.hpp"

namespace gpscope {

enum class SolverKind { dense, stateSpace, lowRank, sparseTiles };
constexpr std::array<std::string_view, 4> kSolverNames{"dense", "state-space", "low-rank", "sparse-tiles"};
constexpr std::array<std::string_view, 3> kArithmeticNames{"auto", "fp64", "int8"};

constexpr std::string_view nameOf(SolverKind solver) {
  return kSolverNames.at(static_cast<std::size_t>(solver));
}
constexpr std::string_view nameOf(Arithmetic arithmetic) {
  return kArithmeticNames.at(static_cast<std::size_t>(arithmetic));
}
/// The others run on the CPU alone.
constexpr bool isTiled(SolverKind solver) {
  return solver == SolverKind::dense || solver == SolverKind::sparseTiles;
}
/// Nothing for `auto`. Throws InputError.
std::optional<SolverKind> parseSolver(std::string_view name);

/// One way to compute. Each member's default leaves it to the user's options, or else to the back end.
struct Variant {
  SolverKind solver = SolverKind::dense;
  bool onGpu = false;
  int tileStep = 0;  ///< tiles are √2 to this power times their usual size
  int streams = 0;
  Arithmetic arithmetic = Arithmetic::automatic;
  bool isHybrid = false;  ///< the CPU works beside the GPU

  /// With the same solver and device.
  Variant usual() const { return {.solver = solver, .onGpu = onGpu, .isHybrid = isHybrid}; }
  auto operator<=>(const Variant&) const = default;
};

/// The device that it takes, of those that the user has named or left to choose from.
DeviceChoice deviceOf(const Variant& variant, const DeviceChoice& named);

/// "sparse-tiles on the GPU, with larger tiles and 4 streams".
std::string describe(const Variant& variant);

/// Where and how to compute, as far as the user has said. None of it changes a result beyond rounding.
struct RunOptions {
  DeviceChoice device{};
  TileChoice tiles{};
  BackendOptions cpu{};
  BackendOptions gpu{};
  std::optional<SolverKind> solver{};
  bool needsTiles = false;  ///< to draw them, whatever their size

  bool operator==(const RunOptions&) const = default;
};

/// Throws InputError for options that contradict each other.
void requireConsistent(const RunOptions& options);

}  // namespace gpscope
