#include "data/spring_chain.hpp"

#include <cmath>
#include <numbers>
#include <valarray>

#include "core/errors.hpp"

namespace gpscope {
namespace {

/// The positions, then the velocities.
using State = std::valarray<double>;

State rateOfChange(const SpringChain& chain, const State& state, double force) {
  const Index count = chain.masses;
  State rate(2 * count);
  double pullFromRight = force;
  for (Index i = count - 1; i >= 0; --i) {
    const double stretch = state[i] - (i > 0 ? state[i - 1] : 0);
    const double stretching = state[count + i] - (i > 0 ? state[count + i - 1] : 0);
    const double tension =
        (chain.stiffness + chain.cubicStiffness * stretch * stretch) * stretch + chain.damping * stretching;
    rate[i] = state[count + i];
    rate[count + i] = (pullFromRight - tension) / chain.mass;
    pullFromRight = tension;
  }
  return rate;
}

void rungeKuttaStep(const SpringChain& chain, State& state, double force, double step) {
  const State k1 = rateOfChange(chain, state, force);
  const State k2 = rateOfChange(chain, state + step / 2 * k1, force);
  const State k3 = rateOfChange(chain, state + step / 2 * k2, force);
  const State k4 = rateOfChange(chain, state + step * k3, force);
  state += step / 6 * (k1 + 2.0 * k2 + 2.0 * k3 + k4);
}

}  // namespace

std::vector<double> multisine(Index samples, double rms, Random& random) {
  constexpr int kSines = 64;
  constexpr double kTurn = 2 * std::numbers::pi;
  const double amplitude = rms * std::sqrt(2.0 / kSines);
  std::vector<double> signal(samples);
  for (int sine = 0; sine < kSines; ++sine) {
    // Anywhere within its own band, so that the sum never repeats.
    const double cyclesPerSample = (sine + random.uniform()) / kSines / 4;
    const double phase = random.uniform();
    for (Index i = 0; i < samples; ++i)
      signal[i] += amplitude * std::sin(kTurn * (cyclesPerSample * static_cast<double>(i) + phase));
  }
  return signal;
}

std::vector<double> randomSteps(Index samples, double rms, Random& random) {
  constexpr Index kLongestHold = 10;
  std::vector<double> signal;
  while (std::ssize(signal) < samples) {
    const double level = random.uniform(-1, 1) * std::numbers::sqrt3 * rms;
    signal.insert(signal.end(), 1 + random.below(kLongestHold), level);
  }
  signal.resize(samples);
  return signal;
}

Table simulate(const SpringChain& chain, std::span<const double> forces) {
  constexpr int kStepsInSample = 50;
  Column position{"position"};
  State state(2 * chain.masses);
  for (const double force : forces) {
    for (int step = 0; step < kStepsInSample; ++step)
      rungeKuttaStep(chain, state, force, chain.sampleSeconds / kStepsInSample);
    if (!std::isfinite(state.sum()))
      throw InputError("The chain is too stiff or too hard driven to simulate.");
    position.values.push_back(state[chain.masses - 1]);
  }
  const Column force{"force", ColumnType::number, {forces.begin(), forces.end()}};
  return {"spring-chain", true, {force, position}, sequence(std::ssize(forces))};
}

}  // namespace gpscope
