#pragma once

#include "reports/run/report.hpp"

namespace replsim {

/// A difference cut down to what a reader needs, however wide its table and however long its values.
struct DifferenceExcerpt {
  struct Limits {
    std::size_t columns = 0;  // the key and one column that differs are shown even if they are more
    std::size_t lead = 0;     // how many characters of a long value are kept before the first that differs
  };

  Difference shown;  // with the key's columns first; a value whose start is left out opens with "…"
  std::size_t differing_columns_left_out = 0;
};

/// The key, or else the first column, and then those that differ. A narrow table is shown whole, and so is the start of
/// a row that only one server has.
std::vector<std::size_t> excerpt_columns(const Difference& difference, std::size_t most);
DifferenceExcerpt excerpt_of(const Difference& difference, DifferenceExcerpt::Limits limits);

}  // namespace replsim
