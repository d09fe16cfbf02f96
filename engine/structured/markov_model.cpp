#include "structured/markov_model.hpp"

namespace gpscope {
namespace {

/// 0 for a kind that is no chain.
int chainLength(TermKind kind) {
  switch (kind) {
    case TermKind::matern12: return 1;
    case TermKind::matern32: return 2;
    case TermKind::matern52: return 3;
    default: return 0;
  }
}

}  // namespace

std::optional<MarkovModel> MarkovModel::of(const CompiledKernel& kernel) {
  MarkovModel model;
  const std::vector<KernelAxis>& axes = kernel.axes();
  if (!axes.empty()) model.input = axes.front().input;
  if (std::ranges::count(axes, model.input, &KernelAxis::input) < std::ssize(axes)) return std::nullopt;
  const std::span<const KernelFactor> factors = kernel.factors();
  for (Index first = 0; first < std::ssize(factors); first += factors[first].productEnd) {
    MarkovTerm term{.factor = first, .first = model.states};
    int varying = 0;
    for (const KernelFactor& factor : factors.subspan(first, factors[first].productEnd)) {
      term.variance *= factor.variance;
      term.varianceSlots.push_back(factor.varianceSlot);
      if (factor.kind == TermKind::constant) continue;
      const int order = chainLength(factor.kind);
      if (++varying > 1 || factor.axisCount > 1 || (order == 0 && factor.kind != TermKind::linear))
        return std::nullopt;
      const KernelAxis& axis = axes[factor.firstAxis];
      if (order == 0) {
        term.slope = axis;
      } else {
        term.order = order;
        term.rate = std::sqrt(2 * order - 1) * axis.scale;
        term.lengthSlot = axis.slot;
      }
    }
    model.states += term.order;
    model.terms.push_back(std::move(term));
  }
  return model.states <= kMostStates ? std::optional(std::move(model)) : std::nullopt;
}

std::span<const MarkovTerm> MarkovModel::termsOf(Range factors) const {
  const auto from = [this](Index factor) {
    return std::ranges::lower_bound(terms, factor, {}, &MarkovTerm::factor);
  };
  return {from(factors.begin), from(factors.end)};
}

}  // namespace gpscope
