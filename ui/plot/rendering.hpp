#pragma once

#include "ui/plot/figure.hpp"

namespace gpscope::ui {

enum class ImageFormat { png, svg, pdf };
constexpr std::array<std::string_view, 3> kImageFormatNames{"png", "svg", "pdf"};

/// Returns the format called `name`, one of kImageFormatNames.
std::optional<ImageFormat> findImageFormat(std::string_view name);

constexpr Limits kImageMillimetres{40, 500};
constexpr Limits kImageDotsPerInch{72, 1200};

struct ImageOptions {
  ImageFormat format = ImageFormat::png;
  double widthMm = 180;
  double heightMm = 110;
  double dotsPerInch = 300;  ///< for PNG
};

/// A file's bytes: black on white, with text of 8 points where there is room. It needs a running application.
/// Throws InputError for a PNG too large to make.
std::string render(const Sheet& sheet, const ImageOptions& options);

}  // namespace gpscope::ui
