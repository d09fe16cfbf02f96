#pragma once

#include "ui/pages/page_widget.hpp"
#include "ui/state/session.hpp"

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QTableWidget;

namespace gpscope::ui {

class ChartGrid;
struct Gestures;

/// The main plot, the choice of what it shows, and the table of suggested points.
class PlotPage : public PageWidget {
 public:
  explicit PlotPage(Session& session);

  /// Makes the range `factor` times as wide.
  void zoom(double factor);
  void resetView();

  Sheet sheet() const override;

 private:
  void layOut();
  void connectControls();
  void edit(const std::function<void(ViewSettings&)>& change);
  const CurveChoice& shownChoice() const { return shownResults_.choiceToShow(shownView_); }
  Gestures gesturesFor(Index chart);
  void chooseRange(std::optional<Limits> range, std::optional<Limits> height);
  void takeTypedRange();
  void movePoint(Index variable, double value);
  void copyNextPoints() const;

  void refresh() override;
  void showAxes(const Prepared& data);
  void showRange(Mode mode);
  void showControls(const Prepared& data, const ViewSettings& view);
  void showNextPoints(const NextPoints& next);

  Session& session_;
  Results shownResults_;
  ViewSettings shownView_;

  QComboBox* mode_;
  QComboBox* axis_;
  QComboBox* secondAxis_;
  QComboBox* component_;
  QComboBox* samples_;
  QPushButton* redraw_;
  QComboBox* goal_;
  ChartGrid* charts_;
  QWidget* range_;
  QLineEdit* from_;
  QLineEdit* to_;
  QLabel* rangeError_;
  QLabel* hint_;
  QPushButton* restore_;
  QPushButton* reset_;
  QWidget* nextPoints_;
  QTableWidget* table_;
  QPushButton* copy_;
};

}  // namespace gpscope::ui
