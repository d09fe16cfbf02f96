#pragma once

#include <cmath>
#include <cstdint>

#include "core/host_and_device.hpp"
#include "core/view.hpp"

// What a back end does for a neural network, in single precision. A column is an example.

namespace gpscope {

using FloatView = BasicView<float>;
using ConstFloatView = BasicView<const float>;

/// The results of products have a multiple of this many rows.
constexpr Index kFloatAlignment = 16;

/// Column j of `to` = column order[j] of `from`. `order` is in shared memory.
struct Gather {
  FloatView to;
  ConstFloatView from;
  const std::int32_t* order = nullptr;
};

struct Multiply {
  enum class Form {
    forward,   ///< c = a b
    backward,  ///< c = aᵀ b
    descent,   ///< c -= a bᵀ
  };

  Form form = Form::forward;
  FloatView c;
  ConstFloatView a;
  ConstFloatView b;
  /// If there is one, c is then zero wherever it is not positive. With c itself, that is a ReLU.
  ConstFloatView gate{};

  constexpr Index depth() const { return form == Form::backward ? a.rows : a.columns; }
};

enum class Loss { squaredError, crossEntropy };

/// Writes each example's loss, and replaces its outputs by that loss's gradient times `*step`. Outputs past
/// the targets' rows become zero. `step` and `losses` are in shared memory.
struct Score {
  FloatView outputs;
  ConstFloatView targets;
  Loss loss = Loss::squaredError;
  const float* step = nullptr;
  float* losses = nullptr;

  GPSCOPE_HOST_AND_DEVICE void scoreExample(Index example) const {
    float* values = &outputs(0, example);
    const float* wanted = &targets(0, example);
    const float scale = *step;
    const float logSum = loss == Loss::crossEntropy ? logSumOfExponentials(values) : 0;
    float sum = 0;
    for (Index i = 0; i < targets.rows; ++i) {
      const float value = values[i] - logSum;
      const float error = (loss == Loss::crossEntropy ? std::exp(value) : value) - wanted[i];
      sum += loss == Loss::crossEntropy ? -wanted[i] * value : error * error / 2;
      values[i] = scale * error;
    }
    for (Index i = targets.rows; i < outputs.rows; ++i) values[i] = 0;
    losses[example] = sum;
  }

  GPSCOPE_HOST_AND_DEVICE float logSumOfExponentials(const float* values) const {
    float largest = values[0];
    for (Index i = 1; i < targets.rows; ++i) largest = values[i] > largest ? values[i] : largest;
    float sum = 0;
    for (Index i = 0; i < targets.rows; ++i) sum += std::exp(values[i] - largest);
    return largest + std::log(sum);
  }
};

}  // namespace gpscope
