#pragma once

#include <vector>

#include "ui/state/worker.hpp"

namespace gpscope::ui {

/// State that says when it has changed, but not how: each listener compares it with what it shows.
class Watched {
 public:
  /// The listener is called after every change, for as long as this lives.
  void watch(Callback listener) { listeners_.push_back(std::move(listener)); }

 protected:
  void notify() const {
    for (const Callback& listener : listeners_) listener();
  }

 private:
  std::vector<Callback> listeners_;
};

}  // namespace gpscope::ui
