#include "import/summary_rows.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/statistics.hpp"

namespace gpscope {
namespace {

/// With fewer rows, a sum or a mean too often matches by chance.
constexpr Index kMinDataRowCount = 3;
/// Bounds the quadratic search for the first summary row.
constexpr Index kMaxSummaryRowCount = 16;

/// Whether `written` is `exact`, rounded to at least `minDigitCount` significant digits.
bool equalsRounded(double written, double exact, int minDigitCount) {
  constexpr int kMaxDigitCount = 12;
  if (written == 0) return std::abs(exact) < 1e-12;
  const double exponent = std::floor(std::log10(std::abs(written)));
  for (int digitCount = minDigitCount; digitCount <= kMaxDigitCount; ++digitCount) {
    const double unit = std::pow(10, exponent + 1 - digitCount);
    if (std::abs(written - std::round(exact / unit) * unit) < unit / 1000) return true;
  }
  return false;
}

double computeStatistic(SummaryType type, std::span<const double> values) {
  const Summary summary = summarise(values);
  switch (type) {
    case SummaryType::sum: return summary.mean * static_cast<double>(values.size());
    case SummaryType::mean: return summary.mean;
    case SummaryType::median: return median(values);
    case SummaryType::minimum: return summary.minimum;
    case SummaryType::maximum: return summary.maximum;
    default: return kMissing;
  }
}

/// Returns the number of varying columns in which row `rowIndex` has the statistic of the first
/// `dataRowCount` rows. Returns 0 unless that is every one, except for a sum, since rates have none.
Index countMatchingColumns(const Rows& rows, Index rowIndex, Index dataRowCount, SummaryType type) {
  std::vector<std::pair<double, double>> writtenAndExact;
  for (const ColumnCells& column : rows.columns) {
    const double written = column.values()[rowIndex];
    if (column.type() != ColumnType::number || std::isnan(written)) continue;
    const auto values = column.values().first(dataRowCount) |
                        std::views::filter([](double value) { return !std::isnan(value); }) |
                        std::ranges::to<std::vector>();
    if (std::ssize(values) >= kMinDataRowCount && summarise(values).range() > 0)
      writtenAndExact.emplace_back(written, computeStatistic(type, values));
  }
  // A match in a single column needs more digits to exclude chance.
  const int minDigitCount = type != SummaryType::sum && writtenAndExact.size() > 1 ? 2 : 3;
  const Index matchCount = std::ranges::count_if(writtenAndExact, [&](const auto& pair) {
    return equalsRounded(pair.first, pair.second, minDigitCount);
  });
  return type == SummaryType::sum || matchCount == std::ssize(writtenAndExact) ? matchCount : 0;
}

Index findRowIndex(const Rows& rows, const LabeledRow& row) {
  return std::ranges::lower_bound(rows.lines, row.line) - rows.lines.begin();
}

/// Whether the label is a category of an earlier row, or of `precedent`.
bool isKnownCategory(const Rows& rows, const LabeledRow& row, const Table* precedent) {
  const std::span<const double> categories = rows.columns[row.column].values();
  const Index rowIndex = findRowIndex(rows, row);
  const auto hasLabel = [&](const Column& column) {
    return std::ranges::contains(column.categories, row.label);
  };
  return (categories[rowIndex] < kMostCategories &&
          std::ranges::contains(categories.first(rowIndex), categories[rowIndex])) ||
         (precedent != nullptr && std::ranges::any_of(precedent->columns, hasLabel));
}

}  // namespace

Index countSummaryRows(const Rows& rows, const Table* precedent) {
  const std::vector<LabeledRow>& labeled = rows.footer.labeledRows;
  // The best block has the most evidence. An order statistic repeats a value from above, as any row may, so
  // one such match is too little.
  constexpr Index kFullWeight = 2;
  Index bestCount = 0;
  Index bestEvidence = kFullWeight - 1;
  for (Index count = 1; count <= std::min(kMaxSummaryRowCount, std::ssize(labeled)); ++count) {
    const std::span<const LabeledRow> block = std::span(labeled).last(count);
    if (isKnownCategory(rows, block.front(), precedent)) break;
    Index evidence = 0;
    for (const LabeledRow& row : block) {
      const SummaryType type = classifySummaryLabel(row.label);
      const Index weight = type == SummaryType::sum || type == SummaryType::mean ? kFullWeight : 1;
      evidence += weight * countMatchingColumns(rows, findRowIndex(rows, row),
                                                findRowIndex(rows, block.front()), type);
    }
    if (evidence <= bestEvidence) continue;
    bestEvidence = evidence;
    bestCount = count;
  }
  return bestCount;
}

}  // namespace gpscope
