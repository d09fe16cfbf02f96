#include "ui/panels/model_panel.hpp"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "covariance/parser.hpp"
#include "ui/panels/parameter_list.hpp"
#include "ui/widgets.hpp"

namespace gpscope::ui {
namespace {

constexpr int kMostAdamSteps = 100'000;

QString kernelHelp() {
  std::vector<std::string> terms;
  for (const TermTraits& term : allTerms()) terms.emplace_back(term.name);
  return plainToolTip("Combine " + listOf(terms) +
                      " with + and *, and press Enter. Values that are left out are fitted. For example:\n"
                      "rbf + rbf * periodic(period=fixed(365.25))");
}

/// As opposed to a moment spent in a menu or in another window.
bool isLeftForGood(const QEvent& event) {
  if (event.type() != QEvent::FocusOut) return false;
  const Qt::FocusReason reason = static_cast<const QFocusEvent&>(event).reason();
  return reason != Qt::ActiveWindowFocusReason && reason != Qt::PopupFocusReason &&
         reason != Qt::MenuBarFocusReason;
}

}  // namespace

ModelPanel::ModelPanel(Session& session)
    : session_(session),
      preset_(comboBox("Preset", "A kernel to start from. Choosing one fits it.")),
      kernel_(named(new QPlainTextEdit, "Kernel", kernelHelp())),
      kernelError_(errorLabel("Kernel error")),
      mean_(comboBox("Prior mean", "What the model predicts far from the data")),
      optimiser_(
          comboBox("Optimiser", "L-BFGS tries several starts. Adam goes on from the values shown.", 6)),
      adamOptions_(new QWidget),
      steps_(spinBox("Steps", "How many steps Adam takes", 1, kMostAdamSteps)),
      rate_(named(new QLineEdit, "Rate", "Adam's learning rate")),
      rateError_(errorLabel("Rate error")),
      fit_(button("Fit", "Find the likeliest values for what is not locked (Ctrl+R)")) {
  for (const Preset& preset : kPresets) preset_->addItem(toQt(preset.name));
  preset_->setPlaceholderText("Custom");
  mean_->addItems({"the targets' average", "zero"});
  optimiser_->addItems({"L-BFGS", "Adam"});
  kernel_->setTabChangesFocus(true);
  kernel_->installEventFilter(this);
  layOut();
  connectControls();
  session.watch([this] { refresh(); });
}

void ModelPanel::fitOrStop() {
  if (session_.activity() == Session::Activity::optimising) return session_.stop();
  fit_->setFocus();  // a number box hands in its value as it loses focus
  if (isEnabled() && takeKernelText() && takeOptimiser()) session_.optimise();
}

bool ModelPanel::eventFilter(QObject* /*watched*/, QEvent* event) {
  // Fit takes the text itself, and would otherwise find a fit to stop.
  if (isLeftForGood(*event) && !fit_->hasFocus() && !signalsBlocked()) takeKernelText();
  const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
  if (key != Qt::Key_Return && key != Qt::Key_Enter) return false;
  takeKernelText();
  return true;
}

void ModelPanel::layOut() {
  adamOptions_->setLayout(inRow({new QLabel("Steps"), steps_, new QLabel("Rate"), rate_}));
  adamOptions_->layout()->setContentsMargins({});
  adamOptions_->hide();
  auto* form = new QFormLayout(this);
  form->setContentsMargins({});
  form->addRow(inRow({heading("Model"), nullptr, optimiser_, fit_}));
  form->addRow(adamOptions_);
  form->addRow(rateError_);
  form->addRow("Kernel", preset_);
  form->addRow(kernel_);
  form->addRow(kernelError_);
  form->addRow("Prior mean", mean_);
  form->addRow(new ParameterList(session_, mean_));
}

void ModelPanel::connectControls() {
  // An error is about the text that caused it.
  connect(kernel_, &QPlainTextEdit::textChanged, this, [this] { showError(kernelError_, {}); });
  connect(preset_, &QComboBox::activated, this, &ModelPanel::choosePreset);
  connect(mean_, &QComboBox::activated, this, [this](int index) {
    Model model = session_.model();
    if (changes(model.mean, static_cast<PriorMean>(index))) session_.setModel(std::move(model));
  });
  connect(optimiser_, &QComboBox::activated, this, &ModelPanel::takeOptimiser);
  connect(steps_, &QSpinBox::valueChanged, this, &ModelPanel::takeOptimiser);
  connect(rate_, &QLineEdit::editingFinished, this, &ModelPanel::takeOptimiser);
  connect(fit_, &QPushButton::clicked, this, &ModelPanel::fitOrStop);
}

void ModelPanel::choosePreset(int index) {
  Model model = withoutFreeValues(session_.model(), Lengths::drop);
  model.kernel = parseKernel(kPresets.at(index).kernel);
  kernel_->document()->setModified(false);
  session_.setModel(std::move(model));
}

bool ModelPanel::takeKernelText() {
  if (!kernel_->document()->isModified()) return true;
  try {
    Model model = session_.model();
    model.kernel = parseEdited(kernel_->toPlainText().toStdString(), model.kernel);
    if (const auto& data = session_.currentResults().data)
      model = bindToInputs(std::move(model), data->dataset);
    if (!hasEveryValue(model) && !model.noise.fixed) model.noise.value.reset();
    kernel_->document()->setModified(false);
    shownKernel_.clear();
    session_.setModel(std::move(model));
    return true;
  } catch (const InputError& error) {
    showFault(error.what());
    return false;
  }
}

bool ModelPanel::takeOptimiser() {
  OptimiserOptions options = session_.optimiser();
  options.method = static_cast<Optimiser>(optimiser_->currentIndex());
  options.steps = steps_->value();
  const std::optional<double> rate = parseNumber(trim(rate_->text().toStdString()));
  if (rate > 0.0) options.rate = *rate;
  const bool isUsable = rate > 0.0 || options.method != Optimiser::adam;
  showError(rateError_, isUsable ? "" : "The rate must be a positive number.");
  session_.setOptimiser(options);
  return isUsable;
}

// The parser's caret would not line up under wrapped text, so the cursor takes its place.
void ModelPanel::showFault(const std::string& message) {
  showError(kernelError_, message.substr(0, message.find('\n')));
  if (!message.ends_with('^')) return;
  const auto column =
      static_cast<int>(message.size() - message.rfind('\n') - std::string_view("\n  ^").size());
  QTextCursor cursor = kernel_->textCursor();
  cursor.movePosition(QTextCursor::Start);
  cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::MoveAnchor, column);
  kernel_->setTextCursor(cursor);
}

