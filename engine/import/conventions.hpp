#pragma once

#include "import/layout.hpp"
#include "import/read_request.hpp"

namespace gpscope {

template <class Value>
struct Choice {
  Value value;
  enum Basis {
    sure,     ///< given, or shown by the cells
    likely,   ///< nothing shows it, but the alternative would be odd
    guessed,  ///< nothing shows it, so the user must say
  } basis;
};

/// How the cells of a table are to be understood.
struct Conventions {
  std::vector<ColumnType> types;
  Choice<char> decimalMark;
  Choice<DateOrder> dateOrder;

  bool readCellsAs(const Conventions& other) const {
    return types == other.types && decimalMark.value == other.decimalMark.value &&
           dateOrder.value == other.dateOrder.value;
  }
};

/// From each column's tally. What was sure `before` stays, since cells that agree with it were not weighed
/// again. Throws InputError if the options give a type to a column that is not there.
Conventions chooseConventions(std::span<const Tally> tallies, const Layout& layout,
                              const ReadRequest& request, const std::string& source,
                              const Conventions* before = nullptr);

}  // namespace gpscope
