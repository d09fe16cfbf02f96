#include <numeric>

#include "core/files.hpp"
#include "tests/ui/examples.hpp"
#include "ui/state/lab.hpp"

namespace gpscope::test {
namespace {

/// twoInputTable(), with the label 1 where x2 is over a half, and otherwise 0.
Table halvesTable() {
  Table table = twoInputTable();
  table.columns[2].values = mapped(table.columns[1].values, [](double x) { return x > 0.5 ? 1.0 : 0.0; });
  return table;
}

TEST_CASE(
    "Ticking Classes gives a confusion matrix, decision regions, and the rows at the border as least "
    "certain") {
  const Driver window(halvesTable(), "rbf");
  window.click("Classes");
  window.trigger("Diagnostics");
  window.settle();
  const ui::Layer& cells = window.figure("Confusion matrix").layers.front();
  CHECK(std::reduce(cells.values.begin(), cells.values.end()) == 60);
  CHECK(cells.values.front() >= 29);
  const ui::Layer& lower = window.figure("Decision regions").layers.front();
  CHECK_THAT(std::ranges::max(lower.upper), WithinAbs(0.5, 0.03));
  CHECK_THAT(numberIn(window.cell("Least certain rows", 0, 0)), WithinAbs(30.5, 1));
  CHECK(!window.figure("Reliability").layers.empty());
}

TEST_CASE("A further target leaves the inputs, and choosing it swaps the two") {
  const Driver window(twoInputTable(), "rbf");
  window.click("More options");
  window.tick("More targets", "x1");
  window.settle();
  CHECK(window.session().results().data->dataset.targetNames == std::vector<std::string>{"y", "x1"});
  CHECK(window.session().results().data->dataset.inputs.size() == 1);
  window.tick("More targets", "x2");  // the last input stays one
  window.settle();
  CHECK(window.session().document().data.inputs == std::vector<std::string>{"x2"});
  window.choose("Target", "x1");
  window.settle();
  CHECK(window.session().results().data->dataset.targetNames == std::vector<std::string>{"x1", "y"});
}

TEST_CASE("The baselines are scored, drawn, traced and exported, and a divergence is not drawn") {
  const ScratchFolder folder;
  const Driver window(waveTable(100), "rbf");
  window.trigger("Baselines");
  window.type("Epochs", "500");
  window.click("Train all");
  window.settle();
  const auto rowOf = [&](const std::string& model) {
    int row = 0;
    while (window.cell("Standings", row, 0) != model) ++row;
    return row;
  };
  CHECK(numberIn(window.cell("Standings", rowOf("Gaussian process"), 2)) < 0.15);
  CHECK(numberIn(window.cell("Standings", rowOf("Linear regression"), 2)) > 0.5);
  CHECK(window.figure("Training").layers.front().x.back() == 500);
  window.click("Export baselines");
  window.giveDialogPath(folder.path("scores.csv"));
  window.settle();
  CHECK_THAT(readFile(folder.path("scores.csv")), mentions("\nmlp,"));
  window.trigger("Timeline");
  CHECK(numberIn(window.cell("Profile", 1, 1)) >= 5 * 500);

  window.trigger("Baselines");
  window.type("Baseline rate", "1e6");
  window.click("Train all");
  window.settle();
  CHECK_THAT(window.cell("Standings", rowOf("Neural network"), 6), mentions("diverged"));
  CHECK(window.figure("Training").layers.empty());
}

}  // namespace
}  // namespace gpscope::test
