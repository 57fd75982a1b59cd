#include "sim/formats/binlog_reader.hpp"

#include <set>

#include "model/binlog/binlog.hpp"
#include "model/binlog/codec/compression.hpp"
#include "sim/io/input_file.hpp"
#include "sim/io/placed_refusal.hpp"

namespace replsim {

bool is_binary_log(std::string_view head) {
  return head.starts_with(log_magic) || head.starts_with(encrypted_log_magic);
}

bool is_binary_log_file(const std::filesystem::path& path) {
  std::string head;
  InputFile(path).read_more(head);
  return is_binary_log(head);
}

std::string log_name_of(const std::filesystem::path& path) {
  return path.extension() == ".gz" ? path.stem() : path.filename();
}

std::vector<std::filesystem::path> binary_logs_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> logs;
  std::set<std::string> bases;
  std::vector<std::filesystem::path> others;
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder)) {
    if (!entry.is_regular_file() || entry.path().filename().string().starts_with('.')) continue;
    const bool is_log = is_binary_log_file(entry.path());
    (is_log ? logs : others).push_back(entry.path());
    if (is_log) bases.insert(LogName::parse(log_name_of(entry.path())).base);
  }
  // One that is named like the logs and does not start like them is a damaged one.
  std::ranges::copy_if(others, std::back_inserter(logs), [&bases](const std::filesystem::path& path) {
    const LogName name = LogName::parse(log_name_of(path));
    return name.number > 0 && bases.contains(name.base);
  });
  std::ranges::sort(logs, {}, [](const std::filesystem::path& path) {
    const LogName name = LogName::parse(log_name_of(path));
    return std::pair{name.base, name.number};
  });
  return logs;
}

BinlogReader::BinlogReader(const std::filesystem::path& path, LogDecoder& decoder)
    : BinlogReader(
          input_name(path),
          [file = std::make_shared<InputFile>(path)](std::string& bytes) { return file->read_more(bytes); }, decoder) {}

BinlogReader::BinlogReader(std::string name, ByteSource bytes, LogDecoder& decoder)
    : name_(std::move(name)), bytes_(std::move(bytes)), decoder_(decoder) {
  if (!hold(log_magic.size())) {
    damage_ = {name_, 0, "it is too short to be a binary log"};
    return;
  }
  if (held().starts_with(encrypted_log_magic))
    throw PlacedRefusal(Diagnostic{{name_},
                                   "not modelled: an encrypted binary log",
                                   "read it from the server with mysqlbinlog --read-from-remote-server --raw"});
  if (!held().starts_with(log_magic)) {
    damage_ = {name_, 0, "it does not start as a binary log does"};
    return;
  }
  pass(log_magic.size());
  std::optional<LoggedGroup> none;
  if (!read_event(none) && !damage_) damage_ = {name_, offset_, "the file ends before its first event"};
  is_relay_log_ = !damage_ && decoder_.description()->is_relay_log;
}

bool BinlogReader::hold(std::size_t bytes) {
  if (held().size() >= bytes) return true;
  buffer_.erase(0, std::exchange(start_, 0));
  while (buffer_.size() < bytes) {
    if (!bytes_(buffer_)) return false;
  }
  return true;
}

void BinlogReader::pass(std::size_t bytes) {
  start_ += bytes;
  offset_ += bytes;
}

void BinlogReader::skip_to(std::uint64_t group_start) {
  while (offset_ < group_start && hold(1)) pass(std::min<std::uint64_t>(group_start - offset_, held().size()));
}

bool BinlogReader::read_event(std::optional<LoggedGroup>& ended) {
  try {
    if (!hold(EventHeader::bytes) && held().empty()) return false;
    if (held().size() < EventHeader::bytes) malformed("the file ends in the middle of an event");
    const EventHeader header = EventHeader::read(held());
    // A server writes where each event ends, which shows a damaged length before anything is read for it.
    const bool has_own_position = !is_relay_log_ && header.end_position != 0;
    if (header.size > largest_event ||
        (has_own_position && header.end_position != static_cast<std::uint32_t>(offset_ + header.size) &&
         header.type != EventType::format_description))
      malformed("an event's length does not fit its position");
    if (!hold(header.size)) malformed("the file ends in the middle of an event");
    ended = decoder_.take(held().substr(0, header.size), offset_);
    last_type_ = header.type;
    pass(header.size);
    return true;
  } catch (const MalformedBytes& problem) {
    damage_ = {name_, offset_, problem.what()};
    decoder_.take_unfinished();
    return false;
  } catch (const PlacedRefusal&) {
    throw;
  } catch (const Refusal& refusal) {
    throw PlacedRefusal(Diagnostic{{name_}, fmt::format("{}, at offset {}", refusal.what(), offset_), refusal.hint()});
  }
}

std::optional<LoggedGroup> BinlogReader::next() {
  std::optional<LoggedGroup> ended;
  while (!damage_ && !ended && read_event(ended)) continue;
  if (ended || damage_ || (is_relay_log_ && is_closed())) return ended;
  if (const std::optional<LoggedGroup> unfinished = decoder_.take_unfinished())
    damage_ = {name_, unfinished->start, "the file ends in the middle of the transaction that starts there"};
  return std::nullopt;
}

}  // namespace replsim
