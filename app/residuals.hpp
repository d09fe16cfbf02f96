#pragma once

#include "app/fit_report.hpp"

namespace gpscope::app {

/// A line for each validated row: first the training rows, left out in turn, then the held-out ones.
std::string residualsAsCsv(const FitReport& report);

}  // namespace gpscope::app
