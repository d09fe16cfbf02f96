#include "covariance/kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <functional>
#include <iomanip>
#include <sstream>

namespace gpscope {
namespace {

constexpr std::array<TermTraits, 8> kTerms{{
    {TermKind::rbf, "rbf", true, ""},
    {TermKind::matern12, "matern12", true, ""},
    {TermKind::matern32, "matern32", true, ""},
    {TermKind::matern52, "matern52", true, ""},
    {TermKind::rq, "rq", true, "alpha"},
    {TermKind::periodic, "periodic", true, "period"},
    {TermKind::linear, "linear", false, ""},
    {TermKind::constant, "constant", false, ""},
}};

std::string inputText(const std::string& name) {
  const auto isPlain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (!name.empty() && std::ranges::all_of(name, isPlain)) return name;
  std::ostringstream text;
  text << std::quoted(name);
  return text.str();
}

template <class Item, class ToText>
std::string bracketed(const std::vector<Item>& items, ToText toText) {
  std::vector<std::string> texts(items.size());
  std::ranges::transform(items, texts.begin(), toText);
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

std::string lengthsText(const Term& term, std::optional<int> digits) {
  if (term.sharedLength) return term.lengths[0].value ? toString(term.lengths[0], digits) : "shared";
  if (std::ranges::none_of(term.lengths, [](const Parameter& length) { return length.value.has_value(); }))
    return {};
  return bracketed(term.lengths,
                   [&](const Parameter& length) { return length.value ? toString(length, digits) : "auto"; });
}

std::string termText(const Term& term, std::optional<int> digits) {
  const TermTraits& traits = traitsOf(term.kind);
  std::vector<std::string> arguments;
  const auto add = [&](std::string_view name, const std::string& value) {
    if (!value.empty()) arguments.push_back(fmt::format("{}={}", name, value));
  };
  add("variance", toString(term.variance, digits));
  add("length", lengthsText(term, digits));
  add(traits.shapeName, toString(term.shape, digits));
  if (!term.on.empty()) add("on", bracketed(term.on, inputText));
  if (arguments.empty()) return std::string(traits.name);
  return fmt::format("{}({})", traits.name, fmt::join(arguments, ", "));
}

std::string expressionText(const Expression& expression, const std::function<std::string(Index)>& leafText) {
  if (expression.type == Expression::Type::leaf) return leafText(expression.term);
  const bool isProduct = expression.type == Expression::Type::product;
  std::vector<std::string> operands;
  for (const Expression& operand : expression.operands) {
    const bool enclose = operand.type == Expression::Type::sum || operand.type == expression.type;
    const std::string text = expressionText(operand, leafText);
    operands.push_back(enclose ? fmt::format("({})", text) : text);
  }
  return fmt::to_string(fmt::join(operands, isProduct ? " * " : " + "));
}

using Products = std::vector<std::vector<Index>>;

Products multiply(const Products& left, const Products& right) {
  Products result;
  for (const auto& first : left) {
    for (const auto& second : right) {
      std::vector<Index>& product = result.emplace_back(first);
      product.append_range(second);
    }
  }
  return result;
}

auto& parameterIn(auto& term, ParameterId id) {
  if (id.role == Role::length) return term.lengths[id.length];
  return id.role == Role::variance ? term.variance : term.shape;
}

}  // namespace

std::span<const TermTraits> allTerms() { return kTerms; }

const TermTraits& traitsOf(TermKind kind) { return *std::ranges::find(kTerms, kind, &TermTraits::kind); }

std::vector<ParameterId> parameterIds(const Kernel& kernel) {
  std::vector<ParameterId> ids;
  for (Index index = 0; index < std::ssize(kernel.terms); ++index) {
    const Term& term = kernel.terms[index];
    ids.push_back({index, Role::variance});
    for (Index length = 0; length < std::ssize(term.lengths); ++length) {
      ids.push_back({index, Role::length, length});
    }
    if (!traitsOf(term.kind).shapeName.empty()) ids.push_back({index, Role::shape});
  }
  return ids;
}

Parameter& parameterAt(Kernel& kernel, ParameterId id) { return parameterIn(kernel.terms[id.term], id); }

const Parameter& parameterAt(const Kernel& kernel, ParameterId id) {
  return parameterIn(kernel.terms[id.term], id);
}

std::string termName(const Kernel& kernel, Index term) {
  const TermKind kind = kernel.terms[term].kind;
  const auto earlier = std::ranges::count(std::span(kernel.terms).first(term), kind, &Term::kind);
  const std::string_view name = traitsOf(kind).name;
  return earlier == 0 ? std::string(name) : fmt::format("{}_{}", name, earlier + 1);
}

std::string parameterName(const Kernel& kernel, ParameterId id) {
  const Term& term = kernel.terms[id.term];
  const std::string owner = termName(kernel, id.term);
  if (id.role == Role::variance) return owner + ".variance";
  if (id.role == Role::shape) return fmt::format("{}.{}", owner, traitsOf(term.kind).shapeName);
  return term.sharedLength ? owner + ".length" : fmt::format("{}.length[{}]", owner, id.length);
}

std::span<const Expression> components(const Kernel& kernel) {
  if (kernel.root.type == Expression::Type::sum) return kernel.root.operands;
  return {&kernel.root, 1};
}

std::string componentName(const Kernel& kernel, const Expression& component) {
  return expressionText(component, [&](Index term) { return termName(kernel, term); });
}

Products expand(const Expression& expression) {
  if (expression.type == Expression::Type::leaf) return {{expression.term}};
  Products products(expression.type == Expression::Type::product ? 1 : 0);
  for (const Expression& operand : expression.operands) {
    const Products expanded = expand(operand);
    if (expression.type == Expression::Type::product) {
      products = multiply(products, expanded);
    } else {
      products.append_range(expanded);
    }
  }
  return products;
}

std::string toString(const Kernel& kernel, std::optional<int> digits) {
  return expressionText(kernel.root, [&](Index term) { return termText(kernel.terms[term], digits); });
}

std::string toString(const Parameter& parameter, std::optional<int> digits) {
  if (!parameter.value) return {};
  const double value = *parameter.value;
  const std::string number = digits ? fmt::format("{:.{}g}", value, *digits) : fmt::to_string(value);
  return parameter.fixed ? fmt::format("fixed({})", number) : number;
}

}  // namespace gpscope
