#include "baselines/network.hpp"

#include <deque>
#include <numeric>

#include "core/host_memory.hpp"
#include "core/text.hpp"
#include "runtime/memory_demand.hpp"

namespace gpscope {
namespace {

using Form = Multiply::Form;

/// Units are added up to this, with weights that are zero and stay so.
Index padded(Index units) { return roundUp(units, kFloatAlignment); }

/// Two floats at a time: every stride is even.
template <class Double>
BasicView<Double> asDoubles(const auto& view) {
  return {reinterpret_cast<Double*>(view.data), view.stride / 2, view.columns, view.stride / 2};
}

/// How many steps' examples are gathered by one task. A card has time for few launches.
Index stepsGathered(Backend& backend) { return backend.streams() != nullptr ? 20 : 1; }
constexpr Index kGatheredAhead = 3;

std::vector<Index> unitsOf(const Examples& examples, const NetworkShape& shape) {
  std::vector<Index> units{examples.inputs()};
  units.append_range(shape.hidden);
  units.push_back(examples.targets());
  return units;
}

/// How many of a layer's units are one task's, if this many threads may share them.
Index sliceOf(Index units, Index below, Index batch, Index sharers) {
  constexpr Index kFewestProductsInTask = 1'000'000;
  return padded(std::max(
      {divideRoundingUp(units, sharers), kFewestProductsInTask / (below * batch), 2 * kFloatAlignment}));
}

/// One for each slice, and one to gather. With more, a chain of tasks would hop from cache to cache.
int usefulThreads(std::span<const Index> units, Index batch) {
  Index slices = 1;
  for (std::size_t layer = 1; layer < units.size(); ++layer)
    slices = std::max(
        slices, divideRoundingUp(units[layer], sliceOf(units[layer], units[layer - 1], batch, units[layer])));
  return static_cast<int>(slices) + 1;
}

}  // namespace

Examples::Examples(Index count, Index inputs, Index targets) : inputs_(inputs), targets_(targets) {
  const Index stride = padded(inputs + 1 + targets);
  requireHostMemory(static_cast<double>(stride * count) * sizeof(float),
                    "Holding " + countOf(count, "example"));
  reserveLarge(values_, stride * count);
  values_.resize(stride * count);
  view_ = {values_.data(), stride, count, stride};
  for (Index example = 0; example < count; ++example) view_(inputs, example) = 1;
}

/// A matrix on the device, whose rows are cut into the slices that tasks work on.
class Network::Floats {
 public:
  Floats(Backend& backend, Index rows, Index columns, Index sliceRows)
      : sliceRows_(sliceRows), grid_{divideRoundingUp(rows, sliceRows)} {
    const auto bytesFor = [&](Index count) {
      return static_cast<double>(padded(rows) * count) * sizeof(float);
    };
    // Asking takes longer than a small allocation.
    if (bytesFor(columns) > 1e6 && bytesFor(columns) > backend.availableBytes())
      MemoryDemand{"The network", columns, "example", bytesFor}.refuse(
          backend.name(), backend.availableBytes(), backend.allocatedBytes());
    buffer_ = backend.allocate(padded(rows) * columns / 2, Memory::device);
    view_ = {reinterpret_cast<float*>(buffer_.get()), rows, columns, padded(rows)};
  }

  FloatView view() const { return view_; }
  Index sliceRows() const { return sliceRows_; }
  Region region(Range rows) const {
    return {&grid_, {rows.begin / sliceRows_, divideRoundingUp(rows.end, sliceRows_)}};
  }
  Region region() const { return region({0, view_.rows}); }
  /// The same, on the host and all zero.
  std::pair<std::vector<float>, FloatView> mirror() const {
    std::vector<float> values(view_.stride * view_.columns);
    const FloatView view{values.data(), view_.rows, view_.columns, view_.stride};
    return {std::move(values), view};
  }

 private:
  Index sliceRows_;
  TileGrid grid_;
  Buffer buffer_;
  FloatView view_;
};

/// What some examples leave in each layer. A layer's values end in a row of ones, for the next one's bias.
struct Network::Pass {
  Pass(Network& network, Index examples, Monitor& monitor) {
    for (const auto& weights : network.weights_) {
      const Index units = weights->view().rows;
      if (weights != network.weights_.back())
        gradients.emplace_back(network.workers_.backend(), units, examples, weights->sliceRows());
      const Floats& own =
          values.emplace_back(network.workers_.backend(), units + 1, examples, weights->sliceRows());
      const auto [memory, ones] = own.mirror();
      for (Index example = 0; example < examples; ++example) ones(units, example) = 1;
      network.copy(ones, own.view(), monitor);
    }
  }

