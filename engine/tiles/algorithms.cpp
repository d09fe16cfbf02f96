#include "tiles/algorithms.hpp"

namespace gpscope {
namespace {

/// The pieces into which tasks divide one column of tiles. A diagonal tile is always a piece of its own.
std::vector<Range> pieces(const TileLayout& layout, Index column) {
  Range rows = layout.storedRows(column);
  if (layout.shape == Shape::full || layout.shape == Shape::upper) return layout.bands(rows);
  std::vector<Range> all = layout.bands({column + 1, rows.end});
  all.insert(all.begin(), only(column));
  return all;
}

template <class Visit>
void forEachPiece(const TileLayout& layout, Visit visit) {
  for (Index column = 0; column < layout.columns.count(); ++column) {
    for (const Range rows : pieces(layout, column)) visit(rows, column);
  }
}

/// How many columns of tiles are finished before the scales of any residues are chosen. By then most of a
/// row's norm is usually behind it, so fewer moduli do; and products that short are quicker in double
/// precision.
Index leadingColumns(const TaskList& tasks, const Operand& x) {
  return std::clamp<Index>(x.tiles.layout().columns.count() / 4, 1, tasks.shape().residueDepth);
}

/// Products with a single row are the critical path, and one core reads memory too slowly for long ones.
Index depthFor(const TaskList& tasks, const TileMatrix& result) {
  const TaskShape& shape = tasks.shape();
  return shape.height == 1 && result.layout().rows.length == 1 ? divideRoundingUp(shape.depth, 4)
                                                               : shape.depth;
}

bool haveResidues(const Operand& a, const Operand& b) {
  return a.residues != nullptr && b.residues != nullptr;
}

/// c(rows, column) -= a(rows, depth) b(column, depth)ᵀ, leaving out the tiles that are zero.
void subtractProduct(TaskList& tasks, const TileMatrix& c, Range rows, Index column, const Operand& a,
                     const Operand& b, Range depth) {
  const auto update = [&](Range someRows, Range run) {
    tasks.update(c.block(someRows, only(column)), a.tiles.block(someRows, run),
                 b.tiles.block(only(column), run));
  };
  // In an upper triangle the rows start one after another, like stairs.
  const TileLayout& layout = a.tiles.layout();
  const Index allStarted = layout.storedColumns(only(rows.end - 1)).begin;
  Index next = std::max(
      {depth.begin, layout.storedColumns(rows).begin, b.tiles.layout().storedColumns(only(column)).begin});
  for (; next < std::min(allStarted, depth.end); ++next) update({rows.begin, next + 1}, only(next));

  const Range rest{next, depth.end};
  if (haveResidues(a, b) && rest.size() >= leadingColumns(tasks, a)) {
    const Index deepest = kDeepestResidueProduct / roundUp(layout.columns.tileSize, kResidueAlignment);
    for (const Range run : split(rest, deepest)) tasks.updateFromResidues(c, rows, column, a, b, run);
  } else {
    for (const Range run : split(rest, depthFor(tasks, c))) update(rows, run);
  }
}

/// The left-looking step. The latest column is a task of its own, so that the long product over the earlier
/// ones can run while that column is still being finished. With residues a second pass would cost more than
/// that gains, and the other bands' products fill the wait instead.
void subtractFinishedColumns(TaskList& tasks, const Operand& x, Range rows, Index column,
                             const Operand& factor, bool urgent) {
  const bool looksAhead = !haveResidues(x, factor);
  const Index latest = looksAhead ? std::max<Index>(column - 1, 0) : 0;
  tasks.setUrgent(false);
  subtractProduct(tasks, x.tiles, rows, column, x, factor, {0, latest});
  tasks.setUrgent(urgent && (looksAhead || rows.begin == column));
  subtractProduct(tasks, x.tiles, rows, column, x, factor, {latest, column});
  tasks.setUrgent(urgent);
}

/// Finishes a piece below the diagonal, and keeps its residues up to date.
void solvePiece(TaskList& tasks, const Operand& x, Range rows, Index column, const Operand& factor) {
  tasks.solve(x.tiles.block(rows, only(column)), factor.tiles.tile(column, column));
  if (x.residues == nullptr) return;
  const Index leading = x.tiles.layout().shape == Shape::upper ? 0 : leadingColumns(tasks, x);
  if (column >= leading) {
    tasks.convert(x, rows, column);
  } else if (column + 1 == leading) {
    tasks.calibrate(x, rows, leading);
    for (Index earlier = 0; earlier < leading; ++earlier) tasks.convert(x, rows, earlier);
  }
}

}  // namespace

void assemble(TaskList& tasks, const TileMatrix& matrix, const KernelSource& kernel) {
  forEachPiece(matrix.layout(), [&](Range rows, Index column) {
    // Behind another band's product, a diagonal tile would be factored only when the card has nothing else to
    // do.
    tasks.setUrgent(kernel.noise != nullptr && rows.begin == column);
    tasks.assemble(matrix, rows, only(column), kernel);
  });
}

void keepKernel(TaskList& tasks, const TileMatrix& lower, const TileMatrix& assembled,
                const KernelSource& kernel) {
  tasks.setUrgent(false);
  forEachPiece(lower.layout(), [&](Range rows, Index column) {
    if (rows.begin == column) {
      tasks.assembleWhole(lower, column, kernel);
    } else {
      tasks.copy(lower.block(rows, only(column)), assembled.block(rows, only(column)));
    }
  });
}

void subtractSymmetricProduct(TaskList& tasks, const TileMatrix& result, const TileMatrix& rows,
                              const TileMatrix& lower) {
  tasks.setUrgent(false);
  const Index count = lower.layout().rows.count();
  // In two passes, for the products of each to be independent of each other.
  for (Index i = 0; i < count; ++i) {
    for (const Range run : split({0, i + 1}, depthFor(tasks, result)))
      tasks.update(result.tile(0, i), rows.block(only(0), run), lower.block(only(i), run));
  }
  for (Index i = 1; i < count; ++i) {
    for (const Range run : split({0, i}, depthFor(tasks, result)))
      tasks.update(result.block(only(0), run), rows.tile(0, i), lower.block(only(i), run), Transposed::no);
  }
}

void cholesky(TaskList& tasks, const Operand& matrix, double* pivots) {
  const TileLayout& layout = matrix.tiles.layout();
  forEachPiece(layout, [&](Range rows, Index column) {
    subtractFinishedColumns(tasks, matrix, rows, column, matrix, /*urgent=*/true);
    if (rows.begin == column) {
      tasks.factor(matrix.tiles.tile(column, column), pivots + layout.rows.elements(rows).begin);
    } else {
      solvePiece(tasks, matrix, rows, column, matrix);
    }
  });
}

void sweep(TaskList& tasks, const Operand& rows, const Operand& factor) {
  forEachPiece(rows.tiles.layout(), [&](Range piece, Index column) {
    subtractFinishedColumns(tasks, rows, piece, column, factor, /*urgent=*/false);
    solvePiece(tasks, rows, piece, column, factor);
  });
}

void backSubstitute(TaskList& tasks, const TileMatrix& rows, const TileMatrix& factor) {
  tasks.setUrgent(true);
  for (Index last = factor.layout().rows.count() - 1; last >= 0; --last) {
    const Block solved = rows.tile(0, last);
    tasks.solve(solved, factor.tile(last, last), Transposed::no);
    const Index first = factor.layout().storedColumns(only(last)).begin;
    for (const Range run : split({first, last}, depthFor(tasks, rows))) {
      tasks.update(rows.block(only(0), run), solved, factor.block(only(last), run), Transposed::no);
    }
  }
}

void invert(TaskList& tasks, const Operand& upper, const Operand& factor, const double* pivots) {
  const TileLayout& layout = upper.tiles.layout();
  tasks.setUrgent(false);
  forEachPiece(layout, [&](Range rows, Index column) { tasks.fillIdentity(upper.tiles, rows, column); });
  if (upper.residues != nullptr) {
    for (const Range band : layout.bands(layout.rows.tiles()))
      tasks.calibrateInverse(upper, band, factor.tiles, pivots);
  }
  sweep(tasks, upper, factor);
}

// From the last column back, with H = L(below, j) L(j, j)⁻¹ and Z = K⁻¹:
//   Z(below, j) = -Z(below, below) H,   Z(j, j) = L(j, j)⁻ᵀ L(j, j)⁻¹ - Hᵀ Z(below, j).
// Only rows where L(below, j) has tiles take part. Hᵀ waits where the mirror image of Z(below, j) will go.
void invertSelected(TaskList& tasks, const TileMatrix& negated, const TileMatrix& factor) {
  tasks.setUrgent(false);
  for (Index j = factor.layout().rows.count() - 1; j >= 0; --j) {
    const Range below{j + 1, factor.layout().storedRows(j).end};
    const Block diagonal = negated.tile(j, j);
    tasks.fillIdentity(negated, only(j), j, -1);
    tasks.solve(diagonal, factor.tile(j, j));
    tasks.solve(diagonal, factor.tile(j, j), Transposed::no);
    for (Index i = below.begin; i < below.end; ++i) {
      tasks.copy(negated.tile(i, j), factor.tile(i, j));
      tasks.solve(negated.tile(i, j), factor.tile(j, j), Transposed::no);
      tasks.transpose(negated.tile(j, i), negated.tile(i, j));
      tasks.fillZero(negated.tile(i, j));
    }
    for (Index i = below.begin; i < below.end; ++i) {
      subtractProduct(tasks, negated, only(i), j, negated, negated, below);
      tasks.update(diagonal, negated.tile(j, i), negated.tile(i, j), Transposed::no);
    }
    // The diagonal tile too: any asymmetry in it would grow with each column.
    for (Index i = j; i < below.end; ++i) tasks.transpose(negated.tile(j, i), negated.tile(i, j));
  }
}

void gatherRowSums(TaskList& tasks, const TileMatrix& sums, const TileMatrix& square,
                   const TileMatrix& weights) {
  for (Index i = 0; i < square.layout().rows.count(); ++i) {
    const auto [view, region, row] = sums.blockRows(only(i));
    Block diagonal = square.tile(i, i);
    diagonal.view = {diagonal.view.data, 1, diagonal.view.columns, diagonal.view.stride + 1};
    tasks.transpose({view.columnBlock(only(0)), region, row}, diagonal);
    tasks.transpose({view.columnBlock({1, view.columns}), region, row}, weights.tile(0, i));
  }
}

void reduceRows(TaskList& tasks, const TileMatrix& sums, const TileMatrix& rows, const TileMatrix& weights) {
  tasks.setUrgent(false);
  const TileLayout& layout = rows.layout();
  for (const Range piece : split(layout.rows.tiles(), layout.shape == Shape::full ? layout.bandHeight : 1)) {
    tasks.reduce(sums.blockRows(piece), rows.blockRows(piece),
                 weights.block(only(0), layout.storedColumns(piece)));
  }
}

void applyKernel(TaskList& tasks, const TileMatrix& sums, const KernelSource& kernel,
                 const TileMatrix& weights) {
  tasks.setUrgent(false);
  const Tiling& points = sums.layout().rows;
  for (const Range piece : split(points.tiles(), tasks.shape().height)) {
    Block products = sums.blockRows(piece);
    products.view = products.view.columnBlock(only(1));
    tasks.apply(products, points.elements(piece), kernel, weights.whole());
  }
}

void subtractOuterProduct(TaskList& tasks, const TileMatrix& lower, const Operand& rows) {
  tasks.setUrgent(false);
  forEachPiece(lower.layout(), [&](Range piece, Index column) {
    subtractProduct(tasks, lower, piece, column, rows, rows, rows.tiles.layout().columns.tiles());
  });
}

Index gradientShareCount(const TileLayout& lower) {
  Index count = 0;
  forEachPiece(lower, [&](Range, Index) { ++count; });
  return count;
}

void negateOuterProduct(TaskList& tasks, const TileMatrix& lower, const Operand& rows) {
  tasks.setUrgent(false);
  forEachPiece(lower.layout(),
               [&](Range piece, Index column) { tasks.fillZero(lower.block(piece, only(column))); });
  subtractOuterProduct(tasks, lower, rows);
}

void contractGradient(TaskList& tasks, const TileMatrix& shares, const TileMatrix& negatedInverse,
                      const TileMatrix& rowSums, const KernelSource& kernel) {
  Index share = 0;
  forEachPiece(negatedInverse.layout(), [&](Range rows, Index column) {
    tasks.contract(shares.tile(0, share++), negatedInverse, rows, column, kernel, rowSums);
  });
}

}  // namespace gpscope
