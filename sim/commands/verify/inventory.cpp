#include "sim/commands/verify/inventory.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

#include "model/base/text.hpp"
#include "model/inventory/inventory.hpp"
#include "model/inventory/syntax_forms.hpp"
#include "sim/commands/verify/real/real_server.hpp"

namespace replsim {
namespace {

using real::Answer;
using Section = Inventory::Section;
using Facts = std::pair<std::string, std::string>;
using Listing = std::map<std::string, Facts>;  // by name in lower case

constexpr int syntax_error = static_cast<int>(ErrorCode::parse_error);

bool is_in_identifier(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

std::string option_spelling(std::string_view name) {
  std::string spelling(name);
  std::ranges::replace(spelling, '-', '_');
  return spelling;
}

/// From mysqld --help: each option, and its default where it has one that is no path.
std::map<std::string, std::string> options_in(std::string_view help) {
  std::map<std::string, std::string> options;
  const std::size_t table = help.find("\n---------");
  for (std::string_view line : split(help.substr(0, table), '\n')) {
    // "  --name=value", or "  -b, --name=value".
    const std::size_t dashes = line.starts_with("  --") ? 2 : line.starts_with("  -") ? line.find(" --") + 1 : 0;
    if (dashes == 0) continue;
    line.remove_prefix(dashes + 2);
    options[option_spelling(line.substr(0, line.find_first_of("=[ ")))];
  }
  for (const std::string_view line : split(help.substr(help.find('\n', table + 1) + 1), '\n')) {
    if (line.empty()) break;
    const std::string_view name = line.substr(0, line.find(' '));
    const std::string_view value = trim(line.substr(name.size()));
    options[option_spelling(name)] = value == "TRUE"          ? "ON"
                                     : value == "FALSE"       ? "OFF"
                                     : value.starts_with('(') ? ""
                                                              : value;
  }
  return options;
}

/// The words in capitals that the program holds. Its native functions are among them, which no table of MySQL lists.
void add_words_in(const std::string& program, std::set<std::string>& words) {
  std::ifstream in(program, std::ios::binary);
  for (std::string text; std::getline(in, text, '\0');) {
    if (text.size() > 1 && text.size() < 40 && is_letter(text.front()) && std::ranges::all_of(text, is_in_identifier) &&
        text == upper(text))
      words.insert(lower(text));
  }
}

class Gatherer {
 public:
  explicit Gatherer(real::RealServer& server) : server_(server), client_(real::connect_to(server.socket())) {
    if (client_ == nullptr) throw real::RealRunFailure("the server does not answer");
    client_->query("USE test");
    client_->query("CREATE TABLE t (c INT)");
    words_ = candidate_words();
  }

  std::string text() {
    text_ = fmt::format("# What {} has. Written by replsim verify --inventory; do not edit.\n",
                        server_.installation().version());
    add(Section::variables, "name, where it can be read and set, default", variables());
    add(Section::functions, "name, the numbers of arguments that it takes, or that it has a syntax of its own",
        functions());
    add(Section::keywords, "word, whether it is reserved", keywords());
    add(Section::collations, "name, character set, whether it is the default",
        rows_of("SHOW COLLATION", "Collation", "Charset", "Default"));
    add(Section::sql_modes, "name, bit, all that it sets", sql_modes());
    add(Section::statements, "kind", statements());
    add(Section::syntax, "a form that it lacks, error", missing_syntax());
    add(Section::privileges, "name, what it is granted on", rows_of("SHOW PRIVILEGES", "Privilege", "Context"));
    add(Section::plugins, "name, type, status", rows_of("SHOW PLUGINS", "Name", "Type", "Status"));
    add(Section::system_tables, "name, columns", system_tables());
    add(Section::unsafe_reasons, "name, number", unsafe_reasons());
    return text_;
  }

 private:
  void add(Section section, std::string_view legend, const Listing& listing) {
    text_ += fmt::format("\n[{}] # {}\n", Inventory::section_names[static_cast<std::size_t>(section)], legend);
    for (const auto& [name, facts] : listing) {
      const std::string line = fmt::format("{}\t{}\t{}", name, facts.first, facts.second);
      text_.append(line, 0, line.find_last_not_of('\t') + 1).push_back('\n');
    }
  }

  /// Nothing is run.
  int error_preparing(std::string_view sql) {
    const int error = client_->execute("PREPARE probe FROM " + quote_string(sql)).error;
    return error == static_cast<int>(ErrorCode::not_preparable) ? 0 : error;
  }

  Listing rows_of(std::string_view sql, std::string_view name, std::string_view kind, std::string_view detail = {}) {
    const Answer answer = client_->query(sql);
    Listing listing;
    for (std::size_t at = 0; at < answer.rows.size(); ++at)
      listing[lower(answer.cell(at, name))] = {answer.cell(at, kind), answer.cell(at, detail)};
    return listing;
  }

  std::string scope_of(const std::string& name) {
    const auto works = [this](const std::string& sql) {
      return client_->execute(sql).error != static_cast<int>(ErrorCode::wrong_variable_scope);
    };
    const bool is_global = works("SELECT @@GLOBAL." + name);
    const bool is_session = works("SELECT @@SESSION." + name);
    // The second assignment fails, so that the first is never made.
    const bool is_settable =
        works(fmt::format("SET {} {} = NULL, SESSION autocommit = 'x'", is_global ? "GLOBAL" : "SESSION", name));
    return fmt::format("{}{}{}", is_global ? "global " : "", is_session ? "session " : "",
                       is_settable ? "" : "read-only ");
  }

  /// A value that tells of this machine or this moment is left out.
  std::string portable(std::string_view name, std::string value) {
    const bool is_own =
        value.find('/') != std::string::npos || value.find(server_.variable("hostname")) != std::string::npos ||
        name.starts_with("version_") ||
        is_one_of(name, {"gtid_executed", "server_uuid", "server_uid", "timestamp", "pseudo_thread_id", "build_id",
                         "user", "open_files_limit", "statement_id", "rand_seed1", "rand_seed2"});
    return is_own ? "" : std::move(value);
  }

  Listing variables() {
    const std::map<std::string, std::string> options =
        options_in(server_.installation().output_of("mysqld", server_.help_flags()));
    Listing listing;
    for (const auto& [name, value] : options) listing[name] = {"option", portable(name, value)};
    Listing shown = rows_of("SHOW VARIABLES", "Variable_name", "Value");
    shown.merge(rows_of("SHOW GLOBAL VARIABLES", "Variable_name", "Value"));  // MySQL 5.7 has gtid_executed only here
    for (const auto& [name, facts] : shown) {
      const auto option = options.find(name);
      // What this server was started with is no default.
      const std::string value = option != options.end() && server_.was_given(name) ? option->second : facts.first;
      listing[name] = {std::string(trim(scope_of(name) + (option == options.end() ? "" : "option"))),
                       portable(name, value)};
    }
    return listing;
  }

  std::set<std::string> candidate_words() {
    std::set<std::string> words;
    add_words_in(server_.installation().program("mysqld"), words);
    for (const std::string_view list :
         {"name FROM mysql.help_topic", "name FROM mysql.help_keyword", "word FROM information_schema.keywords",
          "`function` FROM information_schema.sql_functions"}) {
      for (const Answer::Cells& row : client_->execute(fmt::format("SELECT {}", list)).rows) {
        const std::string word = lower(row.front().value_or(""));
        if (!word.empty() && is_letter(word.front()) && std::ranges::all_of(word, is_in_identifier)) words.insert(word);
      }
    }
    for (const Inventory* other : Inventory::all()) {
      for (const Section section : {Section::functions, Section::keywords}) {
        for (const Inventory::Entry& entry : other->entries(section)) words.emplace(entry.name);
      }
    }
    return words;
  }

  int error_calling(const std::string& name, std::string_view rest) {
    return error_preparing(fmt::format("SELECT 1 = {}{} FROM t", name, rest));
  }

  /// Whether the call was understood as one of a built-in function that clients may use.
  static bool is_call(int error) {
    constexpr std::array others{1064, 1128, 1305, 1582, 1583, 1630, 3566, 4161};
    return std::ranges::count(others, error) == 0;
  }

  std::string arities_of(const std::string& name) {
    std::string counts;
    for (std::size_t count = 0; count <= Inventory::most_arguments; ++count) {
      const std::vector<std::string> columns(count, "c");
      if (is_call(error_calling(name, '(' + join(columns, ", ") + ')'))) counts += std::to_string(count);
    }
    if (!counts.empty() && is_call(error_calling(name, "(1)")) && counts.find('1') == std::string::npos)
      counts.insert(1, "1");  // a precision
    return counts;
  }

  Listing functions() {
    constexpr auto own_syntax = std::to_array<std::string_view>(
        {"(c AS CHAR)", "(DAY FROM c)", "(c IN (c))", "(c, INTERVAL 1 DAY)", "(DAY, c, c)", "(DATE, 'USA')",
         "(c USING latin1)", "(c, '$')", "() OVER ()", "(c) OVER ()", "(1) OVER ()", "(c, 1) OVER ()"});
    Listing listing;
    for (const std::string& word : words_) {
      // MariaDB looks for a stored function where a constructor such as POINT has too few arguments.
      const auto is_unknown = [&](std::string_view rest) {
        return error_calling(word, rest) == static_cast<int>(ErrorCode::does_not_exist);
      };
      if (is_unknown("()") && is_unknown("(c, c)")) continue;
      if (std::string counts = arities_of(word); !counts.empty()) {
        listing[word] = {std::move(counts), ""};
      } else if (std::ranges::any_of(own_syntax,
                                     [&](std::string_view rest) { return is_call(error_calling(word, rest)); })) {
        listing[word] = {"syntax", ""};
      }
    }
    return listing;
  }

  Listing keywords() {
    constexpr int clashes_with_keyword = 1630;
    Listing listing;
    for (const std::string& word : words_) {
      const int error = error_calling(word, "(c AS x, c AS y, c AS z)");
      if (error != syntax_error && error != clashes_with_keyword) continue;
      listing[word] = {error_preparing("SELECT 1 AS " + word) == syntax_error ? "reserved" : "", ""};
    }
    return listing;
  }

  /// A mode's own bit is the one that sets its name and no more than it does.
  Listing sql_modes() {
    const auto names_set_by = [this](const std::string& value) {
      return client_->execute("SET sql_mode = " + value).error != 0 ? ""
                                                                    : client_->query("SELECT @@sql_mode").cell(0, 0);
    };
    Listing listing;
    for (unsigned bit = 0; bit < 63; ++bit) {
      const std::string all = names_set_by(std::to_string(std::uint64_t{1} << bit));
      for (const std::string_view name : split(all, ',')) {
        if (!name.empty() && names_set_by(quote_string(name)) == all) listing[lower(name)] = {std::to_string(bit), all};
      }
    }
    client_->query("SET sql_mode = DEFAULT");
    return listing;
  }

  Listing statements() {
    Listing listing;
    for (const auto& entry : rows_of("SHOW GLOBAL STATUS LIKE 'Com\\_%'", "Variable_name", "Value"))
      listing[entry.first.substr(4)];
    return listing;
  }

  Listing missing_syntax() {
    Listing listing;
    for (const SyntaxForm& form : syntax_forms()) {
      const int error = error_preparing(form.example);
      if (error == syntax_error || error == static_cast<int>(ErrorCode::unknown_column))
        listing[lower(form.words)] = {std::to_string(error), ""};
    }
    return listing;
  }

  Listing system_tables() {
    client_->query("SET group_concat_max_len = 100000");
    return rows_of(
        "SELECT CONCAT(table_schema, '.', table_name) AS name, LOWER(GROUP_CONCAT(column_name ORDER BY "
        "ordinal_position SEPARATOR ' ')) AS list "
        "FROM information_schema.columns WHERE table_schema IN ('mysql', 'information_schema', 'performance_schema') "
        "GROUP BY table_schema, table_name",
        "name", "list");
  }

  /// perror names the server's errors, as in "MySQL error code 1668 (ER_BINLOG_UNSAFE_LIMIT): ...".
  Listing unsafe_reasons() const {
    constexpr std::string_view prefix = "(ER_BINLOG_UNSAFE_";
    std::vector<std::string> numbers;
    for (int number = 1600; number < 7000; ++number) numbers.push_back(std::to_string(number));
    const std::string errors = server_.installation().output_of("perror", numbers);
    Listing listing;
    for (const std::string_view line : split(errors, '\n')) {
      const std::size_t name = line.find(prefix);
      if (name == std::string_view::npos) continue;
      const std::string_view rest = line.substr(name + prefix.size());
      listing[lower(rest.substr(0, rest.find(')')))] = {std::string(line.substr(name - 5, 4)), ""};
    }
    return listing;
  }

  real::RealServer& server_;
  std::unique_ptr<real::Connection> client_;
  std::set<std::string> words_;
  std::string text_;
};

}  // namespace

std::string take_inventory(real::ServerPool& pool) {
  Configuration configuration(1, pool.installations().front().release().policy());
  configuration.set("rpl_semi_sync_replica_enabled", "ON");  // which loads MySQL's plugins, with their variables
  return Gatherer(*pool.take({&configuration, 1}).front()).text();
}

}  // namespace replsim
