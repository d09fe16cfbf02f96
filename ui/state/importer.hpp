#pragma once

#include <optional>

#include "data/inspection.hpp"
#include "import/source.hpp"
#include "ui/state/watched.hpp"

namespace gpscope::ui {

/// A data file on its way in.
struct Draft {
  Source source;
  ImportOptions options{};
  DataOptions data{};
  std::optional<Source> targets{};  ///< to be joined in place of any that the table has
  /// As last read. It stays while the next reading is under way, and if that fails.
  std::shared_ptr<const Table> table{};
  std::shared_ptr<const Inspection> inspection{};
  std::string failure{};

  /// Why it cannot be used as it is, or nothing.
  std::string problem() const { return failure.empty() && inspection ? inspection->problem : failure; }
};

/// Keeps a draft up to date with its settings, on a thread of its own, until the user accepts or drops it.
class Importer : public Watched {
 public:
  using Use = std::function<void(const Draft&)>;

  explicit Importer(Post post) : worker_(std::move(post)) {}
  Importer(const Importer&) = delete;
  Importer& operator=(const Importer&) = delete;
  ~Importer() { worker_.abandon(); }

  const std::optional<Draft>& draft() const { return draft_; }
  bool isBusy() const { return worker_.busy(); }
  double progress() const { return isBusy() ? monitor_->progress() : 0; }
  bool canAccept() const { return draft_ && !isBusy() && draft_->table && draft_->problem().empty(); }

  /// `use` gets the draft if it is accepted.
  void begin(Draft draft, Use use);
  void setOptions(const ImportOptions& options);
  void setData(const DataOptions& data);
  void setTargets(const std::string& path);
  void accept();
  void drop();

 private:
  void update();

  std::optional<Draft> draft_;
  Use use_;
  bool mustRead_ = false;
  std::shared_ptr<Monitor> monitor_;
  Worker worker_;
};

/// Passes a reading's progress to the monitor, and ends the reading if that is cancelled.
ProgressObserver observerFor(Monitor& monitor);

/// Reads the table again, with its targets if they are in another file.
Table readAgain(const Draft& draft, Monitor& monitor);

/// Whether one list of missing-value codes reads a file differently from the other, as words do.
bool differInWords(std::vector<std::string> a, std::vector<std::string> b);

}  // namespace gpscope::ui
