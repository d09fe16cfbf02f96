#pragma once

#include <QWidget>

#include "ui/plot/figure.hpp"
#include "ui/state/lab.hpp"

class QComboBox;
class QLabel;
class QSpinBox;

namespace gpscope::ui {

class InteractiveChart;

/// Where a fit runs and how it went: the run settings, the timeline, and the optimiser's loss.
class RunPanel : public QWidget {
 public:
  RunPanel(Session& session, Lab& lab);

  /// Shows the tasks that have finished since the last call.
  void poll();
  /// Without its plots, it is only a row of settings.
  void setPlotsShown(bool areShown);
  /// The plots that are shown, for export.
  std::vector<Figure> figures() const;

 private:
  void resizeEvent(QResizeEvent* event) override;
  void connectSettings();
  void showDevices();
  void showTimeline();
  void edit(const std::function<void(RunOptions&)>& change);
  void refresh();

  Session& session_;
  Lab& lab_;
  std::optional<std::uint64_t> shownTrace_;
  std::vector<DeviceChoice> devices_;
  std::optional<RunOptions> shownRun_;
  std::shared_ptr<const Progress> shownProgress_;

  QComboBox* solver_;
  QComboBox* device_;
  QSpinBox* tiles_;
  QSpinBox* threads_;
  QSpinBox* streams_;
  QComboBox* arithmetic_;
  QWidget* gpuSettings_;
  QLabel* reason_;
  QLabel* whyNoGpu_;
  QWidget* plots_;
  InteractiveChart* timeline_;
  InteractiveChart* loss_;
};

}  // namespace gpscope::ui
