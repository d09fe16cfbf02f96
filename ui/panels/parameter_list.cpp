#include "ui/panels/parameter_list.hpp"

#include <QAbstractButton>
#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QSlider>

#include "core/errors.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace gpscope::ui {
namespace {

constexpr int kSliderSteps = 1000;
/// Wherever a value is, its slider can take it this many times further.
constexpr double kLeastTravel = 2;

/// A padlock, drawn in the palette's colours.
class LockButton : public QAbstractButton {
 public:
  LockButton() {
    setCheckable(true);
    setFixedSize(20, 20);
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    const QColor colour =
        hasFocus() ? palette().highlight().color() : faintText(palette(), isChecked() ? 0.9F : 0.4F);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colour, 1.4));
    painter.drawArc(QRectF(isChecked() ? 6 : 11, 3.5, 6, 10), 0, 180 * 16);
    painter.setBrush(isChecked() ? QBrush(colour) : Qt::NoBrush);
    painter.drawRoundedRect(QRectF(4.5, 9.5, 9, 6), 1, 1);
  }
};

}  // namespace

ParameterList::ParameterList(Session& session, QWidget* previous) : session_(session), previous_(previous) {
  (new QVBoxLayout(this))->setContentsMargins({});
  session.watch([this] { refresh(); });
}

void ParameterList::refresh() {
  const std::optional<Model> model = session_.boundModel();
  setEnabled(model && hasEveryValue(*model));
  if (!model) return;
  const std::vector<ParameterInfo> described = describeParameters(*model, *session_.results().data);
  std::vector<std::string> labels(described.size());
  std::ranges::transform(described, labels.begin(),
                         [](const ParameterInfo& info) { return info.name + info.label; });
  if (changes(shownLabels_, labels)) rebuild(described);

  const std::vector<Parameter> parameters = parametersOf(*model);
  for (std::size_t i = 0; i < rows_.size(); ++i) showValue(rows_[i], parameters[i], described[i].sliderRange);
}

void ParameterList::rebuild(const std::vector<ParameterInfo>& parameters) {
  rows_.clear();
  delete body_;
  body_ = new QWidget;
  auto* grid = new QGridLayout(body_);
  grid->setContentsMargins({});
  grid->setVerticalSpacing(2);
  grid->setHorizontalSpacing(4);
  grid->setColumnStretch(1, 1);
  QFont italic;
  italic.setItalic(true);
  std::string group;
  for (const ParameterInfo& info : parameters) {
    if (changes(group, info.group)) {
      auto* title = new QLabel(toQt(group));
      title->setFont(italic);
      grid->addWidget(title, grid->rowCount(), 0, 1, -1);
    }
    rows_.push_back(addRow(*grid, info));
    connectRow(std::ssize(rows_) - 1);
  }
  layout()->addWidget(body_);
  QWidget* last = previous_;
  for (const Row& row : rows_) {
    for (QWidget* next : std::initializer_list<QWidget*>{row.slider, row.box, row.lock})
      setTabOrder(std::exchange(last, next), next);
  }
}

ParameterList::Row ParameterList::addRow(QGridLayout& grid, const ParameterInfo& info) {
  const QString name = toQt(info.name);
  const QString help = plainToolTip(info.name + "\n" + info.help);
  const int em = fontMetrics().horizontalAdvance('0');
  QLabel* label = named(plainLabel(), name + " label", help);
  label->setWordWrap(false);
  label->setIndent(em);
  label->setText(fontMetrics().elidedText(toQt(info.label), Qt::ElideMiddle, 17 * em));
  label->setMinimumWidth(label->sizeHint().width());
  const Row row{named(new WithoutWheel<QSlider>(Qt::Horizontal), name + " slider", help),
                named(new QLineEdit, name, help),
                named(new LockButton, name + " lock", "A locked value is left alone by Fit"),
                errorLabel(name + " error"), info.sliderRange};
  row.slider->setRange(0, kSliderSteps);
  row.slider->setPageStep(kSliderSteps / 20);
  row.box->setFixedWidth(11 * em);

  const int line = grid.rowCount();
  int column = 0;
  for (QWidget* widget : std::initializer_list<QWidget*>{label, row.slider, row.box, row.lock}) {
    grid.addWidget(widget, line, column++);
  }
  grid.addWidget(row.error, line + 1, 0, 1, -1);
  return row;
}

void ParameterList::connectRow(Index index) {
  const Row& row = rows_[index];
  connect(row.slider, &QSlider::valueChanged, this, [this, index](int position) {
    const double value = rows_[index].range.at(static_cast<double>(position) / kSliderSteps);
    edit(index, [&](Parameter& parameter) { parameter.value = value; });
  });
  connect(row.box, &QLineEdit::editingFinished, this, [this, index] { takeText(index); });
  connect(row.lock, &QAbstractButton::clicked, this, [this, index](bool locked) {
    edit(index, [&](Parameter& parameter) { parameter.fixed = locked; });
  });
}

void ParameterList::showValue(Row& row, const Parameter& parameter, Interval usualRange) {
  if (changes(row.shown, parameter)) {
    row.box->setText(toQt(toString(Parameter{parameter.value}, kShownDigits)));
    row.lock->setChecked(parameter.fixed);
    showError(row.error, {});
  }
  // The scale stays put under a hand that is dragging.
  if (row.slider->isSliderDown()) return;
  const double value = parameter.value > 0.0 ? *parameter.value : usualRange.low;
  row.range = {std::min(usualRange.low, value / kLeastTravel),
               std::max(usualRange.high, value * kLeastTravel)};
  const QSignalBlocker blocker(row.slider);
  row.slider->setValue(
      qRound(kSliderSteps * std::log(value / row.range.low) / std::log(row.range.high / row.range.low)));
}

void ParameterList::takeText(Index index) {
  // The box shows a rounded value, which must not replace the exact one unless it was edited.
  if (index >= std::ssize(rows_) || !rows_[index].box->isModified() || !isEnabled()) return;
  const Row& row = rows_[index];
  row.box->setModified(false);
  showError(row.error, {});
  try {
    session_.setModel(withValue(*session_.boundModel(), index, row.box->text().toStdString()));
  } catch (const InputError& error) {
    showError(row.error, error.what());
  }
}

void ParameterList::edit(Index index, const std::function<void(Parameter&)>& change) {
  Model model = *session_.boundModel();
  change(*parametersOf(model)[index]);
  session_.setModel(std::move(model));
}

}  // namespace gpscope::ui
