#pragma once

#include "ui/pages/page_widget.hpp"
#include "ui/state/lab.hpp"

class QCheckBox;
class QLabel;
class QPushButton;
class QSlider;
class QTableWidget;
class QTimer;

namespace gpscope::ui {

class InteractiveChart;

/// The latest fit's tasks: over time, on the tile matrix, and summed by kind.
class TimelinePage : public PageWidget {
 public:
  TimelinePage(Session& session, Lab& lab);

  Sheet sheet() const override;

 private:
  void layOut();
  void connectControls();
  void zoom(std::optional<Limits> range);
  void setReplaying(bool isOn);
  /// Of the replay, from the trace's start; absent once it is at the end.
  std::optional<double> moment() const;

  void refresh() override;
  void resizeEvent(QResizeEvent* event) override;
  void showTimeline();
  void showTiles();
  void showProfile();

  Session& session_;
  Lab& lab_;
  TraceLog shown_;  // a copy, so that it can be held still
  std::vector<Index> criticalPath_;
  std::optional<Limits> range_;
  std::optional<Index> selected_;

  QCheckBox* follow_;
  QCheckBox* showsPath_;
  QPushButton* replay_;
  QSlider* position_;
  QPushButton* reset_;
  QTimer* player_;
  InteractiveChart* timeline_;
  InteractiveChart* tiles_;
  QTableWidget* profile_;
  QLabel* summary_;
};

}  // namespace gpscope::ui
