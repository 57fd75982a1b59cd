#include "sim/commands/run/binlog_folder.hpp"

#include <ostream>

#include "model/binlog/codec/file_encoder.hpp"
#include "sim/io/output.hpp"

namespace replsim {
namespace {

/// Some real server's log could be lost, and a leftover would be taken for a part of the new one.
void check_has_no_logs(const std::filesystem::path& folder) {
  if (!std::filesystem::is_directory(folder)) return;
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder)) {
    if (LogName::parse(entry.path().filename().string()).number > 0)
      throw Refusal(fmt::format("{} already has the log file {}", folder.string(), entry.path().filename().string()),
                    {}, "name a new folder, or remove the old logs");
  }
}

}  // namespace

void save_binary_logs(const World& world, const std::filesystem::path& folder) {
  for (ServerId id = 0; id < world.server_count(); ++id) check_has_no_logs(folder / world.name_of(id));
  for (ServerId id = 0; id < world.server_count(); ++id) {
    const Binlog& log = world.server(id).binlog;
    if (!log.files.empty()) std::filesystem::create_directories(folder / world.name_of(id));
    for (const LogFile& file : log.files) {
      std::string bytes;
      encode_file(log, file, {.bytes = &bytes});
      save(folder / world.name_of(id) / log.name_of(file.number), [&bytes](std::ostream& out) { out << bytes; });
    }
  }
}

}  // namespace replsim
