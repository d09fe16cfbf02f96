#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace gpscope {

/// Returns the directories of this process's control group and of its ancestors: those of version 2, and
/// those of version 1 for `controller`, such as "memory". A limit in any of them applies.
std::vector<std::filesystem::path> listControlGroupDirectories(std::string_view controller);

}  // namespace gpscope
