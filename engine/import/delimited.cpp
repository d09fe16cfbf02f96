#include "import/delimited.hpp"

#include <algorithm>
#include <utility>

#include "data/column_codes.hpp"
#include "import/arff.hpp"
#include "import/assembly.hpp"
#include "import/geoeas.hpp"
#include "import/head.hpp"
#include "import/labview.hpp"
#include "import/row_pipeline.hpp"
#include "import/summary_rows.hpp"

namespace gpscope {
namespace {

/// Collects type statistics from the first rows, which start at `head`.
std::vector<Tally> sampleColumnTypes(std::string_view head, const Layout& layout) {
  std::vector<Tally> tallies(layout.width());
  for (const Record& row : firstRecords(head, layout.dialect, layout.linesBeforeRows + 1)) {
    if (row.kind != RecordKind::unmarked && !layout.markedRowLines.contains(row.line)) continue;
    for (Index i = 0; i < std::min(layout.width(), row.size()); ++i) {
      if (!layout.getMissingWords(i).contains(row.fields[i])) tallies[i].add(row.fields[i], row.line);
    }
  }
  return tallies;
}

/// The first rows suggest the conventions. `source` is read again only if the other rows contradict them, or
/// if it ends with summary rows. `blocks` is at or before the first row of `source`.
Table readRows(const Source& source, Blocks& blocks, Layout layout, const ReadRequest& request) {
  layout.missingCodes =
      assignCodesToColumns(layout.createEmptyTable(source.name()), request.missingWords, request.precedent);
  blocks.skipThrough(layout.linesBeforeRows);
  const Conventions suggested =
      chooseConventions(sampleColumnTypes(blocks.peek(), layout), layout, request, source.name());
  std::optional<Rows> rows = parseRows(blocks, layout, suggested, 0, request.onProgress);
  std::vector<Tally> tallies(rows->columns.size());
  std::ranges::transform(rows->columns, tallies.begin(), &ColumnCells::tally);
  const Conventions conventions = chooseConventions(tallies, layout, request, source.name(), &suggested);

  const auto parseAgain = [&](Index summaryRowCount) {
    rows.reset();
    Blocks rewound(source, blocks.encoding());
    rows.emplace(parseRows(rewound, layout, conventions, summaryRowCount, request.onProgress));
  };
  if (!conventions.readCellsAs(suggested)) parseAgain(0);
  if (const Index count = countSummaryRows(*rows, request.precedent); count > 0) parseAgain(count);
  return assembleTable(*rows, layout, conventions, request, source.name());
}

Table readConverted(ConvertedText converted, const std::string& name, const ReadRequest& request) {
  const Source source(name, std::exchange(converted.text, {}));
  Blocks blocks(source, "utf-8");
  Table table = readRows(source, blocks, std::move(converted.layout), request);
  table.reading.found.separator.reset();
  table.reading.found.commentMark.reset();
  return table;
}

Table readText(const Source& source, Blocks& blocks, const ReadRequest& request) {
  const ImportOptions& options = request.options;
  const Index skippedLineCount = options.skippedLines.value_or(0);
  blocks.skipThrough(skippedLineCount);
  const std::string_view head = blocks.peek();
  // With either option, the user describes the layout, so a format's own header does not apply.
  if (skippedLineCount == 0 && options.hasHeader != false) {
    if (isLabView(head)) return readConverted(convertLabView(blocks, request), source.name(), request);
    if (isArff(head)) return readConverted(convertArff(blocks, request), source.name(), request);
    if (std::optional<Layout> layout = findGeoEasLayout(head, options, source.name()))
      return readRows(source, blocks, std::move(*layout), request);
  }
  return readRows(source, blocks, findLayout(head, skippedLineCount + 1, request, source.name()), request);
}

}  // namespace

Table readDelimited(const Source& source, const ReadRequest& request) {
  Blocks blocks(source, request.options.encoding);
  Table table = readText(source, blocks, request);
  table.reading.found.encoding = blocks.encoding().value_or("utf-8");
  return table;
}

}  // namespace gpscope
