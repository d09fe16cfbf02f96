#pragma once

#include <span>
#include <vector>

#include "core/view.hpp"

namespace gpscope {

/// A column-major matrix in host memory. A set of points has one row for each point.
class Matrix {
 public:
  Matrix() = default;
  Matrix(Index rows, Index columns, double value = 0);
  explicit Matrix(ConstView source);
  Matrix(const Matrix& other) : Matrix(other.view()) {}
  Matrix(Matrix&&) = default;
  Matrix& operator=(const Matrix& other) { return *this = Matrix(other); }
  Matrix& operator=(Matrix&&) = default;
  ~Matrix() = default;

  Index rows() const { return rows_; }
  Index columns() const { return columns_; }

  double& operator()(Index row, Index column) { return values_[row + column * rows_]; }
  double operator()(Index row, Index column) const { return values_[row + column * rows_]; }

  std::span<double> column(Index index) { return values().subspan(index * rows_, rows_); }
  std::span<const double> column(Index index) const { return values().subspan(index * rows_, rows_); }
  std::span<double> values() { return values_; }
  std::span<const double> values() const { return values_; }

  View view() { return {values_.data(), rows_, columns_, rows_}; }
  ConstView view() const { return {values_.data(), rows_, columns_, rows_}; }

  bool operator==(const Matrix&) const = default;

 private:
  /// Leaves new values untouched, so that the cores can share the page faults of a large matrix.
  template <class Value>
  struct Unfilled : std::allocator<Value> {
    void construct(Value* /*place*/) {}
  };

  void allocate();

  Index rows_ = 0;
  Index columns_ = 0;
  std::vector<double, Unfilled<double>> values_;
};

inline ConstView asColumn(std::span<const double> values) {
  return {values.data(), std::ssize(values), 1, std::ssize(values)};
}

/// Both views are in host memory, and of the same shape unless the name says otherwise.
void copy(ConstView from, View to);
void copyTransposed(ConstView from, View to);
void mirrorLowerTriangle(View square);

Matrix selectRows(ConstView matrix, std::span<const Index> rows);
inline Matrix selectRows(const Matrix& matrix, std::span<const Index> rows) {
  return selectRows(matrix.view(), rows);
}
Matrix selectColumns(const Matrix& matrix, std::span<const Index> columns);

template <class Value>
std::vector<Value> select(const std::vector<Value>& values, std::span<const Index> indices) {
  std::vector<Value> selected;
  selected.reserve(indices.size());
  for (const Index index : indices) selected.push_back(values[index]);
  return selected;
}

/// 0, 1, ..., count - 1.
std::vector<Index> sequence(Index count);

}  // namespace gpscope
