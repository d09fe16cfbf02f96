#include "covariance/binding.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/matrix.hpp"
#include "core/text.hpp"

namespace gpscope {
namespace {

/// The inputs that one name in `on` stands for: a column's lags, one input, or a 1-based number.
std::vector<Index> inputsCalled(const std::string& name, std::span<const InputName> inputs) {
  std::vector<Index> found;
  std::vector<std::string> known;
  for (Index i = 0; i < std::ssize(inputs); ++i) {
    if (inputs[i].name == name || inputs[i].column == name) found.push_back(i);
    known.push_back(quote(inputs[i].name));
  }
  if (!found.empty()) return found;
  const Index number = parseInteger(name).value_or(0);
  if (number >= 1 && number <= std::ssize(inputs)) return {number - 1};
  throw InputError(fmt::format("The kernel names {}, which is not an input. The inputs are {}.", quote(name),
                               listOf(known)));
}

std::vector<Index> selectedInputs(const Term& term, std::span<const InputName> inputs) {
  if (term.on.empty()) return sequence(std::ssize(inputs));
  std::vector<Index> selected;
  for (const std::string& name : term.on) {
    for (const Index input : inputsCalled(name, inputs)) {
      if (std::ranges::contains(selected, input)) {
        throw InputError(fmt::format("The kernel names the input {} twice in one term.", quote(name)));
      }
      selected.push_back(input);
    }
  }
  return selected;
}

void bindLengths(Term& term, std::span<const Index> keptPlaces, Index selectedCount, Index variableCount) {
  const Index inputCount = std::ssize(term.inputs);
  if (term.lengths.empty()) {
    term.sharedLength = variableCount > kMostSeparateLengths;
    term.lengths.resize(term.sharedLength ? 1 : inputCount);
  }
  if (term.sharedLength || std::ssize(term.lengths) == inputCount) return;
  if (std::ssize(term.lengths) != selectedCount) {
    throw InputError(fmt::format("{} has {} for {}.", traitsOf(term.kind).name,
                                 countOf(std::ssize(term.lengths), "length"), countOf(inputCount, "input")));
  }
  term.lengths = select(term.lengths, keptPlaces);
}

/// Moves each length to the input of its name. An input that had none gets a length without a value.
void matchLengthsByName(Term& term, std::span<const std::string> names) {
  const std::vector<std::string>& boundNames = term.lengthInputNames;
  if (term.sharedLength || boundNames.empty() || boundNames.size() != term.lengths.size() ||
      std::ranges::equal(boundNames, names))
    return;
  std::vector<Parameter> lengths;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(boundNames, name);
    lengths.push_back(found == boundNames.end() ? Parameter() : term.lengths[found - boundNames.begin()]);
  }
  term.lengths = std::move(lengths);
  if (std::ranges::none_of(term.lengths, [](const Parameter& length) { return length.value.has_value(); }))
    term.lengths.clear();
}

void bindTerm(Term& term, std::span<const InputName> inputs) {
  const std::vector<Index> selected = selectedInputs(term, inputs);
  std::vector<Index> keptPlaces;
  std::vector<std::string> keptNames;
  Index variableCount = 0;
  term.inputs.clear();
  for (Index place = 0; place < std::ssize(selected); ++place) {
    const Index input = selected[place];
    if (inputs[input].setAside) continue;
    keptPlaces.push_back(place);
    if (!inputs[input].name.empty()) keptNames.push_back(inputs[input].name);
    variableCount += inputs[input].isFurtherCategory ? 0 : 1;
    term.inputs.push_back(std::ranges::count(inputs.first(input), false, &InputName::setAside));
  }
  if (term.inputs.empty()) {
    throw InputError(fmt::format("{} acts only on inputs that are constant.", traitsOf(term.kind).name));
  }
  if (!traitsOf(term.kind).hasLength) return;
  if (!keptNames.empty()) matchLengthsByName(term, keptNames);
  bindLengths(term, keptPlaces, std::ssize(selected), variableCount);
  term.lengthInputNames = term.sharedLength ? std::vector<std::string>() : std::move(keptNames);
}

}  // namespace

Kernel bindToInputs(Kernel kernel, std::span<const InputName> inputs) {
  for (Term& term : kernel.terms) {
    if (term.kind != TermKind::constant) bindTerm(term, inputs);
  }
  return kernel;
}

Kernel replaceInputNumbers(Kernel kernel, std::span<const InputName> inputs) {
  for (Term& term : kernel.terms) {
    for (std::string& name : term.on) {
      const InputName& first = inputs[inputsCalled(name, inputs).front()];
      if (name != first.column) name = first.name;
    }
  }
  return kernel;
}

Kernel bindToCount(Kernel kernel, Index inputs) {
  const std::vector<InputName> names(inputs);
  return bindToInputs(std::move(kernel), names);
}

}  // namespace gpscope
