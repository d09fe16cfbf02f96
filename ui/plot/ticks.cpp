#include "ui/plot/ticks.hpp"

#include <fmt/core.h>

#include <array>
#include <chrono>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/dates.hpp"
#include "import/written_dates.hpp"

namespace gpscope::ui {
namespace {

constexpr double kDaysInMonth = 365.2425 / 12;

/// The smallest of 1, 2, 5, 10, 20, ... that is large enough.
double roundStep(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

std::vector<double> multiplesWithin(Limits limits, double step) {
  std::vector<double> values;
  const Index last = std::llround(std::floor(limits.high / step));
  for (Index i = std::llround(std::ceil(limits.low / step)); i <= last; ++i) {
    values.push_back(static_cast<double>(i) * step);
  }
  return values;
}

std::vector<Tick> numberTicks(Limits limits, int most) {
  const double step = roundStep(limits.width() / most);
  const auto exponentOf = [](double value) { return static_cast<int>(std::floor(std::log10(value) + 1e-9)); };
  const int first = exponentOf(std::max({-limits.low, limits.high, step}));
  const int last = exponentOf(step);
  const bool isPlain = first >= -4 && last <= 5;
  std::vector<Tick> ticks;
  for (const double value : multiplesWithin(limits, step)) {
    ticks.push_back({value, isPlain ? fmt::format("{:.{}f}", value, std::max(0, -last))
                                    : fmt::format("{:.{}g}", value, first - last + 1)});
  }
  return ticks;
}

std::vector<Tick> monthTicks(Limits limits, double leastMonths) {
  namespace chrono = std::chrono;
  constexpr std::array kSteps{1, 2, 3, 6, 12};
  const double step =
      leastMonths <= 12 ? *std::ranges::lower_bound(kSteps, leastMonths) : 12 * roundStep(leastMonths / 12);
  const auto monthsSinceYearZero = [](double days) { return 1970 * 12 + days / kDaysInMonth; };
  std::vector<Tick> ticks;
  for (const double month :
       multiplesWithin({monthsSinceYearZero(limits.low) - 1, monthsSinceYearZero(limits.high) + 1}, step)) {
    const chrono::sys_days start = (chrono::year(0) / 1 + chrono::months(std::lround(month))) / 1;
    const auto days = static_cast<double>(start.time_since_epoch().count());
    if (limits.contains(days)) ticks.push_back({days, formatDate(days).substr(0, step < 12 ? 7 : 4)});
  }
  return ticks;
}

/// The first tick and each midnight give the date; the others only the time.
std::vector<Tick> clockTicks(Limits limits, double leastSeconds, ColumnType type) {
  constexpr std::array kSteps{1,    5,     15,    30,    60,    300,    900,    1800,
                              3600, 10800, 21600, 43200, 86400, 172800, 604800, 1209600};
  const int step = *std::ranges::lower_bound(kSteps, leastSeconds);
  std::vector<Tick> ticks;
  for (const double days : multiplesWithin(limits, step / kSecondsInDay)) {
    std::string label = type == ColumnType::time ? formatTime(days) : formatDate(days);
    if (step >= 60 && label.ends_with(":00")) label.resize(label.size() - 3);
    std::ranges::replace(label, 'T', ' ');
    if (!ticks.empty()) label.erase(0, label.find(' ') + 1);
    ticks.push_back({days, std::move(label)});
  }
  return ticks;
}

/// Powers of ten, with 2 and 5 times them where there is room.
std::vector<Tick> logTicks(const Axis& axis, int most) {
  const Limits limits = axis.limits;
  const bool hasRoom = 3 * limits.width() <= most + 1;
  std::vector<Tick> ticks;
  for (const double power :
       multiplesWithin({limits.low - 1, limits.high}, std::ceil(limits.width() / most))) {
    for (const double factor : {1, 2, 5}) {
      const double value = power + std::log10(factor);
      if ((factor == 1 || hasRoom) && limits.contains(value))
        ticks.push_back({value, formatValue(value, axis)});
    }
  }
  return ticks;
}

/// All in the unit that suits the largest.
std::vector<Tick> durationTicks(Limits limits, int most) {
  const auto [scale, unit] = limits.high >= 1      ? std::pair(1.0, " s")
                             : limits.high >= 1e-3 ? std::pair(1e3, " ms")
                                                   : std::pair(1e6, " µs");
  std::vector<Tick> ticks = numberTicks({limits.low * scale, limits.high * scale}, most);
  for (Tick& tick : ticks) tick = {tick.value / scale, tick.label + unit};
  return ticks;
}

std::vector<Tick> categoryTicks(const Axis& axis, int most) {
  std::vector<Tick> ticks;
  for (const double place : multiplesWithin(axis.limits, std::ceil(axis.limits.width() / most))) {
    if (std::string label = formatValue(place, axis); !label.empty())
      ticks.push_back({place, std::move(label)});
  }
  return ticks;
}

}  // namespace

std::vector<Tick> ticksOf(const Axis& axis, int most) {
  const Limits limits = axis.limits;
  if (!limits.isDrawable()) return {};
  if (!axis.categories.empty()) return categoryTicks(axis, most);
  if (axis.isLog) return logTicks(axis, most);
  if (axis.isDuration) return durationTicks(limits, most);
  const double days = limits.width() / most;
  const bool isOnClock = countsDays(axis.type) && isInCalendar(limits.low) && isInCalendar(limits.high);
  if (isOnClock && days <= 14) return clockTicks(limits, days * kSecondsInDay, axis.type);
  return isOnClock && axis.type == ColumnType::date ? monthTicks(limits, days / kDaysInMonth)
                                                    : numberTicks(limits, most);
}

std::string formatValue(double value, const Axis& axis) {
  if (!axis.categories.empty()) {
    const bool isNamed = Limits{-0.49, static_cast<double>(axis.categories.size()) - 0.51}.contains(value);
    return isNamed ? axis.categories[std::lround(value)] : "";
  }
  if (axis.isLog) value = std::pow(10, value);
  if (axis.isDuration) return formatDuration(value);
  if (axis.type == ColumnType::time) return formatTime(value);
  // Over years, the time of day is only clutter.
  if (axis.type == ColumnType::date && isInCalendar(value))
    return formatDate(value).substr(0, axis.limits.width() > 200 ? 10 : 19);
  // An exponent would hide the digits that tell map coordinates or Unix times apart.
  return Limits{1e5, 1e12}.contains(std::abs(value)) ? fmt::format("{:.0f}", value)
                                                     : fmt::format("{:.5g}", value);
}

double parseValue(std::string_view text, const Axis& axis) {
  text = trim(text);
  std::optional<double> value = axis.type == ColumnType::time ? parseTime(text) : parseNumber(text);
  if (axis.type == ColumnType::date) {
    const std::optional<WrittenDate> date =
        parseWrittenDate(text.size() == 4 ? std::string(text) + "-01" : std::string(text));
    value = date && date->order ? date->days(*date->order) : std::nullopt;
  }
  if (axis.type == ColumnType::text) {
    const auto found = std::ranges::find(axis.categories, text);
    if (found == axis.categories.end())
      throw InputError(fmt::format("{} is not one of {}.", quote(text), listOf(axis.categories)));
    return static_cast<double>(found - axis.categories.begin());
  }
  if (value) return *value;
  throw InputError(
      fmt::format("{} is not a {}.", quote(text),
                  axis.type == ColumnType::date ? "date such as 2024-03-29" : nameOf(axis.type)));
}

}  // namespace gpscope::ui
