#pragma once

#include <map>
#include <random>
#include <string>
#include <vector>

namespace replsim {

/// Random text from patterns. In a pattern, [a|b] is one of a and b, and %name is one of that name's patterns.
class Grammar {
 public:
  /// The same seed and number give the same text everywhere.
  Grammar(std::uint64_t seed, std::uint64_t number);

  /// Each line is a name, a space and one more pattern for it. Lines are trimmed, and ~ stands for a line break.
  void add(std::string_view lines);
  std::string expand(std::string_view pattern);
  /// Each of the name's patterns, in order, on lines of their own.
  std::string expand_all(std::string_view name);
  std::size_t below(std::size_t count) { return random_() % count; }

 private:
  std::mt19937_64 random_;
  std::map<std::string_view, std::vector<std::string_view>> patterns_;
};

}  // namespace replsim
