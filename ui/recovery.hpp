#pragma once

#include <QLockFile>
#include <QWidget>

#include "ui/state/files.hpp"

class QLabel;
class QTimer;

namespace gpscope::ui {

/// Keeps a copy of unsaved work, and offers any copy that a run which crashed has left. It is hidden
/// otherwise.
class Recovery : public QWidget {
 public:
  /// `afterSaving` calls its argument once the present work may be replaced. Without a folder, nothing is
  /// kept.
  Recovery(Session& session, Files& files, const std::string& folder,
           std::function<void(Callback)> afterSaving);
  /// Removes this run's copy.
  ~Recovery() override;

 private:
  /// A project file, and the lock that says its run is alive.
  struct Copy {
    explicit Copy(const QString& file) : path(file), lock(file + ".lock") { lock.setStaleLockTime(0); }

    QString path;
    QLockFile lock;
  };

  void offerNextOrphan();
  void dropOrphan();
  void refresh();
  void keepCopy();

  Session& session_;
  Files& files_;
  QString folder_;
  std::optional<Copy> own_;
  std::optional<Copy> orphan_;
  std::optional<std::pair<std::uint64_t, Model>> kept_;
  QLabel* message_;
  QTimer* delay_;
  std::optional<Worker> writer_;
};

}  // namespace gpscope::ui
