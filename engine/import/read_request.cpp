#include "import/read_request.hpp"

#include <fmt/core.h>

#include "core/errors.hpp"
#include "core/host_memory.hpp"
#include "core/text.hpp"
#include "import/records.hpp"

namespace gpscope {

void requireRoomFor(Index rows, Index columns, const std::string& source) {
  if (columns > kMostColumns || rows > kMostCells / columns) {
    throw InputError(fmt::format("{} is over the limit of {} or {}.", source, countOf(kMostColumns, "column"),
                                 countOf(kMostCells, "cell")));
  }
  constexpr double kWorthChecking = 50e6;
  const auto bytes = static_cast<double>(rows * (columns + 1)) * sizeof(double);
  if (bytes > kWorthChecking) requireHostMemory(bytes, "Reading " + source);
}

}  // namespace gpscope
