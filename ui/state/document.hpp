#pragma once

#include <memory>
#include <optional>
#include <string>

#include "documents/data_files.hpp"
#include "gp/sampling.hpp"
#include "gp/suggestions.hpp"
#include "ui/state/limits.hpp"

namespace gpscope::ui {

/// In place of a variable's index: the plot runs over the rows of the table.
constexpr Index kRowAxis = -1;

enum class Mode {
  slice,     ///< along one axis
  map,       ///< over two variables
  profiler,  ///< a slice for each variable
};
constexpr std::array<std::string_view, 3> kModeNames{"slice", "map", "profiler"};

/// What the main plot shows of the model.
struct CurveChoice {
  std::optional<Index> axis{};    ///< a variable or kRowAxis; if absent, whichever suits the data
  std::optional<Limits> range{};  ///< along that axis; if absent, all the data
  std::optional<Index> component{};
  std::optional<Belief> samples{};
  std::uint64_t seed = kDefaultSeed;
  std::optional<Mode> mode{};         ///< if absent, whichever suits the data
  std::optional<Index> secondAxis{};  ///< of a map
  std::optional<Limits> height{};
  std::vector<double>
      point{};  ///< a value for each variable, which slices pass through; if empty, typical ones

  /// Forgets all that refers to particular variables.
  void forgetAxes() { *this = {.component = component, .samples = samples, .seed = seed, .mode = mode}; }

  bool operator==(const CurveChoice&) const = default;
};

/// What the map of the likelihood shows.
struct LandscapeChoice {
  /// As in parametersOf(). If they do not suit the model, a length is shown, with the noise unless that is
  /// locked.
  std::array<Index, 2> parameters{-1, -1};
  bool hasAllRows = false;
  /// As logarithms to base 10. If absent, around the model and the optimiser's path.
  std::optional<Limits> range{};
  std::optional<Limits> height{};

  bool operator==(const LandscapeChoice&) const = default;
};

enum class Page { plot, diagnostics, likelihood, history, baselines, timeline, compare, hardware };

/// How the model is being looked at. None of it changes the model.
struct ViewSettings {
  CurveChoice curve{};
  std::optional<Goal> goal{};  ///< of the suggested points, if any are wanted
  Page page = Page::plot;
  LandscapeChoice landscape{};

  bool operator==(const ViewSettings&) const = default;
};

/// The files that a document belongs to.
struct Origin {
  std::string path{};                     ///< of the data or the project; empty for samples and pasted data
  std::optional<Source> source{};         ///< of the table, unless it came from a project
  std::vector<std::string> inputPaths{};  ///< which exports must not replace
};

/// Everything that the user has chosen. Copies share the table, so a job or a history can keep one cheaply.
struct Document {
  std::shared_ptr<const Table> table{};  ///< null until something is opened
  DataOptions data{};
  Model model{};
  ViewSettings view{};
  /// Shared by all versions of one document. For the window's thread only.
  std::shared_ptr<Origin> origin = std::make_shared<Origin>();
};

/// A view setting that cannot be read keeps its default.
Document toDocument(Project project);
Project toProject(const Document& document);

/// Whether both put the same quantities on a plot's axes, though perhaps not the same rows.
bool haveSameAxes(const DataOptions& a, const DataOptions& b);

}  // namespace gpscope::ui
