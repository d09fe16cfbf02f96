#pragma once

#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "data/import_options.hpp"

namespace gpscope {

constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();
constexpr Index kMostCategories = 200;

struct Column {
  std::string name;
  ColumnType type = ColumnType::number;
  /// NaN where missing. Dates and times count days, and text is a place in `categories`.
  std::vector<double> values{};
  /// A file's are sorted. Of a column with too many, only the first to occur are kept, and the others lie
  /// past the end.
  std::vector<std::string> categories{};
  std::string unit{};
  bool compactDates = false;  ///< the dates were written like 19580329
  bool isJoined = false;      ///< these times have been added to a column of dates
  /// Why the column cannot be used, such as its first cell that is not of its type.
  std::string fault{};

  /// A value as text that reads back exactly; empty if it is missing.
  std::string format(double value) const;
  bool isEmpty() const;
  /// 0, 1, 2, ... or 1, 2, 3, ...
  bool isRowCounter() const;
};

/// Removes outer spaces and the apostrophe that guards a formula, and lowers the case. A unit in brackets
/// keeps its case, which distinguishes mW from MW.
std::string normalizeName(std::string_view name);

/// A line that could not be read in full.
struct Rejection {
  Index line = 0;
  std::string problem;
};

/// How a table was read from its file.
struct Reading {
  ImportOptions chosen{};
  ImportOptions found{};  ///< with every setting that applied
  std::vector<std::string> sheets{};
  std::vector<Rejection> rejections{};  ///< the first of them
  Index rejectedRows = 0;
  Index emptyRows = 0;  ///< of bare separators. They stay as gaps, so that a series keeps its steps.
};

struct Table {
  std::string source;  ///< the file's name, for messages
  bool hasHeader = false;
  std::vector<Column> columns{};  ///< their names differ
  std::vector<Index> lines{};     ///< where in the file each row starts
  std::vector<std::string> notes{};
  /// The last column came from a file of targets.
  bool hasJoinedTarget = false;
  Reading reading{};

  Index rowCount() const { return std::ssize(lines); }
  Index columnCount() const { return std::ssize(columns); }
  std::optional<Index> find(std::string_view name) const;
  /// Failing that, the only column whose name is equal after normalizeName().
  std::optional<Index> findAlike(std::string_view name) const;
  /// By name, or else by 1-based number. Throws InputError, listing the columns.
  Index resolve(std::string_view reference) const;
  /// The name, with a number after it if a column has it already.
  std::string unusedName(const std::string& name) const;
};

/// Builds columns a row at a time. Each is of numbers or of text, as its first cell is.
class RowWriter {
 public:
  using Cell = std::variant<double, std::string_view>;

  void add(std::initializer_list<std::pair<std::string_view, Cell>> namedCells);
  const std::vector<Column>& columns() const { return columns_; }

 private:
  std::vector<Column> columns_;
};

}  // namespace gpscope
