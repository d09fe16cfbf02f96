#include "data/variables.hpp"

namespace gpscope {
namespace {

double valueOf(const Variable& variable, const Matrix& points, Index row) {
  if (!variable.isCategorical()) return points(row, variable.inputs.begin);
  for (Index category = 0; category < variable.inputs.size(); ++category) {
    if (points(row, variable.inputs.begin + category) == 1) return static_cast<double>(category);
  }
  return kMissing;
}

}  // namespace

std::vector<Variable> variablesOf(const Table& table, std::span<const Input> inputs) {
  std::vector<Variable> variables;
  for (Index i = 0; i < std::ssize(inputs); ++i) {
    const Input& input = inputs[i];
    const Column& column = table.columns[input.column];
    if (i == 0 || !input.sharesVariableWith(inputs[i - 1])) {
      variables.push_back({{.name = input.variableName(), .type = input.type, .unit = column.unit}, only(i)});
    }
    Variable& variable = variables.back();
    variable.inputs.end = i + 1;
    if (variable.isCategorical()) variable.heading.categories.push_back(column.categories[input.category]);
  }
  return variables;
}

Matrix toVariables(std::span<const Variable> variables, const Matrix& points) {
  Matrix values(points.rows(), std::ssize(variables));
  for (Index i = 0; i < values.columns(); ++i) {
    for (Index row = 0; row < values.rows(); ++row) values(row, i) = valueOf(variables[i], points, row);
  }
  return values;
}

Matrix toInputs(std::span<const Variable> variables, const Matrix& values) {
  Matrix points(values.rows(), variables.back().inputs.end);
  for (Index i = 0; i < values.columns(); ++i) {
    const Range inputs = variables[i].inputs;
    for (Index input = inputs.begin; input < inputs.end; ++input) {
      std::ranges::transform(values.column(i), points.column(input).begin(), [&](double value) {
        return variables[i].isCategorical() ? indicator(value, input - inputs.begin) : value;
      });
    }
  }
  return points;
}

std::vector<Column> inputColumns(std::span<const Variable> variables, const Matrix& points) {
  const Matrix values = toVariables(variables, points);
  std::vector<Column> columns;
  for (Index i = 0; i < values.columns(); ++i) {
    columns.emplace_back(variables[i].heading)
        .values.assign(values.column(i).begin(), values.column(i).end());
  }
  return columns;
}

}  // namespace gpscope
