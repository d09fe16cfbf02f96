#include "support/reference.hpp"

#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>

namespace gpscope::test {
namespace {

using Real = long double;
using Complex = std::complex<Real>;

constexpr Real kPi = std::numbers::pi_v<Real>;
constexpr Real kStep = 1e-40L;

Real dot(std::span<const Real> a, std::span<const Real> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), Real{0});
}

/// The kernel between two points. `Number` is complex when one parameter is nudged along the imaginary axis.
template <class Number>
struct Evaluation {
  const Kernel& kernel;
  std::span<const Real> centres;
  std::span<const Real> deviations;
  ConstView a;
  ConstView b;
  const Parameter* nudged = nullptr;

  Number valueOf(const Parameter& parameter) const {
    if constexpr (std::is_same_v<Number, Complex>) {
      if (&parameter == nudged) return {*parameter.value, kStep * *parameter.value};
    }
    return Number(parameter.value.value());
  }

  Number share(const Term& term, std::size_t place) const {
    const Index input = term.inputs[place];
    const Real first = a(0, input);
    const Real second = b(0, input);
    if (term.kind == TermKind::linear) {
      return (first - centres[input]) * (second - centres[input]) / (deviations[input] * deviations[input]);
    }
    Number distance = first - second;
    if (term.kind == TermKind::periodic) distance = std::sin(kPi * distance / valueOf(term.shape));
    distance /= valueOf(term.lengths[term.sharedLength ? 0 : place]);
    return distance * distance;
  }

  Number correlation(const Term& term) const {
    Number squares = 0;
    for (std::size_t place = 0; place < term.inputs.size(); ++place) squares += share(term, place);
    const auto root = [&](Real factor) { return std::sqrt(factor * squares); };
    switch (term.kind) {
      case TermKind::rbf: return std::exp(-squares / 2.0L);
      case TermKind::matern12: return std::exp(-root(1));
      case TermKind::matern32: return (1.0L + root(3)) * std::exp(-root(3));
      case TermKind::matern52: return (1.0L + root(5) + 5.0L * squares / 3.0L) * std::exp(-root(5));
      case TermKind::rq: return std::pow(1.0L + squares / (2.0L * valueOf(term.shape)), -valueOf(term.shape));
      case TermKind::periodic: return std::exp(-2.0L * squares);
      case TermKind::linear: return squares;
      case TermKind::constant: break;
    }
    return 1;
  }

  Number of(const Expression& expression) const {
    if (expression.type == Expression::Type::leaf) {
      const Term& term = kernel.terms[expression.term];
      return valueOf(term.variance) * correlation(term);
    }
    const bool isSum = expression.type == Expression::Type::sum;
    Number result = isSum ? 0 : 1;
    for (const Expression& operand : expression.operands)
      result = isSum ? result + of(operand) : result * of(operand);
    return result;
  }
};

}  // namespace

Reference::Reference(Kernel kernel, Matrix inputs, std::span<const double> targets,
                     std::span<const double> noise)
    : kernel_(std::move(kernel)), inputs_(std::move(inputs)) {
  const Index rows = inputs_.rows();
  for (Index input = 0; input < inputs_.columns(); ++input) {
    Vector values(inputs_.column(input).begin(), inputs_.column(input).end());
    const Real centre = centres_.emplace_back(std::reduce(values.begin(), values.end()) / rows);
    for (Real& value : values) value -= centre;
    deviations_.push_back(std::sqrt(dot(values, values) / rows));
  }
  for (Index i = 0; i < rows; ++i) {
    Vector row(i);
    for (Index j = 0; j < i; ++j) row[j] = kernelAt(inputs_, i, inputs_, j);
    row = forwardSolve(std::move(row));
    row.push_back(std::sqrt(kernelAt(inputs_, i, inputs_, i) + noise[i] - dot(row, row)));
    factor_.push_back(std::move(row));
  }
  weights_ = z_ = forwardSolve({targets.begin(), targets.end()});
  for (Index i = rows - 1; i >= 0; --i) {
    weights_[i] /= factor_[i][i];
    for (Index j = 0; j < i; ++j) weights_[j] -= factor_[i][j] * weights_[i];
  }
}

