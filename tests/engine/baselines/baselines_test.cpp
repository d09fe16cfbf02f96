#include <numeric>

#include "baselines/baseline.hpp"
#include "core/statistics.hpp"
#include "engine/tiles/solver_fixture.hpp"
#include "gp/class_validation.hpp"
#include "support/fitted.hpp"

namespace gpscope::test {
namespace {

/// The textbook's network, in double precision.
Values referenceOutputs(std::span<const Matrix> weights, Values values) {
  for (const Matrix& layer : weights) {
    Values next(layer.column(layer.columns() - 1).begin(), layer.column(layer.columns() - 1).end());
    for (Index unit = 0; unit < layer.rows(); ++unit) {
      for (Index below = 0; below < std::ssize(values); ++below)
        next[unit] += layer(unit, below) * values[below];
      if (&layer != &weights.back()) next[unit] = std::max(next[unit], 0.0);
    }
    values = next;
  }
  return values;
}

double referenceLoss(std::span<const Matrix> weights, const Examples& examples,
                     std::span<const std::int32_t> batch, Loss loss) {
  double sum = 0;
  for (const std::int32_t example : batch) {
    const float* column = &examples.view()(0, example);
    const Values outputs = referenceOutputs(weights, {column, column + examples.inputs()});
    double normaliser = 0;
    for (const double output : outputs) normaliser += std::exp(output);
    for (const float* target = column + examples.inputs() + 1; const double output : outputs) {
      sum += loss == Loss::crossEntropy ? -*target * (output - std::log(normaliser))
                                        : std::pow(output - *target, 2) / 2;
      ++target;
    }
  }
  return sum / static_cast<double>(batch.size());
}

TEST_CASE("A network's step is its loss's gradient, by finite differences", "[solver]") {
  // The last is large enough for a layer to be cut into slices.
  const auto [hidden, inputs, batch] = GENERATE(table<std::vector<Index>, Index, Index>(
      {{{}, 5, 7}, {{19}, 3, 11}, {{33, 4}, 17, 1}, {{150}, 400, 60}}));
  const Loss loss = GENERATE(Loss::squaredError, Loss::crossEntropy);
  CAPTURE(hidden, loss);
  Random random(3);
  Monitor monitor;
  Examples examples(70, inputs, 3);
  for (Index example = 0; example < 70; ++example) {
    for (Index i = 0; i < inputs; ++i) examples.input(example, i) = static_cast<float>(random.normal());
    examples.target(example, random.below(3)) = 1;
  }
  const auto backend = openBackend({.lanes = 3});
  Network network(*backend, examples, {hidden, loss, batch}, monitor);
  std::vector<Matrix> weights = network.weights(monitor);
  for (Matrix& layer : weights) {
    for (double& weight : layer.values())
      weight = static_cast<float>(random.normal() / std::sqrt(layer.columns()));
  }
  network.setWeights(weights, monitor);
  const float* last = &examples.view()(0, 69);
  CHECK(error(selectRows(network.outputs(examples, monitor), std::array<Index, 1>{69}).values(),
              referenceOutputs(weights, {last, last + inputs})) < 1e-5);

  // Only one step, late in the run, has a rate.
  constexpr Index kStep = 67;
  std::vector<std::int32_t> order(Network::kStepsAtOnce * batch);
  for (std::int32_t& example : order) example = static_cast<std::int32_t>(random.below(70));
  Values rates(Network::kStepsAtOnce);
  rates[kStep] = 1;
  const auto lossNow = [&] {
    return referenceLoss(weights, examples, std::span(order).subspan(kStep * batch, batch), loss);
  };
  CHECK(error(network.descend(order, rates, monitor)[kStep], lossNow()) < 1e-5);
  const std::vector<Matrix> after = network.weights(monitor);
  for (int trial = 0; trial < 24; ++trial) {
    const Index layer = random.below(std::ssize(weights));
    const Index row = random.below(weights[layer].rows());
    const Index column =
        trial % 3 == 0 ? weights[layer].columns() - 1 : random.below(weights[layer].columns());
    double& weight = weights[layer](row, column);
    const double before = std::exchange(weight, weight + 1e-7);
    const double higher = lossNow();
    weight = before - 1e-7;
    const double slope = (higher - lossNow()) / 2e-7;
    weight = before;
    CHECK_THAT(before - after[layer](row, column), WithinAbs(slope, 1e-5));
  }
}

struct Trained {
  Matrix predictionsWith(const BaselineOptions& options) {
    Baseline baseline(*backend, rows, options);
    baseline.train(monitor);
    return baseline.predict(rows, monitor);
  }

