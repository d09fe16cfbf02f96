#pragma once

#include <map>
#include <string>
#include <string_view>

#include "gp/model.hpp"

namespace gpscope {

constexpr int kProjectVersion = 2;

/// Everything needed to reproduce a model, without the file that its data came from.
struct Project {
  Table table;
  DataOptions data{};
  Model model{};
  std::map<std::string, std::string> view{};  ///< the window's settings, which the engine only carries
};

/// The format of docs/project-format.md.
std::string serialise(const Project& project);

/// Throws InputError, naming `source` and the reason, for a damaged file or one from a newer version.
Project parseProject(std::string_view text, const std::string& source);

Project loadProject(const std::string& path);
/// Bound to the project's dataset. Throws InputError, naming `source`, if it was saved before it was fitted.
Model fittedModel(const Project& project, const Dataset& dataset, const std::string& source);
bool isProjectPath(const std::string& path);
/// By its name, or else by how it starts.
bool holdsProject(const std::string& path);

}  // namespace gpscope
