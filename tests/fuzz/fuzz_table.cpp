#include "data/csv_writer.hpp"
#include "data/dataset.hpp"
#include "data/inspection.hpp"
#include "fuzz.hpp"
#include "import/reader.hpp"

// The last bytes choose the settings, mostly leaving them to be found.
void fuzz(std::string_view bytes) {
  using namespace gpscope;
  ImportOptions options;
  for (; bytes.size() > 2 && bytes[bytes.size() - 3] == '\1'; bytes.remove_suffix(3)) {
    const ImportSetting& setting =
        importSettings()[static_cast<unsigned char>(bytes.end()[-2]) % importSettings().size()];
    if (!setting.choices.empty())
      setting.set(options,
                  setting.choices[static_cast<unsigned char>(bytes.back()) % setting.choices.size()]);
  }
  const Table table = readTable(Source("fuzz", bytes), {options});
  require(!table.columns.empty() && std::ranges::is_sorted(table.lines));
  for (const Column& column : table.columns) require(column.values.size() == table.lines.size());
  inspect(table, {});
  toCsv(table.columns);
  makeDataset(table, {});
}
