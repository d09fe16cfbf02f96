#pragma once

#include <chrono>
#include <cstddef>
#include <vector>

namespace gpscope {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// How often to repeat something that is timed.
struct Repeats {
  double budgetSeconds = 0;
  std::size_t fewest = 1;
  std::size_t most = 25;
};

/// The seconds of each run. `prepare` comes before each, and is not timed.
std::vector<double> timeWarmRuns(const Repeats& repeats, auto prepare, auto run) {
  std::vector<double> seconds;
  for (const Stopwatch all; seconds.size() < repeats.fewest ||
                            (all.seconds() < repeats.budgetSeconds && seconds.size() < repeats.most);) {
    prepare();
    const Stopwatch one;
    run();
    seconds.push_back(one.seconds());
  }
  return seconds;
}

/// The same, after one run to warm up.
std::vector<double> timeRuns(const Repeats& repeats, auto prepare, auto run) {
  prepare();
  run();
  return timeWarmRuns(repeats, prepare, run);
}

}  // namespace gpscope
