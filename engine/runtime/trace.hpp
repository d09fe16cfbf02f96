#pragma once

#include <span>
#include <string>

#include "runtime/device_id.hpp"
#include "runtime/task_graph.hpp"

namespace gpscope {

/// One executed task. Times are seconds since the job began; a GPU's are by its own clock.
struct TraceEvent {
  Cost cost;
  Index row = 0;  ///< the first tile written; rows of targets and test points follow the covariance's
  Index column = 0;
  int lane = 0;
  double start = 0;
  double end = 0;
  DeviceId device{};
  int run = 0;  ///< counts the graphs that the job has run
  TaskId id = 0;
  const Task* graph = nullptr;  ///< its tasks by id, for as long as the job's monitor lives
};

/// `kind,row,column,device,lane,start_s,end_s,flops,bytes`, in order of start.
std::string traceAsCsv(std::span<const TraceEvent> events);

/// The Chrome trace format, which Perfetto opens.
std::string traceAsJson(std::span<const TraceEvent> events);

}  // namespace gpscope
