#include "runtime/dispatcher.hpp"

namespace gpscope {

void Dispatcher::begin(Monitor& monitor, int run) {
  monitor_ = &monitor;
  run_ = run;
  brokeDown_ = false;
}

void Dispatcher::execute(TaskId id, int lane) {
  const Task& task = schedule_.tasks[id];
  task.batch ? backend_.executeBatch(task.operation, *task.batch, lane)
             : backend_.execute(task.operation, lane);
}

void Dispatcher::report(TaskId id, int lane, double start, double end) {
  const Task& task = schedule_.tasks[id];
  // The members of a batch fail one by one.
  if (!task.batch && gpscope::brokeDown(task.operation)) brokeDown_ = true;
  monitor_->advance(schedule_.costs[id].flops);
  if (!monitor_->tracing()) return;
  monitor_->record({schedule_.costs[id], task.row, task.column, firstLane_ + lane, start, end,
                    backend_.device(), run_, id, schedule_.tasks.data()});
}

void ThreadDispatcher::dispatch(TaskId id, int worker) {
  const double start = monitor().seconds();
  execute(id, worker);
  report(id, worker, start, monitor().seconds());
}

}  // namespace gpscope
