#include <cstring>
#include <nlohmann/json.hpp>
#include <thread>

#include "app/program.hpp"
#include "backends/devices.hpp"
#include "choice/tuning.hpp"
#include "core/output_file.hpp"
#include "core/statistics.hpp"
#include "data/csv_writer.hpp"
#include "import/reader.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/fitted.hpp"
#include "support/problems.hpp"

namespace gpscope::test {
namespace {

using Json = nlohmann::json;

std::vector<Values> columnsOf(const Matrix& matrix) {
  std::vector<Values> columns(matrix.columns());
  for (Index i = 0; i < matrix.columns(); ++i)
    columns[i].assign(matrix.column(i).begin(), matrix.column(i).end());
  return columns;
}

/// A folder with one of scikit-learn's cases, on three inputs, as train.csv and points.csv.
struct Shell {
  Shell() {
    std::vector<Values> columns = columnsOf(known.problem.inputs);
    columns.push_back(columnsOf(known.problem.targets)[0]);
    folder.write("train.csv", toCsv(tableOf(columns).columns));
    columns = columnsOf(known.points);
    columns.push_back(known.mean);
    folder.write("points.csv", toCsv(tableOf(columns).columns));
  }

  Exit run(const Arguments& arguments) const { return Program(folder, arguments).wait(); }

  Exit onDevice(Arguments arguments) const {
    arguments.insert(arguments.end(), {"--device", deviceUnderTest()});
    return run(arguments);
  }

  Exit fitKnown(Arguments more) const {
    more.insert(more.begin(), {"fit", "train.csv", "--kernel", known.expression, "--noise", "0.05", "--mean",
                               "zero", "--optimizer", "none", "--save", "model.gpscope"});
    return onDevice(more);
  }

