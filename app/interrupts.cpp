#include "app/interrupts.hpp"

#include <unistd.h>

#include <csignal>
#include <mutex>
#include <thread>

#include "core/output_file.hpp"

namespace gpscope::app {
namespace {

constexpr int kInterruptedStatus = 130;

struct InterruptMessage {
  std::mutex mutex;
  std::string text;
};

/// Never destroyed, since a signal may arrive while the process exits.
InterruptMessage& getInterruptMessage() {
  static auto* const message = new InterruptMessage;
  return *message;
}

bool isIgnored(int signal) {
  struct sigaction action{};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

[[noreturn]] void exitOnSignal(sigset_t signals) {
  int received = 0;
  sigwait(&signals, &received);
  OutputFile::discardAll();
  alarm(1);  // ends the process if standard error is a stalled pipe
  const std::scoped_lock lock(getInterruptMessage().mutex);
  const std::string lineStart = isatty(STDERR_FILENO) != 0 ? "\r\x1b[K" : "";
  writeAll(STDERR_FILENO, lineStart + getInterruptMessage().text + "gpscope: Interrupted.\n");
  _exit(kInterruptedStatus);
}

}  // namespace

void installInterruptHandler() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  for (const int signal : {SIGTERM, SIGHUP}) {
    if (!isIgnored(signal)) sigaddset(&signals, signal);  // nohup ignores SIGHUP
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread(exitOnSignal, signals).detach();
}

void setInterruptMessage(std::string message) {
  const std::scoped_lock lock(getInterruptMessage().mutex);
  getInterruptMessage().text = std::move(message);
}

}  // namespace gpscope::app
