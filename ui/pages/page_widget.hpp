#pragma once

#include <QWidget>

#include "ui/plot/figure.hpp"

namespace gpscope::ui {

/// One tab of the window. It does no work while it is hidden.
class PageWidget : public QWidget {
 public:
  /// What it shows, for export.
  virtual Sheet sheet() const = 0;

  void refreshIfShown() {
    if (isVisible()) refresh();
  }

 protected:
  virtual void refresh() = 0;
  void showEvent(QShowEvent* /*event*/) override { refresh(); }
};

}  // namespace gpscope::ui
