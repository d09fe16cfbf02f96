#pragma once

#include <QMainWindow>

#include "ui/plot/rendering.hpp"
#include "ui/preferences.hpp"
#include "ui/state/files.hpp"
#include "ui/state/lab.hpp"

class QDockWidget;
class QTabWidget;
class QTimer;

namespace gpscope::ui {

class FileMenu;
class ModelPanel;
class PageWidget;
class PlotPage;
class RunPanel;
class StatusLine;

/// Puts the panels around one session. They speak to it, and never to each other.
class MainWindow : public QMainWindow {
 public:
  explicit MainWindow(const Launch& launch);
  ~MainWindow() override;

  Session& session() { return session_; }
  Files& files() { return files_; }
  Lab& lab() { return lab_; }
  /// Whether nothing is being read, written or computed.
  bool isSettled() const { return !files_.isBusy() && !session_.isBusy() && !lab_.isBusy(); }

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  QWidget* makeSidebar();
  QWidget* makeWorkspace(const std::string& stateFolder);
  void makeEditMenus();
  void makeViewMenu();
  void addThemeMenu(QMenu& view);
  void resetLayout();
  PageWidget& page() const;
  void turnTo(Page page);
  void exportPlot();
  void refresh();

  Preferences preferences_;
  Session session_;
  Files files_;
  Lab lab_;
  ImageOptions imageOptions_;
  int runHeight_ = 0;  // of its dock, while that shows its plots
  bool mayClose_ = false;

  ModelPanel* modelPanel_;
  PlotPage* plotPage_;
  RunPanel* runPanel_;
  StatusLine* statusLine_;
  FileMenu* fileMenu_;
  QTabWidget* pages_;
  QDockWidget* sideDock_;
  QDockWidget* runDock_;
  QTimer* ticker_;
};

}  // namespace gpscope::ui
