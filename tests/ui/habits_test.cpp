#include <nlohmann/json.hpp>
#include <sstream>

#include "app/program.hpp"
#include "core/files.hpp"
#include "tests/ui/examples.hpp"

namespace gpscope::test {
namespace {

namespace fs = std::filesystem;

struct Habits {
  ui::Launch launch() const {
    ui::Launch remembering = launchOf(waveTable(), kKernel, kNoise);
    remembering.stateFolder = state.path();
    return remembering;
  }
  /// What the shell makes of a command's words.
  Arguments wordsOf(const std::string& command) const {
    const std::string script = folder.write("words.sh", "gpscope() { printf '%s\\n' \"$@\"; }\n" + command);
    const std::string line = "sh " + script + " >" + folder.path("words");
    const int status = std::system(line.c_str());  // NOLINT(*-command-processor, *-mt-unsafe)
    REQUIRE(status == 0);
    Arguments words;
    std::istringstream lines(readFile(folder.path("words")));
    for (std::string word; std::getline(lines, word);) words.push_back(word);
    return words;
  }

  ScratchFolder folder;
  ScratchFolder state;
};

TEST_CASE_METHOD(Habits, "A copied command repeats the fit, whatever the names hold") {
  Table table = twoInputTable();
  table.columns[1].name = "it's $(x), \"y\"";
  const Driver window(waveTable(), kKernel, kNoise);
  window.drop(folder.write("my data;.csv", toCsv(table.columns)));
  window.settle();
  window.tick("Inputs", "x1");
  window.settle();
  window.session().toggleRow(4);
  window.settle();
  window.trigger("Copy as Command");
  Arguments words = wordsOf(Driver::clipboard());
  words.emplace_back("--json");
  const nlohmann::json json = Program(folder, words).wait().json();
  CHECK(json["rows"] == 59);
  CHECK_THAT(json["log_marginal_likelihood"].get<double>(), WithinAbs(numberIn(window.text("Status")), 1e-3));
}

TEST_CASE_METHOD(Habits, "What has been typed is saved, even without Enter") {
  const Driver window(waveTable(), kKernel, kNoise);
  GENERATE(false, true) ? window.startTyping("rbf.length", "0.3")
                        : window.startTyping("Kernel", "rbf(variance=1, length=0.3)");
  window.trigger("Save");
  window.giveDialogPath(folder.path("typed.gpscope"));
  window.settle();
  CHECK(loadProject(folder.path("typed.gpscope")).model.kernel.terms[0].lengths[0].value == 0.3);
}

TEST_CASE_METHOD(Habits, "Recent files, the theme and the docks are remembered") {
  const std::string path = folder.write("a&b.csv", toCsv(waveTable(70).columns));
  {
    const Driver window(launch());
    window.drop(path);
    window.settle();
    window.trigger("Dark");
    window.trigger("Run");
    window.trigger("History");
    window.close();
  }
  const Driver window(launch());
  window.settle();
  CHECK(window.lightnessAt(0.15, -1) < 80);
  CHECK_FALSE(window.isShown("Run"));
  window.trigger("Reset Layout");
  CHECK(window.isShown("Run"));
  window.trigger(folder.path("ab.csv"));  // the driver drops ampersands
  window.waitUntil([&] { return window.files().path() == path; });
  window.settle();
  CHECK(window.layer("Data").x.size() == 70);
}

TEST_CASE_METHOD(Habits, "Unsaved work is offered again after a crash, and not after a clean end") {
  const auto copies = [&] {
    std::vector<fs::path> found;
    for (const auto& entry : fs::directory_iterator(state.path("recovery"))) {
      if (entry.path().extension() == ".gpscope") found.push_back(entry.path());
    }
    return found;
  };
  {
    const Driver window(launch());
    window.settle();
    window.type("noise", "0.25");
    window.waitUntil([&] { return !copies().empty(); });
    fs::copy_file(copies()[0], folder.path("left.gpscope"));
  }
  CHECK(copies().empty());
  fs::copy_file(folder.path("left.gpscope"), state.path("recovery/left.gpscope"));
  const Driver window(launch());
  window.settle();
  window.click("Recover");
  window.settle();
  CHECK(window.text("noise") == "0.25");
  CHECK(window.files().hasUnsavedWork());
  CHECK_FALSE(window.isShown("Recovery offer"));
}

TEST_CASE_METHOD(Habits, "A trace is exported with no overlap in a lane") {
  const Driver window(waveTable(300), kKernel, kNoise);
  window.type("Tiles", "12");
  window.settle();
  window.trigger("Export Trace");
  window.giveDialogPath(folder.path("trace.json"));
  window.settle();
  const nlohmann::json entries = nlohmann::json::parse(readFile(folder.path("trace.json")))["traceEvents"];
  CHECK(entries.size() > 200);
  std::map<int, double> freeAt;
  for (const nlohmann::json& entry : entries) {
    if (entry["ph"] != "X") continue;
    REQUIRE(entry["ts"] >=
            std::exchange(freeAt[entry["tid"]], entry["ts"].get<double>() + entry["dur"].get<double>()));
  }
}

TEST_CASE_METHOD(Habits, "gpscope plot draws every figure without a display, and text stays text") {
  Table table = twoInputTable();
  table.columns[2].name = "<y> & z";
  folder.write("m.gpscope",
               serialise({table, {}, {boundKernel("rbf(variance=1, length=[3, 0.1])", 2), {0.01}}}));
  const auto plot = [&](const std::string& out, Arguments more) {
    more.insert(more.begin(), {"plot", "m.gpscope", "--out", out});
    const Exit exit = Program(folder, more).wait();
    return exit.status == 0 ? readFile(folder.path(out)) : exit.err;
  };
  for (const auto& [figure, text] : std::map<std::string, std::string>{{"slice", ">&lt;y&gt; &amp; z<"},
                                                                       {"map", ">sd of &lt;y"},
                                                                       {"profiler", "marked point"},
                                                                       {"diagnostics", "relevance"},
                                                                       {"calibration", "targets inside"},
                                                                       {"timeline", "% idle"},
                                                                       {"tiles", "tile row"}}) {
    CHECK_THAT(plot("f.svg", {"--figure", figure}),
               mentions(text) && (mentions("width=\"179.9") || mentions("width=\"180")));
  }
  CHECK_THAT(plot("f.svg", {"--along", "x2", "--to", "3", "--at", "x1=4"}),
             mentions(">2.5<") && mentions("x1 = 4."));
  CHECK(plot("f.png", {"--width", "127", "--dpi", "100"}).substr(16, 4) == std::string("\0\0\x01\xF4", 4));
  CHECK_THAT(plot("f.jpg", {}), mentions(".png, .svg or .pdf"));
  CHECK_THAT(plot("f.pdf", {"--along", "depth"}), mentions("no column \"depth\""));
}

}  // namespace
}  // namespace gpscope::test
