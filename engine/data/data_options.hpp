#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/index.hpp"
#include "core/random.hpp"

namespace gpscope {

constexpr Index kMostInputs = 10'000;
/// As DataOptions::lagOrder, this makes each row one step after the row above it.
constexpr std::string_view kFileOrder = "file";

/// Rows kept from the fit, to score it on.
struct HoldOut {
  double share = 0;
  bool fromEnd = false;  ///< the last rows, rather than random ones
  std::uint64_t seed = kDefaultSeed;
  /// If non-empty, the zero-based indices of the held-out rows, in place of those that the above would
  /// select.
  std::vector<Index> rows{};

  bool operator==(const HoldOut&) const = default;
};

/// How a table becomes a dataset. Columns are names or 1-based numbers; empty means the default.
struct DataOptions {
  std::vector<std::string> inputs{};
  std::string target{};
  std::string noiseSd{};
  Index lags = 1;
  bool padZeros = false;
  std::vector<std::string> missing{};
  bool logTarget = false;
  bool keepRepeats = false;
  std::vector<Index> excludedRows{};  ///< counted from 0
  HoldOut holdOut{};
  std::vector<std::string> moreTargets{};  ///< which share the first one's kernel
  bool classify = false;                   ///< the target is a class label
  std::string lagOrder{};                  ///< the column of times that lags follow, or kFileOrder

  bool operator==(const DataOptions&) const = default;
};

}  // namespace gpscope
