#include "sim/runner/real_replay.hpp"

#include <algorithm>

#include "sim/formats/binlog_reader.hpp"
#include "sim/io/input_file.hpp"
#include "sim/io/placed_refusal.hpp"
#include "sim/scenario/data_files.hpp"
#include "sim/scenario/expectation.hpp"

namespace replsim {
namespace {

[[noreturn]] void refuse_position(const std::filesystem::path& file, std::uint64_t position,
                                  const LoggedGroup& around) {
  not_modelled(fmt::format("position {} of {}, which is inside a transaction", position, log_name_of(file)), {},
               fmt::format("that one starts at {} and ends at {}", around.start, around.group.end_offset));
}

/// Whether the group lies in the part of its file that is to be replayed.
bool is_between(const LoggedGroup& logged, std::uint64_t start, std::uint64_t stop, const std::filesystem::path& file) {
  for (const std::uint64_t position : {start, stop}) {
    if (logged.start < position && position < logged.group.end_offset) refuse_position(file, position, logged);
  }
  return start <= logged.start && logged.start < stop;
}

GroupPtr as_events_of(StepId step, LoggedGroup logged, const std::filesystem::path& file) {
  if (logged.unsupported)
    throw Refusal(fmt::format("{}, at {}:{}", logged.unsupported->what(), log_name_of(file), logged.start), {},
                  logged.unsupported->hint(), logged.unsupported->kind());
  logged.group.ended_at = step;
  for (Event& event : logged.group.events) event.step = step;
  return std::make_shared<const Group>(std::move(logged.group));
}

}  // namespace

std::vector<std::filesystem::path> replayed_files(const Scenario& scenario, const Overrides& overrides,
                                                  std::string_view source, std::span<const std::string> names) {
  const ScenarioFiles allowed(scenario.files, std::filesystem::path(scenario.sources.name(0)).parent_path(),
                              overrides.file_folders);
  const std::filesystem::path path = allowed.resolve(std::string(unquoted(source)), source);
  if (!std::filesystem::exists(path))
    throw Refusal(fmt::format("{} is no server of this scenario, and no log file or folder", source), source);
  const bool is_folder = std::filesystem::is_directory(path);
  std::vector<std::filesystem::path> files = !is_folder      ? std::vector{path}
                                             : names.empty() ? binary_logs_in(path)
                                                             : std::vector<std::filesystem::path>{};
  for (const std::string& name : names)
    files.push_back((is_folder ? path : path.parent_path()) / std::filesystem::path(name).filename());
  if (files.empty()) throw Refusal(fmt::format("{} has no binary log", source), source);
  for (std::size_t at = 0; at < files.size(); ++at) {
    allowed.resolve(files[at], source);
    const LogName name = LogName::parse(log_name_of(files[at]));
    const LogName before = LogName::parse(log_name_of(files[at == 0 ? 0 : at - 1]));
    if (at > 0 && names.empty() && (name.base != before.base || name.number != before.number + 1))
      throw Refusal(fmt::format("{} does not follow {}", name.to_string(), before.to_string()), source,
                    "a file may be missing; to replay these all the same, name each after the server");
  }
  return files;
}

RealReplay read_for_replay(std::span<const std::filesystem::path> files, const ReplayOptions& options, StepId step) {
  constexpr std::uint64_t no_stop = ~std::uint64_t{0};
  LogDecoder decoder;
  AppendLog<GroupPtr> groups;
  ServerStarts starts;
  std::optional<std::string> damage;
  std::uint64_t bytes = 0;
  for (const std::filesystem::path& file : files) {
    const std::uint64_t start = &file == &files.front() ? options.start_position : 0;
    const std::uint64_t stop = &file == &files.back() ? options.stop_position.value_or(no_stop) : no_stop;
    const std::size_t first_group = groups.size();
    BinlogReader reader(file, decoder);
    for (std::optional<LoggedGroup> logged; reader.offset() < stop && (logged = reader.next());) {
      if (!is_between(*logged, start, stop, file)) continue;
      if ((bytes += logged->group.end_offset - logged->start) > largest_text)
        past_limit("bytes of logs in one .replay", largest_text);
      groups.push_back(as_events_of(step, std::move(*logged), file));
    }
    if (const FormatDescription* description = decoder.description();
        description != nullptr && description->follows_start)
      starts[first_group] = description->server_id;
    if (reader.damage() && reader.damage()->offset < stop) damage = reader.damage()->to_string();
    if (damage) break;
  }
  if (decoder.description() == nullptr) throw Refusal(damage.value());
  return {{release_of(*decoder.description()).policy(), decoder.description()->server_id, std::move(groups),
           std::move(starts)},
          damage};
}

}  // namespace replsim
