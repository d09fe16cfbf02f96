#pragma once

#include <QApplication>
#include <array>
#include <optional>

namespace gpscope::ui {

/// Qt, started for a window or only for drawing.
class Application {
 public:
  enum class Display { needed, optional, unused };

  /// Throws InputError if a display is needed and there is none.
  explicit Application(Display display);

 private:
  std::string name_ = "gpscope";
  std::array<char*, 2> arguments_{name_.data(), nullptr};
  int count_ = 1;
  std::optional<QApplication> application_;
};

}  // namespace gpscope::ui
