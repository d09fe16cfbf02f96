#include "data/npy.hpp"

#include <fmt/core.h>

namespace gpscope {

void writeNpy(OutputFile& file, const Matrix& matrix) {
  using namespace std::string_view_literals;
  // With these ten bytes the header takes 128, and keeps the values aligned.
  constexpr std::string_view kMagicVersionAndLength = "\x93NUMPY\x01\x00\x76\x00"sv;
  const std::string description = fmt::format(
      "{{'descr': '<f8', 'fortran_order': True, 'shape': ({}, {}), }}", matrix.rows(), matrix.columns());
  file.write(fmt::format("{}{:<117}\n", kMagicVersionAndLength, description));
  file.write({reinterpret_cast<const char*>(matrix.values().data()), matrix.values().size_bytes()});
}

}  // namespace gpscope
