#pragma once

#include <memory>
#include <span>

#include "choice/costs.hpp"
#include "covariance/kernel.hpp"

namespace gpscope {

/// A run, as the inputs of a Gaussian process: logarithms of its sizes, and its settings.
constexpr Index kDescriptorSize = 8;
std::array<double, kDescriptorSize> descriptorOf(const Variant& variant, const Structure& structure,
                                                 const Work& work);

/// For one solver on one device: the posterior mean of log(measured time / built-in time), given a
/// descriptor.
struct Correction {
  Variant family;
  Kernel kernel;  ///< bound and complete
  double priorMean = 0;
  Matrix descriptors;
  Matrix weights;  ///< one row

  std::vector<double> at(const Matrix& points) const;
};

/// What has been learned of one machine's speed.
struct Tuning {
  std::string processor;
  int threads = 0;
  std::string gpu{};
  std::vector<Correction> corrections{};

  /// Null if that family has not been measured on this hardware.
  const Correction* correctionFor(const Variant& variant, const Hardware& hardware) const;
  Index measurements() const;
};

/// In the user's cache folder, under a name that depends on the processor.
std::string tuningPath();
/// Null if there is none, or it is damaged or of another processor.
std::shared_ptr<const Tuning> readTuning(const std::string& path);
/// Throws InputError.
void writeTuning(const std::string& path, const Tuning& tuning);

/// Throws InputError if tuningPath() cannot be written, which is better known before the measurements.
void requireRoomForTuning();

/// That of tuningPath(), read once. Any thread may call these.
std::shared_ptr<const Tuning> storedTuning();
/// Writes it there and puts it to use; or with null, removes it. Throws InputError.
void storeTuning(std::shared_ptr<const Tuning> tuning);

}  // namespace gpscope
