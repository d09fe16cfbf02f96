#include <malloc.h>

#include <array>

#include "tests/ui/examples.hpp"

namespace gpscope::test {
namespace {

/// A restless user, who seldom waits for a result.
class Soak {
 public:
  explicit Soak(std::uint64_t seed) : random_(seed) {
    for (const Index rows : {40, 90, 260}) {
      const std::string name = std::to_string(rows) + ".csv";
      files_.push_back(folder_.write(name, toCsv(waveTable(rows, static_cast<double>(rows) / 10).columns)));
    }
    window_.waitUntil([&] { return !window_.lab().devices().empty(); });
    for (const DeviceInfo& device : window_.lab().devices())
      devices_.push_back(device.id.isGpu() ? device.id.name() + ", " + device.name : "cpu");
  }

  void act(Index actions) {
    constexpr std::array kActions{&Soak::editKernel, &Soak::slide,  &Soak::slide,     &Soak::excludeRow,
                                  &Soak::fit,        &Soak::cancel, &Soak::load,      &Soak::undo,
                                  &Soak::undo,       &Soak::redo,   &Soak::changeRun, &Soak::look};
    for (Index done = 0; done < actions; ++done) {
      (this->*pick(kActions))();
      const double pause = random_.below(2) == 0 ? 0 : random_.logUniform(1e-3, 0.05);
      const Stopwatch stopwatch;
      window_.waitUntil([&] { return stopwatch.seconds() >= pause; });
      if (random_.below(10) == 0) checkNothingIsStale();
    }
  }

  /// With the first file freshly opened, so that the window has no reason to hold more than before.
  double megabytesInUse() {
    open(files_.front());
    window_.settle();
    const auto heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6;
  }

 private:
  template <class Choices>
  Choices::value_type pick(const Choices& choices) {
    return choices[random_.below(std::ssize(choices))];
  }

  void editKernel() {
    window_.type("Kernel",
                 pick(std::array{kKernel, "matern52", "matern32(variance=2, length=0.3)", "rq + linear"}));
  }
  void slide() {
    if (window_.isUsable("noise slider")) window_.slide("noise slider", random_.uniform(0.5, 0.9));
  }
  void excludeRow() { window_.session().toggleRow(random_.below(40)); }
  void fit() { window_.trigger("Fit or Stop"); }
  void cancel() { window_.trigger("Cancel"); }
  void load() { open(pick(files_)); }
  void undo() {
    if (window_.session().undoStack().canUndo()) window_.trigger("Undo");
  }
  void redo() {
    if (window_.session().undoStack().canRedo()) window_.trigger("Redo");
  }
  void changeRun() {
    window_.choose("Device", pick(devices_));
    window_.type(pick(std::array{"Tiles", "Threads"}), std::to_string(1 + random_.below(4)));
  }
  void look() {
    window_.trigger(pick(
        std::array{"Plot", "Diagnostics", "Likelihood", "History", "Timeline", "Zoom In", "Reset View"}));
  }

  void open(const std::string& path) {
    window_.drop(path);
    if (window_.hasDialog()) window_.answerDialog("Discard");
  }

  /// The plot must show the textbook's mean for the rows and the model that the document now has.
  void checkNothingIsStale() {
    window_.trigger("Plot");
    window_.settle();
    window_.session().resume();
    window_.settle();
    REQUIRE_FALSE(window_.isShown("Banner"));
    const ui::Document& document = window_.session().document();
    std::vector<Index> rows = sequence(document.table->rowCount());
    std::erase_if(rows, [&](Index row) { return std::ranges::contains(document.data.excludedRows, row); });
    const Table kept = tableOf(
        {select(document.table->columns[0].values, rows), select(document.table->columns[1].values, rows)});
    const Expected expected(kept, toString(document.model.kernel), document.model.noise.value.value());
    REQUIRE(expected.errorOf(window_.layer("Mean")) < 1e-7);
    REQUIRE(window_.layer("Data").x.size() == rows.size());
  }

  Random random_;
  ScratchFolder folder_;
  std::vector<std::string> files_;
  std::vector<std::string> devices_{"auto"};
  Driver window_{waveTable(), kKernel, kNoise};
};

TEST_CASE("Random actions never leave a stale result") { Soak(1).act(150); }

TEST_CASE("Nor do 2,000 of them, which also report the heap", "[.soak]") {
  Soak soak(2);
  for (int round = 0; round < 8; ++round) {
    soak.act(250);
    WARN("Heap in use: " << soak.megabytesInUse() << " MB");
  }
}

}  // namespace
}  // namespace gpscope::test
