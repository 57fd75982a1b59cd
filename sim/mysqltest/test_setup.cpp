#include "sim/mysqltest/test_setup.hpp"

#include <algorithm>
#include <set>

#include "model/base/text.hpp"
#include "model/cluster/configuration.hpp"
#include "model/exec/variable_table.hpp"
#include "sim/formats/option_file.hpp"
#include "sim/mysqltest/limits.hpp"
#include "sim/mysqltest/standard_includes.hpp"
#include "sim/scenario/release.hpp"

namespace replsim::mysqltest {
namespace {

using Options = std::vector<std::string>;

void append(Options& options, const Options& more) { options.insert(options.end(), more.begin(), more.end()); }

/// These are for debug builds or for the test driver, or only bound how long a real receiver goes on trying.
bool is_for_the_driver(const FileOption& option) {
  return (option.is_loose && option.name.starts_with("debug")) ||
         is_one_of(option.name, {"init_rpl_role", "master_retry_count", "verbose", "force_restart", "log_basename",
                                 "getopt_prefix_matching", "server_uuid"});
}

/// `text` is as in a my.cnf.
void add_option(Options& options, std::string_view text, const Policy& policy) {
  const std::optional<FileOption> option = read_option(text, policy);
  if (!option || is_for_the_driver(*option) || (option->is_loose && !has_variable(policy, option->name))) return;
  if (option->name == "timezone") not_modelled("a system time zone other than UTC");
  if (option->name == "replica_load_tmpdir" && !option->value.ends_with("/tmp"))
    not_modelled("the folder in which a replica keeps the files of LOAD DATA");
  if (option->name == "log_warnings" && option->value == "ON") return;
  if (variable_named(option->name).domain == VariableInfo::Domain::environment &&
      !option->name.starts_with("plugin_load"))
    return;
  Configuration(1, policy).set(option->name, option->value);
  options.push_back(option->name + '=' + option->value);
}

struct NamedOptions {
  std::string name;
  Options options;
};

class SetupReader {
 public:
  SetupReader(const Script& test, TestTree& tree, const Overrides& overrides)
      : tree_(tree),
        overrides_(overrides),
        setup_{overrides.profile ? overrides.profile->rules
                                 : Policy::named(tree.is_of_mariadb() ? "mariadb-10.11" : Policy::default_profile)} {
    survey(test, 0);
  }

  TestSetup read() && {
    if (!setup_.skipped.empty()) return std::move(setup_);
    if (tree_.has_test_file()) read_files_beside();

    setup_.combinations = {first_combination()};
    if (varies_format())
      dimensions_.push_back(
          {{"row", {"binlog_format=ROW"}}, {"stmt", {"binlog_format=STATEMENT"}}, {"mix", {"binlog_format=MIXED"}}});
    for (const std::vector<NamedOptions>& dimension : dimensions_) multiply(dimension);
    return std::move(setup_);
  }

 private:
  /// As mysql-test-run does, it looks at every include that the text names, whether or not that will be reached.
  void survey(const Script& script, std::size_t depth) {
    std::size_t conditional_until = 0;
    for (std::size_t at = 0; at < script.commands.size(); ++at) {
      const Command& command = script.commands[at];
      conditional_until = std::max(conditional_until, command.partner);
      if (command.word == "let") note_servers_in(command.argument);
      if (command.word != "source") continue;
      if (const StandardInclude* standard = find_standard_include(command.argument)) {
        note(*standard, depth == 0 && at >= conditional_until);
      } else if (const auto path = tree_.find(command.argument, script.name);
                 path && depth < deepest_include && included_.insert(*path).second) {
        survey(tree_.script(*path, command.delimiter), depth + 1);
      }
    }
  }

  void note(const StandardInclude& include, bool is_always_reached) {
    if (is_always_reached && !include.skips.empty() && setup_.skipped.empty()) setup_.skipped = include.skips;
    uses_log_ |= include.needs != StandardInclude::Needs::nothing;
    if (include.needs == StandardInclude::Needs::replica) need_servers(2);
    if (!include.option.empty() && has_variable(setup_.policy, parse_option(include.option).name))
      required_.emplace_back(include.option);
  }

  /// A pasted test has no .cnf to say how many servers its topology needs.
  void note_servers_in(std::string_view assignment) {
    if (!assignment.starts_with("$rpl_topology") && !assignment.starts_with("$rpl_server_count")) return;
    for (const std::vector<std::size_t>& chain : parse_topology(assignment.substr(assignment.find('=') + 1), true)) {
      for (const std::size_t number : chain) need_servers(number);
    }
  }

  void need_servers(std::size_t count) {
    if (count > most_servers) past_limit("servers in a test", most_servers);
    own_.resize(std::max(own_.size(), count));
  }

