#include "sim/formats/option_file.hpp"

#include <set>

#include "model/base/text.hpp"
#include "model/exec/variable_table.hpp"
#include "model/policy/rules.hpp"
#include "sim/formats/line_prefix.hpp"
#include "sim/formats/line_reader.hpp"

namespace replsim {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t deepest_option_include = 10;  // as in the servers
constexpr std::size_t most_option_files = 1000;

bool is_read_by(std::string_view group, const Policy& policy) {
  const int version = policy.dialect().version;
  const std::string series = fmt::format("-{}.{}", version / 10'000, version / 100 % 100);
  const bool names_series = group.ends_with(series);
  if (names_series) group.remove_suffix(series.size());
  return index_of_word(group, split(find_profile(policy.profile())->option_files.groups, ' ')) &&
         (!names_series || to_lower(group.front()) == 'm');
}

/// A # starts a comment anywhere outside quotes.
std::string_view without_comment(std::string_view line) {
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '#' && quote == 0) return line.substr(0, at);
    if (line[at] == '\\' && quote != 0) {
      ++at;
    } else if ((line[at] == '\'' || line[at] == '"') && (quote == 0 || quote == line[at])) {
      quote = quote == 0 ? line[at] : '\0';
    }
  }
  return line;
}

std::string option_value(std::string_view written) {
  const bool is_quoted =
      written.size() > 1 && (written[0] == '\'' || written[0] == '"') && written.back() == written[0];
  if (is_quoted) written = written.substr(1, written.size() - 2);
  constexpr std::string_view escapes = "ntrbs\"'\\";
  constexpr std::string_view meanings = "\n\t\r\b \"'\\";
  std::string value;
  for (std::size_t at = 0; at < written.size(); ++at) {
    const std::size_t escape =
        written[at] == '\\' && at + 1 < written.size() ? escapes.find(written[at + 1]) : escapes.npos;
    value += escape == escapes.npos ? written[at] : meanings[escape];
    at += escape == escapes.npos ? 0 : 1;
  }
  return value;
}

/// The one variable that the name is the start of, where the release takes such an abbreviation. Else the name.
std::string completed(const std::string& name, const Policy& policy) {
  if (!find_profile(policy.profile())->option_files.takes_abbreviations || has_variable(policy, name)) return name;
  std::set<std::string> names;
  for (const Inventory::Entry& entry : policy.inventory().entries(Inventory::Section::variables)) {
    const std::string spelling = modern_spelling(entry.name);
    if (spelling.starts_with(name) &&
        in_release(variable_named(spelling), policy).value_or(Inventory::Variable{}).is_option)
      names.insert(spelling);
  }
  return names.size() == 1 ? *names.begin() : name;
}

/// Nothing for a line that only bounds what sessions may set.
std::optional<FileOption> option_in(std::string_view line, const Policy& policy) {
  const std::size_t equals = line.find('=');
  FileOption option{modern_spelling(trim(line.substr(0, equals))),
                    equals == std::string_view::npos ? "ON" : option_value(trim(line.substr(equals + 1)))};
  const auto drop = [&](std::string_view prefix) {
    if (!option.name.starts_with(prefix) || has_variable(policy, option.name)) return false;
    option.name = modern_spelling(option.name.substr(prefix.size()));
    return true;
  };
  option.is_loose = drop("loose_");
  if (drop("maximum_") || drop("autoset_")) return std::nullopt;
  // So skip-x=0 turns x on.
  // MySQL 8.4 has neither skip-host-cache nor anything that it would turn off.
  const bool is_whole = find_variable(option.name) != nullptr;
  if (!is_whole && (drop("skip_") || drop("disable_"))) option.value = option.value == "0" ? "ON" : "OFF";
  if (drop("enable_")) option.value = option.value == "0" ? "OFF" : "ON";
  option.name = completed(option.name, policy);
  return option;
}

class OptionFileReader {
 public:
  OptionFileReader(const Policy& policy, OptionFile& into) : policy_(policy), into_(into) {}

