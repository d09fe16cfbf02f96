#include "ui/widgets.hpp"

#include <QBoxLayout>
#include <QBuffer>
#include <QCheckBox>
#include <QComboBox>
#include <QCoreApplication>
#include <QHeaderView>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollBar>
#include <QSpinBox>
#include <QTableWidget>
#include <deque>
#include <mutex>

namespace gpscope::ui {
namespace {

/// Callbacks change threads under a lock of our own, which ThreadSanitizer can see. Qt's is hidden from it.
class Mailbox : public QObject {
 public:
  using QObject::QObject;

  void post(Callback callback) {
    const std::scoped_lock lock(mutex_);
    letters_.push_back(std::move(callback));
    QCoreApplication::postEvent(this, new QEvent(QEvent::User));
  }

 private:
  void customEvent(QEvent* /*event*/) override { take()(); }

  Callback take() {
    const std::scoped_lock lock(mutex_);
    Callback callback = std::move(letters_.front());
    letters_.pop_front();
    return callback;
  }

  std::mutex mutex_;
  std::deque<Callback> letters_;
};

}  // namespace

QStringList toQt(std::span<const std::string> texts) {
  QStringList list;
  for (const std::string& text : texts) list.push_back(toQt(text));
  return list;
}

Post postTo(QObject* receiver) {
  return [mailbox = new Mailbox(receiver)](Callback callback) { mailbox->post(std::move(callback)); };
}

std::string toPng(const QImage& image) {
  QBuffer buffer;
  image.save(&buffer, "PNG");
  return buffer.data().toStdString();
}

QLabel* plainLabel(const QString& name) {
  auto* label = new QLabel;
  label->setObjectName(name);
  label->setTextFormat(Qt::PlainText);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label->setWordWrap(true);
  label->setMinimumWidth(1);  // or one long word would widen the window
  return label;
}

QLabel* heading(const QString& text) {
  auto* label = new QLabel(text);
  QFont bold;
  bold.setBold(true);
  label->setFont(bold);
  return label;
}

QLabel* errorLabel(const QString& name) {
  QLabel* label = plainLabel(name);
  // A style sheet would keep the text's colour when the theme changes.
  QPalette tinted;
  tinted.setColor(QPalette::Window, QColor(213, 94, 0, 70));
  label->setPalette(tinted);
  label->setAutoFillBackground(true);
  label->setMargin(4);
  label->hide();
  return label;
}

void showError(QLabel* label, std::string_view message) {
  label->setText(toQt(message));
  label->setVisible(!message.empty());
}

QString plainToolTip(std::string_view text) {
  return "<p>" + toQt(text).toHtmlEscaped().replace('\n', "<br>") + "</p>";
}

QPushButton* button(const QString& text, const QString& toolTip) {
  return named(new QPushButton(text), text, toolTip);
}

QCheckBox* checkBox(const QString& text, const QString& toolTip) {
  return named(new QCheckBox(text), text, toolTip);
}

QComboBox* comboBox(const QString& name, const QString& toolTip, int characters) {
  QComboBox* box = named(new WithoutWheel<QComboBox>, name, toolTip);
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMinimumContentsLength(characters);
  return box;
}

QSpinBox* spinBox(const QString& name, const QString& toolTip, int least, int most) {
  QSpinBox* box = named(new WithoutWheel<QSpinBox>, name, toolTip);
  box->setRange(least, most);
  box->setKeyboardTracking(false);
  return box;
}

std::vector<std::string> codesIn(const QString& text) {
  std::vector<std::string> codes;
  for (const QString& code : text.split(';')) {
    if (!code.trimmed().isEmpty()) codes.push_back(code.trimmed().toStdString());
  }
  return codes;
}

QString joinedCodes(const std::vector<std::string>& codes) { return toQt(codes).join("; "); }

QHBoxLayout* inRow(std::initializer_list<QWidget*> widgets) {
  auto* row = new QHBoxLayout;
  for (QWidget* widget : widgets) widget != nullptr ? row->addWidget(widget) : row->addStretch(1);
  return row;
}

QSpinBox* countBox(const QString& name, const QString& toolTip, int most) {
  QSpinBox* box = spinBox(name, toolTip, 0, most);
  box->setSpecialValueText("auto");
  return box;
}

QTableWidget* readOnlyTable(const QString& name) {
  auto* table = named(new QTableWidget, name);
  makeReadOnly(table);
  return table;
}

void makeReadOnly(QTableWidget* table) {
  table->setTabKeyNavigation(false);
  table->setWordWrap(false);
  table->setEditTriggers(QTableWidget::NoEditTriggers);
  table->setShowGrid(false);
  table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
  table->setHorizontalScrollMode(QTableWidget::ScrollPerPixel);
  table->verticalHeader()->setMinimumSectionSize(1);
  table->verticalHeader()->setDefaultSectionSize(table->fontMetrics().height() + 4);
  table->verticalHeader()->hide();
}

void fillTable(QTableWidget* table, const QStringList& headings, const QList<QStringList>& rows) {
  table->setRowCount(rows.size());
  table->setColumnCount(headings.size());
  table->setHorizontalHeaderLabels(headings);
  for (int row = 0; row < rows.size(); ++row) {
    for (int i = 0; i < headings.size(); ++i) table->setItem(row, i, new QTableWidgetItem(rows[row][i]));
  }
  QHeaderView* header = table->horizontalHeader();
  for (int i = 0; i < headings.size(); ++i) {
    table->resizeColumnToContents(i);
    header->resizeSection(i, header->sectionSize(i) + table->fontMetrics().height() / 2);
  }
}

void fitHeightToRows(QTableWidget* table) {
  table->setFixedHeight(table->horizontalHeader()->sizeHint().height() + table->verticalHeader()->length() +
                        2 * table->frameWidth() + table->horizontalScrollBar()->sizeHint().height());
}

QProgressBar* progressBar(const QString& name) {
  auto* bar = named(new QProgressBar, name);
  bar->setRange(0, 1000);
  bar->setTextVisible(false);
  bar->setFixedSize(140, bar->fontMetrics().height());
  bar->hide();
  return bar;
}

void showProgress(QProgressBar* bar, double share, bool isVisible) {
  bar->setValue(qRound(share * bar->maximum()));
  bar->setVisible(isVisible);
}

void showChoices(QComboBox* box, const QStringList& items, int current) {
  QStringList shown;
  for (int i = 0; i < box->count(); ++i) shown.push_back(box->itemText(i));
  if (shown != items) {
    box->clear();
    box->addItems(items);
  }
  if (box->currentIndex() != current) box->setCurrentIndex(current);
}

}  // namespace gpscope::ui
