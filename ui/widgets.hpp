#pragma once

#include <QString>
#include <QWheelEvent>
#include <span>
#include <string>
#include <string_view>

#include "ui/state/worker.hpp"

class QCheckBox;
class QComboBox;
class QHBoxLayout;
class QImage;
class QLabel;
class QProgressBar;
class QPushButton;
class QSpinBox;
class QTableWidget;

// Small pieces that the panels share. Qt takes text that looks like HTML for HTML; these never do.

namespace gpscope::ui {

inline QString toQt(std::string_view text) { return QString::fromUtf8(QByteArrayView(text)); }
QStringList toQt(std::span<const std::string> texts);

/// Runs callbacks in the receiver's thread, and drops them once it is gone.
Post postTo(QObject* receiver);

std::string toPng(const QImage& image);

/// Wraps, and can be selected and copied.
QLabel* plainLabel(const QString& name = {});
QLabel* heading(const QString& text);
/// For a message beside its cause. It is hidden while it has none.
QLabel* errorLabel(const QString& name);
void showError(QLabel* label, std::string_view message);

QString plainToolTip(std::string_view text);

QPushButton* button(const QString& text, const QString& toolTip);

QCheckBox* checkBox(const QString& text, const QString& toolTip);

/// Its width does not follow its longest item, which may be the user's text.
QComboBox* comboBox(const QString& name, const QString& toolTip, int characters = 12);
/// Touches the items only if they differ, so that an open list stays open.
void showChoices(QComboBox* box, const QStringList& items, int current);

/// It reports a value once it has been typed in full.
QSpinBox* spinBox(const QString& name, const QString& toolTip, int least, int most);

/// 0 stands for "auto".
QSpinBox* countBox(const QString& name, const QString& toolTip, int most);

QTableWidget* readOnlyTable(const QString& name);
void makeReadOnly(QTableWidget* table);
void fillTable(QTableWidget* table, const QStringList& headings, const QList<QStringList>& rows);
void fitHeightToRows(QTableWidget* table);

QProgressBar* progressBar(const QString& name);
void showProgress(QProgressBar* bar, double share, bool isVisible);

/// Missing-value codes are typed with semicolons between them.
std::vector<std::string> codesIn(const QString& text);
QString joinedCodes(const std::vector<std::string>& codes);

/// Side by side. A null widget is a gap that takes the spare room.
QHBoxLayout* inRow(std::initializer_list<QWidget*> widgets);

/// Gives a widget the name that tests find it by, and the words that people and screen readers get.
template <class Widget>
Widget* named(Widget* widget, const QString& name, const QString& toolTip = {}) {
  widget->setObjectName(name);
  widget->setToolTip(toolTip);
  widget->setAccessibleName(name);
  return widget;
}

/// A control that lets the wheel scroll its panel, instead of changing the model by accident.
template <class Control>
class WithoutWheel : public Control {
 public:
  using Control::Control;

 protected:
  void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

/// Records `value` as shown, and returns whether that is news.
template <class Value>
bool changes(Value& shown, const std::type_identity_t<Value>& value) {
  if (shown == value) return false;
  shown = value;
  return true;
}

}  // namespace gpscope::ui
