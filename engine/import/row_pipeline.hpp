#pragma once

#include "import/blocks.hpp"
#include "import/rows.hpp"

namespace gpscope {

/// Parses the remaining `blocks` in parallel, and concatenates their rows. The last `summaryRowCount` labeled
/// rows go to the footer. Throws InputError.
Rows parseRows(Blocks& blocks, const Layout& layout, const Conventions& conventions, Index summaryRowCount,
               const ProgressObserver& onProgress);

}  // namespace gpscope
