#pragma once

#include <exception>
#include <stdexcept>

namespace gpscope {

/// The user's file, option or value cannot be used. The message names the cause.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The input was understood, but the computation could not be carried out.
struct ComputeError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Unwinds a job of many steps once its monitor has been cancelled.
struct Cancelled : std::exception {
  const char* what() const noexcept override { return "Cancelled."; }
};

}  // namespace gpscope
