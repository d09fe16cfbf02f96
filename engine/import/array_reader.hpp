#pragma once

#include "import/read_request.hpp"

namespace gpscope {

/// Numbers the rows of a table whose columns are filled. An infinite value becomes missing and, unless
/// `options` skip bad rows, the fault of its column.
void finishArrayTable(Table& table, const ImportOptions& options);

/// What the readers of binary arrays share: bytes in, and a table out. Every failure throws InputError.
class ArrayReader {
 public:
  ArrayReader(const Source& source, const ReadRequest& request)
      : request_(request), stream_(source), table_{source.name()} {}

  /// The next bytes of the file.
  std::string take(Index count);
  /// The next number of the header. Types are NumPy's codes, such as "u2".
  double takeNumber(std::string_view type, bool isBigEndian);
  static bool knowsType(std::string_view type);

  void setShape(Index rows, Index columns);
  /// The rest of the file.
  Table readValues(std::string_view type, bool isBigEndian, bool isByColumns) &&;

  [[noreturn]] void fail(std::string_view problem) const;

 private:
  const ReadRequest& request_;
  ByteStream stream_;
  Table table_;
  Index rows_ = 0;
};

}  // namespace gpscope