double Reference::logLikelihood() const {
  Real sum = -dot(z_, z_) / 2;
  for (const Vector& row : factor_) sum -= std::log(row.back()) + std::log(2 * kPi) / 2;
  return static_cast<double>(sum);
}

std::vector<double> Reference::weights() const { return {weights_.begin(), weights_.end()}; }

std::vector<double> Reference::inverseDiagonal() const {
  std::vector<double> diagonal;
  for (const Vector& column : inverseFactorColumns())
    diagonal.push_back(static_cast<double>(dot(column, column)));
  return diagonal;
}

std::vector<double> Reference::gradient() const {
  const std::vector<ParameterId> ids = parameterIds(kernel_);
  const std::vector<Vector> columns = inverseFactorColumns();
  Vector sums(ids.size() + 1);
  for (Index i = 0; i < inputs_.rows(); ++i) {
    for (Index j = 0; j <= i; ++j) {
      const Real inverse = dot(std::span(columns[i]).subspan(i), std::span(columns[j]).subspan(i));
      const Real weight = (weights_[i] * weights_[j] - inverse) * (i == j ? 0.5L : 1);
      for (std::size_t p = 0; p < ids.size(); ++p)
        sums[p] += weight * kernelAt(inputs_, i, inputs_, j, {}, ids[p]);
      if (i == j) sums.back() += weight;
    }
  }
  return {sums.begin(), sums.end()};
}

std::vector<double> Reference::mean(const Matrix& points, std::optional<Index> component) const {
  std::vector<double> means(points.rows());
  for (Index i = 0; i < points.rows(); ++i)
    means[i] = static_cast<double>(dot(crossCovariance(points, i, component), weights_));
  return means;
}

std::vector<double> Reference::variance(const Matrix& points, std::optional<Index> component) const {
  std::vector<double> variances(points.rows());
  for (Index i = 0; i < points.rows(); ++i) {
    const Vector solved = forwardSolve(crossCovariance(points, i, component));
    variances[i] = static_cast<double>(kernelAt(points, i, points, i, component) - dot(solved, solved));
  }
  return variances;
}

Matrix Reference::covariance(const Matrix& points) const {
  std::vector<Vector> solved;
  Matrix result(points.rows(), points.rows());
  for (Index i = 0; i < points.rows(); ++i) {
    solved.push_back(forwardSolve(crossCovariance(points, i, {})));
    for (Index j = 0; j <= i; ++j) {
      result(i, j) = result(j, i) =
          static_cast<double>(kernelAt(points, i, points, j) - dot(solved[i], solved[j]));
    }
  }
  return result;
}

Real Reference::kernelAt(const Matrix& a, Index i, const Matrix& b, Index j, std::optional<Index> component,
                         std::optional<ParameterId> by) const {
  const Expression& expression = component ? components(kernel_)[*component] : kernel_.root;
  const ConstView first = a.view().rowBlock(only(i));
  const ConstView second = b.view().rowBlock(only(j));
  if (!by) return Evaluation<Real>{kernel_, centres_, deviations_, first, second}.of(expression);
  const Parameter& nudged = parameterAt(kernel_, *by);
  return Evaluation<Complex>{kernel_, centres_, deviations_, first, second, &nudged}.of(expression).imag() /
         (kStep * nudged.value.value());
}

Reference::Vector Reference::crossCovariance(const Matrix& points, Index point,
                                             std::optional<Index> component) const {
  Vector values(inputs_.rows());
  for (Index row = 0; row < inputs_.rows(); ++row)
    values[row] = kernelAt(points, point, inputs_, row, component);
  return values;
}

Reference::Vector Reference::forwardSolve(Vector values) const {
  const std::size_t first =
      std::ranges::find_if(values, [](Real value) { return value != 0; }) - values.begin();
  for (std::size_t i = first; i < values.size(); ++i) {
    values[i] -= dot(std::span(values).subspan(first, i - first), std::span(factor_[i]).subspan(first));
    values[i] /= factor_[i][i];
  }
  return values;
}

std::vector<Reference::Vector> Reference::inverseFactorColumns() const {
  std::vector<Vector> columns;
  for (std::size_t i = 0; i < factor_.size(); ++i) {
    Vector unit(factor_.size());
    unit[i] = 1;
    columns.push_back(forwardSolve(std::move(unit)));
  }
  return columns;
}

}  // namespace gpscope::test
