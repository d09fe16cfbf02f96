#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace gpscope {

/// Steps through a short expression token by token, skipping white space.
class Scanner {
 public:
  /// `subject` names the text in messages: "kernel".
  Scanner(std::string_view text, std::string_view subject) : text_(text), subject_(subject) {}

  /// Where the next token starts.
  std::size_t position();

  /// Consumes the token if it comes next.
  bool accept(char symbol);
  bool acceptWord(std::string_view word);

  void expect(char symbol, std::string_view expected);
  void expectEnd(std::string_view expected);
  double number();
  /// Letters, digits, dots and underscores.
  std::string_view word(std::string_view expected);
  /// A word, or any text in quotes.
  std::string name(std::string_view expected);

  /// Throws InputError with the text, and a caret under `at`.
  [[noreturn]] void fail(std::size_t at, std::string_view problem) const;

 private:
  std::string_view peekWord();
  [[noreturn]] void failExpecting(std::string_view expected);

  std::string_view text_;
  std::string_view subject_;
  std::size_t next_ = 0;
};

}  // namespace gpscope
