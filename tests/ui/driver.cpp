#include "tests/ui/driver.hpp"

#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>

#include <QAbstractButton>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QSlider>
#include <QTabWidget>
#include <QTableWidget>
#include <QTextDocumentFragment>
#include <QTimer>
#include <QWindow>
#include <array>

#include "core/output_file.hpp"
#include "covariance/parser.hpp"
#include "ui/main_window.hpp"
#include "ui/plot/interactive_chart.hpp"
#include "ui/state/parameters.hpp"
#include "ui/widgets.hpp"

namespace gpscope::test {
namespace {

using ui::toQt;

template <class Thing>
Thing& present(Thing* thing, const std::string& name) {
  if (thing == nullptr) throw std::runtime_error("The window has no " + name);
  return *thing;
}

std::string asRead(const QString& text, Qt::TextFormat format) {
  const bool isRich = format != Qt::PlainText && Qt::mightBeRichText(text);
  return (isRich ? QTextDocumentFragment::fromHtml(text).toPlainText() : text).toStdString();
}

void ignoreWarnings(QtMsgType /*type*/, const QMessageLogContext& /*context*/, const QString& /*text*/) {}

struct OffscreenApplication {
  OffscreenApplication() {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qInstallMessageHandler(ignoreWarnings);
    application.emplace(count, arguments.data());
  }

  int count = 1;
  std::string name = "gpscope";
  std::array<char*, 2> arguments{name.data(), nullptr};
  std::optional<QApplication> application;
};

}  // namespace

struct Driver::Parts {
  explicit Parts(const ui::Launch& launch) : window(launch) { window.show(); }

  template <class Widget = QWidget>
  Widget& find(const std::string& name) const {
    return present(dynamic_cast<Widget*>(window.findChild<QWidget*>(toQt(name))), name);
  }
  template <class Widget = QWidget>
  Widget& usable(const std::string& name) const {
    auto& widget = find<Widget>(name);
    return present(widget.isVisible() && widget.isEnabled() ? &widget : nullptr, "usable " + name);
  }
  ui::InteractiveChart& plot() const { return usable<ui::InteractiveChart>(chart); }
  QPoint pixel(double x, double y) const { return plot().frame().toPixel(x, y).toPoint(); }
  QPoint pixel(double x) const { return pixel(x, plot().figure().y.limits.at(0.5)); }

