#pragma once

#include "ui/pages/page_widget.hpp"
#include "ui/state/session.hpp"

class QCheckBox;
class QComboBox;

namespace gpscope::ui {

class InteractiveChart;

/// The likelihood over any two hyperparameters. A click sets them.
class LikelihoodPage : public PageWidget {
 public:
  explicit LikelihoodPage(Session& session);

  Sheet sheet() const override;

 private:
  void chooseParameter(std::size_t axis, Index parameter);
  void edit(const std::function<void(LandscapeChoice&)>& change);
  void moveModel(double across, double up);
  void refresh() override;

  Session& session_;
  std::optional<std::shared_ptr<const Landscape>> shown_;
  std::array<QComboBox*, 2> parameters_;
  QCheckBox* allRows_;
  InteractiveChart* chart_;
};

}  // namespace gpscope::ui
