#include "sim/logs/server_log.hpp"

#include <algorithm>

#include "model/base/fingerprint.hpp"
#include "sim/io/placed_refusal.hpp"

namespace replsim {
namespace {

constexpr std::uint64_t bytes_between_progress = 1U << 20U;

std::uint64_t identity_of(const Group& group) {
  if (const Gtid* gtid = group.gtid()) return hash_of(gtid->source, static_cast<std::uint64_t>(gtid->number));
  if (const DomainGtid* gtid = group.domain_gtid()) return fingerprint_of(*gtid).low;
  return fingerprint_of(std::array<std::int64_t, 2>{group.server_id, group.time / one_second}).high;
}

/// In either of the ways in which a server writes it.
bool is_temporary_drop(std::string_view text) {
  return text.starts_with("DROP TEMPORARY TABLE ") || text.starts_with("DROP /*!40005 TEMPORARY */ TABLE ");
}

/// Sums up a transaction as its events go by, without making values of its rows.
class Summariser {
 public:
  void add(const RowCursor& rows) {
    const ObjectName& name = rows.table().map.name();
    const std::uint64_t table = hash_of(name.name, static_cast<std::uint64_t>(rows.operation()));
    if (table != std::exchange(last_table_, table)) tables_ += table;
    content_ = hash_of(rows.unread(), content_ + table);
    has_rows_ = true;
  }

  GroupSummary finish(const LoggedGroup& logged, std::size_t file) {
    const Group& group = logged.group;
    GroupSummary summary{identity_of(group), logged.start, static_cast<std::uint32_t>(group.time / one_second),
                         group.server_id};
    for (const Event& event : group.events) {
      const std::string_view text = event.query()->text.view;
      if (is_transaction_control(text) && group.ending != Group::Ending::none) continue;
      content_ = hash_of(text, content_);
      summary.only_drops_temporaries = group.events.size() == 1 && !has_rows_ && is_temporary_drop(text);
      if (group.ending == Group::Ending::none || text.starts_with("CREATE ")) {
        summary.has_ddl = true;
      } else {
        summary.has_dml = true;
      }
    }
    summary.content = static_cast<std::uint32_t>(content_);
    summary.file = static_cast<std::uint16_t>(file);
    summary.tables = static_cast<std::uint8_t>(tables_);
    summary.has_gtid = group.id.index() != 0;
    summary.has_rows = has_rows_;
    summary.has_ddl |= logged.unsupported || group.is_incident;
    *this = {};
    return summary;
  }

