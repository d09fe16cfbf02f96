#include <array>

#include "covariance/binding.hpp"
#include "covariance/parser.hpp"
#include "fuzz.hpp"

void fuzz(std::string_view bytes) {
  using namespace gpscope;
  const Kernel kernel = parseKernel(bytes);
  const std::string text = toString(kernel);
  try {
    require(toString(parseKernel(text)) == text);
  } catch (const InputError&) {
    require(false);
  }
  require(!expand(kernel.root).empty());
  const std::array<InputName, 3> inputs{{{"a", "a"}, {"b[-1]", "b", true}, {"b", "b"}}};
  toString(bindToInputs(kernel, inputs));
}
