#include "support/problems.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "covariance/binding.hpp"
#include "covariance/parser.hpp"

namespace gpscope::test {
namespace {

std::string randomTerm(Index inputs, Random& random) {
  const TermTraits& traits = allTerms()[random.below(std::ssize(allTerms()))];
  std::string text = fmt::format("{}(variance={}", traits.name, random.logUniform(0.2, 2));
  if (traits.kind == TermKind::constant) return text + ")";
  std::vector<Index> on = random.permutation(inputs);
  on.resize(1 + random.below(inputs));
  std::vector<double> lengths;
  for (Index& input : on) {
    ++input;
    lengths.push_back(random.logUniform(0.5, 4));
  }
  if (traits.hasLength) {
    text += random.below(2) == 0 ? fmt::format(", length={}", lengths[0])
                                 : fmt::format(", length=[{}]", fmt::join(lengths, ","));
  }
  if (!traits.shapeName.empty()) text += fmt::format(", {}={}", traits.shapeName, random.logUniform(0.7, 4));
  return text + fmt::format(", on=[{}])", fmt::join(on, ","));
}

std::string randomExpression(Index inputs, int depth, Random& random) {
  if (depth == 0 || random.below(3) == 0) return randomTerm(inputs, random);
  const std::string left = randomExpression(inputs, depth - 1, random);
  const std::string right = randomExpression(inputs, depth - 1, random);
  return fmt::format("({} {} {})", left, random.below(2) == 0 ? '+' : '*', right);
}

Matrix matrixOf(const std::vector<std::vector<double>>& rows) {
  Matrix matrix(std::ssize(rows), std::ssize(rows[0]));
  for (Index i = 0; i < matrix.rows(); ++i)
    copyTransposed(asColumn(rows[i]), matrix.view().rowBlock(only(i)));
  return matrix;
}

/// The file puts the term's name in front of a parameter's only where there are several terms.
std::vector<double> gradientOf(const Kernel& kernel, const nlohmann::json& byName) {
  std::vector<double> gradient;
  for (const ParameterId id : parameterIds(kernel)) {
    const std::string name = parameterName(kernel, id);
    if (parameterAt(kernel, id).fixed) continue;
    gradient.push_back(byName.at(kernel.terms.size() > 1 ? name : name.substr(name.find('.') + 1)));
  }
  gradient.push_back(byName.at("noise"));
  return gradient;
}

KnownCase caseOf(const nlohmann::json& json) {
  const std::string expression = json["kernel"];
  const Matrix inputs = matrixOf(json["x"]);
  const std::vector<double> targets = json["y"];
  const Kernel kernel = boundKernel(expression, inputs.columns());
  return {
      expression,
      {kernel, inputs, Matrix(asColumn(targets)), std::vector(targets.size(), json["noise"].get<double>())},
      matrixOf(json["test"]),
      json["log_marginal_likelihood"],
      gradientOf(kernel, json["gradient"]),
      json["mean"],
      matrixOf(json["covariance"]),
      json["loo_mean"],
      json["loo_variance"]};
}

}  // namespace

double error(std::span<const double> actual, std::span<const double> expected) {
  if (actual.size() != expected.size()) return HUGE_VAL;
  double largestDifference = 0;
  double scale = 1;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const double difference = std::abs(actual[i] - expected[i]);
    if (std::isnan(difference)) return HUGE_VAL;
    largestDifference = std::max(largestDifference, difference);
    scale = std::max(scale, std::abs(expected[i]));
  }
  return largestDifference / scale;
}

double error(double actual, double expected) { return error({&actual, 1}, {&expected, 1}); }

Kernel boundKernel(std::string_view expression, Index inputs) {
  std::vector<InputName> names;
  for (Index i = 1; i <= inputs; ++i) names.push_back({fmt::format("x{}", i)});
  return bindToInputs(parseKernel(expression), names);
}

std::string randomKernel(Index inputs, Random& random) { return randomExpression(inputs, 2, random); }

OwnedProblem OwnedProblem::random(std::string_view kernel, Index rows, Index inputs, Random& random) {
  OwnedProblem problem{boundKernel(kernel, inputs), random.normalMatrix(rows, inputs), Matrix(rows, 1), {}};
  for (Index row = 0; row < rows; ++row) {
    problem.targets(row, 0) = std::sin(2 * problem.inputs(row, 0)) + 0.3 * random.normal();
    problem.noise.push_back(random.uniform(0.05, 0.2));
  }
  return problem;
}

std::vector<double> OwnedProblem::gradientIn(const Solution& solution) const {
  std::vector<double> gradient;
  for (const ParameterId id : parameterIds(kernel)) {
    gradient.push_back(solution.kernelGradient.at(gradient.size()) / parameterAt(kernel, id).value.value());
  }
  gradient.push_back(solution.noiseGradient);
  return gradient;
}

std::vector<KnownCase> knownCases() {
  const auto file = nlohmann::json::parse(readFile("tests/fixtures/cases.json"));
  std::vector<KnownCase> cases;
  for (const auto& entry : file["cases"]) cases.push_back(caseOf(entry));
  return cases;
}

}  // namespace gpscope::test
