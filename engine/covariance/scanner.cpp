#include "covariance/scanner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <iomanip>
#include <sstream>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace gpscope {
namespace {

bool isWordCharacter(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.' || c >= 0x80; }

bool startsCharacter(unsigned char c) { return (c & 0xC0U) != 0x80U; }

}  // namespace

std::size_t Scanner::position() {
  next_ = std::min(text_.find_first_not_of(" \t\r\n", next_), text_.size());
  return next_;
}

bool Scanner::accept(char symbol) {
  if (!text_.substr(position()).starts_with(symbol)) return false;
  ++next_;
  return true;
}

bool Scanner::acceptWord(std::string_view word) {
  if (peekWord() != word) return false;
  next_ += word.size();
  return true;
}

void Scanner::expect(char symbol, std::string_view expected) {
  if (!accept(symbol)) failExpecting(expected);
}

void Scanner::expectEnd(std::string_view expected) {
  if (position() < text_.size()) failExpecting(expected);
}

double Scanner::number() {
  const std::string_view rest = text_.substr(position());
  const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789.eE+-"));
  const auto value = parseNumber(digits);
  if (!value) failExpecting("a number");
  next_ += digits.size();
  return *value;
}

std::string_view Scanner::word(std::string_view expected) {
  const std::string_view found = peekWord();
  if (found.empty()) failExpecting(expected);
  next_ += found.size();
  return found;
}

std::string Scanner::name(std::string_view expected) {
  const std::string_view rest = text_.substr(position());
  if (!rest.starts_with('"') && !rest.starts_with('\'')) return std::string(word(expected));
  std::istringstream stream{std::string(rest)};
  std::string unquoted;
  if (!(stream >> std::quoted(unquoted, rest.front()))) fail(next_, "this quote is never closed");
  next_ += stream.tellg();
  return unquoted;
}

void Scanner::fail(std::size_t at, std::string_view problem) const {
  const auto column = std::ranges::count_if(text_.substr(0, at), startsCharacter);
  std::string line(text_);
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
  throw InputError(fmt::format("In the {}, at position {}: {}.\n  {}\n  {}^", subject_, column + 1, problem,
                               line, std::string(column, ' ')));
}

std::string_view Scanner::peekWord() {
  const std::string_view rest = text_.substr(position());
  return {rest.begin(), std::ranges::find_if_not(rest, isWordCharacter)};
}

void Scanner::failExpecting(std::string_view expected) {
  fail(position(), fmt::format("expected {}", expected));
}

}  // namespace gpscope