 private:
  std::uint64_t content_ = 0;
  std::uint64_t tables_ = 0;
  std::uint64_t last_table_ = 0;
  bool has_rows_ = false;
};

void report_progress(const ServerLog::Progress& progress, std::uint64_t offset, std::uint64_t& reported) {
  if (progress && offset - reported >= bytes_between_progress) progress(offset - std::exchange(reported, offset));
}

}  // namespace

ServerLog::ServerLog(std::span<const std::filesystem::path> files, const Visit& visit, Progress progress)
    : progress_(std::move(progress)) {
  constexpr std::size_t most_files = 65'535;
  if (files.size() > most_files) past_limit("log files of one server", most_files);
  for (const std::filesystem::path& path : files) add_file(path, visit);
}

void ServerLog::add_file(const std::filesystem::path& path, const Visit& visit) {
  File file{path, log_name_of(path), LogName::parse(log_name_of(path)).number};
  if (!files_.empty() && file.number != files_.back().number + 1) {
    defects_.push_back(
        fmt::format("the log files between {} and {} are missing", files_.back().path.string(), file.name));
    holes_.insert(size());
  }
  Summariser summariser;
  LogDecoder decoder([&summariser](RowCursor& rows, const std::function<void()>&) { summariser.add(rows); });
  BinlogReader reader(path, decoder);
  std::uint64_t reported = 0;
  while (std::optional<LoggedGroup> logged = reader.next()) {
    groups_.push_back(summariser.finish(*logged, files_.size()));
    file.last_group_end = logged->group.end_offset;
    if (visit) visit(size() - 1, *logged);
    report_progress(progress_, reader.offset(), reported);
  }
  if (reader.damage()) {
    defects_.push_back(reader.damage()->to_string());
    holes_.insert(size());
  }
  file.size = reader.damage() && file.last_group_end > 0 ? file.last_group_end : reader.offset();
  if (decoder.description() != nullptr) description_ = *decoder.description();
  const bool follows_start = decoder.description() != nullptr && decoder.description()->follows_start;
  file.run = (files_.empty() ? 0 : files_.back().run) + (follows_start ? 1 : 0);
  if (files_.empty()) {
    previous_gtids_ = decoder.previous_gtids();
    gtid_list_.assign(decoder.gtid_list().begin(), decoder.gtid_list().end());
  }
  files_.push_back(std::move(file));
}

bool ServerLog::has_hole(std::size_t first, std::size_t last) const {
  const auto hole = holes_.lower_bound(first);
  return hole != holes_.end() && *hole <= last;
}

LogCoordinates ServerLog::start_of(std::size_t index) const {
  if (index < size()) return {files_[groups_[index].file].name, groups_[index].start};
  if (files_.empty()) return {};
  return {files_.back().name, files_.back().last_group_end > 0 ? files_.back().last_group_end : files_.back().size};
}

std::optional<std::size_t> ServerLog::first_from(const LogCoordinates& position) const {
  const auto file = std::ranges::find(files_, LogName::parse(position.file).to_string(), &File::name);
  if (file == files_.end() || position.offset > file->size) return std::nullopt;
  const auto found = std::ranges::lower_bound(
      groups_, std::pair{file - files_.begin(), position.offset}, {}, [](const GroupSummary& group) {
        return std::pair<std::ptrdiff_t, std::uint64_t>{group.file, group.start};
      });
  return static_cast<std::size_t>(found - groups_.begin());
}

bool ServerLog::is_boundary(const LogCoordinates& position) const {
  const std::optional<std::size_t> next = first_from(position);
  if (!next || *next == 0 || start_of(*next - 1).position().file != position.position().file) return next.has_value();
  return read_one(*next - 1, keep_no_rows).group.end_offset <= position.offset;
}

std::uint64_t ServerLog::bytes_from(std::size_t index) const {
  if (index >= size()) return 0;
  std::uint64_t bytes = 0;
  for (const File& file : std::span(files_).subspan(groups_[index].file)) bytes += file.size;
  return bytes - groups_[index].start;
}

void ServerLog::read(std::size_t first, const std::function<bool(std::size_t)>& is_wanted, const RowChooser& chooser,
                     const Visit& visit) const {
  LogDecoder decoder(chooser);
  std::optional<BinlogReader> reader;
  const File* open = nullptr;
  std::uint64_t reported = 0;
  for (std::size_t index = first; index < size(); ++index) {
    if (!is_wanted(index)) continue;
    if (const File* file = &files_[groups_[index].file]; file != std::exchange(open, file)) {
      reader.emplace(file->path, decoder);
      reported = 0;
    }
    reader->skip_to(groups_[index].start);
    std::optional<LoggedGroup> logged = reader->next();
    if (!logged || logged->start != groups_[index].start)
      throw PlacedRefusal(
          Diagnostic{{open->path}, "this file has changed since it was first read", "work on a copy of it"});
    visit(index, *logged);
    report_progress(progress_, reader->offset(), reported);
  }
}

LoggedGroup ServerLog::read_one(std::size_t index, const RowChooser& chooser) const {
  LoggedGroup one;
  read(
      index, [index](std::size_t other) { return other == index; }, chooser,
      [&one](std::size_t, LoggedGroup& logged) { one = std::move(logged); });
  return one;
}

}  // namespace replsim
