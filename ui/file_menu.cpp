#include "ui/file_menu.hpp"

#include <QApplication>
#include <QClipboard>
#include <QMessageBox>

#include "ui/examples.hpp"
#include "ui/preferences.hpp"
#include "ui/state/analyses.hpp"
#include "ui/widgets.hpp"

namespace gpscope::ui {
namespace {

constexpr auto kCsvFilter = "CSV files";

bool always() { return true; }

/// A box hands in its text as it loses the focus.
void commitTyping() {
  QWidget* box = QApplication::focusWidget();
  if (box == nullptr) return;
  box->clearFocus();
  box->setFocus();
}

}  // namespace

FileMenu::FileMenu(Session& session, Files& files, Preferences& preferences, Callback exportPlot,
                   QWidget* window)
    : QMenu("&File", window), session_(session), files_(files), preferences_(preferences) {
  const auto hasDocument = [this] { return session_.document().table != nullptr; };
  addOpeners();
  addSeparator();
  add("&Save", QKeySequence::Save, hasDocument, [this] { save({}); });
  add("Save &As…", {"Ctrl+Shift+S"}, hasDocument, [this] { saveAs({}); });
  addSeparator();
  addExports(std::move(exportPlot));
  addSeparator();
  add("&Quit", {"Ctrl+Q"}, always, [window] { window->close(); });
  files.watch([this] {
    if (!changes(notedPath_, files_.path()) || notedPath_.empty()) return;
    preferences_.addRecentFile(notedPath_);
    showRecentFiles();
  });
}

void FileMenu::afterSaving(Callback proceed) {
  if (!files_.hasUnsavedWork()) return proceed();
  auto* prompt =
      new QMessageBox(QMessageBox::Question, "Unsaved work", "Save your changes as a project first?",
                      QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, parentWidget());
  prompt->setAttribute(Qt::WA_DeleteOnClose);
  connect(prompt, &QMessageBox::finished, this, [this, proceed = std::move(proceed)](int answer) {
    if (answer == QMessageBox::Save) save(proceed);
    if (answer == QMessageBox::Discard) proceed();
  });
  prompt->open();
}

void FileMenu::open(const std::string& path) {
  afterSaving([this, path] { files_.open(path); });
}

void FileMenu::copyCommand() {
  commitTyping();
  const auto copy = [this] { QGuiApplication::clipboard()->setText(toQt(files_.command().value_or(""))); };
  files_.command() ? copy() : save(copy);
}

void FileMenu::addOpeners() {
  add("&Open…", QKeySequence::Open, always, [this] {
    askForFileToRead(parentWidget(), "Open", files_.path(), [this](const std::string& path) { open(path); });
  });
  recent_ = addMenu("Open &Recent");
  showRecentFiles();
  QMenu* offered = addMenu("Open E&xample");
  for (const Example& example : examples()) {
    offered->addAction(toQt(example.name), this, [this, &example] {
      afterSaving([this, &example] { files_.open(launchOf(example)); });
    });
  }
  add(
      "Open Tar&gets…", {}, [this] { return session_.document().table != nullptr; },
      [this] {
        askForFileToRead(parentWidget(), "Open a file with a target for each row", files_.path(),
                         [this](const std::string& path) { files_.joinTargets(path); });
      });
  add("Paste Ta&ble", QKeySequence::Paste, always, [this] {
    afterSaving([this, text = QGuiApplication::clipboard()->text().toStdString()] { files_.paste(text); });
  });
  add("Import Se&ttings…", {"Ctrl+I"}, [this] { return files_.canReview(); }, [this] { files_.review(); });
}

void FileMenu::addExports(Callback exportPlot) {
  const auto hasData = [this] { return session_.results().data != nullptr; };
  const auto hasCurve = [this] { return session_.currentResults().curve != nullptr; };
  add("&Export Plot…", {"Ctrl+Shift+E"}, hasData, std::move(exportPlot));
  add("Export &Predictions…", {}, hasCurve, [this] {
    exportAs({kCsvFilter, "csv", "-predictions"},
             [curve = session_.results().curve] { return curveAsCsv(*curve); });
  });
  const auto tasksAs = [this](std::string (*format)(std::span<const TraceEvent>)) {
    const std::span<const TraceEvent> shown = session_.trace().events();
    return [format, events = std::vector(shown.begin(), shown.end())] { return format(events); };
  };
  add("Export T&imings…", {}, hasData,
      [this, tasksAs] { exportAs({kCsvFilter, "csv", "-timings"}, tasksAs(traceAsCsv)); });
  add("Export Tra&ce…", {}, hasData,
      [this, tasksAs] { exportAs({"Chrome traces", "json", "-trace"}, tasksAs(traceAsJson)); });
}

void FileMenu::showRecentFiles() {
  recent_->clear();
  for (const QString& path : preferences_.recentFiles()) {
    recent_->addAction(
        QString(path).replace('&', "&&"), this, [this, path] { open(path.toStdString()); },
        Qt::QueuedConnection);
  }
  recent_->setEnabled(!recent_->isEmpty());
}

void FileMenu::add(const QString& text, const QKeySequence& keys, std::function<bool()> isPossible,
                   Callback act) {
  QAction* action = addAction(text, keys, std::move(act));
  action->setEnabled(isPossible());
  session_.watch([action, isPossible = std::move(isPossible)] { action->setEnabled(isPossible()); });
}

void FileMenu::save(const Callback& then) {
  commitTyping();
  if (!isProjectPath(files_.path())) return saveAs(then);
  files_.save(files_.path(), then);
}

void FileMenu::saveAs(const Callback& then) {
  commitTyping();
  askForFileToWrite(parentWidget(), {"GPScope projects", "gpscope"}, files_.path(),
                    [this, then](const std::string& path) { files_.save(path, then); });
}

void FileMenu::exportAs(const FileKind& kind, const std::function<std::string()>& contents) {
  askForFileToWrite(parentWidget(), kind, files_.path(),
                    [this, contents, format = kind.suffix.toStdString()](const std::string& path) {
                      files_.exportFile(path, format, contents);
                    });
}

}  // namespace gpscope::ui
