#pragma once

#include <map>

#include "core/host_memory.hpp"
#include "core/view.hpp"
#include "import/conventions.hpp"

namespace gpscope {

/// Gathers the cells of one column, from all the rows or from a stretch of them.
class ColumnCells {
 public:
  ColumnCells(ColumnType type, const Conventions& conventions, MissingWords missing)
      : type_(type),
        decimalMark_(conventions.decimalMark),
        dateOrder_(conventions.dateOrder),
        missing_(missing) {}

  /// Returns false if the cell is neither of the column's type nor missing.
  bool add(std::string_view text, Index line);
  /// A row of numbers that say nothing about the decimal mark.
  void addNumbers(ConstView numbers);
  void addGap() { values_.push_back(kMissing); }
  void reserve(Index rows) { reserveLarge(values_, rows); }
  /// The lines of the later cells are counted on from `linesBefore`.
  void append(const ColumnCells& later, Index linesBefore);

  ColumnType type() const { return type_; }
  std::span<const double> values() const { return values_; }
  const Tally& tally() const { return tally_; }
  const std::optional<Cell>& firstMisfit() const { return firstMisfit_; }
  /// The distinct texts of the invalid cells, up to one more than kMaxSuggestedCodeCount.
  const std::vector<std::string>& invalidTexts() const { return invalidTexts_; }
  /// The first number with a flag, such as `13.1*`.
  const std::optional<Cell>& firstFlagged() const { return firstFlagged_; }
  bool hasTooManyCategories() const { return std::ssize(places_) > kMostCategories; }
  /// Gives up the values and the categories.
  Column finish(std::string name);

 private:
  /// Each is NaN for a cell that is not of its type, and tallies one that is.
  double readNumber(std::string_view text, Index line);
  double readDate(std::string_view text, Index line);
  double readOther(std::string_view text, Index line);
  /// Once there are too many, all further categories share the last place.
  double placeOf(std::string_view category);
  void addInvalidText(std::string_view text);

  ColumnType type_;
  Choice<char> decimalMark_;
  Choice<DateOrder> dateOrder_;
  MissingWords missing_;
  std::vector<double> values_;
  std::map<std::string, Index, std::less<>> places_;
  Tally tally_;
  std::optional<Cell> firstMisfit_;
  std::vector<std::string> invalidTexts_;
  std::optional<Cell> firstFlagged_;
};

}  // namespace gpscope
