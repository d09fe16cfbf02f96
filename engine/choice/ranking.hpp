#pragma once

#include "choice/tuning.hpp"

namespace gpscope {

/// Why a solver cannot do this work as accurately as the dense one, or nothing. With `isNamed`, a solver that
/// is merely unlikely to succeed may try.
std::optional<std::string_view> vetoOf(SolverKind solver, const Structure& structure, const Work& work,
                                       bool isNamed = false);

struct Contender {
  Variant variant;
  Seconds seconds;
  bool isLearned = false;
};

/// All that a choice is made from.
struct Situation {
  Structure structure;
  Work work;
  RunOptions options;
  Hardware hardware;
};

/// The variants that the options allow and nothing vetoes, with their expected times. The dense solver is
/// always among them. Without a tuning, which may be null, only the usual settings of each solver and device
/// are, unless `listsAll`.
std::vector<Contender> contendersIn(const Situation& situation, const Tuning* tuning, bool listsAll = false);

/// A row for each.
Matrix descriptorsOf(std::span<const Contender> contenders, const Situation& situation);

/// Of equals, the first.
const Contender& fastestOf(std::span<const Contender> contenders);

/// Sentences on why the first of the ranked contenders was taken.
std::string explain(std::span<const Contender> ranked, const Situation& situation);

}  // namespace gpscope
