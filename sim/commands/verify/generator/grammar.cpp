#include "sim/commands/verify/generator/grammar.hpp"

#include "model/base/error.hpp"
#include "model/base/text.hpp"

namespace replsim {
namespace {

/// Takes them from the pattern, which has just lost its opening bracket, and the closing one with them.
std::vector<std::string_view> take_alternatives(std::string_view& pattern) {
  std::vector<std::string_view> alternatives;
  for (std::size_t at = 0, start = 0, depth = 1; at < pattern.size(); ++at) {
    depth += pattern[at] == '[' ? 1U : 0U;
    if (depth == 1 && (pattern[at] == '|' || pattern[at] == ']')) {
      alternatives.push_back(pattern.substr(start, at - start));
      start = at + 1;
    }
    if (pattern[at] == ']' && --depth == 0) {
      pattern.remove_prefix(start);
      return alternatives;
    }
  }
  broken("a pattern's brackets match");
}

}  // namespace

Grammar::Grammar(std::uint64_t seed, std::uint64_t number) {
  std::seed_seq sequence{seed, seed >> 32U, number};
  random_.seed(sequence);
}

void Grammar::add(std::string_view lines) {
  for (const std::string_view line : split(lines, '\n')) {
    const std::string_view name = trim(line).substr(0, trim(line).find(' '));
    if (!name.empty()) patterns_[name].push_back(trim(trim(line).substr(name.size())));
  }
}

std::string Grammar::expand(std::string_view pattern) {
  std::string text;
  while (!pattern.empty()) {
    const char first = pattern.front();
    pattern.remove_prefix(1);
    if (first == '[') {
      const std::vector<std::string_view> alternatives = take_alternatives(pattern);
      text += expand(alternatives[below(alternatives.size())]);
    } else if (first == '%') {
      const std::string_view name(pattern.begin(), std::ranges::find_if_not(pattern, is_letter));
      const std::vector<std::string_view>& choices = patterns_[name];
      ensure(!choices.empty(), "each name in a pattern has a pattern");
      pattern.remove_prefix(name.size());
      text += expand(choices[below(choices.size())]);
    } else {
      text += first == '~' ? '\n' : first;
    }
  }
  return text;
}

std::string Grammar::expand_all(std::string_view name) {
  std::string text;
  for (const std::string_view pattern : patterns_[name]) {
    if (const std::string line = expand(pattern); !line.empty()) text.append(line).push_back('\n');
  }
  return text;
}

}  // namespace replsim
