#include "core/files.hpp"
#include "tests/ui/examples.hpp"

namespace gpscope::test {
namespace {

struct ExportFixture {
  void exportTo(const std::string& menuItem, const std::string& name) const {
    window.trigger(menuItem);
    window.giveDialogPath(directory.path(name));
    window.settle();
  }

  void exportPlot(const std::string& format, const std::string& name) const {
    window.trigger("Export Plot");
    window.choose("Format", format);
    window.click("Save plot");
    window.giveDialogPath(directory.path(name));
    window.settle();
  }

  ScratchFolder directory;
  Driver window{waveTable(), std::string(kKernel) + " + linear(variance=1)", kNoise};
};

}  // namespace

TEST_CASE_METHOD(ExportFixture, "A component is exported under its own headers") {
  window.choose("Component", "linear");
  window.settle();
  exportTo("Export Predictions", "part.csv");
  CHECK(readFile(directory.path("part.csv")).starts_with("x1,mean(linear),sd(linear)\n"));
}

TEST_CASE_METHOD(ExportFixture, "An export has the format that its name says, or is refused") {
  exportPlot("PDF", "figure.png");
  CHECK(readFile(directory.path("figure.png")).starts_with("\x89PNG"));
  exportPlot("PDF", "figure.jpg");
  CHECK_THAT(window.text("Banner"), mentions("ends in .jpg"));
  exportTo("Export Predictions", "table.xlsx");
  CHECK_THAT(window.text("Banner"), mentions("ends in .xlsx"));
  CHECK(directory.names() == std::vector<std::string>{"figure.png"});
}

TEST_CASE_METHOD(ExportFixture, "An export does not replace the data, also after the project is saved") {
  const std::string content = toCsv(waveTable().columns);
  const std::string path = directory.write("data.csv", content);
  window.drop(path);
  window.settle();
  exportTo("Save", "model.gpscope");
  window.files().exportFile(path, "csv", [] { return "replaced"; });
  window.settle();
  CHECK_THAT(window.text("Banner"), mentions("would be overwritten"));
  CHECK(readFile(path) == content);
}

}  // namespace gpscope::test
