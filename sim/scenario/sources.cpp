#include "sim/scenario/sources.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "model/base/text.hpp"

namespace replsim {

std::uint32_t Sources::add(std::string name, std::string text, std::uint32_t first_line) {
  if (text.find('\r') != std::string::npos) boost::algorithm::replace_all(text, "\r\n", "\n");
  std::vector<std::uint32_t> line_starts{0};
  for (std::size_t at = 0; (at = text.find('\n', at)) != std::string::npos;)
    line_starts.push_back(static_cast<std::uint32_t>(++at));
  files_.push_back(
      {std::move(name), std::make_shared<std::string>(std::move(text)), std::move(line_starts), first_line});
  return static_cast<std::uint32_t>(files_.size() - 1);
}

std::vector<std::string> Sources::names() const {
  std::vector<std::string> result;
  for (const File& file : files_) result.push_back(file.name);
  return result;
}

std::optional<Place> Sources::locate(const char* position) const {
  for (const File& file : files_) {
    const std::string_view text = *file.text;
    if (std::less{}(position, text.data()) || std::greater{}(position, text.data() + text.size())) continue;
    const auto offset = static_cast<std::size_t>(position - text.data());
    const auto next_line = std::ranges::upper_bound(file.line_starts, offset);
    const std::size_t start = *std::prev(next_line);
    return Place{file.name, static_cast<std::uint32_t>(next_line - file.line_starts.begin()) + file.first_line - 1,
                 static_cast<std::uint32_t>(character_count(text.substr(start, offset - start), Charset::utf8mb4) + 1),
                 std::string(text.substr(start, text.find('\n', start) - start))};
  }
  return std::nullopt;
}

}  // namespace replsim
