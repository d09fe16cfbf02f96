#include "runtime/host_run.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "core/subnormals.hpp"

namespace gpscope {

HostRun::HostRun(Workers& workers, Monitor& monitor)
    : workers_(workers),
      monitor_(monitor),
      run_(monitor.tracing() ? monitor.beginRun(workers.backend().lanes(), nullptr) : 0) {}

void HostRun::forEach(Index count, const std::function<void(Index)>& work) {
  workers_.enter(
      [&] { count == 1 ? work(0) : tbb::parallel_for(Index{0}, count, work, tbb::simple_partitioner()); });
}

void HostRun::task(const Cost& cost, Index row, const std::function<void()>& body) {
  if (monitor_.cancelled()) throw Cancelled();
  const double start = monitor_.seconds();
  const FlushSubnormals flush;
  body();
  monitor_.advance(cost.flops);
  if (!monitor_.tracing()) return;
  monitor_.record({cost,
                   row,
                   0,
                   tbb::this_task_arena::current_thread_index(),
                   start,
                   monitor_.seconds(),
                   {},
                   run_,
                   nextId_++});
}

void HostRun::task(const Operation& operation, Index row) {
  task(costOf(operation), row, [&] { execute(operation); });
}

}  // namespace gpscope
