#pragma once

#include <deque>
#include <set>

#include "model/binlog/binlog.hpp"
#include "sim/formats/binlog_reader.hpp"

namespace replsim {

struct LogCoordinates {
  std::string file;
  std::uint64_t offset = 0;

  bool operator==(const LogCoordinates&) const = default;
  LogPosition position() const { return {LogName::parse(file).number, offset}; }
  std::string to_string() const { return fmt::format("{}:{}", file, offset); }
};

/// Enough of a transaction to tell its copy in another server's log, and to read it again.
struct GroupSummary {
  /// A hash of its GTID, or else of its server_id and the second in which it began, which its copies keep.
  std::uint64_t identity = 0;
  std::uint64_t start = 0;
  std::uint32_t seconds = 0;
  std::uint32_t server_id = 0;
  std::uint32_t content = 0;  // a hash of its rows and statements
  std::uint16_t file = 0;     // among the files that were given
  std::uint8_t tables = 0;    // a hash of the tables that its row events change, and how
  bool has_gtid : 1 = false;
  bool has_rows : 1 = false;
  bool has_dml : 1 = false;  // as statements
  bool has_ddl : 1 = false;
  bool only_drops_temporaries : 1 = false;

  bool is_empty() const { return !has_rows && !has_dml && !has_ddl; }
};

// Two more RowChoosers.
inline void keep_no_rows(RowCursor& /*rows*/, const std::function<void()>& /*keep_row*/) {}
inline void keep_first_row(RowCursor& rows, const std::function<void()>& keep_row) {
  if (rows.next()) keep_row();
}

/// One real server's binary log, of any size. It holds a summary of each transaction, and reads the rest on demand.
/// A transaction is known by its index among those. Whatever reads a file throws Refusal.
class ServerLog {
 public:
  using Visit = std::function<void(std::size_t index, LoggedGroup& logged)>;
  /// Is told of each further number of bytes that have been read.
  using Progress = std::function<void(std::uint64_t bytes)>;

  ServerLog() = default;
  /// `visit` sees each transaction without its rows.
  ServerLog(std::span<const std::filesystem::path> files, const Visit& visit, Progress progress);

  std::size_t size() const { return groups_.size(); }
  const GroupSummary& operator[](std::size_t index) const { return groups_[index]; }
  /// That of its last file. Nothing if no file could be read.
  const std::optional<FormatDescription>& description() const { return description_; }
  /// What the header of its first file says had been logged before.
  const GtidSet& previous_gtids() const { return previous_gtids_; }
  std::span<const DomainGtid> gtid_list() const { return gtid_list_; }
  /// Each damaged or missing file, as a sentence without its end.
  const std::vector<std::string>& defects() const { return defects_; }
  /// Whether transactions may be missing just before any of these. `last` may be `size()`.
  bool has_hole(std::size_t first, std::size_t last) const;
  /// Whether the files go back to the first that the server wrote.
  bool has_first_file() const { return !files_.empty() && files_.front().number == 1; }

  /// Which start of the server logged that transaction. Only its order among the others has a meaning.
  std::uint32_t run_of(std::size_t index) const { return files_[groups_[index].file].run; }
  /// Where that transaction starts, or for `size()` where the last ends.
  LogCoordinates start_of(std::size_t index) const;
  /// The first transaction that starts at or after a position. Nothing if the position is not in the files.
  std::optional<std::size_t> first_from(const LogCoordinates& position) const;
  /// Whether a transaction starts or ends there, or a file.
  bool is_boundary(const LogCoordinates& position) const;
  std::uint64_t bytes_from(std::size_t index) const;

  /// Reads again the transactions from `first` on that are wanted, with the rows that are chosen.
  void read(std::size_t first, const std::function<bool(std::size_t)>& is_wanted, const RowChooser& chooser,
            const Visit& visit) const;
  LoggedGroup read_one(std::size_t index, const RowChooser& chooser = keep_all_rows) const;

 private:
  struct File {
    std::filesystem::path path;
    std::string name;
    std::uint32_t number = 0;
    std::uint64_t size = 0;  // as far as it could be read
    std::uint64_t last_group_end = 0;
    std::uint32_t run = 0;
  };

  void add_file(const std::filesystem::path& path, const Visit& visit);

  std::vector<File> files_;
  std::deque<GroupSummary> groups_;
  std::set<std::size_t> holes_;  // the transactions just before which some may be missing
  std::vector<std::string> defects_;
  std::optional<FormatDescription> description_;
  GtidSet previous_gtids_;
  std::vector<DomainGtid> gtid_list_;
  Progress progress_;
};

}  // namespace replsim
