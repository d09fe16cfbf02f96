#include "app/options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "core/errors.hpp"

namespace gpscope::app {
namespace {

/// The window's options are the program's own, and would be accepted and ignored in front of a command.
void requireNothingBefore(const CLI::App& program, const std::string& command) {
  if (program.parse_order().empty()) return;
  throw InputError(fmt::format("The command comes first: gpscope {} ...", command));
}

}  // namespace

void Options::argument(const std::string& name, const std::string& help, std::string& value,
                       Presence presence) const {
  app_.add_option(name, value, help)->type_name("")->required(presence == Presence::required);
}

void Options::flag(const std::string& name, const std::string& help,
                   const std::function<void()>& given) const {
  app_.add_flag_callback(name, given, help)->group(heading_);
}

void Options::flag(const std::string& name, const std::string& help, bool& given) const {
  flag(name, help, [&given] { given = true; });
}

void Options::value(const Usage& usage, const Reader& read) const { add(usage, read); }

void Options::value(const Usage& usage, std::string& text) const {
  add(usage, [&text](const std::string& given) {
    if (given.empty()) throw InputError("The value is empty.");
    text = given;
  });
}

void Options::repeated(const Usage& usage, const Reader& readEach) const {
  add(usage, readEach)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void Options::list(const Usage& usage, const Reader& readEach) const {
  add(usage, readEach)->expected(1, -1)->allow_extra_args()->delimiter(',');
}

void Options::exclusive(const std::string& first, const std::string& second) const {
  app_.get_option(first)->excludes(second);
}

CLI::Option* Options::add(const Usage& usage, const Reader& readEach) const {
  const CLI::callback_t readAll = [name = usage.name, readEach](const CLI::results_t& values) {
    try {
      for (const std::string& value : values) readEach(value);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", name, error.what()));
    }
    return true;
  };
  return app_.add_option(usage.name, readAll, usage.help)->type_name(usage.placeholder)->group(heading_);
}

Command* parseCommandLine(int argc, char** argv, std::span<const NamedCommand> commands,
                          const std::function<std::string()>& version) {
  CLI::App program("", "gpscope");
  program.set_version_flag("--version", version)->description("Print the version and the libraries in use");
  program.require_subcommand(0, 1);
  program.get_formatter()->label("SUBCOMMAND", "COMMAND");
  for (const auto& [name, summary, command] : commands) {
    CLI::App& app = name.empty() ? program : *program.add_subcommand(name)->group("Commands");
    command->declare(Options(*app.description(summary)));
  }
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    program.exit(request);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}. See --help.", error.what()));
  }
  const std::string name = program.get_subcommands().empty() ? "" : program.get_subcommands()[0]->get_name();
  if (!name.empty()) requireNothingBefore(program, name);
  return std::ranges::find(commands, name, &NamedCommand::name)->command.get();
}

}  // namespace gpscope::app