  FloatView outputs() const { return values.back().view().rowBlock({0, values.back().view().rows - 1}); }

  std::deque<Floats> values;
  std::deque<Floats> gradients;  ///< those of the last layer take the place of its values instead
};

Network::Network(Backend& backend, const Examples& examples, const NetworkShape& shape, Monitor& monitor)
    : workers_(backend, usefulThreads(unitsOf(examples, shape), shape.batch)),
      shape_(shape),
      units_(unitsOf(examples, shape)) {
  const Index sharers = backend.streams() != nullptr ? 1 : backend.laneCount();
  for (Index below = examples.inputs(); const Index units : std::span(units_).subspan(1)) {
    const Floats& weights = *weights_.emplace_back(std::make_unique<Floats>(
        backend, padded(units), below + 1, sliceOf(units, below, shape.batch, sharers)));
    copy(weights.mirror().second, weights.view(), monitor);
    below = padded(units);
  }
  const Index rows = examples.view().rows;
  examples_ = std::make_unique<Floats>(backend, rows, examples.count(), rows);
  copy(examples.view(), examples_->view(), monitor);
  batches_ =
      std::make_unique<Floats>(backend, rows, kGatheredAhead * stepsGathered(backend) * shape.batch, rows);
  training_ = std::make_unique<Pass>(*this, shape.batch, monitor);
  order_ = backend.allocate(kStepsAtOnce * shape.batch / 2, Memory::shared);
  losses_ = backend.allocate(kStepsAtOnce * shape.batch / 2, Memory::shared);
  steps_ = backend.allocate(kStepsAtOnce / 2, Memory::shared);
}

Network::~Network() = default;

std::vector<Matrix> Network::weights(Monitor& monitor) {
  std::vector<Matrix> all;
  for (const auto& layer : weights_) {
    const auto [memory, host] = layer->mirror();
    copy(layer->view(), host, monitor);
    const Index below = units_[all.size()];
    Matrix& weights = all.emplace_back(units_[all.size() + 1], below + 1);
    for (Index j = 0; j <= below; ++j)
      std::copy_n(&host(0, j < below ? j : host.columns - 1), weights.rows(), &weights(0, j));
  }
  return all;
}

void Network::setWeights(std::span<const Matrix> weights, Monitor& monitor) {
  for (std::size_t layer = 0; layer < weights.size(); ++layer) {
    const auto [memory, host] = weights_[layer]->mirror();
    for (Index j = 0; j <= units_[layer]; ++j) {
      std::ranges::transform(weights[layer].column(j), &host(0, j < units_[layer] ? j : host.columns - 1),
                             [](double weight) { return static_cast<float>(weight); });
    }
    copy(host, weights_[layer]->view(), monitor);
  }
}

std::vector<double> Network::descend(std::span<const std::int32_t> order, std::span<const double> rates,
                                     Monitor& monitor) {
  const auto batch = static_cast<double>(shape_.batch);
  std::ranges::copy(order, reinterpret_cast<std::int32_t*>(order_.get()));
  std::ranges::transform(rates, reinterpret_cast<float*>(steps_.get()),
                         [&](double rate) { return static_cast<float>(rate / batch); });
  const Index count = std::ssize(rates);
  if (!descents_.contains(count)) descents_.try_emplace(count, listSteps(count), workers_);
  if (descents_.at(count).run(monitor) != Outcome::done) throw Cancelled();
  std::vector<double> losses(rates.size());
  for (const auto* each = reinterpret_cast<const float*>(losses_.get()); double& loss : losses) {
    loss = std::accumulate(each, each + shape_.batch, 0.0) / batch;
    each += shape_.batch;
  }
  return losses;
}

Matrix Network::outputs(const Examples& examples, Monitor& monitor) {
  const Index atOnce = std::min<Index>(examples.count(), 1000);
  const Floats batch(workers_.backend(), examples.view().rows, atOnce, examples.view().rows);
  const Pass pass(*this, atOnce, monitor);
  TaskGraph graph;
  listForward(graph, pass, batch.view(), batch.region());
  FlowGraph forward(std::move(graph), workers_);
  const auto [memory, host] = pass.values.back().mirror();
  Matrix outputs(examples.count(), units_.back());
  for (const Range some : split({0, examples.count()}, atOnce)) {
    copy(examples.view().columnBlock(some), batch.view().columnBlock({0, some.size()}), monitor);
    if (forward.run(monitor) != Outcome::done) throw Cancelled();
    copy(pass.values.back().view(), host, monitor);
    for (Index i = 0; i < some.size() * outputs.columns(); ++i)
      outputs(some.begin + i % some.size(), i / some.size()) = host(i / some.size(), i % some.size());
  }
  return outputs;
}

TaskGraph Network::listSteps(Index count) const {
  const Index gathered = stepsGathered(workers_.backend());
  const TileGrid banks{kGatheredAhead};
  const Range targetRows{units_.front() + 1, units_.front() + 1 + units_.back()};
  const auto examplesOf = [&](Range steps) {
    return Range{steps.begin * shape_.batch, steps.end * shape_.batch};
  };
  TaskGraph graph;
  for (Index step = 0; step < count; ++step) {
    const Region bank{&banks, only(step / gathered % kGatheredAhead)};
    const Index place = step % (gathered * kGatheredAhead);
    if (step % gathered == 0) {
      graph.add(
          {Gather{batches_->view().columnBlock(examplesOf({place, place + std::min(gathered, count - step)})),
                  examples_->view(),
                  reinterpret_cast<const std::int32_t*>(order_.get()) + step * shape_.batch}},
          {bank}, {});
    }
    const ConstFloatView batch = batches_->view().columnBlock(examplesOf(only(place)));
    listForward(graph, *training_, batch, bank);
    graph.add({Score{training_->outputs(), batch.rowBlock(targetRows), shape_.loss,
                     reinterpret_cast<const float*>(steps_.get()) + step,
                     reinterpret_cast<float*>(losses_.get()) + step * shape_.batch}},
              {training_->values.back().region()}, {bank});
    listBackward(graph, *training_, batch, bank);
  }
  return graph;
}

void Network::listForward(TaskGraph& graph, const Pass& pass, ConstFloatView batch,
                          const Region& batchRegion) const {
  for (std::size_t layer = 0; layer < weights_.size(); ++layer) {
    const Floats& weights = *weights_[layer];
    const ConstFloatView below =
        layer == 0 ? batch.rowBlock({0, units_[0] + 1}) : pass.values[layer - 1].view();
    for (const Range units : split({0, weights.view().rows}, weights.sliceRows())) {
      const FloatView values = pass.values[layer].view().rowBlock(units);
      const bool isHidden = layer + 1 < weights_.size();
      graph.add({Multiply{Form::forward, values, weights.view().rowBlock(units), below,
                          isHidden ? values : FloatView()}},
                {pass.values[layer].region(units)},
                {weights.region(units), layer == 0 ? batchRegion : pass.values[layer - 1].region()});
    }
  }
}

void Network::listBackward(TaskGraph& graph, const Pass& pass, ConstFloatView batch,
                           const Region& batchRegion) const {
  for (std::size_t layer = weights_.size(); layer-- > 0;) {
    const Floats& weights = *weights_[layer];
    const Floats& gradients = layer + 1 < weights_.size() ? pass.gradients[layer] : pass.values[layer];
    const Range own{0, weights.view().rows};
    const Floats* lower = layer > 0 ? &pass.gradients[layer - 1] : nullptr;
    for (const Range units :
         lower != nullptr ? split({0, lower->view().rows}, lower->sliceRows()) : std::vector<Range>()) {
      const Floats& gate = pass.values[layer - 1];
      graph.add({Multiply{Form::backward, lower->view().rowBlock(units), weights.view().columnBlock(units),
                          gradients.view().rowBlock(own), gate.view().rowBlock(units)}},
                {lower->region(units)}, {weights.region(), gradients.region(own), gate.region(units)});
    }
    const ConstFloatView below =
        layer == 0 ? batch.rowBlock({0, units_[0] + 1}) : pass.values[layer - 1].view();
    for (const Range units : split(own, weights.sliceRows())) {
      graph.add(
          {Multiply{Form::descent, weights.view().rowBlock(units), gradients.view().rowBlock(units), below}},
          {weights.region(units)},
          {gradients.region(units), layer == 0 ? batchRegion : pass.values[layer - 1].region()});
    }
  }
}

void Network::copy(ConstFloatView from, FloatView to, Monitor& monitor) {
  TaskGraph graph;
  graph.add({Copy{asDoubles<const double>(from), asDoubles<double>(to)}}, std::span<const Region>(), {});
  if (FlowGraph(std::move(graph), workers_).run(monitor) != Outcome::done) throw Cancelled();
}

}  // namespace gpscope
