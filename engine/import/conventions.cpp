#include "import/conventions.hpp"

#include <algorithm>

namespace gpscope {
namespace {

using Mark = Choice<char>;
using Order = Choice<DateOrder>;

std::vector<ColumnType> chooseTypes(std::span<const Tally> tallies, const Layout& layout,
                                    const ReadRequest& request, const std::string& source) {
  std::vector<ColumnType> types(tallies.size());
  std::ranges::transform(tallies, types.begin(), &Tally::type);
  if (!layout.declarations.types.empty()) types = layout.declarations.types;
  const Table named = layout.createEmptyTable(source);
  // Categories can look like numbers, in a file that has only some of them.
  for (const Column& column :
       request.precedent != nullptr ? std::span(request.precedent->columns) : std::span<const Column>()) {
    const std::optional<Index> same =
        column.type == ColumnType::text ? named.findAlike(column.name) : std::nullopt;
    if (same) types[*same] = ColumnType::text;
  }
  for (const auto& [reference, type] : request.options.types) types[named.resolve(reference)] = type;
  return types;
}

/// The evidence of all the columns of one type.
Evidence pooled(std::span<const Tally> tallies, std::span<const ColumnType> types, ColumnType type,
                Evidence Tally::* member) {
  Evidence all;
  for (std::size_t i = 0; i < tallies.size(); ++i) {
    if (types[i] == type) all.append(tallies[i].*member, 0);
  }
  return all;
}

/// Every marked number is like 1.234 or 1,234. Decimals are then of a fixed length, so whole numbers among
/// them point to thousands.
Mark markWithoutEvidence(char written, bool besideWholeNumbers, char separator) {
  if (separator == ',') return {'.', Mark::likely};
  if (written == ',') return {',', separator == ';' && !besideWholeNumbers ? Mark::likely : Mark::guessed};
  return {'.', besideWholeNumbers && separator != kWhiteSpace ? Mark::guessed : Mark::likely};
}

Mark chooseMark(std::span<const Tally> tallies, std::span<const ColumnType> types, const Layout& layout,
                const ReadRequest& request) {
  if (request.options.decimalMark) return {*request.options.decimalMark, Mark::sure};
  if (layout.declarations.decimalMark) return {*layout.declarations.decimalMark, Mark::sure};
  const char separator = layout.dialect.separator;
  const auto [points, commas, ambiguous] = pooled(tallies, types, ColumnType::number, &Tally::pointOrComma);
  if (points + commas > 0) return {commas > points ? ',' : '.', Mark::sure};
  if (!ambiguous) return {'.', Mark::likely};
  if (request.precedent != nullptr) {
    const ImportOptions& usual = request.precedent->reading.found;
    if (usual.decimalMark && usual.separator == separator) return {*usual.decimalMark, Mark::likely};
  }
  const auto isMixed = [](const Tally& tally) {
    return tally.pointOrComma.ambiguous && tally.wholeNumbers > 0;
  };
  const char written = ambiguous->text[ambiguous->text.find_first_of(".,")];
  return markWithoutEvidence(written, std::ranges::any_of(tallies, isMixed), separator);
}

Order chooseOrder(std::span<const Tally> tallies, std::span<const ColumnType> types, const Layout& layout,
                  const ReadRequest& request) {
  if (request.options.dateOrder) return {*request.options.dateOrder, Order::sure};
  if (layout.declarations.dateOrder) return {*layout.declarations.dateOrder, Order::sure};
  const std::optional<DateOrder> usual =
      request.precedent != nullptr ? request.precedent->reading.found.dateOrder : std::nullopt;
  if (usual == DateOrder::yearFirst) return {*usual, Order::likely};
  const auto [dayFirst, monthFirst, ambiguous] =
      pooled(tallies, types, ColumnType::date, &Tally::dayOrMonthFirst);
  const Evidence byYear = pooled(tallies, types, ColumnType::date, &Tally::dayOrYearFirst);
  if (!usual && byYear.onlyFirst == 0 && monthFirst == 0) {
    if (byYear.onlySecond > 0) return {DateOrder::yearFirst, Order::sure};
    if (byYear.ambiguous) return {DateOrder::dayFirst, Order::guessed};
  }
  if (dayFirst + monthFirst > 0)
    return {monthFirst > dayFirst ? DateOrder::monthFirst : DateOrder::dayFirst, Order::sure};
  return {usual.value_or(DateOrder::dayFirst), usual ? Order::likely : Order::guessed};
}

}  // namespace

Conventions chooseConventions(std::span<const Tally> tallies, const Layout& layout,
                              const ReadRequest& request, const std::string& source,
                              const Conventions* before) {
  const std::vector<ColumnType> types = chooseTypes(tallies, layout, request, source);
  Conventions conventions{types, chooseMark(tallies, types, layout, request),
                          chooseOrder(tallies, types, layout, request)};
  if (before != nullptr && before->decimalMark.basis == Mark::sure)
    conventions.decimalMark = before->decimalMark;
  if (before != nullptr && before->dateOrder.basis == Order::sure) conventions.dateOrder = before->dateOrder;
  return conventions;
}

}  // namespace gpscope
