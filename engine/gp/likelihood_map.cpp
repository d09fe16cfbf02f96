#include "gp/likelihood_map.hpp"

#include "runtime/memory_demand.hpp"

namespace gpscope {
namespace {

Solution attemptAlone(Regressor& regressor, const Case& each, const Monitor& parent) {
  Monitor monitor(Tracing::off, &parent);
  regressor.condition(each.rows, each.model, Regressor::Extent::sample);
  try {
    return regressor.attempt({}, monitor);
  } catch (const MemoryShortage&) {
    return {Outcome::inexact};
  }
}

}  // namespace

Matrix mapLikelihood(Regressor& regressor, const Observations& rows, const Model& model,
                     const std::array<MapAxis, 2>& axes, Monitor& monitor) {
  Matrix map(std::ssize(axes[0].values), std::ssize(axes[1].values));
  const Index count = std::ssize(map.values());
  const auto caseAt = [&](Index i) {
    Case cell{rows, model};
    const std::vector<Parameter*> parameters = parametersOf(cell.model);
    parameters.at(axes[0].parameter)->value = axes[0].values[i % map.rows()];
    parameters.at(axes[1].parameter)->value = axes[1].values[i / map.rows()];
    return cell;
  };
  std::vector<std::optional<Solution>> batched = regressor.attemptTogether(count, caseAt, monitor);
  for (Index i = 0; std::optional<Solution>& solution : batched) {
    if (!solution) {
      monitor.setProgress(static_cast<double>(i) / static_cast<double>(count));
      solution = attemptAlone(regressor, caseAt(i), monitor);
    }
    map.values()[i++] = solution->outcome == Outcome::done ? solution->logLikelihood : kMissing;
  }
  return map;
}

}  // namespace gpscope
