#include "backends/energy.hpp"

#include <fstream>

#include "gp/benchmark.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

namespace gpscope::test {
namespace {

struct Powercap {
  void set(const std::string& zone, const std::string& name, const std::string& microjoules) const {
    std::filesystem::create_directories(root / zone);
    std::ofstream(root / zone / "name") << name << '\n';
    std::ofstream(root / zone / "energy_uj") << microjoules << '\n';
    std::ofstream(root / zone / "max_energy_range_uj") << "100000000\n";
  }

  ScratchFolder folder;
  std::filesystem::path root = folder.path("powercap");
};

TEST_CASE_METHOD(Powercap, "The packages' energy is added up, also across a counter's end") {
  const auto setAll = [&](const std::string& first, const std::string& second) {
    set("intel-rapl:0", "package-0", first);
    set("intel-rapl:0:0", "core", first);
    set("intel-rapl-mmio:0", "package-0", first);
    set("intel-rapl:1", "package-1", second);
  };
  setAll("1000000", "99000000");
  EnergyMeter meter(processorCounters(root));
  meter.start();
  CHECK(!meter.joulesEach(1));
  setAll("6000000", "2000000");
  CHECK(meter.joulesEach(2) == (5 + 3) / 2);
}

TEST_CASE_METHOD(Powercap, "Energy that cannot be read stays empty") {
  CHECK(processorCounters(root).empty());
  set("intel-rapl:0", "package-0", "5");
  set("intel-rapl:1", "package-1", "");
  EnergyMeter meter(processorCounters(root));
  meter.start();
  CHECK(!meter.canMeasure());
  CHECK(!meter.joulesEach(1));
}

TEST_CASE("A card's energy is that of a plausible power", "[.cuda]") {
  Random random(1);
  Regressor regressor(runOptions());
  Monitor monitor;
  const BenchmarkCase data{random.normalMatrix(4000, 8), Matrix(4000, 1, 1), {}, benchmarkKernel(8)};
  const Timing timing = measure(regressor, data, Workload::gradient, {}, monitor, Energy::measured);
  const double watts = timing.joules.value() / std::ranges::min(timing.seconds);
  CHECK((watts > 20 && watts < 1500));
}

}  // namespace
}  // namespace gpscope::test
