#pragma once

#include "gp/regressor.hpp"
#include "ui/state/document.hpp"

namespace gpscope::ui {

/// One word for a POSIX shell, whatever the text holds.
std::string shellWord(std::string_view text);

/// The `gpscope fit` command that gives this document's model, from the data file that its table was read
/// from.
std::string fitCommand(const std::string& dataPath, const Document& document, const RunOptions& run);
/// The same, from a project that it has been saved as.
std::string fitCommand(const std::string& projectPath, const RunOptions& run);

}  // namespace gpscope::ui
