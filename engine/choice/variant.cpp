#include "choice/variant.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"

namespace gpscope {

std::optional<SolverKind> parseSolver(std::string_view name) {
  if (name == "auto") return std::nullopt;
  const auto* const found = std::ranges::find(kSolverNames, name);
  if (found != kSolverNames.end()) return static_cast<SolverKind>(found - kSolverNames.begin());
  throw InputError(fmt::format("{} is not a solver. Use auto, dense, state-space, low-rank or sparse-tiles.",
                               quote(name)));
}

DeviceChoice deviceOf(const Variant& variant, const DeviceChoice& named) {
  using Kind = DeviceChoice::Kind;
  return {variant.isHybrid ? Kind::hybrid : variant.onGpu ? Kind::gpu : Kind::cpu, named.gpus};
}

std::string describe(const Variant& variant) {
  std::vector<std::string> details;
  if (variant.tileStep != 0) details.emplace_back(variant.tileStep > 0 ? "larger tiles" : "smaller tiles");
  if (variant.streams > 0) details.push_back(countOf(variant.streams, "stream"));
  if (variant.arithmetic != Arithmetic::automatic)
    details.push_back(fmt::format("{} products", nameOf(variant.arithmetic)));
  return fmt::format("{} on the {}{}{}", nameOf(variant.solver),
                     variant.isHybrid ? "CPU and GPU"
                     : variant.onGpu  ? "GPU"
                                      : "CPU",
                     details.empty() ? "" : " with ", listOf(details));
}

void requireConsistent(const RunOptions& options) {
  if (options.device.isTeam() && options.gpu.arithmetic == Arithmetic::int8)
    throw InputError(
        fmt::format("INT8 arithmetic needs one GPU on its own, not {}.", toString(options.device)));
  if (!options.solver || isTiled(*options.solver)) return;
  const auto refuse = [&](std::string_view problem) {
    throw InputError(fmt::format("The {} solver {}.", nameOf(*options.solver), problem));
  };
  if (options.device.needsGpu() || options.gpu.arithmetic == Arithmetic::int8) refuse("runs only on the CPU");
  if (options.tiles != TileChoice() || options.needsTiles) refuse("has no tiles");
}

}  // namespace gpscope
