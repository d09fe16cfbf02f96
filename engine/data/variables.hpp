#pragma once

#include "data/inputs.hpp"

namespace gpscope {

/// An input as people think of it: all the categories of a text column are one variable.
struct Variable {
  Column heading;  ///< its name, type, unit and categories, without values
  Range inputs;

  bool isCategorical() const { return heading.type == ColumnType::text; }
};

std::vector<Variable> variablesOf(const Table& table, std::span<const Input> inputs);

/// From a column for each input to one for each variable, where a category is its place in the heading.
Matrix toVariables(std::span<const Variable> variables, const Matrix& points);
Matrix toInputs(std::span<const Variable> variables, const Matrix& values);

/// The model's points as a table's columns.
std::vector<Column> inputColumns(std::span<const Variable> variables, const Matrix& points);

}  // namespace gpscope
