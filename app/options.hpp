#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace gpscope::app {

/// An option as --help shows it: `--kernel EXPR  what it means`.
struct Usage {
  std::string name;
  std::string placeholder;
  std::string help;
};

/// Receives an option's value. It may throw InputError, to which the option's name is then added.
using Reader = std::function<void(const std::string&)>;

/// Declares the arguments of the program or of one command.
class Options {
 public:
  explicit Options(CLI::App& app, std::string heading = "Options")
      : app_(app), heading_(std::move(heading)) {}

  /// The same command, for options that --help lists under another heading.
  Options under(std::string heading) const { return Options(app_, std::move(heading)); }

  enum class Presence { required, optional };
  void argument(const std::string& name, const std::string& help, std::string& value,
                Presence presence = Presence::required) const;
  void flag(const std::string& name, const std::string& help, const std::function<void()>& given) const;
  void flag(const std::string& name, const std::string& help, bool& given) const;
  void value(const Usage& usage, const Reader& read) const;
  void value(const Usage& usage, std::string& text) const;
  /// May be given several times.
  void repeated(const Usage& usage, const Reader& readEach) const;
  /// Takes several values, separated by commas or spaces.
  void list(const Usage& usage, const Reader& readEach) const;
  void exclusive(const std::string& first, const std::string& second) const;

 private:
  CLI::Option* add(const Usage& usage, const Reader& readEach) const;

  CLI::App& app_;
  std::string heading_;
};

/// One thing that the program can be asked to do.
class Command {
 public:
  Command() = default;
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  virtual void declare(const Options& options) = 0;
  virtual void run() = 0;
};

struct NamedCommand {
  std::string name;  ///< empty for what the program does when no command is named
  std::string summary;
  std::unique_ptr<Command> command;
};

/// The command to run, with its options read; null if help or the version was printed instead.
/// Throws InputError.
Command* parseCommandLine(int argc, char** argv, std::span<const NamedCommand> commands,
                          const std::function<std::string()>& version);

}  // namespace gpscope::app
