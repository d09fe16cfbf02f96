#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace gpscope {

/// Converts the strings of a binary file to UTF-8.
class StringDecoder {
 public:
  /// Throws InputError, naming `source`, if iconv does not know `encoding`.
  StringDecoder(const std::string& encoding, const std::string& source);

  /// An invalid code unit becomes U+FFFD.
  std::string decode(std::string bytes) const;

 private:
  std::shared_ptr<void> converter_;
  std::size_t codeUnitSize_;
};

}  // namespace gpscope
