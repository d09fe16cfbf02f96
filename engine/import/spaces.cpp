#include "import/spaces.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace gpscope {
namespace {

struct Replacement {
  std::string_view from;
  std::string_view to;
};

constexpr std::array<Replacement, 6> kReplacements{
    {{"\u00A0", " "}, {"\u2007", " "}, {"\u2009", " "}, {"\u202F", " "}, {"\u200B", ""}, {"\uFEFF", ""}}};

}  // namespace

bool containsSpecialSpace(std::string_view text) {
  return std::ranges::any_of(kReplacements,
                             [&](const Replacement& each) { return text.contains(each.from); });
}

std::string normalizeSpaces(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto* match = std::ranges::find_if(
        kReplacements, [&](const Replacement& each) { return text.starts_with(each.from); });
    const bool isSpecial = match != kReplacements.end();
    result += isSpecial ? match->to : text.substr(0, 1);
    text.remove_prefix(isSpecial ? match->from.size() : 1);
  }
  return std::string(trim(result));
}

}  // namespace gpscope
