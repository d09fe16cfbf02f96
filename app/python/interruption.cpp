#include "interruption.hpp"

#include <pthread.h>
#include <pybind11/pybind11.h>

#include <chrono>
#include <future>
#include <thread>

namespace gpscope::python {
namespace {

namespace py = pybind11;

constexpr std::chrono::milliseconds kPollInterval(20);

// The GIL guards both.
int activeCallCount = 0;
std::thread::id exitingThread;

/// Returns whether it has set a Python exception. The exiting thread may still compute, in later exit
/// handlers.
bool raiseIfExiting() {
  if (exitingThread == std::thread::id() || exitingThread == std::this_thread::get_id()) return false;
  PyErr_SetNone(PyExc_SystemExit);
  return true;
}

bool raiseIfInterrupted() {
  const py::gil_scoped_acquire gil;
  return raiseIfExiting() || PyErr_CheckSignals() != 0;
}

void waitForActiveCalls() {
  exitingThread = std::this_thread::get_id();
  while (activeCallCount > 0) {
    const py::gil_scoped_release release;
    std::this_thread::sleep_for(kPollInterval);
  }
}

}  // namespace

// Python handles signals only on the calling thread, so the work runs on another while this one polls.
void runInterruptibly(const std::function<void(const std::stop_token&)>& work) {
  if (raiseIfExiting()) throw py::error_already_set();
  std::stop_source stop;  // NOLINT(misc-const-correctness): the standard's request_stop() is not const
  std::future<void> result = std::async(std::launch::async, std::cref(work), stop.get_token());
  ++activeCallCount;
  {
    const py::gil_scoped_release release;
    while (result.wait_for(kPollInterval) != std::future_status::ready) {
      if (!stop.stop_requested() && raiseIfInterrupted()) stop.request_stop();
    }
  }
  --activeCallCount;
  if (stop.stop_requested()) throw py::error_already_set();
  result.get();
}

void registerExitHandler() {
  py::module_::import("atexit").attr("register")(py::cpp_function(waitForActiveCalls));
  pthread_atfork(nullptr, nullptr, [] { activeCallCount = 0; });  // a child has none of the other threads
}

}  // namespace gpscope::python
