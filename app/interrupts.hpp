#pragma once

#include <string>

namespace gpscope::app {

/// Makes SIGINT, SIGTERM and SIGHUP delete unfinished output files and end the process at once, whatever its
/// threads are doing or waiting for. Precondition: no other thread has been started.
void installInterruptHandler();

/// Sets the text that an interruption prints to standard error.
void setInterruptMessage(std::string message);

}  // namespace gpscope::app
