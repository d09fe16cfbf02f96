#pragma once

#include <QSettings>
#include <QStringList>
#include <optional>

#include "ui/theme.hpp"

namespace gpscope::ui {

/// What is remembered from one run to the next.
class Preferences {
 public:
  /// Without a folder, nothing is.
  explicit Preferences(const std::string& folder);

  /// The latest first.
  QStringList recentFiles() const { return get("recent").toStringList(); }
  void addRecentFile(const std::string& path);
  Theme theme() const;
  void setTheme(Theme theme) { set("theme", static_cast<int>(theme)); }

  QVariant get(const char* key) const { return settings_ ? settings_->value(key) : QVariant(); }
  void set(const char* key, const QVariant& value);

 private:
  std::optional<QSettings> settings_;
};

}  // namespace gpscope::ui
