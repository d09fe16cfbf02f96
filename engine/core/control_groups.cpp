#include "core/control_groups.hpp"

#include <fmt/core.h>

#include <fstream>
#include <string>

namespace gpscope {

// Each line is ID:CONTROLLERS:/PATH, where CONTROLLERS is a comma-separated list, and empty in version 2.
std::vector<std::filesystem::path> listControlGroupDirectories(std::string_view controller) {
  std::vector<std::filesystem::path> directories;
  std::ifstream file("/proc/self/cgroup");
  for (std::string id, controllers, path;
       std::getline(file, id, ':') && std::getline(file, controllers, ':') && std::getline(file, path);) {
    const bool isVersion2 = controllers.empty();
    if (!isVersion2 && !fmt::format(",{},", controllers).contains(fmt::format(",{},", controller))) continue;
    std::filesystem::path directory = "/sys/fs/cgroup";
    directories.push_back(isVersion2 ? directory : directory /= controller);
    for (const auto& level : std::filesystem::path(path).relative_path())
      directories.push_back(directory /= level);
  }
  return directories;
}

}  // namespace gpscope
