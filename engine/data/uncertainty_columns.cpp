#include "data/uncertainty_columns.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "data/missing_codes.hpp"

namespace gpscope {
namespace {

/// Longer affixes precede their own prefixes and suffixes.
constexpr std::array<std::string_view, 12> kAffixes{
    "uncertainty", "stderr", "stddev", "stdev", "error", "sigma", "err", "unc", "std", "sig", "sd", "se"};

/// Returns the lowercase name without a unit in brackets.
std::string getLowercaseStem(std::string_view name) {
  return lowercase(trim(name.substr(0, name.find_first_of("(["))));
}

std::string_view trimPunctuation(std::string_view text) {
  constexpr std::string_view kPunctuation = "_-. ";
  text.remove_prefix(std::min(text.find_first_not_of(kPunctuation), text.size()));
  return text.substr(0, text.find_last_not_of(kPunctuation) + 1);
}

/// Whether `name` is `measured` with an affix. An affix of three or more letters may also replace a part of
/// `measured`, as in `errvel` for `mnvel`, or `flux_err` for `flux_mean`.
bool isUncertaintyName(std::string_view name, std::string_view measured) {
  constexpr std::size_t kMinPartLength = 3;
  if (name.starts_with("e_") && name.substr(2) == measured) return true;
  return std::ranges::any_of(kAffixes, [&](std::string_view affix) {
    if (!name.starts_with(affix) && !name.ends_with(affix)) return false;
    const std::string_view rest =
        name.starts_with(affix) ? name.substr(affix.size()) : name.substr(0, name.size() - affix.size());
    const std::string_view stem = trimPunctuation(rest);
    // Without punctuation, "se" would make "dose" the uncertainty of "do", and "sig" would make "signal" that
    // of "nominal".
    const bool isSeparated = stem != rest;
    if (stem.empty() || (affix == "se" && !isSeparated)) return false;
    const bool mayReplacePart = std::min(affix.size(), stem.size()) >= kMinPartLength &&
                                (isSeparated || affix == "err" || affix.size() > kMinPartLength);
    return stem == measured || (mayReplacePart && (measured.starts_with(stem) || measured.ends_with(stem)));
  });
}

/// A bare affix, or `dy` after `y`. Such a name can also denote a quantity, and `error` usually does.
bool isPossibleUncertaintyName(std::string_view name, std::string_view measured) {
  return (std::ranges::contains(kAffixes, name) && name != "error") ||
         (name.starts_with('d') && trimPunctuation(name.substr(1)) == measured);
}

/// Whether the smallest valid uncertainty is positive, and the largest is below the range of `measured`.
bool hasUncertaintyScale(const Column& column, const Column& measured) {
  const Extremes uncertainty = extremesOf(column.values);
  const Extremes values = extremesOf(measured.values);
  return uncertainty.least.value > 0 &&
         uncertainty.greatest.value < values.greatest.value - values.least.value;
}

/// Tolerates one negative value, however frequent, since it may be a missing-value code.
bool isNonNegative(const Column& column) {
  const Extreme least = extremesOf(column.values).least;
  return least.value >= 0 || least.next >= 0;
}

}  // namespace

std::optional<Index> findMeasuredColumn(const Table& table, Index index) {
  const Column& column = table.columns[index];
  if (column.type != ColumnType::number) return std::nullopt;
  const std::string name = getLowercaseStem(column.name);
  // The columns of the same measurement are close together; the limit keeps wide tables linear.
  constexpr Index kMaxDistance = 16;
  for (Index i = index - 1; i >= std::max<Index>(0, index - kMaxDistance); --i) {
    const Column& measured = table.columns[i];
    if (measured.type != ColumnType::number) continue;
    const std::string measuredName = getLowercaseStem(measured.name);
    if (isUncertaintyName(name, measuredName) && isNonNegative(column)) return i;
    if (i == index - 1 && isPossibleUncertaintyName(name, measuredName) &&
        hasUncertaintyScale(column, measured))
      return i;
  }
  return std::nullopt;
}

}  // namespace gpscope
