#pragma once

#include <memory>

#include "runtime/monitor.hpp"
#include "runtime/task_graph.hpp"
#include "runtime/workers.hpp"

namespace gpscope {

enum class Outcome {
  done,
  cancelled,
  notPositiveDefinite,
  inexact,  ///< a solver that uses structure could not reach the dense solver's accuracy
};

/// A task graph as a TBB flow graph, which can be run many times. The critical path goes first.
class FlowGraph {
 public:
  FlowGraph(TaskGraph graph, Workers& workers);
  FlowGraph(const FlowGraph&) = delete;
  FlowGraph& operator=(const FlowGraph&) = delete;
  ~FlowGraph();

  /// Nothing is running any more when this returns, or rethrows what a task threw.
  Outcome run(Monitor& monitor);

 private:
  class Nodes;

  Workers& workers_;
  std::unique_ptr<Nodes> nodes_;
};

}  // namespace gpscope
