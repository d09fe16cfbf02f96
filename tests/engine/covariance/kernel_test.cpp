#include "core/errors.hpp"
#include "covariance/binding.hpp"
#include "covariance/parser.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace gpscope::test {
namespace {

Kernel boundTo(const std::vector<InputName>& inputs, std::string_view expression) {
  return bindToInputs(parseKernel(expression), inputs);
}

}  // namespace

TEST_CASE("A product binds tighter than a sum, and fixes its later variances") {
  const Kernel kernel =
      parseKernel("rbf(length=67) + rbf * periodic(period=fixed(1)) * (linear + constant(variance=2))");
  CHECK(expand(kernel.root) == std::vector<std::vector<Index>>{{0}, {1, 2, 3}, {1, 2, 4}});
  CHECK(kernel.terms[1].variance == Parameter{});
  CHECK(kernel.terms[2].variance == Parameter{1.0, true});
  CHECK(kernel.terms[2].shape == Parameter{1.0, true});
  CHECK(kernel.terms[4].variance == Parameter{2.0, false});
  CHECK(componentName(kernel, components(kernel)[1]) == "rbf_2 * periodic * (linear + constant)");
}

TEST_CASE("A kernel's text parses back to the same kernel") {
  Random random(5);
  for (int trial = 0; trial < 200; ++trial) {
    const Kernel kernel = parseKernel(randomKernel(4, random));
    REQUIRE(parseKernel(toString(kernel)) == kernel);
  }
  const Kernel awkward =
      parseKernel(R"(rbf(length=[fixed(1e-7), 2], on=["dist \"m\"", 'größe, cm']) + rq(length=shared))");
  CHECK(awkward.terms[0].on == std::vector<std::string>{"dist \"m\"", "größe, cm"});
  CHECK(parseKernel(toString(awkward)) == awkward);
}

TEST_CASE("A syntax error points at its position") {
  const auto [text, position, cause] = GENERATE(table<std::string, int, std::string>({
      {"", 1, "expected a term"},
      {"rbf + ", 7, "expected a term"},
      {"rbf * matern72", 7, "\"matern72\" is not a term"},
      {"rbf(lenght=1)", 5, "rbf has no \"lenght\""},
      {"rbf(length=-1)", 12, "length must be positive"},
      {"rbf(length=nan)", 12, "expected a number"},
      {"rbf(length=1e200)", 12, "must lie between"},
      {"rbf(length=1, length=2)", 15, "given twice"},
      {"rbf(length=[1, 2)", 17, "expected \",\" or \"]\""},
      {"(rbf + rq", 10, "\")\""},
      {"rbf rq", 5, "or the end"},
      {"rbf(on=[\"a)", 9, "never closed"},
  }));
  CHECK_THROWS_WITH(parseKernel(text), mentions("position " + std::to_string(position) + ":") &&
                                           mentions(cause) &&
                                           mentions("\n" + std::string(position + 1, ' ') + "^"));
}

TEST_CASE("Kernels past the limits are refused") {
  std::string sum = "rbf";
  std::string product = "(rbf + rq)";
  for (int i = 0; i < kMostTerms; ++i) sum += " + rbf";
  for (int i = 0; i < 6; ++i) product += " * (rbf + rq)";
  CHECK_THROWS_WITH(parseKernel(sum), mentions("limit is 24 terms"));
  CHECK_THROWS_WITH(parseKernel(product), mentions("more than 64 products"));
  CHECK_THROWS_WITH(parseKernel(std::string(100'000, '(')), mentions("nested too deeply"));
}

TEST_CASE("The noise may be zero, but not negative") {
  CHECK(parseNoise("fixed(0)") == Parameter{0.0, true});
  CHECK(parseNoise(" 1e-3 ") == Parameter{1e-3, false});
  CHECK_THROWS_AS(parseNoise("-1"), InputError);
  CHECK_THROWS_AS(parseNoise("0,1"), InputError);
}

TEST_CASE("Lengths that are left out are separate up to 32 inputs, and shared beyond") {
  CHECK(boundKernel("rbf", 32).terms[0].lengths.size() == 32);
  CHECK(boundKernel("rbf", 33).terms[0].lengths.size() == 1);
  CHECK(boundKernel("rbf(length=shared)", 3).terms[0].lengths.size() == 1);
  CHECK_THROWS_WITH(boundKernel("rbf(length=[1, 2])", 3), mentions("2 lengths for 3 inputs"));
}

TEST_CASE("A term picks its inputs by name, number or lagged column") {
  const std::vector<InputName> inputs{
      {"u[-1]", "u"}, {"u", "u"}, {"flat", "flat", true}, {"dist m", "dist m"}};
  CHECK(boundTo(inputs, "rbf(on=u)").terms[0].inputs == std::vector<Index>{0, 1});
  CHECK(boundTo(inputs, "rbf(on=[\"dist m\", 1])").terms[0].inputs == std::vector<Index>{2, 0});
  CHECK(toString(boundTo(inputs, "rbf(length=[1, 2, 3, 4])")) == "rbf(length=[1, 2, 4])");
  CHECK_THROWS_WITH(boundTo(inputs, "rbf(on=depth)"), mentions("\"depth\", which is not an input"));
  CHECK_THROWS_WITH(boundTo(inputs, "rbf(on=[u, 2])"), mentions("twice"));
  CHECK_THROWS_WITH(boundTo(inputs, "rbf(on=flat)"), mentions("constant"));
}

TEST_CASE("Lengths follow their inputs by name when a kernel is bound again") {
  const std::vector<InputName> before{{"a"}, {"b"}, {"c"}};
  const Kernel bound = bindToInputs(parseKernel("rbf(length=[1, fixed(2), 3])"), before);
  const std::vector<InputName> after{{"new"}, {"b"}, {"a"}};
  const std::string expected = "rbf(length=[auto, fixed(2), 1])";
  CHECK(toString(bindToInputs(bound, after)) == expected);
  CHECK(toString(parseKernel(expected)) == expected);
}

}  // namespace gpscope::test