  /// Gives `read` each line of the file that is no comment, and blames that line for a Refusal.
  template <typename Read>
  void each_line(const std::filesystem::path& path, Read read) {
    const std::string text = tree_.read(path).value_or("");
    std::uint32_t number = 0;
    for (const std::string_view line : split(text, '\n')) {
      ++number;
      try {
        if (!trim(line).empty() && !trim(line).starts_with('#')) read(trim(line));
      } catch (const Refusal& refusal) {
        throw PlacedRefusal(diagnostic_of(refusal, {path.string(), number}));
      }
    }
  }

  void read_files_beside() {
    for (const char* ending : {".sh", "-master.sh", "-slave.sh"}) {
      if (std::filesystem::exists(tree_.beside(ending)))
        throw PlacedRefusal(
            Diagnostic{{tree_.beside(ending).string()}, "not modelled: a shell script that prepares the servers"});
    }
    const std::filesystem::path own = tree_.beside(".cnf");
    read_cnf(std::filesystem::exists(own) ? own : tree_.suite() / "my.cnf", 0);
    read_combinations(tree_.suite() / "combinations");
    read_opt(tree_.suite() / "suite.opt", shared_);
    for (const std::filesystem::path& path : included_) read_files_of(path);
    read_files_of(tree_.test());
  }

  void read_files_of(std::filesystem::path script) {
    const std::string stem = script.replace_extension().string();
    read_combinations(stem + ".combinations");
    read_opt(stem + ".opt", shared_);
    for (ServerId id = 0; id < own_.size(); ++id) read_opt(stem + (id == 1 ? "-slave.opt" : "-master.opt"), own_[id]);
  }

  void read_opt(const std::filesystem::path& path, Options& options) {
    each_line(path, [&](std::string_view line) { append(options, server_arguments(line, setup_.policy)); });
  }

  void read_combinations(const std::filesystem::path& path) {
    std::vector<NamedOptions> dimension;
    each_line(path, [&](std::string_view line) {
      if (line.starts_with('[')) return dimension.push_back({std::string(line.substr(1, line.find(']') - 1))});
      if (dimension.empty()) throw Refusal("an option must follow the name of its combination, as in [row]");
      add_option(dimension.back().options, line.starts_with("--") ? line.substr(2) : line, setup_.policy);
    });
    const auto is_format = [](const NamedOptions& one) { return one.options.size() == 1 && sets_format(one.options); };
    if (dimension.size() == 3 && std::ranges::all_of(dimension, is_format)) {
      uses_log_ = true;
    } else if (!dimension.empty()) {
      dimensions_.push_back(std::move(dimension));
    }
  }

  /// The standard option files are known by name, as the standard includes are.
  bool takes_standard_cnf(const std::filesystem::path& path) {
    const std::string name = path.filename().string();
    const bool is_of_rpl =
        name == "rpl_1slave_base.cnf" ||
        (name == "my.cnf" && std::filesystem::absolute(path).lexically_normal().parent_path().filename() == "rpl");
    if (is_of_rpl) need_servers(2);
    return is_of_rpl || name.starts_with("default_");
  }

  void read_cnf(const std::filesystem::path& path, std::size_t depth) {
    if (takes_standard_cnf(path)) return;
    if (depth == deepest_include) past_limit("option files inside each other", deepest_include);
    constexpr std::string_view include = "!include ";
    std::string group;
    each_line(path, [&](std::string_view line) {
      if (line.starts_with(include)) {
        const std::filesystem::path name = trim(line.substr(include.size()));
        const std::optional<std::filesystem::path> found = tree_.find(name, path);
        if (found) return read_cnf(*found, depth + 1);
        if (!takes_standard_cnf(name.filename() == "my.cnf" ? "rpl/my.cnf" : name))
          throw Refusal(fmt::format("there is no file {}", name.string()));
      } else if (line.starts_with('[')) {
        group = line.substr(1, line.find(']') - 1);
        options_of_group(group);
      } else if (group == "ENV") {
        take_variable(line);
      } else if (Options* options = options_of_group(group)) {
        // A value with an @ is another server's port or path.
        if (line.find('@') == std::string_view::npos) add_option(*options, line, setup_.policy);
      }
    });
  }

  /// Null for the group of a program that is no server.
  Options* options_of_group(std::string_view group) {
    constexpr std::string_view numbered = "mysqld.";
    if (is_one_of(group, {"mysqld", "mariadb", "mariadbd", "server"})) return &shared_;
    const std::int64_t number =
        group.starts_with(numbered) ? parse_integer(group.substr(numbered.size())).value_or(0) : 0;
    if (number < 1) return nullptr;
    need_servers(static_cast<std::size_t>(number));
    return &own_[static_cast<std::size_t>(number) - 1];
  }

