#include "core/matrix.hpp"

#include <algorithm>
#include <numeric>

#include "core/host_memory.hpp"
#include "core/parallel.hpp"

namespace gpscope {
namespace {

constexpr Index kCachedColumns = 32;

}  // namespace

Matrix::Matrix(Index rows, Index columns, double value) : rows_(rows), columns_(columns) {
  allocate();
  shareOut(columns, rows,
           [&](Range some) { std::fill_n(column(some.begin).data(), rows * some.size(), value); });
}

Matrix::Matrix(ConstView source) : rows_(source.rows), columns_(source.columns) {
  allocate();
  shareOut(columns_, rows_, [&](Range some) { copy(source.columnBlock(some), view().columnBlock(some)); });
}

void Matrix::allocate() {
  reserveLarge(values_, rows_ * columns_);
  values_.resize(rows_ * columns_);
}

void copy(ConstView from, View to) {
  if (from.stride == from.rows && to.stride == to.rows) {
    std::copy_n(from.data, from.size(), to.data);
    return;
  }
  for (Index column = 0; column < from.columns; ++column) {
    std::copy_n(&from(0, column), from.rows, &to(0, column));
  }
}

void copyTransposed(ConstView from, View to) {
  for (const Range columns : split({0, from.columns}, kCachedColumns)) {
    for (Index i = 0; i < from.rows; ++i) {
      for (Index j = columns.begin; j < columns.end; ++j) to(j, i) = from(i, j);
    }
  }
}

void mirrorLowerTriangle(View square) {
  for (const Range strip : split({0, square.columns}, kCachedColumns)) {
    for (Index j = strip.begin; j < strip.end; ++j) {
      for (Index i = j + 1; i < strip.end; ++i) square(j, i) = square(i, j);
    }
    const Range below{strip.end, square.rows};
    copyTransposed(square.block(below, strip), square.block(strip, below));
  }
}

Matrix selectRows(ConstView matrix, std::span<const Index> rows) {
  Matrix selected(std::ssize(rows), matrix.columns);
  shareOut(matrix.columns, selected.rows(), [&](Range columns) {
    for (Index column = columns.begin; column < columns.end; ++column) {
      for (Index row = 0; row < selected.rows(); ++row) selected(row, column) = matrix(rows[row], column);
    }
  });
  return selected;
}

Matrix selectColumns(const Matrix& matrix, std::span<const Index> columns) {
  Matrix selected(matrix.rows(), std::ssize(columns));
  for (Index i = 0; i < selected.columns(); ++i)
    std::ranges::copy(matrix.column(columns[i]), selected.column(i).begin());
  return selected;
}

std::vector<Index> sequence(Index count) {
  std::vector<Index> indices;
  reserveLarge(indices, count);
  indices.resize(count);
  std::ranges::iota(indices, 0);
  return indices;
}

}  // namespace gpscope
