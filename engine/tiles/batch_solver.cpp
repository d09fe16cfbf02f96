#include "tiles/batch_solver.hpp"

#include <oneapi/tbb/parallel_for.h>

#include "core/parallel.hpp"
#include "core/text.hpp"
#include "runtime/memory_demand.hpp"
#include "tiles/pivots.hpp"
#include "tiles/storage.hpp"

namespace gpscope {
namespace {

struct BatchPlan {
  explicit BatchPlan(std::span<const BatchMember> members)
      : count(std::ssize(members)),
        rows(members[0].problem.inputs.rows),
        inputs(members[0].problem.inputs.columns),
        points(members[0].points.rows),
        kernel(members[0].problem.kernel),
        sharesRows(std::ranges::all_of(members, [&first = members[0].problem](const BatchMember& each) {
          return each.problem.inputs.data == first.inputs.data &&
                 each.problem.targets.data == first.targets.data;
        })) {}

  bool operator==(const BatchPlan&) const = default;

  Index count;
  Index rows;
  Index inputs;
  Index points;
  KernelShape kernel;
  bool sharesRows;
};

/// Where the parts of one member lie in its slab: what is uploaded, what is downloaded, and the rest.
struct Slab {
  struct Part {
    Index offset = 0;
    Index rows = 0;
    Index columns = 0;
    Index stride = 0;

    template <class Scalar>
    BasicView<Scalar> in(Scalar* slab) const {
      return {slab + offset, rows, columns, stride};
    }
  };

  explicit Slab(const BatchPlan& plan)
      : kernel(next(plan.kernel.values(), 1)),
        noise(next(plan.rows, 1)),
        table(next(plan.sharesRows ? 0 : plan.rows, plan.inputs + 1)),
        points(next(plan.points, plan.inputs)),
        pivots(next(plan.rows, 1)),
        sums(next(1 + plan.points, 2)),
        border(next(1 + plan.points, plan.rows)),
        matrix(next(plan.rows, plan.rows)) {}

  Index uploaded() const { return pivots.offset; }
  Range downloaded() const { return {pivots.offset, border.offset}; }

  Index values = 0;
  Part kernel;
  Part noise;
  Part table;  ///< the inputs, and then the targets
  Part points;
  Part pivots;
  Part sums;
  Part border;  ///< the targets, and then the cross-covariance
  Part matrix;

 private:
  Part next(Index rows, Index columns) {
    const Part part{values, rows, columns, rows < 8 ? roundUp(rows, 2) : roundUp(rows, 8) + 8};
    values += roundUp(part.stride * columns, 8);
    return part;
  }
};

void stageTable(const Problem& problem, View table) {
  copy(problem.inputs, table.columnBlock({0, table.columns - 1}));
  copy(problem.targets, table.columnBlock(only(table.columns - 1)));
}

}  // namespace

void forEachMember(Index count, const std::function<void(Index)>& work) {
  constexpr Index kWorthAThread = 32;
  runWithDefaultThreads([&] {
    tbb::parallel_for(tbb::blocked_range<Index>(0, count, kWorthAThread), [&](const auto& members) {
      for (Index member = members.begin(); member < members.end(); ++member) work(member);
    });
  });
}

/// The members pass through the device's slabs a chunk at a time, with one chunk under way for each lane.
class BatchSolver::Graph {
 public:
  Graph(const BatchPlan& plan, double flopsPerEntry, Workers& workers)
      : plan_(plan),
        slab_(plan),
        chunk_(std::min(
            {plan.count, workers.backend().preferredBatchCount(plan.rows), slabsThatFit(workers.backend())})),
        banks_{std::min<Index>({divideRoundingUp(plan.count, chunk_), workers.backend().laneCount(),
                                slabsThatFit(workers.backend()) / chunk_})},
        sharedTable_(workers.backend(), plan.rows * (plan.inputs + 1)),
        slabs_(workers.backend().allocate(banks_.rows * chunk_ * slab_.values, Memory::device)),
        staging_(workers.backend().allocate(plan.count * slab_.downloaded().end, Memory::shared)),
        flow_(listTasks(flopsPerEntry), workers) {}

  const BatchPlan& plan() const { return plan_; }

  std::vector<Solution> run(std::span<const BatchMember> members, Monitor& monitor) {
    if (plan_.sharesRows)
      stageTable(members[0].problem, {sharedTable_.host(), plan_.rows, plan_.inputs + 1, plan_.rows});
    forEachMember(plan_.count, [&](Index i) { stage(members[i], stagingOf(i)); });
    monitor.plan(static_cast<double>(plan_.count) * flopsEach_);
    if (flow_.run(monitor) != Outcome::done) throw Cancelled();
    std::vector<Solution> solutions(plan_.count);
    forEachMember(plan_.count, [&](Index i) { solutions[i] = read(members[i], stagingOf(i)); });
    return solutions;
  }

 private:
  Index slabsThatFit(const Backend& backend) const {
    const auto bytesFor = [this](Index count) {
      return static_cast<double>(count * slab_.values) * sizeof(double);
    };
    const double room = backend.availableBytes() / 2;
    if (room < bytesFor(1))
      MemoryDemand{"A fit of " + countOf(plan_.rows, "row"), 1, "fit", bytesFor}.refuse(backend.name(), room);
    return static_cast<Index>(room / bytesFor(1));
  }

