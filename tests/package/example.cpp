// Fits samples of a sine with the installed library, and fails unless it predicts the sine between them.

#include <cmath>
#include <gpscope/gpscope.hpp>
#include <iostream>

int main() {
  std::vector<double> x;
  std::vector<double> y;
  for (int i = 0; i < 40; ++i) {
    x.push_back(0.25 * i);
    y.push_back(std::sin(x.back()));
  }
  auto model = gpscope::GaussianProcess::fit({x}, y);
  const std::vector<double> at{3.1};
  const gpscope::Estimate estimate = model.predict({at});
  std::cout << model.kernel() << ": " << estimate.mean[0] << " ± " << estimate.functionSd[0] << '\n';
  return std::abs(estimate.mean[0] - std::sin(at[0])) < 1e-3 ? 0 : 1;
}
