#include "ui/state/importer.hpp"

#include <utility>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "documents/data_files.hpp"
#include "import/reader.hpp"
#include "ui/state/roles.hpp"

namespace gpscope::ui {

void Importer::begin(Draft draft, Use use) {
  draft_ = std::move(draft);
  use_ = std::move(use);
  mustRead_ = !draft_->table;
  update();
}

void Importer::setOptions(const ImportOptions& options) {
  if (!draft_ || options == draft_->options) return;
  // Types belong to columns, which other settings may change beyond recognition.
  const ImportOptions& before = draft_->options;
  const bool keepsColumns =
      std::tie(options.sheet, options.encoding, options.separator, options.skippedLines, options.hasHeader) ==
      std::tie(before.sheet, before.encoding, before.separator, before.skippedLines, before.hasHeader);
  draft_->options = options;
  if (!keepsColumns) draft_->options.types.clear();
  mustRead_ = true;
  update();
}

void Importer::setData(const DataOptions& data) {
  if (!draft_ || data == draft_->data) return;
  mustRead_ = mustRead_ || differInWords(data.missing, draft_->data.missing);
  draft_->data = data;
  update();
}

void Importer::setTargets(const std::string& path) {
  if (!draft_) return;
  draft_->targets = Source(path);
  draft_->data.target.clear();
  mustRead_ = true;
  update();
}

void Importer::accept() {
  if (!canAccept()) return;
  const Draft accepted = *draft_;
  const Use use = use_;
  drop();
  use(accepted);
}

void Importer::drop() {
  worker_.abandon();
  draft_.reset();
  use_ = nullptr;
  notify();
}

void Importer::update() {
  worker_.abandon();
  const auto work = [this, draft = *draft_, mustRead = mustRead_](Monitor& monitor,
                                                                  const Post& deliver) mutable {
    if (mustRead) {
      draft.table = std::make_shared<const Table>(readAgain(draft, monitor));
      draft.data = withoutAbsentColumns(draft.data, *draft.table);
    }
    draft.inspection = std::make_shared<const Inspection>(inspect(*draft.table, draft.data));
    deliver([this, draft] {
      draft_ = draft;
      mustRead_ = false;
    });
  };
  monitor_ = worker_.submit(work, [this](const std::exception_ptr& failure) {
    draft_->failure = failure ? messageOf(failure) : "";
    notify();
  });
  notify();
}

ProgressObserver observerFor(Monitor& monitor) {
  return [&monitor](double share) {
    if (monitor.cancelled()) throw Cancelled();
    monitor.setProgress(share);
  };
}

Table readAgain(const Draft& draft, Monitor& monitor) {
  if (draft.targets) {
    return importData({draft.source, draft.options, draft.targets},
                      {.missing = draft.data.missing, .classify = draft.data.classify}, observerFor(monitor))
        .table;
  }
  const bool hasTargets = draft.table && draft.table->hasJoinedTarget;
  Table table = readTable(draft.source, {draft.options, draft.data.missing, nullptr, observerFor(monitor)});
  if (hasTargets) joinTarget(table, *draft.table, {.target = draft.table->columns.back().name});
  return table;
}

bool differInWords(std::vector<std::string> a, std::vector<std::string> b) {
  for (std::vector<std::string>* codes : {&a, &b})
    std::erase_if(*codes, [](const std::string& code) { return parseNumber(code).has_value(); });
  return a != b;
}

}  // namespace gpscope::ui