void ModelPanel::refresh() {
  const Model& model = session_.model();
  const bool isBeingTyped = kernel_->hasFocus() && kernel_->document()->isModified();
  // Rejected text is replaced after any other edit, even one that leaves the kernel as it was.
  if (changes(shownVersion_, std::pair(session_.edits(), session_.document().origin))) shownKernel_.clear();
  if (!isBeingTyped && changes(shownKernel_, toString(model.kernel, kShownDigits)))
    kernel_->setPlainText(toQt(shownKernel_));
  // By the parameters and not by the text, or the sliders below would jump as digits come and go.
  const int lines = std::clamp(static_cast<int>(parameterIds(model.kernel).size()) / 2 + 1, 2, 4);
  kernel_->setFixedHeight(lines * (fontMetrics().lineSpacing() + 1) + 12);
  preset_->setCurrentIndex(static_cast<int>(presetOf(model.kernel).value_or(-1)));
  mean_->setCurrentIndex(static_cast<int>(model.mean));

  const OptimiserOptions& options = session_.optimiser();
  const QSignalBlocker blocker(steps_);
  optimiser_->setCurrentIndex(static_cast<int>(options.method));
  adamOptions_->setVisible(options.method == Optimiser::adam);
  if (steps_->value() != options.steps) steps_->setValue(static_cast<int>(options.steps));
  if (changes(shownRate_, options.rate)) rate_->setText(toQt(toString(Parameter{options.rate})));
  fit_->setText(session_.activity() == Session::Activity::optimising ? "Stop" : "Fit");
}

}  // namespace gpscope::ui
