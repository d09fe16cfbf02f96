#include <fmt/core.h>

#include "tests/ui/examples.hpp"

namespace gpscope::test {
namespace {

struct ImportFixture {
  void drop(const std::string& text) const {
    window.drop(folder.write("in.csv", text));
    window.settle();
  }
  void choose(const std::string& name, const std::string& item) const {
    window.choose(name, item);
    window.settle();
  }
  void click(const std::string& name) const {
    window.click(name);
    window.settle();
  }

  ScratchFolder folder;
  Driver window{waveTable(), kKernel, kNoise};
};

TEST_CASE_METHOD(ImportFixture, "A clean table opens with no dialog, from a file or pasted") {
  std::string text = toCsv(waveTable(70).columns);
  if (GENERATE(false, true)) {
    std::ranges::replace(text, ',', '\t');
    std::ranges::replace(text, '.', ',');
    window.paste(text);
    window.settle();
  } else {
    drop(text);
  }
  CHECK_FALSE(window.hasDialog());
  CHECK_THAT(window.text("Status"), mentions("70 rows"));
  CHECK(waveError(window) < 0.08);
}

TEST_CASE_METHOD(ImportFixture, "The dialog asks for the date order, and previews the answer") {
  drop("day,y\n01/02/2024,1\n02/02/2024,3\n03/02/2024,2\n04/02/2024,5\n");
  CHECK_THAT(window.text("Import problem"), mentions("could be 2024-02-01 or 2024-01-02"));
  CHECK_THROWS(window.click("Open"));
  CHECK(window.text("Separator") == "comma (found)");
  choose("Date order", "mdy");
  CHECK(window.cell("Preview", 3, 0) == "2024-04-02");
  click("Open");
  CHECK(window.layer("Data").x.back() == daysOf("2024-04-02"));

  window.trigger("Import Settings");
  choose("Date order", "dmy");
  click("Open");
  CHECK(window.layer("Data").x.back() == daysOf("2024-02-04"));
}

TEST_CASE_METHOD(ImportFixture, "Bad rows are listed, and a suspected code goes with one click") {
  drop(toCsv(waveTable().columns) + "0.31,lost\n0.32,-200\n0.33,-200\n");
  CHECK_THAT(window.text("Findings"), mentions("Line 62: column 2 (y): \"lost\""));
  click("Take -200 as missing");
  CHECK(window.cell("Columns", 1, 4) == "3");
  if (GENERATE(true, false)) {
    choose("Bad rows", "skip");
  } else {
    window.type("Missing codes", "-200; lost");
    window.settle();
  }
  CHECK_THAT(window.text("Import summary"), mentions("60 rows with every value"));
  click("Open");
  CHECK_THAT(window.text("Notes"), mentions("3 rows without a target"));
  CHECK(waveError(window) < 0.08);
}

TEST_CASE_METHOD(ImportFixture, "Types and roles are open to change, and categories are plotted by name") {
  std::string text = "y,batch,note\n";
  for (int row = 0; row < 30; ++row)
    text += fmt::format("{},{},n{}\n", (row % 3 == 1 ? 5 : 0) + 0.01 * row, 10 * (row % 3), row);
  drop(text);
  window.trigger("Import Settings");
  window.settle();
  choose("y role", "target");
  choose("batch role", "input");
  choose("batch type", "text");
  click("Open");
  CHECK(window.figure().x.categories == std::vector<std::string>{"0", "10", "20"});
  const Values& mean = window.layer("Mean").y;
  CHECK_THAT(mean[mean.size() / 2], WithinAbs(5.145, 0.02));
}

TEST_CASE_METHOD(ImportFixture, "A sheet is chosen in the dialog") {
  window.drop("tests/fixtures/runs.xlsx");
  window.settle();
  CHECK(window.text("Sheet") == "Runs (found)");
  choose("Sheet", "Other");
  CHECK(window.cell("Preview", 1, 0) == "8");
}

TEST_CASE_METHOD(ImportFixture, "A file that cannot be read can be tried with other settings") {
  drop("# 1,1,2\n# 2,2,5\n# 3,4,3\n");
  click("Import settings…");
  choose("Comments", "none");
  click("Open");
  CHECK(window.layer("Data").y == Values{2, 5, 3});
  CHECK(window.files().hasUnsavedWork());
}

TEST_CASE_METHOD(ImportFixture, "A reading or a dialog that is cancelled leaves the window as it was") {
  if (GENERATE(false, true)) {
    drop("x,y\n1,2\n2,oops\n3,4\n");
    click("Cancel import");
  } else {
    window.drop(folder.write("in.csv", toCsv(waveTable(500).columns)));
    window.trigger("Cancel");
    window.settle();
  }
  CHECK_FALSE(window.hasDialog());
  CHECK(Expected(waveTable()).errorOf(window.layer("Mean")) < 1e-9);
}

}  // namespace
}  // namespace gpscope::test
