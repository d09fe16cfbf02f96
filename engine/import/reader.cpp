#include "import/reader.hpp"

#include <algorithm>
#include <fstream>

#include "core/errors.hpp"
#include "import/delimited.hpp"
#include "import/idx_reader.hpp"
#include "import/mat_reader.hpp"
#include "import/npy_reader.hpp"
#include "import/reader_module.hpp"
#include "import/workbook.hpp"

namespace gpscope {
namespace {

/// Returns `source`, or its decompressed content if it is gzipped, for libraries that open a file by path.
Source decompressSource(const Source& source) {
  constexpr std::size_t kChunkSize = 1 << 20;
  std::ifstream file(source.path(), std::ios::binary);
  if (file.get() != 0x1F || file.get() != 0x8B) return source;
  ByteStream stream(source);
  std::string bytes;
  while (stream.read(bytes, kChunkSize)) {
  }
  return {source.name(), bytes};
}

Table readXlsx(const Source& source, const ReadRequest& request) {
  return readSheet(*openXlsx(source, request.onProgress), source.name(), request);
}

Table readXls(const Source& source, const ReadRequest& request) {
  std::string stream = loadReaderModule(source.name()).readWorkbookStream(source);
  return readSheet(*openXls(std::move(stream), source.name(), request.onProgress), source.name(), request);
}

Table readByFormat(const Source& source, const ReadRequest& request) {
  std::string start;
  ByteStream(source).read(start, kMatHeaderSize);
  if (start.starts_with("PK\3\4")) return readXlsx(decompressSource(source), request);
  if (start.starts_with("\xD0\xCF\x11\xE0")) return readXls(decompressSource(source), request);
  if (!start.starts_with(kNpyMagic) && !isIdx(start) && isMatHeader(start))
    return readMat(decompressSource(source), request);
  if (request.options.sheet) throw InputError(source.name() + " is not a workbook, so it has no sheets.");
  if (isIdx(start)) return readIdx(source, request);
  return start.starts_with(kNpyMagic) ? readNpy(source, request) : readDelimited(source, request);
}

/// The decimal mark and the date order are left to the file's own evidence, and then to the precedent.
ImportOptions inherited(ImportOptions options, const ImportOptions& given) {
  options.types = given.types;
  options.decimalMark.reset();
  options.dateOrder.reset();
  for (const ImportSetting& setting : importSettings()) {
    if (const std::string text = setting.get(given); text != kAutomatic) setting.set(options, text);
  }
  return options;
}

bool haveOneShape(const Table& table, const Table& precedent) {
  const auto isShared = [&](const Column& column) { return precedent.findAlike(column.name).has_value(); };
  return table.hasHeader == precedent.hasHeader && std::ranges::any_of(table.columns, isShared) &&
         (table.columnCount() > 1 || table.columns[0].type != ColumnType::text);
}

std::optional<Table> readIfAlike(const Source& source, const ReadRequest& request) {
  try {
    Table table = readTable(source, request);
    return haveOneShape(table, *request.precedent) ? std::optional(std::move(table)) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace

Table readTable(const Source& source, const ReadRequest& request) {
  Table table = readByFormat(source.rereadable(), request);
  table.reading.chosen = request.options;
  return table;
}

Table readLike(const Table& precedent, const Source& source, ReadRequest request) {
  const Source rereadable = source.rereadable();
  request.precedent = &precedent;
  ReadRequest same = request;
  same.options = inherited(precedent.reading.chosen, request.options);
  request.options.skipsBadRows = same.options.skipsBadRows;
  if (same.options == request.options) return readTable(rereadable, request);
  std::optional<Table> table = readIfAlike(rereadable, same);
  return table ? std::move(*table) : readTable(rereadable, request);
}

}  // namespace gpscope
