#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "app/job.hpp"
#include "app/shared_options.hpp"
#include "app/values.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "ui/headless.hpp"

namespace gpscope::app {
namespace {

using Text = const std::string&;

Reader measure(double& value, ui::Limits limits) {
  return [&value, limits](Text text) {
    value = static_cast<double>(readInteger(text, std::lround(limits.low), std::lround(limits.high)));
  };
}

class PlotCommand : public Command {
 public:
  void declare(const Options& options) override {
    options.argument("MODEL", "A project, from fit --save or the window", modelPath_);
    options.value({"--out", "FIGURE.{png,svg,pdf}", "Where to write it"}, outPath_);
    options.value({"--format", "png|svg|pdf", "Default: the extension of --out"}, [this](Text text) {
      format_ = ui::kImageFormatNames.at(readChoice(text, ui::kImageFormatNames));
    });
    options.value(
        {"--figure", "NAME",
         fmt::format("One of {} (default: the saved view)", fmt::join(ui::kFigureNames, ", "))},
        [this](Text text) { request_.figure = ui::kFigureNames.at(readChoice(text, ui::kFigureNames)); });
    options.value({"--along", "INPUT", "What runs across: an input, or rows"}, request_.along);
    options.value({"--against", "INPUT", "What runs up a map"}, request_.against);
    options.value({"--from", "X", "Where the plot starts: a number or a date"}, request_.from);
    options.value({"--to", "X", "Where it ends"}, request_.to);
    options.repeated({"--at", "INPUT=VALUE", "Where the other inputs are held; may be repeated"},
                     [this](Text text) { request_.at.push_back(text); });
    options.value({"--component", "N", "One part of the kernel's sum, counted from 1"},
                  [this](Text text) { request_.component = readInteger(text, 1) - 1; });
    options.value({"--samples", "prior|posterior", "Add draws of the function to a slice"},
                  [this](Text text) {
                    readChoice(text, std::array<std::string_view, 2>{"prior", "posterior"});
                    request_.samples = text;
                  });
    options.value({"--width", "MM", "Default: 180"}, measure(request_.image.widthMm, ui::kImageMillimetres));
    options.value({"--height", "MM", "Default: 110"},
                  measure(request_.image.heightMm, ui::kImageMillimetres));
    options.value({"--dpi", "N", "Of a PNG (default: 300)"},
                  measure(request_.image.dotsPerInch, ui::kImageDotsPerInch));
    options.flag("--json", "Print one JSON object", json_);
    declareRunOptions(options, run_);
  }

  void run() override {
    const std::string suffix = format_.empty() ? getExtension(outPath_) : format_;
    const std::optional<ui::ImageFormat> format = ui::findImageFormat(suffix);
    if (outPath_.empty() || !format)
      throw InputError("--out must name a file that ends in .png, .svg or .pdf, or be - with a --format.");
    requireExtensionOfFormat(outPath_, suffix);
    request_.image.format = *format;
    requireSeparate({modelPath_}, {outPath_, getStandardOutputIf(json_)});
    Project project = loadProject(modelPath_);
    Job job({}, Tracing::on);
    OptionalOutput file(outPath_);
    const std::string bytes = ui::drawFigure(std::move(project), request_, run_, job.monitor());
    job.finish();
    file.save(bytes);
    if (json_) printJson({{"out", outPath_}, {"format", suffix}, {"bytes", bytes.size()}});
  }

 private:
  std::string modelPath_;
  std::string outPath_;
  std::string format_;
  ui::FigureRequest request_;
  bool json_ = false;
  RunOptions run_;
};

}  // namespace

NamedCommand plotCommand() {
  return {"plot", "Draw a saved model as PNG, SVG or PDF", std::make_unique<PlotCommand>()};
}

}  // namespace gpscope::app
