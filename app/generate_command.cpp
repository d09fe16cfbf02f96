#include <fmt/format.h>

#include <array>

#include "app/commands.hpp"
#include "app/output.hpp"
#include "app/values.hpp"
#include "core/errors.hpp"
#include "data/data_options.hpp"
#include "data/generators.hpp"
#include "data/spring_chain.hpp"

namespace gpscope::app {
namespace {

using Text = const std::string&;

constexpr std::string_view kChainName = "springs";

std::string describeKinds() {
  std::string text = "What to generate (default: sine):";
  for (const TestFunction& function : testFunctions())
    text += fmt::format("\n{:11}{}", function.name, function.description);
  return text + fmt::format("\n{:11}a driven chain of masses, nonlinear springs and dampers", kChainName);
}

class GenerateCommand : public Command {
 public:
  void declare(const Options& options) override {
    constexpr Index kMostRows = 10'000'000;
    options.argument("KIND", describeKinds(), kind_, Options::Presence::optional);
    options.value({"--n", "N", "Rows (default: 200)"},
                  [this](Text text) { rows_ = readInteger(text, 1, kMostRows); });
    options.value({"--dims", "D", "Inputs of ridge (default: 8)"},
                  [this](Text text) { inputs_ = readInteger(text, 1, kMostInputs); });
    options.value({"--noise-sd", "SD", "Of the noise on the target (default: 0.1; for springs, 0.001)"},
                  [this](Text text) { noiseSd_ = readNonNegative(text); });
    options.value({"--seed", "N", "Default: 1"}, [this](Text text) { seed_ = readSeed(text); });
    destination_.declare(options);
    declareChain(options.under("Options of springs"));
  }

  void run() override {
    std::vector<std::string_view> kinds{kChainName};
    for (const TestFunction& function : testFunctions()) kinds.push_back(function.name);
    const bool isChain = readChoice(kind_, kinds) == 0;
    if (isChain && inputs_) throw InputError("--dims is not an option of springs.");
    if (!isChain && tunesChain_)
      throw InputError(fmt::format("The options of springs do not apply to {}.", kind_));
    Random random(seed_);
    Table table = isChain ? simulate(chain_, drive_(rows_, force_, random))
                          : sampleFunction(kind_, rows_, inputs_, random);
    addNoise(table, noiseSd_.value_or(isChain ? 0.001 : 0.1), random);
    TableOutput(destination_).write(table.columns);
  }

 private:
  void declareChain(const Options& options) {
    const auto add = [&](const Usage& usage, const Reader& read) {
      options.value(usage, [this, read](Text text) {
        read(text);
        tunesChain_ = true;
      });
    };
    add({"--drive", "multisine|steps", "The force's shape (default: multisine)"}, [this](Text text) {
      drive_ = readChoice(text, std::array<std::string_view, 2>{"multisine", "steps"}) == 0 ? multisine
                                                                                            : randomSteps;
    });
    add({"--force", "RMS", "Its size, in newtons (default: 5)"},
        [this](Text text) { force_ = readPositive(text); });
    add({"--masses", "N", "Default: 3"}, [this](Text text) { chain_.masses = readInteger(text, 1, 100); });
    add({"--stiffness", "K", "N/m (default: 20)"},
        [this](Text text) { chain_.stiffness = readPositive(text); });
    add({"--cubic", "K3", "N/m³ (default: 40)"},
        [this](Text text) { chain_.cubicStiffness = readNonNegative(text); });
    add({"--damping", "C", "Ns/m (default: 10)"},
        [this](Text text) { chain_.damping = readNonNegative(text); });
  }

  std::string kind_ = "sine";
  Index rows_ = 200;
  std::optional<Index> inputs_;
  std::optional<double> noiseSd_;
  std::uint64_t seed_ = kDefaultSeed;
  TableDestination destination_;
  SpringChain chain_;
  decltype(&multisine) drive_ = multisine;
  double force_ = 5;
  bool tunesChain_ = false;
};

}  // namespace

NamedCommand generateCommand() {
  return {"generate", "Write example data", std::make_unique<GenerateCommand>()};
}

}  // namespace gpscope::app
