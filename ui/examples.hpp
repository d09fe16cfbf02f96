#pragma once

#include "ui/launch.hpp"

namespace gpscope::ui {

struct Example {
  std::string_view name;
  Project (*make)();
};

/// The first is the bundled CO₂ sample, already fitted. The others are generated.
std::span<const Example> examples();

Launch launchOf(const Example& example, Launch launch = {});

}  // namespace gpscope::ui