  std::string chart = "Plot";
  OffscreenApplication application;
  ui::MainWindow window;
};

ui::Launch launchOf(const Table& table, const std::string& kernel, const std::string& noise) {
  const Model model{parseKernel(kernel), noise.empty() ? Parameter() : parseNoise(noise)};
  ui::Launch launch;
  launch.path = "table.csv";
  launch.read = [=](const ProgressObserver&) { return Project{table, {}, model, {{"mode", "slice"}}}; };
  if (ui::hasEveryValue(model)) launch.optimiser = {Optimiser::none};
  return launch;
}

Driver::Driver(const ui::Launch& launch) : parts_(std::make_unique<Parts>(launch)) {}

Driver::Driver(const Table& table, const std::string& kernel, const std::string& noise)
    : Driver(launchOf(table, kernel, noise)) {
  settle();
}

Driver::~Driver() = default;

ui::Session& Driver::session() const { return parts_->window.session(); }

ui::Files& Driver::files() const { return parts_->window.files(); }

ui::Lab& Driver::lab() const { return parts_->window.lab(); }

void Driver::waitUntil(const std::function<bool()>& condition) const {
  constexpr double kHungSeconds = 200;
  QTimer heartbeat(&parts_->window);
  heartbeat.start(2);
  for (const Stopwatch stopwatch; !condition(); QApplication::processEvents(QEventLoop::WaitForMoreEvents)) {
    if (stopwatch.seconds() > kHungSeconds) throw std::runtime_error("The window never got there");
  }
}

void Driver::settle() const {
  waitUntil([this] { return parts_->window.isSettled(); });
  for (int round = 0; round < 4; ++round) QApplication::processEvents();
}

void Driver::click(const std::string& name) const {
  QWidget& button = parts_->usable(name);
  QTest::mouseClick(&button, Qt::LeftButton, {}, {8, button.height() / 2});
}

void Driver::choose(const std::string& name, const std::string& item) const {
  auto& box = parts_->usable<QComboBox>(name);
  const int index = box.findText(toQt(item));
  present(index < 0 ? nullptr : &box, item).showPopup();
  box.view()->setCurrentIndex(box.model()->index(index, 0));
  QTest::keyClick(box.view(), Qt::Key_Enter);
}

void Driver::tick(const std::string& list, const std::string& item) const {
  auto& items = parts_->usable<QListWidget>(list);
  items.setCurrentItem(&present(items.findItems(toQt(item), Qt::MatchExactly).value(0), item));
  QTest::keyClick(&items, Qt::Key_Space);
}

void Driver::type(const std::string& name, const std::string& text) const {
  QWidget& box = parts_->usable(name);
  QTest::keyClick(&box, Qt::Key_A, Qt::ControlModifier);
  QTest::keyClicks(&box, toQt(text));
  QTest::keyClick(&box, Qt::Key_Return);
}

void Driver::startTyping(const std::string& name, const std::string& text) const {
  QWidget& box = parts_->usable(name);
  parts_->window.activateWindow();
  box.setFocus();
  waitUntil([&] { return box.hasFocus(); });
  QTest::keyClick(&box, Qt::Key_A, Qt::ControlModifier);
  QTest::keyClicks(&box, toQt(text));
}

void Driver::slide(const std::string& name, double share) const {
  auto& slider = parts_->usable<QSlider>(name);
  slider.setSliderPosition(qRound(share * slider.maximum()));
}

void Driver::trigger(const std::string& menuItem) const {
  const QList<QAction*> actions = parts_->window.findChildren<QAction*>();
  const auto found = std::ranges::find(
      actions, toQt(menuItem), [](QAction* action) { return action->text().remove('&').remove("…"); });
  present(found != actions.end() && (*found)->isEnabled() ? *found : nullptr, menuItem).trigger();
}

void Driver::drop(const std::string& path) const {
  QMimeData data;
  data.setUrls({QUrl::fromLocalFile(toQt(path))});
  QDragEnterEvent enter({}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QDropEvent drop({}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(&parts_->window, &enter);
  if (enter.isAccepted()) QApplication::sendEvent(&parts_->window, &drop);
}

void Driver::paste(const std::string& text) const {
  QApplication::clipboard()->setText(toQt(text));
  trigger("Paste Table");
}

void Driver::close() const { parts_->window.close(); }

void Driver::aimAt(const std::string& chart) const { parts_->chart = chart; }

void Driver::press(const std::string& keys) const {
  const QKeyCombination combination = QKeySequence(toQt(keys))[0];
  QTest::keyClick(&parts_->plot(), combination.key(), combination.keyboardModifiers());
}

void Driver::boxPlot(ui::Limits across, ui::Limits up) const {
  const QPoint end = parts_->pixel(across.high, up.high);
  QTest::mousePress(&parts_->plot(), Qt::RightButton, {}, parts_->pixel(across.low, up.low));
  QTest::mouseMove(&parts_->plot(), end);
  QTest::mouseRelease(&parts_->plot(), Qt::RightButton, {}, end);
}

std::string Driver::readoutAt(double x, double y) const {
  const QPointF at = parts_->plot().frame().toPixel(x, y);
  QMouseEvent event(QEvent::MouseMove, at, at, Qt::NoButton, {}, {});
  QApplication::sendEvent(&parts_->plot(), &event);
  return parts_->plot().readoutText();
}

void Driver::openTab(const std::string& tabs, int index) const {
  parts_->usable<QTabWidget>(tabs).setCurrentIndex(index);
}

void Driver::selectRow(const std::string& table, int row) const {
  parts_->usable<QTableWidget>(table).selectRow(row);
}

void Driver::saveScreenshot(const std::string& path) const {
  QWidget* dialog = QApplication::activeModalWidget();
  writeFile(path, ui::toPng((dialog != nullptr ? dialog : &parts_->window)->grab().toImage()));
}

void Driver::clickPlot(double x, double y) const {
  QTest::mouseClick(&parts_->plot(), Qt::LeftButton, {}, parts_->pixel(x, y));
}

void Driver::scrollPlot(double x, int notches) const {
  QWheelEvent event(parts_->pixel(x), {}, {}, {0, notches * QWheelEvent::DefaultDeltasPerStep}, {}, {},
                    Qt::NoScrollPhase, false);
  QApplication::sendEvent(&parts_->plot(), &event);
}

void Driver::dragPlot(double from, double to) const {
  const QPoint end = parts_->pixel(to);
  QTest::mousePress(&parts_->plot(), Qt::LeftButton, {}, parts_->pixel(from));
  QTest::mouseMove(&parts_->plot(), end);
  QTest::mouseRelease(&parts_->plot(), Qt::LeftButton, {}, end);
}

bool Driver::hasDialog() const {
  return std::ranges::any_of(parts_->window.findChildren<QDialog*>(), &QDialog::isVisible);
}

void Driver::giveDialogPath(const std::string& path) const {
  auto& dialog = present(qobject_cast<QFileDialog*>(QApplication::activeModalWidget()), "file dialog");
  dialog.findChild<QLineEdit*>("fileNameEdit")->setText(toQt(path));
  static_cast<QDialog&>(dialog).accept();
}

void Driver::answerDialog(const std::string& button) const {
  const std::map<std::string, QMessageBox::StandardButton> buttons{
      {"Save", QMessageBox::Save}, {"Discard", QMessageBox::Discard}, {"Cancel", QMessageBox::Cancel}};
  auto& prompt = present(qobject_cast<QMessageBox*>(QApplication::activeModalWidget()), "prompt");
  QTest::mouseClick(prompt.button(buttons.at(button)), Qt::LeftButton);
}

bool Driver::isOpen() const { return parts_->window.isVisible(); }

std::string Driver::title() const { return parts_->window.windowHandle()->title().toStdString(); }

bool Driver::isShown(const std::string& name) const { return parts_->find(name).isVisible(); }

bool Driver::isUsable(const std::string& name) const {
  const auto* widget = parts_->window.findChild<QWidget*>(toQt(name));
  return widget != nullptr && widget->isVisible() && widget->isEnabled();
}

int Driver::heightOf(const std::string& name) const { return parts_->usable(name).height(); }

std::string Driver::text(const std::string& name) const {
  const QWidget& widget = parts_->find(name);
  if (const auto* label = qobject_cast<const QLabel*>(&widget))
    return asRead(label->text(), label->textFormat());
  for (const char* property : {"plainText", "currentText", "text"}) {
    if (const QVariant value = widget.property(property); value.isValid())
      return value.toString().toStdString();
  }
  throw std::runtime_error(name + " has no text");
}

std::string Driver::toolTip(const std::string& name) const {
  return asRead(parts_->find(name).toolTip(), Qt::AutoText);
}

std::string Driver::cell(const std::string& table, int row, int column) const {
  return present(parts_->usable<QTableWidget>(table).item(row, column), "such cell").text().toStdString();
}

int Driver::cursorPosition(const std::string& name) const {
  return parts_->find<QPlainTextEdit>(name).textCursor().position();
}

std::string Driver::clipboard() { return QApplication::clipboard()->text().toStdString(); }

const ui::Figure& Driver::figure(const std::string& name) const {
  return parts_->find<ui::Chart>(name).figure();
}

const ui::Layer& Driver::layer(const std::string& name) const {
  return present(
      hasLayer(name) ? &*std::ranges::find(figure(parts_->chart).layers, name, &ui::Layer::name) : nullptr,
      name);
}

bool Driver::hasLayer(const std::string& name) const {
  return std::ranges::contains(figure(parts_->chart).layers, name, &ui::Layer::name);
}

int Driver::lightnessAt(double x, double y) const {
  return parts_->plot().grab().toImage().pixelColor(parts_->pixel(x, y)).lightness();
}

}  // namespace gpscope::test