  KnownCase known = knownCases()[1];
  ScratchFolder folder;
};

}  // namespace

TEST_CASE_METHOD(Shell, "fit reports scikit-learn's values as one JSON object", "[model][installed]") {
  const Exit exit = fitKnown({"--json", "--gradient", "--loo", "--test", "points.csv", "--tiles", "4"});
  const Json json = exit.json();
  CHECK(exit.err.empty());
  CHECK(json["rows"] == 37);
  CHECK(json["inputs"] == Json{"x1", "x2", "x3"});
  CHECK(json["target"] == "y");
  CHECK(json["kernel"] == known.expression);
  CHECK(json["tile_size"] == 10);
  CHECK_THAT(json["device"], mentions(deviceUnderTest()));
  CHECK(error(json["log_marginal_likelihood"], known.logLikelihood) < 1e-12);
  CHECK(json["parameters"][1]["name"] == "rbf.length[0]");
  CHECK(json["parameters"][4]["name"] == "noise");
  for (int i = 0; i < 5; ++i) CHECK(error(json["parameters"][i]["gradient"], known.gradient[i]) < 1e-9);
  CHECK(error(json["loo"]["rmse"], rootMeanSquareError(known.looMean, columnsOf(known.problem.targets)[0])) <
        1e-10);
  CHECK(json["test"]["rmse"] < 1e-10);
  CHECK_FALSE(json.contains("losses"));
}

TEST_CASE_METHOD(Shell, "predict gives scikit-learn's mean, both bands and the covariance",
                 "[model][installed]") {
  CHECK_THAT(fitKnown({}).out, mentions("Log likelihood  -37.364"));
  const Table table = onDevice({"predict", "model.gpscope", "points.csv", "--cov", "cov.npy"}).table();
  CHECK(valuesOf(table, "x2") == columnsOf(known.points)[1]);
  CHECK(error(valuesOf(table, "mean"), known.mean) < 1e-10);
  const double function = std::sqrt(known.covariance(2, 2));
  const double observation = std::sqrt(known.covariance(2, 2) + 0.05);
  CHECK(error(valuesOf(table, "sd_function")[2], function) < 1e-10);
  CHECK(error(valuesOf(table, "sd_observation")[2], observation) < 1e-10);
  CHECK(error(valuesOf(table, "function_lower95")[2], known.mean[2] - 1.959964 * function) < 1e-7);
  CHECK(error(valuesOf(table, "observation_upper95")[2], known.mean[2] + 1.959964 * observation) < 1e-7);

  const std::string npy = readFile(folder.path("cov.npy"));
  CHECK_THAT(npy, mentions("\x93NUMPY\x01") && mentions("'<f8'") && mentions("(5, 5)"));
  Values covariance(25);
  std::memcpy(covariance.data(), &npy.at(npy.find('\n') + 1), 25 * sizeof(double));
  CHECK(error(covariance, known.covariance.values()) < 1e-10);

  const Json meanOnly =
      onDevice({"predict", "model.gpscope", "points.csv", "--mean-only", "--json"}).json()["columns"];
  CHECK(meanOnly.size() == 4);
  CHECK(error(meanOnly["mean"].get<Values>(), known.mean) < 1e-10);
}

TEST_CASE_METHOD(Shell, "A saved model predicts the same after its data has gone and the columns have moved",
                 "[model]") {
  const Json json = onDevice({"fit", "train.csv", "--save", "model.gpscope", "--json"}).json();
  const Table before = onDevice({"predict", "model.gpscope", "points.csv"}).table();
  const Prediction direct = Fitted(readTable(folder.path("train.csv"))).predict(columnsOf(known.points));
  CHECK(valuesOf(before, "mean") == direct.mean);
  CHECK(valuesOf(before, "sd_function") == direct.function.deviation);

  const Json again = onDevice({"fit", "train.csv", "--kernel", json["kernel"], "--noise",
                               json["noise"].dump(), "--optimizer", "none", "--json"})
                         .json();
  CHECK(again["log_marginal_likelihood"] == json["log_marginal_likelihood"]);

  std::filesystem::remove(folder.path("train.csv"));
  Table points = readTable(folder.path("points.csv"));
  std::ranges::reverse(points.columns);
  folder.write("reordered.csv", toCsv(points.columns));
  CHECK(onDevice({"predict", "model.gpscope", "reordered.csv"}).out == toCsv(before.columns));
}

TEST_CASE_METHOD(Shell, "A row with a missing input keeps its line, with empty results") {
  fitKnown({});
  folder.write("gaps.csv", "x1,x2,x3\n0,0,0\n1,,1\n99,0,0\n");
  const Exit exit = run({"predict", "model.gpscope", "gaps.csv"});
  CHECK_THAT(exit.out, mentions("\n1,,1,,,,,,,,\n"));
  CHECK_THAT(exit.err, mentions("1 row with a missing input"));
  CHECK(valuesOf(exit.table(), "extrapolated")[2] == 1);
}

TEST_CASE_METHOD(Shell, "Components add up to the mean, and samples follow the seed") {
  run({"fit", "train.csv", "--kernel", "linear + rbf", "--mean", "zero", "--save", "model.gpscope"});
  const Arguments predict{"predict", "model.gpscope",   "points.csv", "--components", "--samples",
                          "2",       "--prior-samples", "1"};
  const Table table = run(predict).table();
  Values sum = valuesOf(table, "mean(linear)");
  std::ranges::transform(sum, valuesOf(table, "mean(rbf)"), sum.begin(), std::plus());
  CHECK(error(sum, valuesOf(table, "mean")) < 1e-10);
  CHECK(valuesOf(table, "sample1") != valuesOf(table, "sample2"));
  CHECK(valuesOf(table, "prior_sample1") == valuesOf(run(predict).table(), "prior_sample1"));
}

TEST_CASE_METHOD(Shell, "Rows are excluded, held out and restored through a project") {
  const Json cut = fitKnown({"--exclude", "1,5-7", "--holdout-last", "10%", "--residuals", "r.csv",
                             "--relevance", "--json"})
                       .json();
  CHECK(cut["rows"] == 29);
  CHECK(cut["test"]["rows"] == 4);  // of all 37
  CHECK(cut["relevance"].size() == 3);
  const Values rows = valuesOf(readTable(folder.path("r.csv")), "row");
  CHECK(Values(rows.begin(), rows.begin() + 4) == Values{2, 3, 4, 8});
  const Json restored =
      run({"fit", "model.gpscope", "--exclude", "none", "--holdout", "0", "--optimizer", "none", "--json"})
          .json();
  CHECK(error(restored["log_marginal_likelihood"], known.logLikelihood) < 1e-12);
}

TEST_CASE_METHOD(Shell, "suggest picks the least known of the candidates") {
  fitKnown({});
  const Table table = run({"suggest", "model.gpscope", "--candidates", "points.csv", "--count", "2"}).table();
  double widest = 0;
  for (Index i = 0; i < 5; ++i) widest = std::max(widest, known.covariance(i, i));
  CHECK(table.rowCount() == 2);
  CHECK(error(valuesOf(table, "sd_function")[0], std::sqrt(widest)) < 1e-10);
}

TEST_CASE_METHOD(Shell,
                 "The spring chain is identified from lagged forces, with the targets in their own file",
                 "[model]") {
  const Table series =
      run({"generate", "springs", "--n", "400", "--drive", GENERATE("multisine", "steps")}).table();
  for (const Column& column : series.columns)
    folder.write(column.name, toCsv({&column, 1}).substr(column.name.size() + 1));
  const Json json =
      onDevice({"fit", "force", "--targets", "position", "--lags", "8", "--pad-zeros", "--holdout-last",
                "0.25", "--kernel", "rbf", "--json", "--save", "model.gpscope"})
          .json();
  const Values truth = series.columns[1].values;
  CHECK(json["rows"] == 300);
  CHECK(json["test"]["rmse"] < 0.05 * summarise(truth).deviation);
  CHECK(rootMeanSquareError(valuesOf(onDevice({"predict", "model.gpscope", "force"}).table(), "mean"),
                            truth) < 0.05 * summarise(truth).deviation);
}

TEST_CASE_METHOD(Shell, "bench prints the peers' columns, with the reference's values", "[model]") {
  const Reference reference(boundKernel("rbf(variance=1, length=2)", 3), known.problem.inputs,
                            known.problem.targets.values(), Values(37, 0.01));
  const Exit exit = onDevice({"bench", "--data", "train.csv", "--test", "points.csv", "--workloads", "fit",
                              "predict", "cov", "gradient", "--budget", "0", "--trace", "trace.csv"});
  CHECK(exit.out.starts_with("peer,device,workload,n,seconds,value,"));
  const double variance = summarise(reference.variance(known.points)).mean;
  const Values expected{reference.logLikelihood(), variance, variance, reference.logLikelihood()};
  const Values values = valuesOf(exit.table(), "value");
  for (int i = 0; i < 4; ++i) CHECK_THAT(values.at(i), WithinRel(expected[i], 1e-10));
  CHECK_THAT(readFile(folder.path("trace.csv")), mentions("\nfactor,0,0," + deviceUnderTest()));
  const Table sweep =
      onDevice({"bench", "--n", "20,30", "--tiles", "1", "2", "--workloads", "fit", "--budget", "0"}).table();
  CHECK(valuesOf(sweep, "tile_size") == Values{20, 10, 30, 15});
}

TEST_CASE_METHOD(Shell, "devices lists the CPU, and each GPU or why there is none") {
  const Json json = run({"devices", "--json"}).json();
  CHECK(json["devices"].size() == 1 + surveyGpus().gpus.size());
  CHECK(json["notes"].empty() != surveyGpus().gpus.empty());
  CHECK_THAT(run({"devices"}).out, mentions("cpu ") && mentions("GPU") || mentions("gpu:0"));
}

TEST_CASE_METHOD(Shell, "Tuning is stored, changes no result, survives damage and can be forgotten") {
  const Arguments ownCache{"env", "XDG_CACHE_HOME=" + folder.path("cache")};
  const auto json = [&](const Arguments& arguments) {
    return Program(folder, arguments, ownCache).wait().json();
  };
  run({"generate", "friedman", "--n", "3500", "--out", "large.csv"});
  const Arguments fit{"fit", "large.csv", "--optimizer", "none", "--device", "cpu", "--json"};
  const Json untuned = json(fit);
  CHECK_THAT(untuned["choice"], mentions("Built-in estimates"));

  const Json tuning = json({"tune", "--seconds", "2", "--json"});
  const std::string path = tuning["path"];
  CHECK(path.starts_with(folder.path("cache")));
  CHECK(readTuning(path)->measurements() == tuning["measurements"]);
  CHECK_THAT(json(fit)["log_marginal_likelihood"].get<double>(),
             WithinRel(untuned["log_marginal_likelihood"].get<double>(), 1e-11));

  writeFile(path, readFile(path).substr(0, 50));
  CHECK(json(fit)["choice"] == untuned["choice"]);
  json({"tune", "--forget", "--json"});
  CHECK_FALSE(std::filesystem::exists(path));
}

TEST_CASE_METHOD(Shell, "As many folds as rows give scikit-learn's leave-one-out errors", "[model]") {
  const Values targets = columnsOf(known.problem.targets)[0];
  const Json fit = fitKnown({"--json", "--folds", std::to_string(targets.size())}).json();
  CHECK(error(fit["folds"]["rmse"].get<double>(), rootMeanSquareError(known.looMean, targets)) < 1e-10);
  CHECK_THAT(fitKnown({"--folds", "500"}).err, mentions("cannot be split into 500 folds"));
}

TEST_CASE_METHOD(Shell, "A fit for means alone reports no likelihood, and predicts as a full one does") {
  run({"generate", "ridge", "--n", "4000", "--out", "long.csv"});
  run({"generate", "ridge", "--n", "50", "--seed", "2", "--out", "new.csv"});
  Arguments arguments{"fit",     "long.csv", "--kernel",    "rbf(variance=1, length=2)",
                      "--noise", "0.01",     "--optimizer", "none",
                      "--test",  "new.csv",  "--json"};
  const Json full = onDevice(arguments).json();
  arguments.emplace_back("--mean-only");
  const Json mixed = onDevice(arguments).json();
  CHECK(mixed["log_marginal_likelihood"].is_null());
  CHECK(mixed["test"]["nll"].is_null());
  CHECK(error(mixed["test"]["rmse"].get<double>(), full["test"]["rmse"].get<double>()) < 1e-9);
}

TEST_CASE_METHOD(Shell, "Results name the solver") {
  run({"generate", "sine", "--n", "3000", "--out", "series.csv"});
  CHECK(run({"fit", "series.csv", "--save", "series.gpscope", "--json"}).json()["solver"] == "state-space");
  CHECK(run({"predict", "series.gpscope", "series.csv", "--out", "out.csv", "--json"}).json()["solver"] ==
        "state-space");
  const Json handedOver = run({"fit", "train.csv", "--solver", "state-space", "--json"}).json();
  CHECK(handedOver["solver"] == "dense");
  CHECK_THAT(handedOver["notes"].dump(), mentions("took over from the state-space solver"));
}

TEST_CASE_METHOD(Shell, "The version names the libraries and the kernels in use") {
  CHECK_THAT(run({"--version"}).out, mentions("GPScope 0.") && mentions("\nQt 6.") &&
                                         mentions("\noneTBB 20") && mentions("\nOpenBLAS 0.") &&
                                         mentions(" kernels") && mentions("\nCUDA "));
}

TEST_CASE_METHOD(Shell, "A failure has its exit status and cause, prints no result and changes no file") {
  const auto [arguments, status, cause] = GENERATE(table<Arguments, int, std::string>({
      {{"fit"}, 2, "DATA is required"},
      {{"fit", "absent.csv"}, 2, "absent.csv: No such file"},
      {{"fit", "train.csv", "--frobnicate"}, 2, "--frobnicate"},
      {{"fit", "train.csv", "--kernel", "rbf(length=0)"}, 2, "position 12"},
      {{"fit", "train.csv", "--noise", "-1"}, 2, "--noise"},
      {{"fit", "train.csv", "--tiles", "0"}, 2, "--tiles"},
      {{"fit", "train.csv", "--tiles", "2", "--tile-size", "3"}, 2, "excludes"},
      {{"fit", "train.csv", "--steps", "3"}, 2, "--optimizer adam"},
      {{"fit", "train.csv", "--device", "gpu:99", "--save", "old.gpscope"}, 2, "GPU"},
      {{"fit", "train.csv", "--memory-limit", "1kB", "--save", "old.gpscope", "--json"}, 1, "of memory"},
      {{"fit", "train.csv", "--save", "./train.csv"}, 2, "overwritten"},
      {{"fit", "train.csv", "--save", "no/such/folder.gpscope"}, 2, "Cannot write"},
      {{"--device", "cpu", "fit", "train.csv"}, 2, "command comes first"},
      {{"predict", "old.gpscope", "points.csv", "--out", "out.csv"}, 2, "not a GPScope project"},
      {{"generate", "cosine"}, 2, "one of springs, sine"},
  }));
  CAPTURE(arguments);
  folder.write("old.gpscope", "precious");
  const std::vector<std::string> before = folder.names();
  const Exit exit = run(arguments);
  CHECK(exit.status == status);
  CHECK_THAT(exit.err, mentions(cause));
  CHECK(exit.out.empty());
  CHECK(folder.names() == before);
  CHECK(readFile(folder.path("old.gpscope")) == "precious");
}

TEST_CASE_METHOD(Shell, "Ctrl-C exits with 130 and leaves no file") {
  const std::vector<std::string> before = folder.names();
  const Program endless(folder, {"fit", "train.csv", "--optimizer", "adam", "--steps", "2000000000", "--save",
                                 "model.gpscope"});
  while (folder.names() == before) std::this_thread::yield();  // its draft appears when the work starts
  endless.interrupt();
  CHECK(endless.wait().status == 130);
  CHECK(folder.names() == before);
}

TEST_CASE_METHOD(Shell, "A time limit stops the optimiser, and the fit is still reported") {
  const Json json = run({"fit", "train.csv", "--max-seconds", "1e-9", "--json"}).json();
  CHECK(json["losses"].size() == 1);
  CHECK_THAT(json["notes"].dump(), mentions("stopped early"));
}

}  // namespace gpscope::test
