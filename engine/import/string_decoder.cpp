#include "import/string_decoder.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <cstdint>

#include "core/errors.hpp"

namespace gpscope {

StringDecoder::StringDecoder(const std::string& encoding, const std::string& source)
    : codeUnitSize_(encoding.starts_with("UTF-16") ? 2 : 1) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw InputError(fmt::format("{} has text in the unsupported encoding {}.", source, encoding));
  converter_.reset(converter, iconv_close);
}

std::string StringDecoder::decode(std::string bytes) const {
  constexpr std::string_view kReplacement = "\uFFFD";
  constexpr std::size_t kMaxExpansion = 3;
  std::string text(kMaxExpansion * bytes.size(), '\0');
  char* input = bytes.data();
  char* output = text.data();
  std::size_t inputSize = bytes.size();
  std::size_t outputSize = text.size();
  while (iconv(converter_.get(), &input, &inputSize, &output, &outputSize) == static_cast<std::size_t>(-1) &&
         outputSize >= kReplacement.size()) {
    const std::size_t invalidSize = std::min(codeUnitSize_, inputSize);
    input += invalidSize;
    inputSize -= invalidSize;
    output = std::ranges::copy(kReplacement, output).out;
    outputSize -= kReplacement.size();
  }
  // Some code pages buffer a character until they know that no combining mark follows.
  iconv(converter_.get(), nullptr, nullptr, &output, &outputSize);
  text.resize(text.size() - outputSize);
  return text;
}

}  // namespace gpscope
