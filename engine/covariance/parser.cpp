#include "covariance/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "covariance/scanner.hpp"

namespace gpscope {
namespace {

constexpr int kDeepestNesting = 16;
constexpr std::size_t kMostProducts = 64;

/// Calls `read(fixed)` on what comes next, inside `fixed(...)` if that is how it is written.
template <class Read>
void readMaybeFixed(Scanner& scanner, Read read) {
  const bool fixed = scanner.acceptWord("fixed");
  if (fixed) scanner.expect('(', "\"(\" after fixed");
  read(fixed);
  if (fixed) scanner.expect(')', "\")\"");
}

/// Calls `read()` on each item of `[a, b]`, or on a bare item. Returns whether it was a list.
template <class Read>
bool readOneOrList(Scanner& scanner, Read read) {
  const bool isList = scanner.accept('[');
  read();
  while (isList && scanner.accept(',')) read();
  if (isList) scanner.expect(']', R"("," or "]")");
  return isList;
}

enum class Zero { refused, allowed };

Parameter readParameter(Scanner& scanner, std::string_view name, Zero zero = Zero::refused) {
  Parameter parameter;
  readMaybeFixed(scanner, [&](bool fixed) {
    const std::size_t at = scanner.position();
    const double value = scanner.number();
    parameter = {value, fixed};
    if (value == 0 && zero == Zero::allowed) return;
    if (value <= 0) {
      scanner.fail(at, fmt::format("{} must be {}positive", name, zero == Zero::allowed ? "zero or " : ""));
    }
    if (value < kSmallestParameter || value > kLargestParameter) {
      scanner.fail(at,
                   fmt::format("{} must lie between {} and {}", name, kSmallestParameter, kLargestParameter));
    }
  });
  return parameter;
}

std::vector<std::string> argumentNames(const TermTraits& traits) {
  std::vector<std::string> names{"variance"};
  if (traits.hasLength) names.emplace_back("length");
  if (!traits.shapeName.empty()) names.emplace_back(traits.shapeName);
  if (traits.kind != TermKind::constant) names.emplace_back("on");
  return names;
}

/// Recursive descent over: sum = product {"+" product}; product = operand {"*" operand};
/// operand = "(" sum ")" | name ["(" arguments ")"].
class KernelParser {
 public:
  explicit KernelParser(std::string_view text) : scanner_(text, "kernel") {}

  Kernel parse() {
    Expression root = sum(0);
    scanner_.expectEnd(R"("+", "*" or the end)");
    if (expand(root).size() > kMostProducts) {
      scanner_.fail(0, fmt::format("multiplied out, it has more than {} products", kMostProducts));
    }
    return {std::move(terms_), std::move(root)};
  }

 private:
  static Expression simplified(Expression node) {
    return node.operands.size() == 1 ? std::move(node.operands.front()) : std::move(node);
  }

  Expression sum(int depth) {
    Expression node{Expression::Type::sum, 0, {product(depth)}};
    while (scanner_.accept('+')) node.operands.push_back(product(depth));
    return simplified(std::move(node));
  }

  Expression product(int depth) {
    Expression node{Expression::Type::product, 0, {operand(depth)}};
    const std::size_t firstFactorEnd = terms_.size();
    while (scanner_.accept('*')) node.operands.push_back(operand(depth));
    // Only the product of the variances matters, so one of them is enough to learn.
    for (Term& term : std::span(terms_).subspan(firstFactorEnd)) {
      if (!term.variance.value) term.variance = {1.0, true};
    }
    return simplified(std::move(node));
  }

  Expression operand(int depth) {
    const std::size_t at = scanner_.position();
    if (scanner_.accept('(')) {
      if (depth == kDeepestNesting) scanner_.fail(at, "the parentheses are nested too deeply");
      Expression inner = sum(depth + 1);
      scanner_.expect(')', "\"+\", \"*\" or \")\"");
      return inner;
    }
    if (std::ssize(terms_) == kMostTerms) scanner_.fail(at, fmt::format("the limit is {} terms", kMostTerms));
    terms_.push_back(term());
    return {Expression::Type::leaf, std::ssize(terms_) - 1};
  }

  Term term() {
    Term term{.kind = termKind()};
    if (!scanner_.accept('(') || scanner_.accept(')')) return term;
    std::set<std::string_view> given;
    argument(term, given);
    while (scanner_.accept(',')) argument(term, given);
    scanner_.expect(')', "\",\" or \")\"");
    return term;
  }

  TermKind termKind() {
    const std::size_t at = scanner_.position();
    const std::string_view name = scanner_.word("a term such as rbf or matern52");
    std::vector<std::string> known;
    for (const TermTraits& traits : allTerms()) {
      if (traits.name == lowercase(name)) return traits.kind;
      known.emplace_back(traits.name);
    }
    scanner_.fail(at, fmt::format("{} is not a term. The terms are {}", quote(name), listOf(known)));
  }

  void argument(Term& term, std::set<std::string_view>& given) {
    const TermTraits& traits = traitsOf(term.kind);
    const std::size_t at = scanner_.position();
    const std::string_view name = scanner_.word("a parameter's name");
    if (const auto known = argumentNames(traits); !std::ranges::contains(known, name)) {
      scanner_.fail(at, fmt::format("{} has no {}. It takes {}", traits.name, quote(name), listOf(known)));
    }
    if (!given.insert(name).second) scanner_.fail(at, fmt::format("{} is given twice", name));
    scanner_.expect('=', "\"=\"");
    if (name == "on") {
      readOneOrList(scanner_, [&] { term.on.push_back(scanner_.name("an input's name")); });
    } else if (name == "length") {
      lengths(term);
    } else {
      (name == "variance" ? term.variance : term.shape) = readParameter(scanner_, name);
    }
  }

  void lengths(Term& term) {
    if (scanner_.acceptWord("shared")) {
      term.lengths.resize(1);
      term.sharedLength = true;
      return;
    }
    readMaybeFixed(scanner_, [&](bool allFixed) {
      term.sharedLength = !readOneOrList(scanner_, [&] {
        const bool isUnset = !allFixed && scanner_.acceptWord("auto");
        term.lengths.push_back(isUnset ? Parameter() : readParameter(scanner_, "length"));
        term.lengths.back().fixed |= allFixed;
      });
    });
  }

  Scanner scanner_;
  std::vector<Term> terms_;
};

}  // namespace

Kernel parseKernel(std::string_view text) { return KernelParser(text).parse(); }

Parameter parseNoise(std::string_view text) {
  Scanner scanner(text, "noise");
  const Parameter noise = readParameter(scanner, "the noise variance", Zero::allowed);
  scanner.expectEnd("the end");
  return noise;
}

}  // namespace gpscope
