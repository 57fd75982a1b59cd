#include "sim/scenario/sources.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "model/base/text.hpp"
#include "model/sql/secrets.hpp"

namespace replsim {
namespace {

/// The word that makes a value a secret may stand some lines earlier, and it is not known here where its statement
/// starts. So the text is read from each of several lines. `line_starts` ends with that of the line.
std::vector<std::string_view> secrets_near(std::string_view line, std::string_view text,
                                           std::span<const std::uint32_t> line_starts) {
  constexpr std::size_t most_bytes_before = 4096;
  std::vector<std::string_view> secrets;
  for (const std::size_t back : {0U, 1U, 2U, 4U, 8U}) {
    if (back / 2 + 1 >= line_starts.size() && back > 0) break;  // the last reading was from the first line
    const std::uint32_t start = line_starts[line_starts.size() - 1 - std::min(back, line_starts.size() - 1)];
    if (line_starts.back() - start > most_bytes_before) break;
    std::ranges::copy(sql::find_secrets({text.begin() + start, line.end()}), std::back_inserter(secrets));
  }
  std::ranges::sort(secrets, {}, [](std::string_view secret) { return secret.data(); });
  return secrets;
}

}  // namespace

std::uint32_t Sources::add(std::string name, std::string text, std::uint32_t first_line) {
  if (text.find('\r') != std::string::npos) boost::algorithm::replace_all(text, "\r\n", "\n");
  std::vector<std::uint32_t> line_starts{0};
  for (std::size_t at = 0; (at = text.find('\n', at)) != std::string::npos;)
    line_starts.push_back(static_cast<std::uint32_t>(++at));
  files_.push_back(
      {std::move(name), std::make_shared<std::string>(std::move(text)), std::move(line_starts), first_line});
  return by_address_[files_.back().text->data()] = static_cast<std::uint32_t>(files_.size() - 1);
}

std::vector<std::string> Sources::names() const {
  std::vector<std::string> result;
  for (const File& file : files_) result.push_back(file.name);
  return result;
}

std::optional<Place> Sources::locate(const char* position) const {
  const auto after = by_address_.upper_bound(position);
  if (after == by_address_.begin()) return std::nullopt;
  const File& file = files_[std::prev(after)->second];
  const std::string_view text = *file.text;
  if (std::greater{}(position, text.data() + text.size())) return std::nullopt;
  const auto offset = static_cast<std::size_t>(position - text.data());
  const auto next_line = std::ranges::upper_bound(file.line_starts, offset);
  const std::size_t start = *std::prev(next_line);
  const std::string_view line = text.substr(start, text.find('\n', start) - start);
  const auto index = static_cast<std::size_t>(next_line - file.line_starts.begin()) - 1;
  const std::vector<std::string_view> secrets = secrets_near(line, text, std::span(file.line_starts).first(index + 1));
  const auto secret = std::ranges::find_if(
      secrets, [position](std::string_view one) { return one.begin() <= position && position < one.end(); });
  const std::string before = sql::mask_secrets(
      {line.begin(), std::max(line.begin(), secret == secrets.end() ? position : secret->begin())}, secrets);
  return Place{file.name, static_cast<std::uint32_t>(index) + file.first_line,
               static_cast<std::uint32_t>(character_count(before, Charset::utf8mb4) + 1),
               sql::mask_secrets(line, secrets), secret != secrets.end()};
}

}  // namespace replsim
