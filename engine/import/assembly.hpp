#pragma once

#include "import/rows.hpp"

namespace gpscope {

/// Makes a table of the rows, whose values it takes, and puts into words what was odd about them.
/// Throws InputError if there are none.
Table assembleTable(Rows& rows, const Layout& layout, const Conventions& conventions,
                    const ReadRequest& request, const std::string& source);

}  // namespace gpscope
