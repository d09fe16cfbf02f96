#pragma once

#include <functional>
#include <stop_token>

namespace gpscope::python {

/// Calls `work` without the GIL. Its token is stopped by Ctrl-C, which then raises KeyboardInterrupt, and by
/// the interpreter's exit, which raises SystemExit. Precondition: the caller holds the GIL.
void runInterruptibly(const std::function<void(const std::stop_token&)>& work);

/// Makes the interpreter end the calls of its daemon threads before it finalizes. After that, Python
/// terminates a thread that asks for the GIL by unwinding it, which aborts the process if C++ frames are on
/// its stack.
void registerExitHandler();

}  // namespace gpscope::python
