#include "sim/audit/logs/line_reader.hpp"

#include <cerrno>
#include <cstring>
#include <iostream>

#include "sim/scenario/sources.hpp"

namespace replsim::audit {
namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 20U;

void refuse_unless_text(std::string_view head, const std::string& name) {
  const auto refuse = [&name](const std::string& what, const std::string& hint) {
    throw PlacedRefusal(Diagnostic{{name}, what, hint});
  };
  if (head.starts_with("\376bin")) refuse("this is a binary log", "give the text that mysqlbinlog makes of it");
  if (head.starts_with("\x1F\x8B")) refuse("this file is compressed", "pipe it through zcat, and give - as its name");
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) refuse("this file is UTF-16", "save it as UTF-8");
}

}  // namespace

LineReader::LineReader(const std::string& path) : name_(input_name(path)), in_(path == "-" ? std::cin : file_) {
  if (path != "-") file_.open(path, std::ios::binary);
  read_block();
  if (head().starts_with("\xEF\xBB\xBF")) start_ = 3;
  refuse_unless_text(head(), name_);
}

bool LineReader::read_block() {
  std::memmove(buffer_.data(), buffer_.data() + start_, end_ - start_);
  end_ -= std::exchange(start_, 0);
  if (buffer_.size() < end_ + block_bytes) buffer_.resize(end_ + 2 * block_bytes);
  in_.read(buffer_.data() + end_, block_bytes);
  if (!in_ && !in_.eof())
    throw Refusal(fmt::format("cannot read {}: {}", name_, std::generic_category().message(errno)));
  const auto count = static_cast<std::size_t>(in_.gcount());
  end_ += count;
  if (on_read) on_read(count);
  return count > 0;
}

std::string_view LineReader::take(std::size_t size, std::size_t ending) {
  std::string_view line = head().substr(0, size);
  start_ += size + ending;
  ++line_number_;
  is_unterminated_ = ending == 0;
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::optional<std::string_view> LineReader::next() {
  for (std::size_t searched = 0;;) {
    if (const std::size_t size = head().find('\n', searched); size != std::string_view::npos) return take(size, 1);
    searched = std::min(head().size(), longest_statement + 1);
    end_ = start_ + searched;
    if (!read_block()) return searched == 0 ? std::nullopt : std::optional(take(searched, 0));
  }
}

}  // namespace replsim::audit