  void read(const fs::path& path, std::size_t depth) {
    if (++files_ > most_option_files) past_limit("included files", most_option_files);
    LineReader lines(path);
    const bool is_empty = lines.head().empty();
    std::optional<bool> in_own_group;
    std::string storage;
    lines.read_each([&](const Line& line) {
      const std::string_view text = trim(without_comment(with_plain_spaces(line.text, storage)));
      if (text.empty() || text.front() == ';' || is_paste_frame(text)) return LineUse::noise();
      if (text.front() == '!') return include(text, path, depth);
      if (text.front() == '[' && text.find(']') != std::string_view::npos) {
        in_own_group = is_read_by(trim_trailing_spaces(text.substr(1, text.find(']') - 1)), policy_);
        return LineUse::read();
      }
      if (!in_own_group || text.front() == '[')
        throw PlacedRefusal(
            Diagnostic{lines.place_of(line.number), "an option must be in a group, opened by a line such as [mysqld]"});
      return take_option(text, *in_own_group, lines.place_of(line.number));
    });
    if (depth == 0 && is_empty) lines.account_for(1, LineUse::unread("the file is empty, as a failed copy leaves it"));
    std::ranges::copy(lines.unread(), std::back_inserter(into_.unread));
  }

 private:
  LineUse take_option(std::string_view text, bool is_own, Place place) {
    const std::string_view name = trim(text.substr(0, text.find('=')));
    const auto is_in_name = [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '-' || c == '.'; };
    if (name.empty() || !is_letter(name.front()) || !std::ranges::all_of(name, is_in_name))
      return is_own || text.find('[') != std::string_view::npos ? LineUse::unread("it is neither an option nor a group")
                                                                : LineUse::noise();
    if (is_own && name != lower(name) && !find_profile(policy_.profile())->option_files.ignores_case)
      return LineUse::unread("this release knows its options only in lower case");
    std::optional<FileOption> option = is_own ? option_in(text, policy_) : std::nullopt;
    if (!option) return LineUse::noise();
    option->place = std::move(place);
    const VariableInfo* variable = find_variable(option->name);
    if (variable == nullptr || variable->domain != VariableInfo::Domain::list)
      std::erase_if(into_.options, [&option](const FileOption& earlier) { return earlier.name == option->name; });
    into_.options.push_back(std::move(*option));
    return LineUse::read();
  }

  LineUse include(std::string_view line, const fs::path& includer, std::size_t depth) {
    const std::string_view directive = line.substr(0, line.find_first_of(" \t"));
    const std::string_view name = trim(line.substr(directive.size()));
    if (name.empty() || (directive != "!include" && directive != "!includedir"))
      return LineUse::unread("it is neither !include FILE nor !includedir FOLDER");
    if (depth == deepest_option_include) return LineUse::unread("its includes are nested more than 10 deep");
    const fs::path path = resolve_include(includer, name);
    std::error_code unknown;
    if (!(directive == "!include" ? fs::is_regular_file(path, unknown) : fs::is_directory(path, unknown)))
      return LineUse::unread("what it includes is not on this machine; copy that here, or take the line out");
    std::set<fs::path> files{path};
    if (directive == "!includedir") {
      files = {fs::directory_iterator(path), fs::directory_iterator()};
      std::erase_if(files, [](const fs::path& file) { return file.extension() != ".cnf"; });
    }
    for (const fs::path& file : files) read(file, depth + 1);
    return LineUse::read();
  }

  const Policy& policy_;
  OptionFile& into_;
  std::size_t files_ = 0;
};

}  // namespace

bool is_option_file(std::string_view path) {
  if (path.ends_with(".gz")) path.remove_suffix(3);
  return is_one_of(fs::path(path).extension().string(), {".cnf", ".ini"});
}

std::optional<FileOption> read_option(std::string_view line, const Policy& policy) {
  return option_in(trim(without_comment(line)), policy);
}

void read_option_file(const fs::path& path, const Policy& policy, OptionFile& into) {
  OptionFileReader(policy, into).read(path, 0);
}

}  // namespace replsim
