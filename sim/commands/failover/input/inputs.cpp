#include "sim/commands/failover/input/inputs.hpp"

#include "model/base/text.hpp"
#include "sim/commands/failover/input/sections.hpp"
#include "sim/runner/runner.hpp"
#include "sim/scenario/course.hpp"

namespace replsim {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_file = std::size_t{64} << 20U;
constexpr std::size_t most_servers = 1000;

constexpr std::string_view no_status = "it has no status";

/// What one file holds.
struct StatusFile {
  std::string name;
  SplitPaste paste;
  std::vector<UnreadLines> unread;
  std::vector<std::uint32_t> prose;
  bool is_blank = true;
};

StatusFile read_status_file(const fs::path& path) {
  LineReader reader(path);
  StatusFile file{reader.name()};
  reader.read_all(largest_file, [&file](std::span<const std::string> lines, std::span<LineUse> uses) {
    file.is_blank = std::ranges::all_of(lines, [](const std::string& line) { return trim(line).empty(); });
    for (const HostLines& host : lines_by_host(lines)) {
      Paste paste = read_paste(file.name, host.lines, uses);
      if (!host.host.empty()) paste.items.insert(paste.items.begin(), Label{host.host, Label::Kind::client});
      std::ranges::copy(paste.prose, std::back_inserter(file.prose));
      split_by_server(std::move(paste.items), uses, file.paste);
    }
    for (const ClientError& error : file.paste.errors) {
      if (!error.is_about_dialect) uses[error.line - 1] = LineUse::unread("it is an error in place of some output");
    }
  });
  file.unread = reader.unread();
  return file;
}

std::string server_named_by(const fs::path& file) { return (file.extension() == ".gz" ? file.stem() : file).stem(); }

/// A file among others is one server's, however often it was asked, unless it shows that it is not.
bool is_one_server(std::span<const Section> sections, bool is_only_file) {
  const auto differ_in = [sections](const std::string& name) {
    std::set<std::string> values{""};
    for (const Section& section : sections) values.insert(section.variable(name));
    return values.size() > 2;
  };
  std::set<std::string> replicas;
  for (const Section& section : sections) {
    if (section.has(ResultKind::replica_status)) replicas.insert(section.label);
  }
  return sections.size() == 1 ||
         (!is_only_file && replicas.size() < 2 && !differ_in("server_id") && !differ_in("server_uuid"));
}

class InputReader {
 public:
  Statuses read(const ServerFiles& server) && {
    read_server(server);
    return std::move(statuses_);
  }

  Statuses read(std::span<const std::string> paths, std::span<const ServerFiles> servers) && {
    for (const ServerFiles& server : servers) {
      read_server(server);
      server_folders_.insert(server.name);
    }
    for (const std::string& path : paths)
      fs::is_directory(path) ? read_folder(path) : read_file(path, paths.size() == 1);
    if (statuses_.servers.empty()) refuse_as_empty(paths);
    // A server that was asked again, and then answered, is not silent.
    std::set<std::string> named = std::move(labels_);
    std::erase_if(statuses_.silent, [&](const SilentServer& silent) {
      return files_.contains(lower(silent.name)) || !named.insert(silent.name).second;
    });
    return std::move(statuses_);
  }

 private:
  [[noreturn]] static void refuse_as_empty(std::span<const std::string> paths) {
    if (paths.size() != 1 || fs::is_directory(paths.front())) throw Refusal("no server's status was found");
    throw PlacedRefusal(
        Refusal("no replica status, binary log status or variables were found here", {},
                "replsim failover --collect mysql prints the queries; a scenario's name must end in .sql"),
        {input_name(paths.front())});
  }

  void read_folder(const fs::path& folder) {
    std::set<fs::path> paths;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const fs::path& path = entry.path();
      const bool is_other = is_one_of(path.extension().string(), {".sql", ".json", ".dot", ".html", ".cnf"});
      if (!is_other && !path.filename().string().starts_with('.')) paths.insert(path);
    }
    for (const fs::path& path : paths) {
      if (fs::is_regular_file(path)) {
        read_file(path, paths.size() == 1);
      } else if (!server_folders_.contains(path.filename())) {
        statuses_.unread.push_back({{path}, 0, "it is not a file"});
      }
    }
  }

  void read_server(const ServerFiles& server) {
    std::vector<Section> sections;
    std::string first_file;
    for (const std::string& path : server.statuses) {
      StatusFile file = read_status_file(path);
      if (file.paste.sections.empty()) {
        if (server.statuses.size() == 1 || !file.is_blank) add_without_status(file, server.name, false);
        continue;
      }
      if (sections.empty()) first_file = file.name;
      std::ranges::copy(file.unread, std::back_inserter(statuses_.unread));
      std::ranges::move(file.paste.sections, std::back_inserter(sections));
    }
    if (sections.empty()) return;
    if (!is_one_server(sections, false))
      throw PlacedRefusal(Diagnostic{{first_file},
                                     fmt::format("the status of {} is that of several servers", server.name),
                                     "give each server a folder of its own"});
    for (Section& later : std::span(sections).subspan(1)) sections.front().append(std::move(later));
    add(sections.front().status(first_file), server.name);
  }

