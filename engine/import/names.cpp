#include "import/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "core/text.hpp"

namespace gpscope {
namespace {

struct Word {
  std::string text;
  Range span;  ///< in display columns
};

std::vector<Word> locateWords(std::string_view line) {
  constexpr Index kTabWidth = 8;
  std::vector<Word> words;
  Index position = 0;
  bool isInWord = false;
  for (const char c : line) {
    const bool isBlank = std::string_view(" \t\r\n").contains(c);
    if (!isBlank && !isInWord) words.push_back({{}, {position, position}});
    isInWord = !isBlank;
    const bool isContinuationByte = (static_cast<unsigned char>(c) & 0xC0U) == 0x80U;
    if (!isContinuationByte) position += c == '\t' ? kTabWidth - position % kTabWidth : 1;
    if (isBlank) continue;
    words.back().text += c;
    words.back().span.end = position;
  }
  return words;
}

}  // namespace

bool looksLikeUnit(std::string_view text) {
  static const std::set<std::string_view> symbols{
      "",      "-",       "1",       "s",       "ms",    "us",     "sec",    "min",     "h",       "hr",
      "d",     "day",     "days",    "yr",      "years", "m",      "mm",     "cm",      "km",      "nm",
      "um",    "in",      "ft",      "g",       "kg",    "mg",     "t",      "l",       "ml",      "k",
      "c",     "f",       "degc",    "deg",     "rad",   "n",      "kn",     "pa",      "hpa",     "kpa",
      "mpa",   "bar",     "mbar",    "psi",     "v",     "mv",     "a",      "ma",      "w",       "kw",
      "mw",    "j",       "kj",      "kwh",     "hz",    "khz",    "rpm",    "ohm",     "db",      "mol",
      "ppm",   "ppb",     "m2",      "m3",      "count", "unit",   "units",  "usd",     "eur",     "utc",
      "ts",    "rn",      "seconds", "minutes", "hours", "meters", "metres", "celsius", "kelvin",  "newton",
      "volts", "percent", "mo",      "dy",      "mn",    "degf",   "degk",   "degt",    "degrees", "nmi",
      "kt",    "knots",   "mph",     "mb",      "mag"};
  constexpr std::array<std::string_view, 9> kSigns{"/", "%", "^", "°", "²", "³", "µ", "μ", "Ω"};
  return symbols.contains(lowercase(text)) || text.find_first_of("([") == 0 ||
         lowercase(text).starts_with("yyyy") ||
         (text.size() <= 12 && std::ranges::any_of(kSigns, [&](auto sign) { return text.contains(sign); }));
}

bool areMostlyUnits(std::span<const std::string> fields) {
  return 2 * std::ranges::count_if(fields, looksLikeUnit) > std::ssize(fields);
}

bool areDistinctiveUnits(std::span<const std::string> fields) {
  static const std::set<std::string_view> variableNames{"a",   "c",  "d",  "f",   "g",   "h",  "j",
                                                        "k",   "l",  "n",  "t",   "v",   "w",  "count",
                                                        "day", "dy", "in", "mag", "min", "ts", "unit"};
  std::vector<std::string> words(fields.begin(), fields.end());
  std::erase(words, "");
  return areMostlyUnits(words) && std::ranges::any_of(words, [](const std::string& word) {
           return looksLikeUnit(word) && !variableNames.contains(lowercase(word));
         });
}

std::vector<std::string> alignUnits(std::string_view unitsLine, std::string_view namesLine) {
  const std::vector<Word> names = locateWords(namesLine);
  std::vector<std::string> units(names.size());
  for (const Word& unit : locateWords(unitsLine)) {
    // Negative for the gap between disjoint words.
    const auto computeOverlap = [&](const Word& name) {
      return std::min(name.span.end, unit.span.end) - std::max(name.span.begin, unit.span.begin);
    };
    const auto nearest = std::ranges::max_element(names, {}, computeOverlap);
    if (nearest == names.end() || std::ranges::count(names, computeOverlap(*nearest), computeOverlap) > 1)
      return {};
    if (!std::exchange(units[nearest - names.begin()], unit.text).empty()) return {};
  }
  return units;
}

void joinUnitsToNames(Record& record) {
  std::vector<std::string> names;
  for (const std::string& field : record.fields) {
    if (!names.empty() && field.find_first_of("([") == 0 && names.back().find_first_of("([") != 0) {
      names.back() += " " + field;
    } else {
      names.push_back(field);
    }
  }
  record.fields = std::move(names);
  record.filled = record.size();
}

std::string bareUnit(std::string_view text) {
  const bool hasBrackets =
      (text.starts_with('(') && text.ends_with(')')) || (text.starts_with('[') && text.ends_with(']'));
  if (hasBrackets) text = text.substr(1, text.size() - 2);
  return std::string(text == "-" ? "" : text);
}

std::vector<std::string> distinctNames(std::vector<std::string> names, Index count) {
  names.resize(count);
  for (Index i = 0; i < count; ++i) {
    std::erase(names[i], '\r');
    std::ranges::replace_if(names[i], [](unsigned char c) { return c < ' '; }, ' ');
    if (names[i].empty()) names[i] = fmt::format("column{}", i + 1);
  }
  std::set taken(names.begin(), names.end());
  std::map<std::string, Index> copies;
  for (std::string& name : names) {
    Index& copy = copies[name];
    if (++copy == 1) continue;
    while (!taken.insert(fmt::format("{}_{}", name, copy)).second) ++copy;
    name = fmt::format("{}_{}", name, copy);
  }
  return names;
}

}  // namespace gpscope
