#include "sim/scenario/sources.hpp"

#include <cerrno>
#include <fstream>
#include <iostream>

#include <boost/algorithm/string/replace.hpp>

#include "model/base/text.hpp"

namespace replsim {

Diagnostic diagnostic_of(const Refusal& refusal, Place otherwise) {
  if (const auto* placed = dynamic_cast<const PlacedRefusal*>(&refusal)) otherwise = placed->place;
  return {std::move(otherwise), refusal.what(), refusal.hint()};
}

void refuse_bare_returns(std::string_view text, const std::string& file) {
  if (text.find('\n') == std::string_view::npos && trim(text).find('\r') != std::string_view::npos)
    throw PlacedRefusal(Diagnostic{{file}, "the lines of this file end with CR alone", "save it with LF or CRLF"});
}

std::string Sources::read(const std::filesystem::path& path, std::string_view near, std::size_t most_bytes) {
  std::ifstream file;
  if (path != "-") file.open(path, std::ios::binary);
  std::istream& in = path == "-" ? std::cin : file;
  std::string text;
  std::error_code unknown_size;
  const std::uintmax_t size = std::filesystem::file_size(path, unknown_size);
  if (!unknown_size && size > most_bytes) past_limit("bytes in one file", most_bytes, near);
  if (!unknown_size) text.reserve(size);
  for (std::array<char, 1U << 16U> block{}; in.read(block.data(), block.size()), in.gcount() > 0;) {
    text.append(block.data(), static_cast<std::size_t>(in.gcount()));
    if (text.size() > most_bytes) past_limit("bytes in one file", most_bytes, near);
  }
  if (!in.eof()) {
    const std::string cause = unknown_size ? unknown_size.message() : std::generic_category().message(errno);
    throw Refusal(fmt::format("cannot read {}: {}", path.string(), cause), near);
  }
  refuse_bare_returns(text, name_of(path));
  return text;
}

std::uint32_t Sources::add(std::string name, std::string text, std::uint32_t first_line) {
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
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
