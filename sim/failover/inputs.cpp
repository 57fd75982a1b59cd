#include "sim/failover/inputs.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "model/base/text.hpp"
#include "sim/failover/status_reader.hpp"
#include "sim/play/runner.hpp"
#include "sim/scenario/course.hpp"

namespace replsim {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_file = std::size_t{64} << 20U;
constexpr std::size_t most_servers = 1000;

/// The results that seem to be one server's.
class Section {
 public:
  /// Whether the result must be another server's: it has another label, answers a query again, or follows this one.
  bool ends_before(const QueryResult& result) const {
    if ((!result.label.empty() && result.label != label) || !result.banner.empty()) return true;
    const ResultKind kind = kind_of(result);
    if (kind == ResultKind::variables)
      return std::ranges::any_of(variables_of(result),
                                 [this](const Field& field) { return variables_.contains(field.name); });
    const Field* source = result.rows.front().find("source_server_id");
    return kinds_.contains(kind) || (source != nullptr && source->value == variable("server_id"));
  }

  void add(QueryResult result) {
    if (label.empty()) label = result.label;
    kinds_.insert(kind_of(result));
    if (kind_of(result) == ResultKind::variables) {
      for (const Field& field : variables_of(result)) variables_[field.name] = field.value;
    }
    results.push_back(std::move(result));
  }

  std::string variable(const std::string& name) const {
    const auto found = variables_.find(name);
    return found == variables_.end() ? "" : found->second;
  }

  std::string label;
  std::vector<QueryResult> results;

 private:
  std::set<ResultKind> kinds_;
  std::map<std::string, std::string> variables_;
};

std::vector<Section> sections_of(std::vector<QueryResult> results) {
  std::vector<Section> sections;
  std::string label;
  for (QueryResult& result : results) {
    if (!result.label.empty()) label = result.label;
    if (kind_of(result) == ResultKind::other) continue;
    result.label = std::exchange(label, {});
    if (sections.empty() || sections.back().ends_before(result)) sections.emplace_back();
    sections.back().add(std::move(result));
  }
  return sections;
}

/// A file among others is one server's, however often it was asked, unless it shows that it is not.
bool is_one_server(std::span<const Section> sections, bool is_only_file) {
  const auto differ_in = [sections](const std::string& name) {
    std::set<std::string> values{""};
    for (const Section& section : sections) values.insert(section.variable(name));
    return values.size() > 2;
  };
  return sections.size() == 1 || (!is_only_file && !differ_in("server_id") && !differ_in("server_uuid"));
}

/// Nothing unless the text is empty, or has a client's error.
std::optional<SilentServer> as_silent(const std::string& name, std::string_view text) {
  if (trim(text).empty()) return SilentServer{name};
  for (std::string_view line : split(text, '\n')) {
    if (line = trim(line); !line.starts_with("ERROR ")) continue;
    const std::size_t on = line.find(" on '");
    const std::string_view address = on == std::string_view::npos ? "" : line.substr(on + 5);
    return SilentServer{name, line.starts_with("ERROR 1"), std::string(address.substr(0, address.find('\'')))};
  }
  return std::nullopt;
}

class InputReader {
 public:
  Statuses read(std::span<const std::string> paths) && {
    for (const std::string& path : paths) {
      if (fs::is_directory(path)) {
        read_folder(path);
      } else if (!read_file(path, paths.size() == 1)) {
        throw PlacedRefusal(
            Refusal("no replica status, binary log status or variables were found here", {},
                    "replsim failover --collect mysql prints the queries; a scenario's name must end in .sql"),
            {input_name(path)});
      }
    }
    if (statuses_.servers.empty()) throw Refusal("no server's status was found");
    return std::move(statuses_);
  }

 private:
  void read_folder(const fs::path& folder) {
    std::set<fs::path> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const fs::path& path = entry.path();
      const bool is_other = is_one_of(path.extension().string(), {".sql", ".json", ".md", ".dot", ".html", ".cnf"});
      if (entry.is_regular_file() && !is_other && !path.filename().string().starts_with('.')) files.insert(path);
    }
    for (const fs::path& path : files) {
      if (!read_file(path, files.size() == 1))
        statuses_.notes.push_back(path.string() + " has no status, and was passed over.");
    }
  }

  /// Returns whether it is a client's output.
  bool read_file(const fs::path& path, bool is_only_file) {
    const std::string file = input_name(path);
    const std::string stem = fs::path(file).stem().string();
    Sources sources;
    std::string& text = *sources.text(sources.add(file, read_text(path, {}, largest_file)));
    boost::replace_all(text, "\u00A0", " ");  // as chat programs keep a layout
    std::vector<Section> sections = sections_of(read_paste(file, text));
    if (sections.empty()) {
      const std::optional<SilentServer> silent = as_silent(stem, text);
      if (silent) statuses_.silent.push_back(*silent);
      return silent.has_value();
    }
    if (!is_one_server(sections, is_only_file)) {
      add_paste(file, sections);
      return true;
    }
    std::vector<QueryResult> results;
    for (Section& section : sections) std::ranges::move(section.results, std::back_inserter(results));
    add(read_status(file, results), stem);
    return true;
  }

  /// Each takes the first of its names that no other has.
  void add_paste(const std::string& file, std::span<const Section> sections) {
    std::map<std::string, int> uses;
    for (const Section& section : sections) {
      for (const std::string& name : std::set{section.label, section.variable("hostname")}) ++uses[name];
    }
    uses[""] = 0;
    for (const Section& section : sections) {
      ServerStatus status = read_status(file, section.results);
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
  std::map<std::string, std::string> files_;  // by the names of their servers
};

bool is_scenario(const std::string& path) {
  return same_word(fs::path(path).extension().string(), ".sql") || (!fs::exists(path) && find_lesson(path) != nullptr);
}

}  // namespace

Statuses read_inputs(std::span<const std::string> paths, const Overrides& overrides) {
  if (std::ranges::none_of(paths, is_scenario)) {
    if (overrides.profile || !overrides.options.empty())
      throw Refusal("--profile and --set are for a scenario, not for status output");
    return InputReader().read(paths);
  }
  if (paths.size() > 1) throw Refusal("a scenario must be the only input");
  const RunReport run = run_file(paths.front(), overrides);
  if (run.refusal) throw PlacedRefusal(*run.refusal);
  return statuses_of(run);
}

}  // namespace replsim
