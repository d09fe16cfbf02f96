#include "structured/host_algebra.hpp"

#include <algorithm>

namespace gpscope {

Matrix stacked(ConstView top, ConstView bottom) {
  Matrix both(top.rows + bottom.rows, top.columns);
  copy(top, both.view().rowBlock({0, top.rows}));
  if (bottom.rows > 0) copy(bottom, both.view().rowBlock({top.rows, both.rows()}));
  return both;
}

Matrix identityMatrix(Index size) {
  Matrix identity(size, size);
  for (Index i = 0; i < size; ++i) identity(i, i) = 1;
  return identity;
}

Matrix transposed(const Matrix& matrix) {
  Matrix mirror(matrix.columns(), matrix.rows());
  copyTransposed(matrix.view(), mirror.view());
  return mirror;
}

Matrix negated(Matrix matrix) {
  for (double& value : matrix.values()) value = -value;
  return matrix;
}

Matrix sumOf(std::vector<Matrix> parts) {
  for (const Matrix& part : std::span(parts).subspan(1))
    std::ranges::transform(part.values(), parts[0].values(), parts[0].values().begin(), std::plus());
  return std::move(parts[0]);
}

void scaleRows(View block, std::span<const double> factors) {
  for (Index column = 0; column < block.columns; ++column)
    std::ranges::transform(factors, std::span(&block(0, column), block.rows), &block(0, column),
                           std::multiplies());
}

void forEachStrip(Matrix& matrix, HostRun& host, const std::function<Operation(View, Range)>& operationOn) {
  const std::vector<Range> strips = split({0, matrix.rows()}, 128);
  host.forEach(std::ssize(strips),
               [&](Index i) { host.task(operationOn(matrix.view().rowBlock(strips[i]), strips[i]), i); });
}

Matrix solved(Matrix x, const Matrix& lower, Transposed how, HostRun& host) {
  forEachStrip(x, host, [&](View strip, Range) { return Solve{strip, lower.view(), how}; });
  return x;
}

Matrix lessProduct(Matrix c, const Matrix& a, Matrix b, HostRun& host) {
  forEachStrip(c, host,
               [&](View strip, Range rows) { return Update{strip, a.view().rowBlock(rows), b.view()}; });
  return c;
}

Matrix rowSums(ConstView block, const Matrix& vector, const HostRun& host) {
  Matrix sums(block.rows, 1 + vector.rows());
  host.execute(Reduce{sums.view(), block, vector.view()});
  return sums;
}

}  // namespace gpscope
