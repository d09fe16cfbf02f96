#include "ui/main_window.hpp"

#include <QActionGroup>
#include <QApplication>
#include <QBoxLayout>
#include <QDockWidget>
#include <QFileInfo>
#include <QMenuBar>
#include <QMimeData>
#include <QScrollArea>
#include <QTabWidget>
#include <QTimer>

#include "ui/examples.hpp"
#include "ui/export_dialog.hpp"
#include "ui/file_menu.hpp"
#include "ui/import/import_dialog.hpp"
#include "ui/pages/baselines_page.hpp"
#include "ui/pages/compare_page.hpp"
#include "ui/pages/diagnostics_page.hpp"
#include "ui/pages/hardware_page.hpp"
#include "ui/pages/history_page.hpp"
#include "ui/pages/likelihood_page.hpp"
#include "ui/pages/plot_page.hpp"
#include "ui/pages/timeline_page.hpp"
#include "ui/panels/data_panel.hpp"
#include "ui/panels/messages.hpp"
#include "ui/panels/model_panel.hpp"
#include "ui/panels/run_panel.hpp"
#include "ui/recovery.hpp"
#include "ui/widgets.hpp"

namespace gpscope::ui {
namespace {

constexpr int kTickMilliseconds = 40;
constexpr int kMessageMilliseconds = 4000;
constexpr double kZoomStep = 1.5;

QString droppedFile(const QDropEvent& event) {
  const QList<QUrl> urls = event.mimeData()->urls();
  return urls.size() == 1 ? urls.front().toLocalFile() : QString();
}

QDockWidget* dockOf(const QString& title, QWidget* content) {
  auto* dock = named(new QDockWidget(title), title);
  dock->setWidget(content);
  return dock;
}

QWidget* inColumn(std::initializer_list<QWidget*> widgets, QMargins margins) {
  auto* column = new QWidget;
  auto* layout = new QVBoxLayout(column);
  layout->setContentsMargins(margins);
  for (QWidget* widget : widgets) layout->addWidget(widget);
  return column;
}

}  // namespace

MainWindow::MainWindow(const Launch& launch)
    : preferences_(launch.stateFolder),
      session_(postTo(this), launch.run),
      files_(session_, postTo(this)),
      lab_(session_, postTo(this)),
      modelPanel_(new ModelPanel(session_)),
      plotPage_(new PlotPage(session_)),
      runPanel_(new RunPanel(session_, lab_)),
      statusLine_(new StatusLine(session_, files_, lab_)),
      fileMenu_(new FileMenu(
          session_, files_, preferences_, [this] { exportPlot(); }, this)),
      pages_(named(new QTabWidget, "Pages")),
      sideDock_(dockOf("Data and model", makeSidebar())),
      runDock_(dockOf("Run", runPanel_)),
      ticker_(new QTimer(this)) {
  setCentralWidget(makeWorkspace(launch.stateFolder));
  setStatusBar(statusLine_);
  menuBar()->addMenu(fileMenu_);
  makeEditMenus();
  makeViewMenu();
  new ImportDialog(files_.importer(), this);
  setWindowIcon(QIcon(":/gpscope.png"));
  resize(1280, 720);
  resetLayout();
  restoreGeometry(preferences_.get("geometry").toByteArray());
  restoreState(preferences_.get("docks").toByteArray());
  setAcceptDrops(true);
  for (QWidget* child : findChildren<QWidget*>()) child->setAcceptDrops(false);

  ticker_->callOnTimeout(this, [this] {
    runPanel_->poll();
    statusLine_->refresh();
    page().refreshIfShown();
  });
  for (Watched* state : std::initializer_list<Watched*>{&session_, &files_, &files_.importer(), &lab_})
    state->watch([this] { refresh(); });
  files_.open(launch.path.empty() && !launch.source ? launchOf(examples().front(), launch) : launch);
}

// Qt destroys the panels after the members that they refer to, and a box that loses focus then still reports.
MainWindow::~MainWindow() {
  for (QWidget* child : findChildren<QWidget*>()) child->blockSignals(true);
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (mayClose_ || !files_.hasUnsavedWork()) {
    preferences_.set("geometry", saveGeometry());
    pages_->setCurrentWidget(plotPage_);  // the docks' sizes are those of this page
    preferences_.set("docks", saveState());
    return;
  }
  event->ignore();
  fileMenu_->afterSaving([this] {
    mayClose_ = true;
    close();
  });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!droppedFile(*event).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) { fileMenu_->open(droppedFile(*event).toStdString()); }

QWidget* MainWindow::makeSidebar() {
  QWidget* panels = inColumn({new DataPanel(session_, files_), modelPanel_}, {10, 2, 6, 0});
  panels->layout()->setSpacing(14);
  static_cast<QBoxLayout*>(panels->layout())->addStretch(1);
  auto* sidebar = new QScrollArea;
  sidebar->setWidget(panels);
  sidebar->setWidgetResizable(true);
  sidebar->setFrameShape(QFrame::NoFrame);
  sidebar->setFocusPolicy(Qt::NoFocus);
  return sidebar;
}

QWidget* MainWindow::makeWorkspace(const std::string& stateFolder) {
  pages_->addTab(plotPage_, "Plot");
  pages_->addTab(new DiagnosticsPage(session_), "Diagnostics");
  pages_->addTab(new LikelihoodPage(session_), "Likelihood");
  pages_->addTab(new HistoryPage(session_), "History");
  pages_->addTab(new BaselinesPage(session_, lab_, files_), "Baselines");
  pages_->addTab(new TimelinePage(session_, lab_), "Timeline");
  pages_->addTab(new ComparePage(session_, lab_, files_), "Compare");
  pages_->addTab(new HardwarePage(session_, lab_, files_), "Hardware");
  auto* notes = new NotesView(session_);
  connect(pages_, &QTabWidget::currentChanged, this, [this, notes](int index) {
    // The other pages need the room.
    const bool isPlot = &page() == plotPage_;
    if (!runPanel_->figures().empty()) runHeight_ = runDock_->height();
    runPanel_->setPlotsShown(isPlot);
    notes->setVisible(static_cast<Page>(index) <= Page::diagnostics);
    resizeDocks({runDock_}, {isPlot ? runHeight_ : 1}, Qt::Vertical);
    turnTo(static_cast<Page>(index));
  });
  auto* recovery = new Recovery(session_, files_, stateFolder,
                                [this](Callback proceed) { fileMenu_->afterSaving(std::move(proceed)); });
  QWidget* workspace = inColumn({recovery, new Banner(session_, files_), pages_, notes}, {0, 2, 8, 0});
  workspace->layout()->setSpacing(2);
  return workspace;
}

void MainWindow::makeEditMenus() {
  QMenu* edit = menuBar()->addMenu("&Edit");
  QAction* undo = edit->addAction("&Undo", QKeySequence::Undo, this, [this] { session_.undo(); });
  QAction* redo = edit->addAction("&Redo", this, [this] { session_.redo(); });
  redo->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
  edit->addSeparator();
  QAction* copy = edit->addAction("&Copy as Command", {"Ctrl+Shift+C"}, fileMenu_, &FileMenu::copyCommand);
  const auto enable = [=, this] {
    undo->setEnabled(session_.undoStack().canUndo());
    redo->setEnabled(session_.undoStack().canRedo());
    copy->setEnabled(session_.document().table != nullptr);
  };
  enable();
  session_.watch(enable);
  QMenu* model = menuBar()->addMenu("&Model");
  model->addAction("&Fit or Stop", {"Ctrl+R"}, modelPanel_, &ModelPanel::fitOrStop);
  model->addAction("&Cancel", {Qt::Key_Escape}, statusLine_, &StatusLine::cancel);
}

void MainWindow::makeViewMenu() {
  QMenu* view = menuBar()->addMenu("&View");
  for (int i = 0; i < pages_->count(); ++i) {
    view->addAction(pages_->tabText(i), QString("Ctrl+%1").arg(i + 1), this,
                    [this, i] { turnTo(static_cast<Page>(i)); });
  }
  view->addSeparator();
  view->addAction("Zoom &In", QKeySequence::ZoomIn, this, [this] { plotPage_->zoom(1 / kZoomStep); });
  view->addAction("Zoom &Out", QKeySequence::ZoomOut, this, [this] { plotPage_->zoom(kZoomStep); });
  view->addAction("&Reset View", {"Ctrl+0"}, plotPage_, &PlotPage::resetView);
  view->addSeparator();
  view->addActions({sideDock_->toggleViewAction(), runDock_->toggleViewAction()});
  view->addAction("Reset &Layout", this, &MainWindow::resetLayout);
  addThemeMenu(*view);
}

void MainWindow::addThemeMenu(QMenu& view) {
  QMenu* menu = view.addMenu("&Theme");
  auto* group = new QActionGroup(menu);
  for (const auto& [name, theme] :
       {std::pair("&System", Theme::system), {"&Light", Theme::light}, {"&Dark", Theme::dark}}) {
    QAction* action = group->addAction(menu->addAction(name, this, [this, theme] {
      preferences_.setTheme(theme);
      QApplication::setPalette(paletteOf(theme));
    }));
    action->setCheckable(true);
    action->setChecked(theme == preferences_.theme());
  }
  if (preferences_.theme() != Theme::system) QApplication::setPalette(paletteOf(preferences_.theme()));
}

void MainWindow::resetLayout() {
  setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
  for (const auto& [dock, area] :
       {std::pair(sideDock_, Qt::LeftDockWidgetArea), {runDock_, Qt::BottomDockWidgetArea}}) {
    dock->setFloating(false);
    addDockWidget(area, dock);
    dock->show();
  }
  runHeight_ = 13 * fontMetrics().height();
  resizeDocks({sideDock_}, {50 * fontMetrics().horizontalAdvance('0')}, Qt::Horizontal);
  resizeDocks({runDock_}, {runHeight_}, Qt::Vertical);
}

PageWidget& MainWindow::page() const { return static_cast<PageWidget&>(*pages_->currentWidget()); }

void MainWindow::turnTo(Page page) {
  ViewSettings view = session_.document().view;
  view.page = page;
  session_.setView(view);
}

void MainWindow::exportPlot() {
  Sheet sheet = page().sheet();
  std::erase_if(sheet.figures, [](const Figure& figure) { return figure.layers.empty(); });
  if (sheet.figures.empty())
    return statusBar()->showMessage("This tab has no plot to export yet.", kMessageMilliseconds);
  (new ExportDialog(sheet, runPanel_->figures(), imageOptions_, files_, this))->open();
}

void MainWindow::refresh() {
  const Document& document = session_.document();
  const QString name = files_.path().empty() && document.table ? toQt(document.table->source)
                                                               : QFileInfo(toQt(files_.path())).fileName();
  setWindowTitle(document.table ? name + "[*] – GPScope" : "GPScope[*]");
  setWindowModified(files_.hasUnsavedWork());
  sideDock_->widget()->setEnabled(document.table != nullptr);
  pages_->setCurrentIndex(static_cast<int>(document.view.page));
  statusLine_->refresh();
  if (isSettled()) {
    ticker_->stop();
  } else if (!ticker_->isActive()) {
    ticker_->start(kTickMilliseconds);
  }
}

}  // namespace gpscope::ui
