#include "ui/preferences.hpp"

#include <QFileInfo>

#include "ui/widgets.hpp"

namespace gpscope::ui {

Preferences::Preferences(const std::string& folder) {
  if (!folder.empty()) settings_.emplace(toQt(folder) + "/settings.ini", QSettings::IniFormat);
}

void Preferences::addRecentFile(const std::string& path) {
  constexpr int kMostRecent = 10;
  QStringList files = recentFiles();
  files.prepend(QFileInfo(toQt(path)).absoluteFilePath());
  files.removeDuplicates();
  set("recent", QStringList(files.mid(0, kMostRecent)));
}

Theme Preferences::theme() const {
  return static_cast<Theme>(std::clamp(get("theme").toInt(), 0, static_cast<int>(Theme::dark)));
}

void Preferences::set(const char* key, const QVariant& value) {
  if (settings_) settings_->setValue(key, value);
}

}  // namespace gpscope::ui
