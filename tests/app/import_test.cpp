#include <cstdlib>
#include <nlohmann/json.hpp>

#include "app/program.hpp"
#include "core/files.hpp"
#include "support/catch.hpp"

namespace gpscope::test {
namespace {

constexpr auto kClean =
    "day,Größe,y\n2024-02-01,1200.5,1.5\n2024-02-02,900,2.25\n2024-02-05,1500,0.5\n2024-03-01,2000.25,3\n";
constexpr auto kGerman =
    "Versuch 7;;\r\nday;Gr\xF6\xDF"
    "e;y\r\n01.02.2024;1.200,5;1,5\r\n02.02.2024;900;2,25\r\n05.02.2024;1.500;0,5\r\n01.03.2024;2.000,25;"
    "3\r\n;;\r\n";

struct Files : ScratchFolder {
  Files() {
    write("clean.csv", kClean);
    write("german.csv", kGerman);
  }
  Exit run(const Arguments& arguments) const { return Program(*this, arguments).wait(); }
};

}  // namespace

TEST_CASE_METHOD(Files, "inspect gives the columns, the settings and what is wrong") {
  const nlohmann::json json = run({"inspect", "german.csv", "--json"}).json();
  CHECK(json["rows"] == 4);
  CHECK(json["columns"][0]["type"] == "date");
  CHECK(json["columns"][1]["name"] == "Größe");
  CHECK(json["columns"][1]["min"] == 900);
  CHECK(json["columns"][1]["max"] == 2000.25);
  CHECK(json["settings"]["decimal"] == "comma");
  CHECK_THAT(json["problem"], mentions("--date-order"));
  write("bad.csv", "a,b\n1,2\n2,x\n3,4\n");
  CHECK_THAT(run({"inspect", "bad.csv"}).out, mentions("Line 3: column 2 (b)"));
}

TEST_CASE_METHOD(Files,
                 "Import options are saved, and predict reads its points in the same way or as they are") {
  const Exit asked = run({"fit", "german.csv"});
  CHECK(asked.status == 2);
  CHECK_THAT(asked.err, mentions("--date-order dmy"));
  const nlohmann::json fitted = run({"fit", "german.csv", "--date-order", "dmy", "--skip", "1", "--separator",
                                     ";", "--save", "m.gpscope", "--json"})
                                    .json();
  CHECK(fitted["kernel"] == run({"fit", "clean.csv", "--json"}).json()["kernel"]);

  write("points.csv", "Punkte;\nday;Größe\n05.02.2024;1.500\n");
  const Table same = run({"predict", "m.gpscope", "points.csv"}).table();
  const Table plain = run({"predict", "m.gpscope", "clean.csv"}).table();
  CHECK(same.columns[0].format(same.columns[0].values.at(0)) == "2024-02-05");
  CHECK(valuesOf(same, "Größe").at(0) == 1500);
  REQUIRE(plain.rowCount() == 4);
  CHECK_THAT(valuesOf(same, "mean").at(0), WithinRel(valuesOf(plain, "mean")[2], 1e-9));
}

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread reads the environment
TEST_CASE_METHOD(Files, "A German locale changes neither a fit nor what is written") {
  const auto outputs = [&] {
    const nlohmann::json fitted =
        run({"fit", "german.csv", "--date-order", "dmy", "--save", "m.gpscope", "--json"}).json();
    // Qt adopts the locale, and so does the C library along with it.
    REQUIRE(run({"plot", "m.gpscope", "--figure", "profiler", "--out", "f.svg"}).status == 0);
    return fitted["kernel"].dump() + run({"predict", "m.gpscope", "clean.csv"}).out + readFile(path("f.svg"));
  };
  const std::string usual = outputs();
  const std::string command = "localedef -i de_DE -f UTF-8 " + path("de_DE.UTF-8");
  const int status = std::system(command.c_str());  // NOLINT(*-command-processor)
  REQUIRE(status == 0);
  setenv("LOCPATH", path().c_str(), 1);
  setenv("LC_ALL", "de_DE.UTF-8", 1);
  const std::string german = outputs();
  for (const char* name : {"LOCPATH", "LC_ALL"}) unsetenv(name);
  CHECK(german == usual);
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace gpscope::test
