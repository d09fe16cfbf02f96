#pragma once

#include <QTableWidget>

#include "ui/state/importer.hpp"

namespace gpscope::ui {

/// A line for each column of a draft: its type and its role, both open to change, and what it costs.
class ColumnList : public QTableWidget {
 public:
  static constexpr Index kMostShown = 200;

  explicit ColumnList(Importer& importer);

  void showDraft(const Draft& draft);

 private:
  void addControls(int row);
  void chooseType(int row, ColumnType type);
  void chooseRole(int row, ColumnRole role);

  Importer& importer_;
};

}  // namespace gpscope::ui
