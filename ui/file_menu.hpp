#pragma once

#include <QMenu>

#include "ui/file_dialogs.hpp"
#include "ui/state/files.hpp"

namespace gpscope::ui {

class Preferences;

/// Opening, saving and exporting, with the dialogs that they need.
class FileMenu : public QMenu {
 public:
  FileMenu(Session& session, Files& files, Preferences& preferences, Callback exportPlot, QWidget* window);

  /// Calls `proceed` once there is no unsaved work, or the user has let it go.
  void afterSaving(Callback proceed);
  void open(const std::string& path);
  /// Has the work saved first, if no file has all that the command needs.
  void copyCommand();

 private:
  void addOpeners();
  void addExports(Callback exportPlot);
  /// An action that is enabled while `isPossible` holds.
  void add(const QString& text, const QKeySequence& keys, std::function<bool()> isPossible, Callback act);
  void showRecentFiles();
  void save(const Callback& then);
  void saveAs(const Callback& then);
  void exportAs(const FileKind& kind, const std::function<std::string()>& contents);

  Session& session_;
  Files& files_;
  Preferences& preferences_;
  QMenu* recent_ = nullptr;
  std::string notedPath_;
};

}  // namespace gpscope::ui
