#include "ui/export_dialog.hpp"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>
#include <utility>

#include "core/errors.hpp"
#include "core/output_file.hpp"
#include "ui/file_dialogs.hpp"
#include "ui/widgets.hpp"

namespace gpscope::ui {
namespace {

QSpinBox* measureBox(const QString& name, const QString& unit, Limits limits, double value) {
  QSpinBox* box = spinBox(name, {}, qRound(limits.low), qRound(limits.high));
  box->setSuffix(unit);
  box->setValue(qRound(value));
  return box;
}

/// The extension of `path` takes precedence over `options.format`.
void exportSheet(const Sheet& sheet, ImageOptions options, const std::string& path, Files& files) {
  options.format = findImageFormat(getExtension(path)).value_or(options.format);
  try {
    files.exportFile(path, kImageFormatNames.at(std::to_underlying(options.format)),
                     [bytes = render(sheet, options)] { return bytes; });
  } catch (const InputError&) {
    files.fail(std::current_exception());
  }
}

}  // namespace

ExportDialog::ExportDialog(const Sheet& page, const std::vector<Figure>& others, ImageOptions& options,
                           Files& files, QWidget* parent)
    : QDialog(parent),
      options_(options),
      files_(files),
      figure_(comboBox("Figure", {}, 18)),
      format_(comboBox("Format", "PDF and SVG stay sharp at any size")),
      width_(measureBox("Width", " mm", kImageMillimetres, options.widthMm)),
      height_(measureBox("Height", " mm", kImageMillimetres, options.heightMm)),
      resolution_(measureBox("Resolution", " dpi", kImageDotsPerInch, options.dotsPerInch)),
      preview_(new QLabel) {
  setWindowTitle("Export a plot");
  setAttribute(Qt::WA_DeleteOnClose);
  if (page.figures.size() > 1) {
    sheets_.push_back(page);
    figure_->addItem("All of this page");
  }
  for (const std::vector<Figure>* figures : {&page.figures, &others}) {
    for (const Figure& figure : *figures) {
      sheets_.push_back({{figure}});
      figure_->addItem(toQt(figure.name));
    }
  }
  for (const std::string_view name : kImageFormatNames) format_->addItem(toQt(name).toUpper());
  format_->setCurrentIndex(static_cast<int>(options.format));
  preview_->setFixedSize(620, 420);
  preview_->setAlignment(Qt::AlignCenter);
  QPushButton* save = named(button("Save…", {}), "Save plot");
  QPushButton* cancel = named(button("Cancel", {}), "Cancel export");
  save->setDefault(true);

  auto* form = new QFormLayout;
  for (QWidget* field : std::initializer_list<QWidget*>{figure_, format_, width_, height_, resolution_})
    form->addRow(field->objectName(), field);
  auto* side = new QVBoxLayout;
  side->addLayout(form, 1);
  side->addLayout(inRow({nullptr, cancel, save}));
  auto* row = new QHBoxLayout(this);
  row->addWidget(preview_);
  row->addLayout(side);
  for (const QComboBox* box : {figure_, format_})
    connect(box, &QComboBox::activated, this, &ExportDialog::takeOptions);
  for (const QSpinBox* box : {width_, height_, resolution_})
    connect(box, &QSpinBox::valueChanged, this, &ExportDialog::takeOptions);
  connect(save, &QPushButton::clicked, this, &ExportDialog::accept);
  connect(cancel, &QPushButton::clicked, this, &ExportDialog::reject);
  takeOptions();
}

void ExportDialog::accept() {
  QDialog::accept();
  const auto save = [&files = files_, sheet = sheets_.at(figure_->currentIndex()), options = options_](
                        const std::string& path) { exportSheet(sheet, options, path, files); };
  askForFileToWrite(parentWidget(), {format_->currentText() + " files", format_->currentText().toLower()},
                    files_.path(), save);
}

void ExportDialog::takeOptions() {
  options_ = {static_cast<ImageFormat>(format_->currentIndex()), static_cast<double>(width_->value()),
              static_cast<double>(height_->value()), static_cast<double>(resolution_->value())};
  resolution_->setEnabled(options_.format == ImageFormat::png);
  const double dotsPerMm =
      std::min(preview_->width() / options_.widthMm, preview_->height() / options_.heightMm);
  const std::string png = ui::render(
      sheets_.at(figure_->currentIndex()),
      {ImageFormat::png, options_.widthMm, options_.heightMm, 25.4 * dotsPerMm * devicePixelRatio()});
  QImage image = QImage::fromData(QByteArrayView(png));
  image.setDevicePixelRatio(devicePixelRatio());
  preview_->setPixmap(QPixmap::fromImage(image));
}

}  // namespace gpscope::ui