  void read_file(const fs::path& path, bool is_only_file) {
    StatusFile file = read_status_file(path);
    std::vector<Section>& sections = file.paste.sections;
    if (sections.empty())
      return add_without_status(file, server_named_by(file.name), same_word(path.extension().string(), ".md"));
    std::ranges::copy(file.unread, std::back_inserter(statuses_.unread));
    std::ranges::copy(file.paste.silent, std::back_inserter(statuses_.silent));
    for (const Section& section : sections) labels_.insert(section.label);
    if (!file.prose.empty())
      statuses_.notes.push_back(fmt::format("Passed over as prose: {} of {}, from line {}.",
                                            count_of(file.prose.size(), "line"), file.name,
                                            std::ranges::min(file.prose)));
    if (!is_one_server(sections, is_only_file) || (is_only_file && !file.paste.silent.empty()))
      return add_paste(file.name, sections);
    for (Section& later : std::span(sections).subspan(1)) sections.front().append(std::move(later));
    add(sections.front().status(file.name), server_named_by(file.name));
  }

  /// Markdown is taken for somebody's notes, unless it has a client's error or the remains of a status.
  void add_without_status(const StatusFile& file, const std::string& name, bool is_markdown) {
    const std::vector<SilentServer>& silent = file.paste.silent;
    const auto failed = std::ranges::find_if(
        silent, [](const SilentServer& one) { return one.cause != SilentServer::Cause::no_output; });
    const auto damaged = std::ranges::find(file.unread, damaged_status, &UnreadLines::why);
    if (damaged != file.unread.end()) {
      statuses_.unread.push_back(*damaged);
    } else if (!file.paste.errors.empty()) {
      statuses_.silent.push_back({name, file.paste.errors.front().cause, file.paste.errors.front().address});
    } else if (failed != silent.end() && silent.size() == 1) {
      statuses_.silent.push_back({name, failed->cause, failed->address});
    } else if (file.is_blank) {
      statuses_.silent.push_back({name});
    } else if (!is_markdown || failed != silent.end()) {
      statuses_.unread.push_back({{file.name}, 0, std::string(no_status)});
    }
  }

  /// Each takes the first of its names that no other has.
  void add_paste(const std::string& file, std::span<const Section> sections) {
    std::map<std::string, int> uses;
    for (const Section& section : sections) {
      for (const std::string& name : std::set{section.label, section.variable("hostname")}) ++uses[name];
    }
    uses[""] = 0;
    for (const Section& section : sections) {
      ServerStatus status = section.status(file);
      const std::string name = uses[section.label] == 1 ? section.label
                               : uses[section.variable("hostname")] == 1
                                   ? section.variable("hostname")
                                   : fmt::format("server-at-line-{}", status.place.line);
      add(std::move(status), name);
    }
  }

  void add(ServerStatus status, const std::string& name) {
    if (statuses_.servers.size() == most_servers) past_limit("servers", most_servers);
    if (const auto [earlier, is_new] = files_.emplace(lower(name), status.place.file); !is_new)
      throw PlacedRefusal(Refusal(fmt::format("there is a server named {} in {} too", name, earlier->second)),
                          status.place);
    status.name = name;
    statuses_.servers.push_back(std::move(status));
  }

  Statuses statuses_;
  std::set<std::string> server_folders_;
  std::set<std::string> labels_;              // that have a status under them
  std::map<std::string, std::string> files_;  // by the names of their servers
};

bool is_scenario(const std::string& path) {
  return is_one_of(fs::path(path).extension().string(), {".sql", ".test"}) ||
         (!fs::exists(path) && find_lesson(path) != nullptr);
}

}  // namespace

Statuses read_status_of(const ServerFiles& server) { return InputReader().read(server); }

Statuses read_inputs(std::span<const std::string> paths, std::span<const ServerFiles> servers,
                     const Overrides& overrides) {
  if (std::ranges::none_of(paths, is_scenario)) {
    if (overrides.profile || !overrides.options.empty())
      throw Refusal("--profile and --set are for a scenario, not for status output");
    return InputReader().read(paths, servers);
  }
  if (paths.size() > 1 || !servers.empty()) throw Refusal("a scenario must be the only input");
  const RunReport run = run_file(paths.front(), overrides);
  if (run.refusal) throw PlacedRefusal(*run.refusal);
  if (run.is_skipped()) throw PlacedRefusal(Diagnostic{{run.file}, "the test is skipped: " + run.test->skipped});
  return statuses_of(run);
}

}  // namespace replsim
