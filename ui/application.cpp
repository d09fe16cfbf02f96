#include "ui/application.hpp"

#include <cstdio>

#include "core/errors.hpp"

namespace gpscope::ui {
namespace {

constexpr auto kNoDisplay =
    "There is no display to open the window on. Use --screenshot OUT.png, or one of the commands in --help.";

/// Qt aborts if it cannot reach a display. Given a fallback, it takes that instead, and says which it took.
QByteArray platformsToTry() {
  QByteArray platforms;
  if (!qEnvironmentVariableIsEmpty("DISPLAY")) platforms += "xcb;";
  if (!qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")) platforms += "wayland;";
  return platforms + "offscreen";
}

/// Qt warns of what the offscreen platform and a bare server lack, none of which matters to a picture.
void printErrorsOnly(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message) {
  if (type == QtCriticalMsg || type == QtFatalMsg) std::fprintf(stderr, "%s\n", qPrintable(message));
}

}  // namespace

Application::Application(Display display) {
  const bool isPlatformChosen = display != Display::unused && !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
  if (!isPlatformChosen)
    qputenv("QT_QPA_PLATFORM", display == Display::unused ? "offscreen" : platformsToTry());
  if (display != Display::needed) qInstallMessageHandler(printErrorsOnly);
  application_.emplace(count_, arguments_.data());
  if (!isPlatformChosen && display == Display::needed && QApplication::platformName() == "offscreen")
    throw InputError(kNoDisplay);
  QApplication::setDesktopFileName("gpscope");
}

}  // namespace gpscope::ui
