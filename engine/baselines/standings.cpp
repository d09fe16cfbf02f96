#include "baselines/standings.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace gpscope {

std::string_view titleOf(Contestant contestant, bool hasClasses) {
  if (contestant == Contestant::linear) return hasClasses ? "Softmax regression" : "Linear regression";
  return contestant == Contestant::gp ? "Gaussian process" : "Neural network";
}

std::vector<std::string> standingsHeadings(bool hasClasses) {
  return {"Device", hasClasses ? "Accuracy" : "RMSE", "NLL", "Training", "An epoch"};
}

std::vector<std::string> standingsOf(const ContestEntry& entry, bool hasClasses) {
  const auto orBlank = [](double value, const auto& format) {
    return std::isnan(value) ? "" : format(value);
  };
  const auto number = [](double value) { return fmt::format("{:.4g}", value); };
  const auto percent = [](double share) { return fmt::format("{:.2f}%", 100 * share); };
  return {entry.device, hasClasses ? orBlank(entry.accuracy, percent) : orBlank(entry.scores.rmse, number),
          orBlank(entry.scores.nll, number), orBlank(entry.seconds, formatDuration),
          orBlank(entry.secondsPerEpoch, formatDuration)};
}

std::vector<std::string> contestNotes(const Dataset& dataset, std::span<const ContestEntry> entries) {
  std::vector<std::string> notes;
  if (!dataset.columns.moreTargets.empty())
    notes.push_back("The scores are those of " + quote(dataset.targetName) + ".");
  if (dataset.logTarget) notes.emplace_back("The scores are those of the target's logarithm.");
  for (const ContestEntry& entry : entries) {
    for (const std::string& own : entry.notes) {
      const std::string note = "Gaussian process: " + own;
      if (!std::ranges::contains(notes, note)) notes.push_back(note);
    }
  }
  return notes;
}

std::vector<Column> contestColumns(std::span<const ContestEntry> entries, bool hasClasses) {
  RowWriter rows;
  for (const ContestEntry& entry : entries) {
    rows.add({{"model", nameOf(entry.contestant, hasClasses)},
              {"device", entry.device},
              {"accuracy", entry.accuracy},
              {"rmse", entry.scores.rmse},
              {"nll", entry.scores.nll},
              {"coverage95", entry.scores.coverage95},
              {"training_s", entry.seconds},
              {"epoch_s", entry.secondsPerEpoch},
              {"predicting_s", entry.secondsPredicting},
              {"solver", entry.solver},
              {"failure", entry.failure}});
  }
  return rows.columns();
}

}  // namespace gpscope
