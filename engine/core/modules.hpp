#pragma once

#include <filesystem>
#include <string_view>

namespace gpscope {

/// Returns the path of a loadable module in the directory of the program or of the engine's library, or an
/// empty path if it is in neither.
std::filesystem::path findModule(std::string_view fileName);

}  // namespace gpscope
