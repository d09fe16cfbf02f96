#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "ui/state/results.hpp"

namespace gpscope::ui {

/// Values are rounded to this many digits for reading.
constexpr int kShownDigits = 5;

struct Preset {
  std::string_view name;
  std::string_view kernel;
};

constexpr std::array<Preset, 4> kPresets{{
    {"Default (Matérn 5/2)", "matern52"},
    {"Smooth", "rbf"},
    {"Rough", "matern12"},
    {"Trend + season + irregular", "rbf + rbf * periodic + matern12"},
}};

/// The preset with the same terms, combined in the same way.
std::optional<Index> presetOf(const Kernel& kernel);

/// One parameter, as its controls present it.
struct ParameterInfo {
  std::string group;  ///< its term, or "noise"
  std::string label;
  std::string name;  ///< as the commands print it
  std::string help;
  Interval sliderRange;

  /// "matern52 length: depth".
  std::string title() const { return group + " " + label; }
};

/// In the order of parametersOf(). The model is bound to the data.
std::vector<ParameterInfo> describeParameters(const Model& model, const Prepared& data);

/// Parses text that began as the rounded form of `shown`. Values that were left alone keep all their digits.
Kernel parseEdited(std::string_view text, const Kernel& shown);

/// The model with one parameter's value read from text. Throws InputError.
Model withValue(Model model, Index parameter, std::string_view text);

/// As isComplete(), for a model that may not be bound yet.
bool hasEveryValue(const Model& model);
bool differOnlyInLocks(Model a, Model b);
/// Which parameter it is, if one value is all that differs.
std::optional<Index> onlyValueChanged(Model before, const Model& after);

/// Lengths belong to particular inputs, so even locked ones must go when those change.
enum class Lengths { keepLocked, drop };
/// The model's form and its locked values, ready to be fitted to other data.
Model withoutFreeValues(Model model, Lengths lengths);

}  // namespace gpscope::ui
