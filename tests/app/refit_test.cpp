#include <nlohmann/json.hpp>

#include "app/program.hpp"
#include "support/catch.hpp"

namespace gpscope::test {

TEST_CASE("A project's lengths follow their inputs when other inputs are chosen") {
  const ScratchFolder directory;
  directory.write("data.csv", "a,b,c,y\n0.1,10,5,1\n0.5,80,3,3\n0.9,30,4,2\n0.3,60,9,5\n");
  const auto fit = [&](Arguments arguments) {
    arguments.insert(arguments.end(), {"--optimizer", "none", "--json"});
    return Program(directory, arguments).wait().json();
  };
  const nlohmann::json saved =
      fit({"fit", "data.csv", "--x", "a,b", "--noise", "0.1", "--save", "model.gpscope", "--kernel",
           "rbf(variance=1, length=[0.25, fixed(40)]) + matern12(variance=2, length=[7], on=2)"});

  const nlohmann::json swapped = fit({"fit", "model.gpscope", "--x", "b,a"});
  CHECK(swapped["kernel"] ==
        "rbf(variance=1, length=[fixed(40), 0.25]) + matern12(variance=2, length=[7], on=[b])");
  CHECK_THAT(swapped["log_marginal_likelihood"].get<double>(),
             WithinAbs(saved["log_marginal_likelihood"].get<double>(), 1e-12));

  const nlohmann::json replaced = fit({"fit", "model.gpscope", "--x", "b,c"});
  CHECK(replaced["parameters"][1] ==
        nlohmann::json{{"name", "rbf.length[0]"}, {"value", 40}, {"fixed", true}});
  CHECK(replaced["parameters"][2]["value"] != 0.25);
}

TEST_CASE("predict and suggest flag a point that changes an input which was constant in training") {
  const ScratchFolder directory;
  directory.write("data.csv", "x,heat,y\n0.1,20,1\n0.2,20,2\n0.3,20,2.9\n0.4,20,4\n");
  directory.write("points.csv", "x,heat\n0.2,20\n,900\n0.2,900\n");
  REQUIRE(Program(directory, {"fit", "data.csv", "--save", "model.gpscope"}).wait().status == 0);
  const nlohmann::json json =
      Program(directory, {"predict", "model.gpscope", "points.csv", "--json"}).wait().json();
  CHECK(json["columns"]["extrapolated"] == nlohmann::json{0, nullptr, 1});
  directory.write("candidates.csv", "x,heat\n,20\n0.25,900\n");
  const Exit suggested =
      Program(directory, {"suggest", "model.gpscope", "--candidates", "candidates.csv", "--count", "1"})
          .wait();
  CHECK(valuesOf(suggested.table(), "extrapolated") == std::vector{1.0});
}

}  // namespace gpscope::test
