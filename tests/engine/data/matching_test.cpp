#include "data/matching.hpp"

#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/fitted.hpp"

namespace gpscope::test {
namespace {

class TrainingTable {
 public:
  explicit TrainingTable(std::string_view text, DataOptions options = {})
      : table_(parseTable(text)), options_(std::move(options)), dataset_(makeDataset(table_, options_)) {}

  MatchedTable matchText(std::string_view text) const {
    return {parseTable(text, "new.csv"), table_, dataset_, options_};
  }
  /// Returns the points' values, one input after another.
  Values readPoints(std::string_view text) const {
    const Matrix points = matchText(text).points();
    return {points.values().begin(), points.values().end()};
  }

 private:
  Table table_;
  DataOptions options_;
  Dataset dataset_;
};

}  // namespace

TEST_CASE("Points are matched to the training columns by name, or by position without a header") {
  const TrainingTable training("x1,x2,y\n5,1,3\n7,4,3\n6,2,8\n");
  CHECK(training.readPoints("note,x2,X1\nhi,20,10\n") == Values{10, 20});
  CHECK(training.readPoints("10,20\n") == Values{10, 20});
  CHECK(training.readPoints("10,20,30\n") == Values{10, 20});
  CHECK_THROWS_WITH(training.readPoints("x1,z\n1,2\n"), mentions("new.csv has no column \"x2\""));
  CHECK_THROWS_WITH(training.readPoints("10\n"), mentions("matched by position"));
}

TEST_CASE("One column of the points serves one column of the training table") {
  const TrainingTable twoInputs("t,T,y\n5,1,3\n7,4,3\n6,2,8\n");
  CHECK(twoInputs.readPoints("T,t\n20,10\n") == Values{10, 20});
  CHECK_THROWS_WITH(twoInputs.readPoints("t,temp\n10,20\n"), mentions("no column \"T\""));
  CHECK_THROWS_WITH(TrainingTable("t,T\n5,1\n7,4\n6,2\n").readPoints("T,z\n1,2\n"),
                    mentions("no column \"t\""));
}

TEST_CASE("A headerless layout with two readings is refused, unless the types decide") {
  const TrainingTable numbered("id,a,b,y\n1,5,1,3\n2,7,4,3\n3,6,2,8\n");
  CHECK_THROWS_WITH(numbered.readPoints("10,20,30\n"),
                    mentions(R"(could be "id", "a" and "b", or "a", "b" and "y")"));
  CHECK(numbered.readPoints("10,20\n") == Values{10, 20});
  CHECK(numbered.readPoints("9,10,20,30\n") == Values{10, 20});
  CHECK_THROWS_WITH(
      TrainingTable("a,b,y\n5,1,3\n7,4,3\n6,2,8\n", {.inputs = {"b", "a"}}).readPoints("10,20\n"),
      mentions("ambiguous"));
  CHECK(TrainingTable("id,a,b,y\np,5,1,3\nq,7,4,3\nr,6,2,8\n").readPoints("10,20,30\n") == Values{10, 20});
}

TEST_CASE("Points in another unit are refused") {
  const TrainingTable training("depth,y\nmm,kg\n5,3\n7,4\n6,8\n");
  CHECK(training.readPoints("depth,y\nmm,kg\n10,1\n") == Values{10});
  CHECK(training.readPoints("depth\n10\n") == Values{10});
  CHECK_THROWS_WITH(training.readPoints("depth,y\nm,kg\n10,1\n"),
                    mentions(R"("depth" is in "m", but the model was fitted in "mm")"));
  CHECK_THROWS_WITH(TrainingTable("P (mW),y\n5,3\n7,4\n6,8\n").readPoints("P (MW),y\n1,2\n"),
                    mentions("no column \"P (mW)\""));
}

TEST_CASE("A point that changes an input which was constant in training is flagged") {
  const TrainingTable training("x,heat,site,y\n5,20,north,3\n7,20,north,4\n6,20,north,8\n",
                               {.inputs = {"x", "heat", "site"}});
  CHECK(
      training.matchText("x,heat,site\n6,20,north\n6,900,north\n6,20,south\n6,,\n").departsFromConstants() ==
      std::vector{false, true, true, false});
  CHECK(training.matchText("x\n6\n").departsFromConstants() == std::vector{false});
}

}  // namespace gpscope::test
