#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "ui/plot/figure.hpp"
#include "ui/state/files.hpp"
#include "ui/state/lab.hpp"

namespace gpscope::test {

/// A real window on the offscreen platform, worked by mouse and keyboard events. Widgets go by their names.
/// One that is absent, hidden or disabled throws, as it would stop a user.
class Driver {
 public:
  /// Returns before the first result.
  explicit Driver(const ui::Launch& launch = {});
  /// Opens a table with a model, and waits. Values that are left out are fitted.
  Driver(const Table& table, const std::string& kernel, const std::string& noise = {});
  ~Driver();

  ui::Session& session() const;
  ui::Files& files() const;
  ui::Lab& lab() const;

  /// Runs the event loop. Throws if the condition never comes to hold.
  void waitUntil(const std::function<bool()>& condition) const;
  void settle() const;

  void click(const std::string& name) const;
  void choose(const std::string& name, const std::string& item) const;
  void tick(const std::string& list, const std::string& item) const;
  /// Replaces the text, and presses Enter.
  void type(const std::string& name, const std::string& text) const;
  /// The same without Enter, with the focus in the box.
  void startTyping(const std::string& name, const std::string& text) const;
  /// To a share of its length.
  void slide(const std::string& name, double share) const;
  void trigger(const std::string& menuItem) const;
  void drop(const std::string& path) const;
  void paste(const std::string& text) const;
  void close() const;
  void openTab(const std::string& tabs, int index) const;
  void selectRow(const std::string& table, int row) const;
  /// Of the open dialog, or else the window.
  void saveScreenshot(const std::string& path) const;

  /// Chooses the chart that the members below, and layer(), apply to. Places are in its units.
  void aimAt(const std::string& chart) const;
  void press(const std::string& keys) const;
  void boxPlot(ui::Limits across, ui::Limits up) const;
  std::string readoutAt(double x, double y) const;
  void clickPlot(double x, double y) const;
  void scrollPlot(double x, int notches) const;
  void dragPlot(double from, double to) const;

  bool hasDialog() const;
  void giveDialogPath(const std::string& path) const;
  void answerDialog(const std::string& button) const;

  bool isOpen() const;
  std::string title() const;
  bool isShown(const std::string& name) const;
  bool isUsable(const std::string& name) const;
  int heightOf(const std::string& name) const;
  /// As a reader sees it, so without whatever Qt takes for markup.
  std::string text(const std::string& name) const;
  std::string toolTip(const std::string& name) const;
  std::string cell(const std::string& table, int row, int column) const;
  int cursorPosition(const std::string& name) const;
  static std::string clipboard();
  const ui::Figure& figure(const std::string& name = "Plot") const;
  /// Throws if the main plot's legend lacks it.
  const ui::Layer& layer(const std::string& name) const;
  bool hasLayer(const std::string& name) const;
  /// From 0 to 255, as painted in the main plot.
  int lightnessAt(double x, double y) const;

 private:
  struct Parts;

  std::unique_ptr<Parts> parts_;
};

ui::Launch launchOf(const Table& table, const std::string& kernel = "matern52",
                    const std::string& noise = {});

}  // namespace gpscope::test
