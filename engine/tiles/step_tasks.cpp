#include "tiles/step_tasks.hpp"

#include "tiles/algorithms.hpp"

namespace gpscope {
namespace {

void listProducts(TaskList& tasks, const Steps& steps, const Storage& storage, const KernelSource& kernel) {
  const TrainingStorage& train = storage.training.value();
  if (!steps.keptKernel) return applyKernel(tasks, train.hostProducts, kernel, train.weights);
  tasks.copy(train.z.whole(), train.hostTargets.whole());
  subtractSymmetricProduct(tasks, train.z, train.weights, storage.keptKernel.value());
  tasks.copy(train.hostZ.whole(), train.z.whole());
}

void listFit(TaskList& tasks, const Steps& steps, const Storage& storage, const KernelSource& kernel,
             const Operand& factor) {
  const TrainingStorage& train = storage.training.value();
  if (steps.factor) train.upload.send(tasks);
  if (steps.targets) tasks.copy(train.z.whole(), train.hostTargets.whole());
  tasks.byRows(1, [&] {
    if (steps.factor) {
      assemble(tasks, train.factor, kernel);
      if (steps.keptKernel) keepKernel(tasks, storage.keptKernel.value(), train.factor, kernel);
      tasks.setRough(steps.rough);
      cholesky(tasks, factor, train.hostPivots.whole().view.data);
      tasks.setRough(false);
    }
    if (steps.targets) sweep(tasks, train.z, train.factor);
  });
  if (steps.targets) tasks.copy(train.hostZ.whole(), train.z.whole());
  if (steps.weights) {
    tasks.copy(train.weights.whole(), train.z.whole());
    backSubstitute(tasks, train.weights, train.factor);
    tasks.copy(train.hostWeights.whole(), train.weights.whole());
  }
  if (steps.givenWeights) tasks.copy(train.weights.whole(), train.hostWeights.whole());
  if (steps.products) listProducts(tasks, steps, storage, kernel);
}

void listInverse(TaskList& tasks, bool withGradient, const Storage& storage, const KernelSource& kernel,
                 const Operand& factor) {
  const TrainingStorage& train = storage.training.value();
  const InverseStorage& inverse = storage.inverse.value();
  const bool isSparse = train.plan.isSparse();
  const Operand rows{inverse.w, factor.residues != nullptr ? storage.residues.inverse.get() : nullptr};
  if (isSparse) {
    invertSelected(tasks, inverse.w, train.factor);
    gatherRowSums(tasks, inverse.rowSums, inverse.w, train.weights);
  } else {
    tasks.byRows(1, [&] {
      invert(tasks, rows, factor, train.hostPivots.whole().view.data);
      reduceRows(tasks, inverse.rowSums, inverse.w, train.z);
    });
  }
  tasks.copy(inverse.hostRowSums.whole(), inverse.rowSums.whole());
  if (!withGradient) return;
  tasks.byRows(2, [&] {
    if (!isSparse) negateOuterProduct(tasks, train.factor, rows);
    contractGradient(tasks, inverse.hostGradientShares, isSparse ? inverse.w : train.factor, inverse.rowSums,
                     kernel);
  });
}

void listPrediction(TaskList& tasks, Spread spread, const Storage& storage, KernelSource kernel,
                    const Operand& factor) {
  const TrainingStorage& train = storage.training.value();
  const TestStorage& test = storage.test.value();
  test.upload.send(tasks);
  kernel.rows = test.points();
  kernel.noise = nullptr;
  if (!TestPlan{train.plan, {}, spread}.storesCross())
    return applyKernel(tasks, test.hostSums, kernel, train.weights);

  const Operand cross{test.cross.value(),
                      factor.residues != nullptr ? storage.residues.cross.get() : nullptr};
  tasks.byRows(1, [&] {
    assemble(tasks, cross.tiles, kernel);
    if (spread != Spread::none) sweep(tasks, cross, factor);
    reduceRows(tasks, test.hostSums, cross.tiles, spread == Spread::none ? train.weights : train.z);
  });
  if (spread != Spread::covariance) return;
  kernel.columns = kernel.rows;
  tasks.byRows(2, [&] {
    assemble(tasks, test.covariance.value(), kernel);
    subtractOuterProduct(tasks, test.covariance.value(), cross);
  });
}

}  // namespace

void listSteps(TaskList& tasks, const Steps& steps, const Storage& storage, double flopsPerEntry) {
  const TrainingStorage& train = storage.training.value();
  const auto kernelOf = [&](Range factors) {
    KernelSource source = train.kernel(factors, flopsPerEntry);
    source.hasNorms = storage.scaling.has_value();
    return source;
  };
  const KernelSource kernel = kernelOf({0, train.plan.kernel.factors});
  const Operand factor{train.factor, steps.residues ? storage.residues.factor.get() : nullptr};
  listFit(tasks, steps, storage, kernel, factor);
  if (steps.prediction)
    listPrediction(tasks, *steps.prediction, storage, kernelOf(steps.predictedFactors), factor);
  if (steps.inverse) listInverse(tasks, steps.gradient, storage, kernel, factor);
}

}  // namespace gpscope
