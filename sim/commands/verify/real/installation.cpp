#include "sim/commands/verify/real/installation.hpp"

#include <unistd.h>

#include "model/base/text.hpp"
#include "sim/scenario/sources.hpp"

namespace replsim::real {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view small_log = "--loose-innodb-log-file-size=8M";

std::string mariadb_name(std::string_view name) {
  if (name == "mysqld") return "mariadbd";
  if (name == "mysql_install_db") return "mariadb-install-db";
  if (name == "mysqlbinlog") return "mariadb-binlog";
  return name == "mysql" ? "mariadb" : std::string(name);
}

}  // namespace

std::string complaint_in(const fs::path& log) {
  const std::string text = read_text(log);
  const std::vector<std::string_view> lines = split(trim(text), '\n');
  const auto error = std::ranges::find_if(lines, [](std::string_view line) { return line.find("ERROR") != line.npos; });
  return std::string(error != lines.end() ? *error : lines.empty() ? "" : lines.back());
}

Installation::Installation(const fs::path& base) : base_(fs::absolute(base)) {
  constexpr int oldest = 50'700;
  const fs::path log = folder_.path() / "version";
  run_to_end({program("mysqld"), "--no-defaults", "--version"}, log);
  const std::string banner = read_text(log);
  const std::size_t start = std::min(banner.find(" Ver "), banner.size());
  const std::vector<std::string_view> words = split(trim(std::string_view(banner).substr(start)), ' ');
  const std::optional<Release> release = words.size() > 1 ? Release::parse(words[1]) : std::nullopt;
  if (!release || release->number < oldest)
    throw Refusal(fmt::format("verify needs MySQL 5.7 or later, or MariaDB, and found: {}", trim(banner)));
  version_ = words[1];
  release_ = *release;
  const Policy nearest = release_.policy();
  policy_ = nearest;
}

std::string Installation::program(std::string_view name) const {
  for (const std::string& spelling : {mariadb_name(name), std::string(name)}) {
    for (const char* folder : {"sbin", "bin", "libexec", "scripts"}) {
      if (fs::is_regular_file(base_ / folder / spelling)) return base_ / folder / spelling;
    }
  }
  throw Refusal(fmt::format("there is no {} or {} under {}", name, mariadb_name(name), base_.string()), {},
                "--server takes the folder that holds bin/ or sbin/, such as /usr");
}

void Installation::run_to_end(std::vector<std::string> command, const fs::path& log) const {
  const std::string name = command.front();
  if (ChildProcess(std::move(command), {log, log}).wait(std::chrono::minutes(5)) != 0)
    throw Refusal(fmt::format("{} failed: {}", name, complaint_in(log)));
}

std::string Installation::output_of(std::string_view name, std::vector<std::string> arguments) const {
  const TemporaryFolder folder;
  arguments.insert(arguments.begin(), program(name));
  ChildProcess(std::move(arguments), {folder.path() / "output", "/dev/null"}).wait(std::chrono::minutes(1));
  return read_text(folder.path() / "output");
}

std::vector<std::string> Installation::server_command(const fs::path& data) const {
  std::vector<std::string> command{program("mysqld"),
                                   "--no-defaults",
                                   "--basedir=" + base_.string(),
                                   "--datadir=" + data.string(),
                                   "--tmpdir=" + data.parent_path().string(),
                                   "--loose-innodb-redo-log-capacity=8M",
                                   std::string(small_log),
                                   "--loose-innodb-use-native-aio=0"};
  if (geteuid() == 0) command.emplace_back("--user=root");
  if (fs::exists(base_ / "lib/plugin")) command.push_back("--plugin-dir=" + (base_ / "lib/plugin").string());
  if (fs::exists(base_ / "share/mysql/english"))
    command.push_back("--lc-messages-dir=" + (base_ / "share/mysql").string());
  return command;
}

const fs::path& Installation::pristine_data(bool folds_names) {
  fs::path& pristine = pristine_[folds_names];
  if (!pristine.empty()) return pristine;
  const fs::path data = folder_.path() / (folds_names ? "folded-data" : "data");
  std::vector<std::string> command = server_command(data);
  if (folds_names) command.emplace_back("--lower-case-table-names=1");
  if (release_.is_mariadb) {
    command.front() = program("mysql_install_db");
    command.insert(command.end(),
                   {"--skip-test-db", "--skip-name-resolve", "--auth-root-authentication-method=normal"});
  } else {
    command.emplace_back("--initialize-insecure");
  }
  run_to_end(std::move(command), folder_.path() / "install.log");
  return pristine = data;
}

}  // namespace replsim::real
