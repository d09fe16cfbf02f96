#include "ui/launch.hpp"

#include <QStandardPaths>

#include "core/output_file.hpp"
#include "ui/application.hpp"
#include "ui/main_window.hpp"
#include "ui/widgets.hpp"

namespace gpscope::ui {
namespace {

void saveScreenshot(MainWindow& window, const std::string& path) {
  while (!window.isSettled()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
  for (const std::exception_ptr& failure : {window.files().failure(), window.session().failure()}) {
    if (failure) std::rethrow_exception(failure);
  }
  // One widget's new size can change its parent's, a round of events later.
  for (int round = 0; round < 4; ++round) QApplication::processEvents();
  writeFile(path, toPng(window.grab().toImage()));
}

}  // namespace

void runWindow(Launch launch) {
  const Application application(launch.screenshot.empty() ? Application::Display::needed
                                                          : Application::Display::optional);
  if (launch.screenshot.empty() && launch.stateFolder.empty()) {
    launch.stateFolder = QStandardPaths::writableLocation(QStandardPaths::AppDataLocation).toStdString();
  }
  MainWindow window(launch);
  window.show();
  if (!launch.screenshot.empty()) return saveScreenshot(window, launch.screenshot);
  QApplication::exec();
}

std::string qtVersion() { return qVersion(); }

}  // namespace gpscope::ui
