#include <nlohmann/json.hpp>

#include "app/program.hpp"
#include "core/files.hpp"
#include "core/random.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

namespace gpscope::test {
namespace {

using Json = nlohmann::json;

/// ring.csv has points that are inside or outside a circle, and their distance from its centre.
struct Ring {
  Ring() {
    Random random(1);
    std::string text = "a,b,radius,side\n";
    for (int row = 0; row < 250; ++row) {
      const double a = random.uniform(-1, 1);
      const double b = random.uniform(-1, 1);
      text += std::to_string(a) + "," + std::to_string(b) + "," +
              std::to_string(std::hypot(a, b) + 0.02 * random.normal()) +
              (std::hypot(a, b) < 0.8 ? ",=in\n" : ",out\n");
    }
    folder.write("ring.csv", text);
    folder.write("new.csv", "a,b\n0,0.1\n,0\n0.9,-0.9\n");
  }

  Exit run(Arguments arguments) const {
    arguments.insert(arguments.end(), {"--device", deviceUnderTest()});
    return Program(folder, arguments).wait();
  }

  ScratchFolder folder;
};

TEST_CASE_METHOD(Ring, "compare finds that a line cannot draw a circle, and a network and the GP can",
                 "[model]") {
  const Json classes =
      run({"compare", "ring.csv", "--classify", "--x", "a,b", "--json", "--out", "scores.csv"}).json();
  CHECK(classes["test_rows"] == 50);
  for (std::size_t i = 0; const std::string name : {"gp", "softmax", "mlp"}) {
    const Json& model = classes["models"][i++];
    CHECK(model["name"] == name);
    CHECK(model["seconds"] > 0);
    CHECK((name == "softmax" ? model["test"]["accuracy"] < 0.7 : model["test"]["accuracy"] > 0.9));
  }
  CHECK(readFile(folder.path("scores.csv")).starts_with("model,device,accuracy,rmse,nll,"));

  const Json amounts = run({"compare", "ring.csv", "--json"}).json()["models"];
  CHECK(amounts[1]["name"] == "linear");
  CHECK_THAT(amounts[1]["test"]["rmse"].get<double>(),
             WithinAbs(0.285, 0.06));  // the deviation of a square's radii
  for (const int flexible : {0, 2}) CHECK(amounts[flexible]["test"]["rmse"] < 0.035);
}

TEST_CASE_METHOD(Ring, "compare reports a divergence beside the other results, or alone as a failure") {
  const Json models = run({"compare", "ring.csv", "--rate", "1000", "--json"}).json()["models"];
  CHECK(models[0]["test"]["rmse"] < 0.035);
  CHECK(models[2]["test"].is_null());
  CHECK_THAT(models[2]["failure"].get<std::string>(), mentions("diverged"));
  CHECK(run({"compare", "ring.csv", "--rate", "1000", "--models", "mlp"}).status == 1);
}

TEST_CASE_METHOD(Ring, "compare passes on what fit would have said") {
  const Json report =
      run({"compare", "ring.csv", "--models", "gp", "--solver", "state-space", "--json"}).json();
  CHECK(report["models"][0]["solver"] == "dense");
  CHECK_THAT(report["notes"].dump(), mentions("took over"));
}

TEST_CASE_METHOD(Ring, "A saved classifier predicts labels, with probabilities that add up", "[model]") {
  const Json fit =
      run({"fit", "ring.csv", "--classify", "--x", "a,b", "--loo", "--save", "m.gpscope", "--json"}).json();
  CHECK(fit["classes"] == Json{"=in", "out"});
  CHECK(fit["loo"]["accuracy"] > 0.93);
  const Json columns = run({"predict", "m.gpscope", "new.csv", "--json"}).json()["columns"];
  CHECK(columns["class"] == Json{"=in", nullptr, "out"});
  CHECK(columns["probability(out)"][2] > 0.95);
  CHECK_THAT(columns["probability(out)"][0].get<double>() + columns["probability(=in)"][0].get<double>(),
             WithinAbs(1, 1e-12));
  CHECK_THAT(run({"predict", "m.gpscope", "new.csv", "--mean-only"}).out,
             mentions("a,b,class\n0,0.1,'=in\n"));

  CHECK(!run({"fit", "m.gpscope", "--y", "radius", "--json"}).json().contains("classes"));

  folder.write("other.csv", "a,b,side\n0,0,edge\n");
  CHECK_THAT(run({"fit", "m.gpscope", "--test", "other.csv"}).err,
             mentions("line 2") && mentions("\"edge\""));
}

TEST_CASE_METHOD(Ring, "Classes are scored in folds, and the rows nearest the circle are the least certain") {
  const Json fit = run({"fit", "ring.csv", "--classify", "--x", "a,b", "--folds", "5", "--holdout", "0.2",
                        "--residuals", "rows.csv", "--json"})
                       .json();
  CHECK(fit["folds"]["rows"] == 200);
  CHECK(fit["folds"]["accuracy"] > 0.9);
  CHECK(fit["folds"]["nll"] < 0.25);
  CHECK(readFile(folder.path("rows.csv")).starts_with("row,held_out,actual,class,confidence\n"));
  const Table ring = parseTable(readFile(folder.path("ring.csv")));
  const Table rows = parseTable(readFile(folder.path("rows.csv")));
  REQUIRE(rows.rowCount() == 250);
  CHECK(std::ranges::count(rows.columns[1].values, 1) == 50);
  for (Index line = 0; line < 250; ++line) {
    const auto row = static_cast<Index>(rows.columns[0].values[line]) - 1;
    const double radius = std::hypot(ring.columns[0].values[row], ring.columns[1].values[row]);
    const auto isOut = [&](Index column) {
      return rows.columns[column].format(rows.columns[column].values[line]) == "out";
    };
    CHECK(isOut(2) == (radius > 0.8));
    if (isOut(3) != isOut(2) || rows.columns[4].values[line] < 0.7) CHECK_THAT(radius, WithinAbs(0.8, 0.15));
  }
}

TEST_CASE_METHOD(Ring, "Labels that are numbers are written as numbers") {
  folder.write("signs.csv", "a,b,sign\n0,0,-1\n0.1,0.2,-1\n0.2,0,-1\n1,-1,1\n0.8,-1,1\n1,-0.7,1\n");
  REQUIRE(run({"fit", "signs.csv", "--classify", "--save", "m.gpscope", "--residuals", "rows.csv"}).status ==
          0);
  CHECK_THAT(run({"predict", "m.gpscope", "new.csv", "--mean-only"}).out, mentions("\n0,0.1,-1\n"));
  CHECK_THAT(readFile(folder.path("rows.csv")), mentions("\n1,0,-1,-1,"));
}

TEST_CASE_METHOD(Ring, "A class that is held out whole, and so is never found, is named") {
  folder.write("sorted.csv", "x,kind\n0,a\n0.3,a\n0.1,a\n5,b\n5.4,b\n5.1,b\n9,c\n9.2,c\n");
  CHECK_THAT(run({"fit", "sorted.csv", "--classify", "--holdout-last", "25%"}).out,
             mentions("Every row of \"c\" is held out") && mentions("No scored row of \"c\" is"));
}

TEST_CASE_METHOD(Ring, "Test rows that lack their file of targets are refused with the option's name") {
  folder.write("inputs.csv", "a,b\n0,1\n1,3\n2,2\n");
  folder.write("targets.csv", "y\n1\n2\n4\n");
  CHECK_THAT(run({"fit", "inputs.csv", "--targets", "targets.csv", "--test", "new.csv"}).err,
             mentions("--test-targets"));
}

TEST_CASE_METHOD(Ring, "Each of several targets is scored and predicted in its own units") {
  const Json fit = run({"fit", "ring.csv", "--y", "radius,b", "--x", "a", "--folds", "5", "--residuals",
                        "rows.csv", "--save", "m.gpscope", "--json"})
                       .json();
  CHECK(fit["targets"] == Json{"radius", "b"});
  for (const char* validation : {"loo", "folds"})
    CHECK_THAT(fit[validation]["by_target"]["b"]["rmse"].get<double>(), WithinAbs(1 / std::sqrt(3), 0.05));
  const Table rows = parseTable(readFile(folder.path("rows.csv")));
  CHECK(rows.columns[rows.resolve("actual(b)")].values ==
        parseTable(readFile(folder.path("ring.csv"))).columns[1].values);
  CHECK_THAT(run({"fit", "ring.csv", "--y", "a,b", "--targets", "ring.csv"}).err,
             mentions("gives one target"));
  const Json columns = run({"predict", "m.gpscope", "new.csv", "--json"}).json()["columns"];
  CHECK_THAT(columns["mean"][0].get<double>(), WithinAbs(0.5, 0.1));
  CHECK_THAT(columns["mean(b)"][0].get<double>(), WithinAbs(0, 0.2));
}

}  // namespace
}  // namespace gpscope::test