  /// It is laid out as the first part of a slab.
  double* stagingOf(Index member) const { return staging_.get() + member * slab_.downloaded().end; }

  TaskGraph listTasks(double flopsPerEntry) {
    TaskGraph graph;
    graph.add({sharedTable_.copying()}, {sharedTable_.region()}, {});
    for (Index index = 0; const Range members : split({0, plan_.count}, chunk_)) {
      const Region bank{&banks_, only(index++ % banks_.rows)};
      double* first = slabs_.get() + bank.rows.begin * chunk_ * slab_.values;
      const Index staged = slab_.downloaded().end;
      const View onHost{stagingOf(members.begin), staged, members.size(), staged};
      const View onDevice{first, staged, members.size(), slab_.values};
      const Range uploaded{0, slab_.uploaded()};
      graph.add({Copy{onHost.rowBlock(uploaded), onDevice.rowBlock(uploaded)}}, {bank},
                {sharedTable_.region()});
      flopsEach_ = 0;
      // Out of step, one chunk's assembly fills the card while another's factorisations wait for their
      // pivots.
      const bool goesAhead = members.begin < plan_.count / 2;
      for (const Operation& operation : operationsOn(first, flopsPerEntry)) {
        graph.add({.operation = operation,
                   .urgent = goesAhead,

                   .batch = Batch{first, slab_.values, members.size()}},
                  {bank}, {});
        flopsEach_ += costOf(operation).flops;
      }
      graph.add({Copy{onDevice.rowBlock(slab_.downloaded()), onHost.rowBlock(slab_.downloaded())}}, {bank},
                {});
    }
    return graph;
  }

  std::vector<Operation> operationsOn(double* slab, double flopsPerEntry) const {
    const ConstView table = plan_.sharesRows
                                ? ConstView{sharedTable_.device(), plan_.rows, plan_.inputs + 1, plan_.rows}
                                : slab_.table.in(slab);
    const ConstView inputs = table.columnBlock({0, plan_.inputs});
    const KernelProgram program =
        plan_.kernel.programAt(slab + slab_.kernel.offset, {0, plan_.kernel.factors});
    const View matrix = slab_.matrix.in(slab);
    const View border = slab_.border.in(slab);
    std::vector<Operation> operations{
        Transpose{table.columnBlock(only(plan_.inputs)), border.rowBlock(only(0))},
        Assemble{matrix, {program, inputs, inputs, true, flopsPerEntry}, slab + slab_.noise.offset},
        Factor{matrix, slab + slab_.pivots.offset}, Solve{border, matrix},
        Reduce{slab_.sums.in(slab), border, border.rowBlock(only(0))}};
    if (plan_.points > 0) {
      operations.insert(operations.begin(),
                        Assemble{border.rowBlock({1, border.rows}),
                                 {program, slab_.points.in(slab), inputs, false, flopsPerEntry}});
    }
    return operations;
  }

  void stage(const BatchMember& member, double* staging) const {
    plan_.kernel.stage(member.problem.kernel, staging + slab_.kernel.offset);
    std::ranges::copy(member.problem.noise, staging + slab_.noise.offset);
    if (!plan_.sharesRows) stageTable(member.problem, slab_.table.in(staging));
    if (plan_.points > 0) copy(member.points, slab_.points.in(staging));
  }

  Solution read(const BatchMember& member, const double* staging) const {
    const auto& [inputs, targets, noise, kernel] = member.problem;
    const double* pivots = staging + slab_.pivots.offset;
    std::vector<double> diagonal = kernel.priorVariances(inputs);
    std::ranges::transform(diagonal, noise, diagonal.begin(), std::plus());
    if (const Index row = firstFailedRow(pivots, diagonal); row >= 0)
      return {Outcome::notPositiveDefinite, row};

    const ConstView sums = slab_.sums.in(staging);
    Solution solution{
        .logLikelihood = logDensity(plan_.rows, sums(0, 0), logDeterminantOf(pivots, plan_.rows)),
        .quadraticForm = sums(0, 0)};
    if (plan_.points == 0) return solution;
    solution.mean = Matrix(sums.block({1, sums.rows}, only(1)));
    solution.variance = kernel.priorVariances(member.points);
    for (Index point = 0; point < plan_.points; ++point) solution.variance[point] -= sums(1 + point, 0);
    return solution;
  }

  BatchPlan plan_;
  Slab slab_;
  Index chunk_;
  TileGrid banks_;
  Upload sharedTable_;
  Buffer slabs_;
  Buffer staging_;
  double flopsEach_ = 0;
  FlowGraph flow_;
};

BatchSolver::BatchSolver(Backend& backend) : workers_(backend) {}

BatchSolver::~BatchSolver() = default;

std::vector<Solution> BatchSolver::solve(std::span<const BatchMember> members, Monitor& monitor) {
  if (members.empty()) return {};
  if (const BatchPlan plan(members); !graph_ || graph_->plan() != plan) {
    graph_.reset();
    graph_ = std::make_unique<Graph>(plan, members[0].problem.kernel.flopsPerEntry(), workers_);
  }
  return graph_->run(members, monitor);
}

}  // namespace gpscope