  /// A value such as @mysqld.3.port stands for that server's port, as its socket does here.
  void take_variable(std::string_view line) {
    const std::size_t equals = std::min(line.find('='), line.size() - 1);
    const std::string_view value = trim(line.substr(equals + 1));
    const std::vector<std::string_view> parts = split(value, '.');
    const std::int64_t number = parts.size() == 3 && parts[0] == "@mysqld" ? parse_integer(parts[1]).value_or(0) : 0;
    setup_.environment[std::string(trim(line.substr(0, equals)))] =
        number > 0 ? std::to_string(port_of(static_cast<ServerId>(number - 1))) : std::string(value);
  }

  static bool sets_format(const Options& options) {
    return std::ranges::any_of(
        options, [](const std::string& word) { return modern_spelling(word).starts_with("binlog_format="); });
  }

  bool varies_format() const {
    const bool is_set = sets_format(shared_) || sets_format(own_.front()) || sets_format(overrides_.options) ||
                        (overrides_.profile && sets_format(overrides_.profile->options));
    const auto sets_it = [](const std::vector<NamedOptions>& dimension) {
      return sets_format(dimension.front().options);
    };
    return uses_log_ && !is_set && std::ranges::none_of(dimensions_, sets_it);
  }

  Combination first_combination() const {
    Combination combination{.defaults = driver_defaults(setup_.policy)};
    append(combination.defaults, required_);
    for (ServerId id = 0; id < own_.size(); ++id) {
      Options& options = combination.servers.emplace_back(driver_options(setup_.policy, id, uses_log_));
      append(options, shared_);
      append(options, own_[id]);
    }
    return combination;
  }

  void multiply(const std::vector<NamedOptions>& dimension) {
    if (setup_.combinations.size() * dimension.size() > most_combinations)
      past_limit("combinations", most_combinations);
    for (const Combination& base : std::exchange(setup_.combinations, {})) {
      for (const NamedOptions& choice : dimension) {
        Combination& next = setup_.combinations.emplace_back(base);
        next.names.push_back(choice.name);
        append(next.defaults, choice.options);
      }
    }
  }

  TestTree& tree_;
  const Overrides& overrides_;
  TestSetup setup_;
  std::set<std::filesystem::path> included_;
  bool uses_log_ = false;
  Options required_;  // by includes such as have_gtid
  Options shared_;
  std::vector<Options> own_{1};
  std::vector<std::vector<NamedOptions>> dimensions_;
};

}  // namespace

TestSetup read_setup(const Script& test, TestTree& tree, const Overrides& overrides) {
  return SetupReader(test, tree, overrides).read();
}

std::vector<std::string> server_arguments(std::string_view line, const Policy& policy) {
  std::vector<std::string> arguments;
  for (std::string word : spaced_arguments(line.substr(0, line.find(" #")))) {
    std::erase_if(word, [](char c) { return c == '"' || c == '\''; });
    if (word.starts_with("--")) {
      arguments.push_back(word.substr(2));
    } else if (arguments.empty()) {
      throw Refusal(fmt::format("{} is not an option", word), {}, "an option starts with --");
    } else {
      arguments.back() += (arguments.back().find('=') == std::string::npos ? '=' : ' ') + word;
    }
  }
  Options options;
  for (const std::string& argument : arguments) add_option(options, argument, policy);
  return options;
}

std::vector<std::string> driver_defaults(const Policy& policy) {
  Options options{"binlog_direct_non_transactional_updates=ON", "log_bin_trust_function_creators=ON", "local_infile=ON",
                  "max_heap_table_size=1048576"};
  if (policy.product() == "mariadb")
    append(options,
           {"default_storage_engine=MyISAM", "character_set_server=latin1", "collation_server=latin1_swedish_ci"});
  std::erase_if(options, [&policy](const std::string& word) { return !has_variable(policy, parse_option(word).name); });
  return options;
}

std::vector<std::string> driver_options(const Policy& policy, ServerId server, bool uses_log) {
  const bool logs_always = policy.product() == "mysql" && Release::of(policy).number >= 80'000;
  const std::string base = server == 1 ? "slave-bin" : "master-bin";
  Options options{"log_bin=" + (uses_log ? base : logs_always ? "ON" : "OFF")};
  if (!logs_always) options.emplace_back(server == 1 ? "log_slave_updates=ON" : "log_slave_updates=OFF");
  if (server == 1) options.emplace_back("skip_slave_start=ON");
  return options;
}

std::string server_name(ServerId server) { return fmt::format("server_{}", server + 1); }

std::uint16_t port_of(ServerId server) {
  constexpr std::uint32_t first_port = 16'000;
  return static_cast<std::uint16_t>(first_port + server);
}

}  // namespace replsim::mysqltest
