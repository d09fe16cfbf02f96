#pragma once

#include <QDialog>

#include "ui/plot/rendering.hpp"
#include "ui/state/files.hpp"

class QComboBox;
class QLabel;
class QSpinBox;

namespace gpscope::ui {

/// Asks which figure to export, in what format and at what size, with a preview; and then for the file.
class ExportDialog : public QDialog {
 public:
  /// `others` can be chosen singly, as can each figure of the page. The options are updated for the next
  /// time.
  ExportDialog(const Sheet& page, const std::vector<Figure>& others, ImageOptions& options, Files& files,
               QWidget* parent);

  void accept() override;

 private:
  void takeOptions();

  std::vector<Sheet> sheets_;
  ImageOptions& options_;
  Files& files_;
  QComboBox* figure_;
  QComboBox* format_;
  QSpinBox* width_;
  QSpinBox* height_;
  QSpinBox* resolution_;
  QLabel* preview_;
};

}  // namespace gpscope::ui
