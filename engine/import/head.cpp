#include "import/head.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace gpscope {
namespace {

constexpr std::size_t kMostRecords = 500;
constexpr Index kMostFields = 100'000;
constexpr std::size_t kLikeliestRows = 9;

bool hasDigit(const std::string& field) { return field.find_first_of("0123456789") != std::string::npos; }

}  // namespace

std::vector<Record> firstRecords(std::string_view text, Dialect dialect, Index firstLine) {
  std::vector<Record> records;
  RecordReader reader(text, dialect, firstLine);
  Index fieldCount = 0;
  for (std::size_t unmarkedCount = 0;
       unmarkedCount < kMostRecords && fieldCount < kMostFields && reader.next();) {
    const std::size_t maxFieldCount = reader.kind() == RecordKind::comment ? 1 : kMostColumns + 1;
    const Fields fields = reader.fields().first(std::min(reader.fields().size(), maxFieldCount));
    if (filledWidth(fields) == 0) continue;
    records.push_back({reader.line(),
                       reader.nextLine(),
                       {fields.begin(), fields.end()},
                       filledWidth(fields),
                       reader.kind(),
                       reader.text()});
    fieldCount += std::ssize(fields);
    unmarkedCount += reader.kind() == RecordKind::unmarked ? 1 : 0;
  }
  return records;
}

std::vector<Record> likeliestRows(std::span<const Record> records) {
  std::vector<Record> rows;
  for (auto record = records.rbegin(); record != records.rend() && rows.size() < kLikeliestRows; ++record) {
    if (std::ranges::any_of(record->fields, hasDigit)) rows.push_back(*record);
  }
  if (rows.empty() && !records.empty()) rows.push_back(records.back());
  return rows;
}

}  // namespace gpscope
