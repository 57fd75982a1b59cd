#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace replsim {

/// The weights that a collation gives to each character, as a server's WEIGHT_STRING() reported them.
///
/// Each line of a file in weights/ starts a run of code points, and has tab-separated fields in hexadecimal: the first
/// code point, and its weights at each level. The whole run has those weights; after a `+`, the last primary weight
/// goes up by one with each code point. `replsim verify --weights` writes such a file.
class WeightTable {
 public:
  /// Primary weights tell letters apart, secondary ones accents, and tertiary ones case.
  static constexpr std::size_t most_levels = 3;

  struct Run {
    char32_t first = 0;
    bool ascends = false;
    std::array<std::u16string, most_levels> levels;

    /// Appends the weights of a character of the run.
    void append(char32_t character, std::size_t level, std::u16string& weights) const;
  };

  /// Reads the runs of that collation's file up to the character `last`.
  WeightTable(std::string_view collation, char32_t last);

  const Run& run_of(char32_t character) const;
  /// The primary weight of an ASCII character, or 0 unless it has exactly one.
  char16_t sole_weight(char character) const { return sole_weights_[static_cast<unsigned char>(character)]; }

 private:
  std::vector<Run> runs_;
  std::array<std::uint8_t, 128> ascii_runs_{};
  std::array<char16_t, 128> sole_weights_{};
};

}  // namespace replsim
