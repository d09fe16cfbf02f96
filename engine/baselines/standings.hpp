#pragma once

#include "baselines/contest.hpp"

// A contest's results, as the command and the window show them.

namespace gpscope {

/// Such as "Neural network".
std::string_view titleOf(Contestant contestant, bool hasClasses);

/// Of the device, the error, the NLL and the two times.
std::vector<std::string> standingsHeadings(bool hasClasses);
/// Under those headings. What an entry lacks is empty.
std::vector<std::string> standingsOf(const ContestEntry& entry, bool hasClasses);

/// What the scores are of, where that is not plain, and what was found in fitting the Gaussian process.
std::vector<std::string> contestNotes(const Dataset& dataset, std::span<const ContestEntry> entries);

/// A row for each entry, to export.
std::vector<Column> contestColumns(std::span<const ContestEntry> entries, bool hasClasses);

}  // namespace gpscope
