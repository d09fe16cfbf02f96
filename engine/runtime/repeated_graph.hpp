#pragma once

#include "runtime/flow_graph.hpp"

namespace gpscope {

/// A graph of small tasks, one after another, that is run very often. A card would spend most of its time
/// waiting for their launches, so where no trace is wanted it replays them all as one.
class RepeatedGraph {
 public:
  /// For a team of one device. No task may factor, or run on the host.
  RepeatedGraph(TaskGraph graph, Workers& workers);

  Outcome run(Monitor& monitor);

 private:
  void replay(Streams& streams);

  Backend& backend_;
  std::vector<Operation> operations_;
  FlowGraph flow_;
  bool isShort_ = false;  // enough for a cancellation to wait until its end
  std::function<void()> recording_;
};

}  // namespace gpscope
