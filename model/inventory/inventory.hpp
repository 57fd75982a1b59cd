#pragma once

#include <array>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// What a real release has, as its server told `replsim verify --inventory`. The data is in this folder's text files.
namespace replsim {

/// The name as the model spells it: in lower case, with underscores, and in the newer of the two vocabularies.
std::string modern_spelling(std::string_view variable);

class Inventory {
 public:
  /// The parts of its file, each of which has a line for each entry.
  enum class Section : std::uint8_t {
    variables,
    functions,
    keywords,
    collations,
    sql_modes,
    statements,
    syntax,
    privileges,
    plugins,
    system_tables,
    unsafe_reasons,
  };
  static constexpr auto section_names =
      std::to_array<std::string_view>({"variables", "functions", "keywords", "collations", "sql_modes", "statements",
                                       "syntax", "privileges", "plugins", "system_tables", "unsafe_reasons"});

  /// A name in lower case, and two facts about it. The file's own comments say what they are.
  struct Entry {
    std::string_view name;
    std::string_view kind;
    std::string_view detail;
  };

  /// A system variable, a start-up option, or both.
  struct Variable {
    std::string_view name;     // as the release spells it
    std::string_view initial;  // empty where it has none, or one that depends on the machine
    bool is_global = false;
    bool is_session = false;
    bool is_read_only = false;
    bool is_option = false;

    bool is_variable() const { return is_global || is_session; }
  };

  Inventory(std::string_view release, std::string_view text) : release_(release), text_(text) {}

  static std::span<const Inventory* const> all();
  /// `release` is one of those.
  static const Inventory& named(std::string_view release);
  /// That of the default profile.
  static const Inventory& usual();

  std::string_view release() const { return release_; }
  /// In the order of their names.
  std::span<const Entry> entries(Section section) const;
  /// In any letter case. Null if the release lacks it.
  const Entry* find(Section section, std::string_view name) const;
  static bool any_has(Section section, std::string_view name);

  /// Under exactly that name.
  std::optional<Variable> variable(std::string_view name) const;
  /// Under its name in either vocabulary. `spelling` is a `modern_spelling`.
  std::optional<Variable> variable_spelt(std::string_view spelling) const;
  bool is_reserved(std::string_view word) const;
  /// Whether a call of that built-in function may have so many arguments.
  static bool takes(const Entry& function, std::size_t arguments);

  /// The most arguments that a function was tried with. One that takes so many takes any number.
  static constexpr std::size_t most_arguments = 9;

 private:
  /// A run needs few of the sections, so each is read when it is first asked for.
  struct Part {
    std::once_flag once;
    std::vector<Entry> entries;
  };

  static constexpr std::size_t bucket_count = 512;
  static std::size_t bucket_of(std::string_view word);

  std::string_view release_;
  std::string_view text_;
  mutable std::array<Part, section_names.size()> parts_;
  /// Every name in every statement is looked up here, so the words are bucketed by their first letter and length.
  mutable std::array<std::vector<std::string_view>, bucket_count> reserved_;
  mutable std::once_flag has_reserved_;
};

}  // namespace replsim
