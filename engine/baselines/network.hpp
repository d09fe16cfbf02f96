#pragma once

#include <map>

#include "core/matrix.hpp"
#include "runtime/repeated_graph.hpp"

namespace gpscope {

/// Examples in single precision, as a network reads them. Each is a column: its inputs, a 1 for the bias, and
/// its targets.
class Examples {
 public:
  Examples(Index count, Index inputs, Index targets);
  Examples(Examples&&) = default;
  Examples& operator=(Examples&&) = default;
  ~Examples() = default;

  Index count() const { return view_.columns; }
  Index inputs() const { return inputs_; }
  Index targets() const { return targets_; }
  float& input(Index example, Index index) { return view_(index, example); }
  float& target(Index example, Index index) { return view_(inputs_ + 1 + index, example); }
  ConstFloatView view() const { return view_; }

 private:
  Index inputs_;
  Index targets_;
  std::vector<float> values_;
  FloatView view_;
};

struct NetworkShape {
  std::vector<Index> hidden;  ///< the units of each hidden layer; with none, the model is linear
  Loss loss = Loss::squaredError;
  Index batch = 1;
};

/// A multilayer perceptron with ReLUs on one device, which keeps the examples. Its steps are task graphs,
/// like any other work. Members throw Cancelled, and the constructor MemoryShortage.
class Network {
 public:
  /// One run of a graph takes up to this many steps.
  static constexpr Index kStepsAtOnce = 100;

  /// The weights start at zero.
  Network(Backend& backend, const Examples& examples, const NetworkShape& shape, Monitor& monitor);
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  ~Network();

  /// For each layer, a row for each of its units, and a column for each unit below and then for the bias.
  std::vector<Matrix> weights(Monitor& monitor);
  void setWeights(std::span<const Matrix> weights, Monitor& monitor);

  /// Takes a step of gradient descent at each of the rates, on the next batch of the examples in
  /// `order`. Returns each batch's mean loss, from before its step.
  std::vector<double> descend(std::span<const std::int32_t> order, std::span<const double> rates,
                              Monitor& monitor);
  /// A row for each example, before any softmax.
  Matrix outputs(const Examples& examples, Monitor& monitor);

 private:
  class Floats;
  struct Pass;

  void listForward(TaskGraph& graph, const Pass& pass, ConstFloatView batch, const Region& batchRegion) const;
  void listBackward(TaskGraph& graph, const Pass& pass, ConstFloatView batch,
                    const Region& batchRegion) const;
  TaskGraph listSteps(Index count) const;
  void copy(ConstFloatView from, FloatView to, Monitor& monitor);

  Workers workers_;
  NetworkShape shape_;
  std::vector<Index> units_;  // of the inputs, and then of each layer
  std::unique_ptr<Floats> examples_;
  std::unique_ptr<Floats> batches_;
  std::vector<std::unique_ptr<Floats>> weights_;
  std::unique_ptr<Pass> training_;
  Buffer order_;
  Buffer steps_;
  Buffer losses_;
  std::map<Index, RepeatedGraph> descents_;  // by their steps
};

}  // namespace gpscope
