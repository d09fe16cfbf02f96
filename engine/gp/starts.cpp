#include "gp/starts.hpp"

#include <algorithm>
#include <cmath>

#include "gp/periodogram.hpp"

namespace gpscope {
namespace {

constexpr double kUsualPosition = 0.6;
constexpr double kUsualNoiseShare = 0.1;

std::vector<double> proposePeriods(const Term& term, const Observations& observations,
                                   const DataScales& scales) {
  constexpr std::size_t kMostInputsSearched = 8;
  std::vector<Cycle> cycles;
  for (const Index input : std::span(term.inputs).first(std::min(term.inputs.size(), kMostInputsSearched))) {
    const std::vector<Cycle> found =
        findCycles(observations.inputs.column(input), observations.target(), scales.extent(input));
    const bool strongest = !found.empty() && !cycles.empty() && found[0].strength > cycles[0].strength;
    cycles.insert_range(strongest ? cycles.begin() : cycles.end(), found);
  }
  std::vector<double> periods(cycles.size());
  std::ranges::transform(cycles, periods.begin(), &Cycle::period);
  // The strongest peak may be a harmonic of the period.
  if (!periods.empty()) periods.insert(periods.end(), {2 * periods[0], 3 * periods[0]});
  return periods;
}

/// A term's place among the kernel's products.
struct Placement {
  Index product = 0;
  Index productCount = 1;
  bool modulatesCycle = false;
};

Placement placementOf(const Kernel& kernel, Index term) {
  const auto products = expand(kernel.root);
  const auto own =
      std::ranges::find_if(products, [&](const auto& terms) { return std::ranges::contains(terms, term); });
  return {own - products.begin(), std::ssize(products), std::ranges::any_of(*own, [&](Index other) {
            return kernel.terms[other].kind == TermKind::periodic;
          })};
}

bool isPeriod(const Kernel& kernel, ParameterId id) {
  return id.role == Role::shape && kernel.terms[id.term].kind == TermKind::periodic;
}

bool isFreeDistance(const Kernel& kernel, ParameterId id) {
  return id.role == Role::length && kernel.terms[id.term].kind != TermKind::periodic &&
         !parameterAt(kernel, id).fixed;
}

void addIfNew(std::vector<Model>& models, Model model) {
  if (!std::ranges::contains(models, model)) models.push_back(std::move(model));
}

}  // namespace

StartMaker::StartMaker(Model model, const Observations& observations)
    : given_(std::move(model)),
      scales_(observations, given_.mean),
      hasKnownNoise_(!observations.knownVariances.empty()) {
  for (const Term& term : given_.kernel.terms) {
    const bool needsPeriod = term.kind == TermKind::periodic && !term.shape.value;
    periods_.push_back(needsPeriod ? proposePeriods(term, observations, scales_) : std::vector<double>());
  }
}

Model StartMaker::usual() const {
  return complete(given_, kUsualPosition, hasKnownNoise_ ? 0 : kUsualNoiseShare);
}

std::vector<Model> StartMaker::ladder() const {
  std::vector<Model> starts{complete(given_, kUsualPosition, kUsualNoiseShare)};
  addIfNew(starts, complete(unstarted(), kUsualPosition, kUsualNoiseShare));
  addIfNew(starts, complete(unstarted(), 0.9, 0.01));
  addIfNew(starts, complete(unstarted(), 0.35, 0.03));
  addIfNew(starts, complete(unstarted(), 0.12, kUsualNoiseShare));
  return starts;
}

std::vector<Model> StartMaker::longShots(Random& random) const {
  std::vector<Model> shots;
  addPeriodShots(shots);
  addFastInputShots(shots);
  addRandomShots(shots, random);
  return shots;
}

Model StartMaker::complete(Model model, double position, double noiseShare) const {
  for (const ParameterId id : parameterIds(model.kernel)) {
    std::optional<double>& value = parameterAt(model.kernel, id).value;
    if (!value) value = startValue(model.kernel, id, position);
  }
  if (!model.noise.value) model.noise.value = noiseShare * scales_.scatter();
  return model;
}

// Like terms in a sum would stay alike, so they start apart: the first broad and large, the last fine and
// small.
double StartMaker::startValue(const Kernel& kernel, ParameterId id, double position) const {
  const Interval plausible = scales_.plausible(kernel, id);
  if (isPeriod(kernel, id)) {
    const std::vector<double>& periods = periods_[id.term];
    const auto earlier =
        std::ranges::count(std::span(kernel.terms).first(id.term), TermKind::periodic, &Term::kind);
    return periods.empty() ? plausible.at(0.5) : periods[earlier % periods.size()];
  }
  if (id.role == Role::shape || (id.role == Role::length && kernel.terms[id.term].kind == TermKind::periodic))
    return 1;
  const Placement placement = placementOf(kernel, id.term);
  const double lateness =
      static_cast<double>(placement.product) / static_cast<double>(placement.productCount);
  if (id.role == Role::variance) return plausible.at(1 - lateness);
  if (placement.modulatesCycle) return plausible.high;
  if (placement.productCount == 1) return plausible.at(position);
  return plausible.at(placement.product == 0 ? (2 + position) / 3 : position * (1.25 - lateness));
}

Model StartMaker::unstarted() const {
  Model model = given_;
  for (const std::vector<Index>& product : expand(model.kernel.root)) {
    for (const ParameterId id : parameterIds(model.kernel)) {
      Parameter& parameter = parameterAt(model.kernel, id);
      // After the first of a product, a variance is a pure number, which the data's scale says nothing about.
      const bool hasScale = id.role != Role::variance || id.term == product.front();
      if (hasScale && !parameter.fixed && !isPeriod(model.kernel, id)) parameter.value.reset();
    }
  }
  if (!model.noise.fixed) model.noise.value.reset();
  return model;
}

void StartMaker::addPeriodShots(std::vector<Model>& shots) const {
  for (std::size_t term = 0; term < periods_.size(); ++term) {
    for (const double period : periods_[term]) {
      Model model = unstarted();
      model.kernel.terms[term].shape.value = period;
      for (const double noiseShare : {0.1, 1e-3})
        addIfNew(shots, complete(model, kUsualPosition, noiseShare));
    }
  }
}

void StartMaker::addFastInputShots(std::vector<Model>& shots) const {
  const Model slow = complete(unstarted(), 1.5, kUsualNoiseShare);
  for (const ParameterId id : parameterIds(slow.kernel)) {
    const Term& term = slow.kernel.terms[id.term];
    if (!isFreeDistance(slow.kernel, id) || term.lengths.size() < 2 || term.lengths.size() > 16) continue;
    for (const double share : {0.1, 0.02}) {
      parameterAt(shots.emplace_back(slow).kernel, id).value =
          share * scales_.extent(term.inputs[id.length]).high;
    }
  }
}

void StartMaker::addRandomShots(std::vector<Model>& shots, Random& random) const {
  const Model blank = unstarted();
  const std::size_t count = 8 * blank.kernel.terms.size();
  for (std::size_t shot = 0; shot < count; ++shot) {
    Model model = blank;
    for (const ParameterId id : parameterIds(model.kernel)) {
      std::optional<double>& value = parameterAt(model.kernel, id).value;
      if (!value && !isPeriod(model.kernel, id))
        value = scales_.plausible(model.kernel, id).at(random.uniform());
    }
    addIfNew(shots, complete(model, kUsualPosition, random.logUniform(1e-3, 0.3)));
  }
}

}  // namespace gpscope
