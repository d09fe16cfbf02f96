#pragma once

#include <QStatusBar>
#include <QTextEdit>

#include "ui/state/files.hpp"
#include "ui/state/lab.hpp"

class QLabel;
class QProgressBar;
class QPushButton;

// The three places where the window speaks: of what went wrong, what to know, and what is going on.

namespace gpscope::ui {

/// Why the last file or computation failed. It is hidden while nothing has.
class Banner : public QWidget {
 public:
  Banner(Session& session, Files& files);

 private:
  void refresh();

  Session& session_;
  Files& files_;
  QLabel* message_;
  QPushButton* retry_;
  QPushButton* dismiss_;
};

/// The notes on the data and the fit. It is as tall as they are, and scrolls beyond a few lines.
class NotesView : public QTextEdit {
 public:
  explicit NotesView(Session& session);

 private:
  void fitHeight();

  std::vector<std::string> shown_;
};

class StatusLine : public QStatusBar {
 public:
  StatusLine(Session& session, Files& files, Lab& lab);

  /// Ends whatever it shows the progress of.
  void cancel();
  void refresh();

 private:
  std::string text() const;

  Session& session_;
  Lab& lab_;
  Files& files_;
  QLabel* label_;
  QProgressBar* progress_;
  QPushButton* cancel_;
  QPushButton* resume_;
};

}  // namespace gpscope::ui
