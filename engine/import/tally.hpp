#pragma once

#include <span>

#include "data/import_options.hpp"

namespace gpscope {

/// Knows the ways of writing "no value": the usual ones, and the user's own.
class MissingWords {
 public:
  /// With `isStrict`, the only built-in codes among text are the empty string and `?`.
  explicit MissingWords(std::span<const std::string> own = {}, bool isStrict = false)
      : own_(own), isStrict_(isStrict) {}

  /// Among text, fewer words count: `none` and `-` may well be categories.
  bool contains(std::string_view text, ColumnType among = ColumnType::number) const;
  /// Whether `text` is one of the user's codes, and not a plain number.
  bool containsWordCode(std::string_view text) const { return !own_.empty() && isWordCode(text); }

 private:
  bool isWordCode(std::string_view text) const;

  std::span<const std::string> own_;
  bool isStrict_;
};

/// Returns the type that `text` has under any of the conventions.
ColumnType classifyCell(std::string_view text);

/// Whether the text is a number, a date or a time under any of the conventions.
bool isValue(std::string_view text);

/// Whether it stands where a value should be, as `<0.1`, `inf` and `#DIV/0!` do. No column has such a name.
bool isFailedValue(std::string_view text);

struct Cell {
  Index line = 0;
  std::string text;
};

/// Takes the later cell, whose line is counted on from `linesBefore`, unless there is one already.
void keepFirst(std::optional<Cell>& first, const std::optional<Cell>& later, Index linesBefore);

/// What a column's cells say for each of two conventions, such as the two decimal marks.
struct Evidence {
  Index onlyFirst = 0;
  Index onlySecond = 0;
  std::optional<Cell> ambiguous;  ///< the first cell that has a different value under each

  void add(std::optional<double> first, std::optional<double> second, std::string_view text, Index line);
  void append(const Evidence& later, Index linesBefore);
};

/// Counts what a column's cells could be. Missing cells are not added.
struct Tally {
  std::array<Index, kColumnTypeNames.size()> votes{};
  Evidence pointOrComma;
  Evidence dayOrMonthFirst;
  Evidence dayOrYearFirst;  ///< of dates like 24-03-01
  Index wholeNumbers = 0;   ///< written without either mark
  std::optional<Cell> shortYear;

  void add(std::string_view text, Index line);
  /// For a cell that is known to be of a type, and says nothing new.
  void vote(ColumnType type, Index count = 1) { votes[static_cast<std::size_t>(type)] += count; }
  /// Takes in the cells that follow, whose lines are counted on from `linesBefore`.
  void append(const Tally& later, Index linesBefore);
  /// That of most cells.
  ColumnType type() const;
};

}  // namespace gpscope