  Random random{1};
  Values x = uniformValues(300, 4000, random);
  Observations rows{Matrix(asColumn(x)),
                    Matrix(asColumn(noisy(mapped(x, [](double u) { return 7e5 - 30 * u; }), 1e4, 1)))};
  std::unique_ptr<Backend> backend = openBackend({.lanes = 2});
  Monitor monitor{Tracing::on};
};

TEST_CASE_METHOD(Trained, "Without hidden layers, and in any units, the descent finds the least squares",
                 "[model]") {
  const Summary inputs = summarise(x);
  const double average = summarise(rows.target()).mean;
  double slope = 0;
  for (Index i = 0; i < 300; ++i)
    slope += (x[i] - inputs.mean) * rows.target()[i] / (300 * inputs.deviation * inputs.deviation);
  const Matrix predictions = predictionsWith({.hidden = std::vector<Index>()});
  for (Index i = 0; i < 300; ++i)
    CHECK_THAT(predictions(i, 0), WithinAbs(average + slope * (x[i] - inputs.mean), 50));
  const std::vector<TraceEvent> events = monitor.drain();
  const auto isLargeTransfer = [](const TraceEvent& event) {
    return event.cost.kind == TaskKind::transfer && event.cost.bytes == 300 * 16 * 4;
  };
  CHECK(std::ranges::count_if(events, isLargeTransfer) <=
        3);  // the examples once, and then a prediction and its result
}

TEST_CASE_METHOD(Trained, "So it does where the target is the difference of two like inputs", "[model]") {
  rows.inputs = Matrix(300, 3);
  for (Index i = 0; i < 300; ++i) {
    rows.inputs(i, 0) = rows.inputs(i, 2) = x[i];
    rows.inputs(i, 1) = x[i] + (rows.targets(i, 0) = 3 * random.normal());
  }
  CHECK(error(predictionsWith({.hidden = std::vector<Index>()}).values(), rows.target()) < 2e-3);
}

// The shared part of the inputs decides the label, so the best boundary is almost never wrong.
TEST_CASE_METHOD(Trained, "A softmax on few rows does not follow the small differences between like inputs") {
  const auto draw = [&](Index count) {
    Observations drawn{random.normalMatrix(count, 30), Matrix(count, 2), {}, sequence(count), true};
    for (Index row = 0; row < count; ++row) {
      const double shared = random.normal();
      drawn.targets(row, shared > 0 ? 1 : 0) = 1;
      for (Index input = 0; input < 30; ++input)
        drawn.inputs(row, input) = shared + 0.02 * drawn.inputs(row, input);
    }
    return drawn;
  };
  rows = draw(130);
  Baseline baseline(*backend, rows, {.hidden = std::vector<Index>()});
  baseline.train(monitor);
  const Observations unseen = draw(2000);
  const Matrix outputs = baseline.predict(unseen, monitor);
  CHECK(ClassValidation(unseen, outputs, softmax(outputs)).accuracy() > 0.96);
}

TEST_CASE_METHOD(Trained, "An outlier in the last batch is not taken for divergence") {
  rows.targets(7, 0) = 1e9;
  for (std::uint64_t seed = 1; seed <= 40; ++seed)
    CHECK_NOTHROW(predictionsWith({.hidden = std::vector<Index>(), .batch = 10, .epochs = 4, .seed = seed}));
}

TEST_CASE_METHOD(Trained, "A short run takes only its own steps", "[solver]") {
  const auto tasksIn = [&](Index epochs) {
    predictionsWith({.hidden = std::vector<Index>(), .epochs = epochs});
    return std::ranges::count(monitor.drain(), TaskKind::update,
                              [](const TraceEvent& event) { return event.cost.kind; });
  };
  // Three steps in an epoch, of a product forwards and one to descend.
  CHECK(tasksIn(9) - tasksIn(2) == 7 * 3 * 2);
}

TEST_CASE_METHOD(Trained, "A seed repeats a run", "[solver]") {
  const Matrix first = predictionsWith({.epochs = 3, .seed = 5});
  CHECK(predictionsWith({.epochs = 3, .seed = 5}) == first);
  CHECK(predictionsWith({.epochs = 3, .seed = 6}) != first);
}

TEST_CASE_METHOD(Trained, "A run without a trace, which a card replays, ends with the same weights",
                 "[solver]") {
  const BaselineOptions options{.epochs = 210};
  Baseline baseline(*backend, rows, options);
  Monitor untraced;
  baseline.train(untraced);
  CHECK(baseline.predict(rows, untraced) == predictionsWith(options));
}

TEST_CASE_METHOD(Trained, "Divergence is reported, and gives no result", "[solver]") {
  CHECK_THROWS_WITH(predictionsWith({.epochs = GENERATE(2, 50), .rate = 30}),
                    "The training diverged at a rate of 30. Try a lower one.");
  CHECK_THROWS_AS(predictionsWith({.hidden = std::vector<Index>{100'000}}), InputError);
}

}  // namespace
}  // namespace gpscope::test
