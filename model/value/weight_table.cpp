#include "model/value/weight_table.hpp"

#include <algorithm>
#include <charconv>

#include "model/base/embedded_file.hpp"
#include "model/base/error.hpp"
#include "model/base/text.hpp"

namespace replsim {

std::span<const EmbeddedFile> weight_files();

namespace {

std::uint32_t hexadecimal_prefix(std::string_view digits) {
  std::uint32_t number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number, 16);
  return number;
}

WeightTable::Run parse_run(std::string_view line) {
  constexpr std::size_t digits_in_weight = 4;
  const std::vector<std::string_view> fields = split(line, '\t');
  WeightTable::Run run{hexadecimal_prefix(fields.front()), fields.front().ends_with('+')};
  for (std::size_t field = 1; field < fields.size(); ++field) {
    for (std::size_t at = 0; at < fields[field].size(); at += digits_in_weight)
      run.levels.at(field - 1) += static_cast<char16_t>(hexadecimal_prefix(fields[field].substr(at, digits_in_weight)));
  }
  return run;
}

}  // namespace

void WeightTable::Run::append(char32_t character, std::size_t level, std::u16string& weights) const {
  weights += levels[level];
  if (ascends && level == 0) weights.back() = static_cast<char16_t>(weights.back() + (character - first));
}

WeightTable::WeightTable(std::string_view collation, char32_t last) {
  const std::span<const EmbeddedFile> files = weight_files();
  const auto file = std::ranges::find(files, fmt::format("{}.txt", collation), &EmbeddedFile::path);
  ensure(file != files.end(), "each collation that is not binary has its weights");
  for (std::string_view rest = file->text; !rest.empty() && hexadecimal_prefix(rest) <= last;) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(line.size() + 1);
    const char32_t first = runs_.emplace_back(parse_run(line)).first;
    if (first < ascii_runs_.size()) std::fill(ascii_runs_.begin() + first, ascii_runs_.end(), runs_.size() - 1);
  }
  for (char32_t character = 0; character < sole_weights_.size(); ++character) {
    std::u16string weights;
    run_of(character).append(character, 0, weights);
    if (weights.size() == 1) sole_weights_[character] = weights.front();
  }
}

const WeightTable::Run& WeightTable::run_of(char32_t character) const {
  if (character < ascii_runs_.size()) return runs_[ascii_runs_[character]];
  return *std::prev(std::ranges::upper_bound(runs_, character, {}, &Run::first));
}

}  // namespace replsim
