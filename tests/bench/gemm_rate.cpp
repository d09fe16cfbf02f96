// The rate of OpenBLAS's DGEMM on tiles of 512, with every core multiplying tiles of its own.

#include <fmt/format.h>

#include <numeric>
#include <thread>

#include "backends/cpu/cpu_backend.hpp"
#include "backends/cpu/openblas.hpp"
#include "core/random.hpp"
#include "core/stopwatch.hpp"

namespace gpscope {
namespace {

double rateOfOneCore() {
  constexpr Index kTile = 512;
  constexpr double kSeconds = 2;
  Random random(kDefaultSeed);
  const Matrix a = random.normalMatrix(kTile, kTile);
  const Matrix b = random.normalMatrix(kTile, kTile);
  Matrix c(kTile, kTile);
  const Stopwatch stopwatch;
  double flops = 0;
  while (stopwatch.seconds() < kSeconds) {
    blas::update({c.view(), a.view(), b.view()});
    flops += 2 * std::pow(kTile, 3);
  }
  return flops / stopwatch.seconds();
}

}  // namespace
}  // namespace gpscope

int main() {
  std::vector<double> rates(gpscope::CpuBackend::defaultThreads());
  std::vector<std::jthread> threads;
  threads.reserve(rates.size());
  for (double& rate : rates) threads.emplace_back([&rate] { rate = gpscope::rateOfOneCore(); });
  threads.clear();
  fmt::print("{:.0f} GFLOP/s on {} cores\n", std::reduce(rates.begin(), rates.end()) / 1e9, rates.size());
}
