#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/index.hpp"
#include "covariance/program.hpp"

namespace gpscope {

/// A positive hyperparameter. One without a value is still to be chosen from the data.
struct Parameter {
  std::optional<double> value{};
  bool fixed = false;

  bool operator==(const Parameter&) const = default;
};

/// What a kind of term is called, and which parameters it has besides its variance.
struct TermTraits {
  TermKind kind;
  std::string_view name;
  bool hasLength;
  std::string_view shapeName;  ///< "alpha", "period", or empty
};

std::span<const TermTraits> allTerms();
const TermTraits& traitsOf(TermKind kind);

struct Term {
  TermKind kind = TermKind::matern52;
  Parameter variance{};
  std::vector<Parameter> lengths{};  ///< empty until bound, if the expression left them out
  bool sharedLength = false;
  Parameter shape{};
  std::vector<std::string> on{};  ///< as written; empty for all inputs
  std::vector<Index> inputs{};    ///< what `on` selects, once bound
  /// The input that each of `lengths` belongs to, once bound. Binding again matches them by these names.
  std::vector<std::string> lengthInputNames{};

  bool operator==(const Term&) const = default;
};

/// How terms combine. A leaf names one term, and every term has exactly one leaf.
struct Expression {
  enum class Type { leaf, sum, product };

  Type type = Type::leaf;
  Index term = 0;
  std::vector<Expression> operands{};

  bool operator==(const Expression&) const = default;
};

struct Kernel {
  std::vector<Term> terms{Term{}};
  Expression root{};

  bool operator==(const Kernel&) const = default;
};

enum class Role { variance, length, shape };

/// Where one scalar parameter of a kernel lives.
struct ParameterId {
  Index term = 0;
  Role role = Role::variance;
  Index length = 0;
};

/// Term by term: the variance, the lengths, the shape. Gradients come in this order.
std::vector<ParameterId> parameterIds(const Kernel& kernel);
Parameter& parameterAt(Kernel& kernel, ParameterId id);
const Parameter& parameterAt(const Kernel& kernel, ParameterId id);

/// "rbf"; later terms of the same kind are "rbf_2", "rbf_3".
std::string termName(const Kernel& kernel, Index term);
/// "rbf.length[0]".
std::string parameterName(const Kernel& kernel, ParameterId id);

/// The operands of the outermost sum, or the whole expression if it is no sum.
std::span<const Expression> components(const Kernel& kernel);
/// "rbf_2 * periodic".
std::string componentName(const Kernel& kernel, const Expression& component);

/// The expression multiplied out: a sum of products, each a list of terms.
std::vector<std::vector<Index>> expand(const Expression& expression);

/// Text that parses back to the same kernel. With `digits`, values are rounded for reading.
std::string toString(const Kernel& kernel, std::optional<int> digits = std::nullopt);
std::string toString(const Parameter& parameter, std::optional<int> digits = std::nullopt);

}  // namespace gpscope
