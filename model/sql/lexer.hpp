#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/enum_set.hpp"
#include "model/inventory/inventory.hpp"

namespace replsim::sql {

/// Syntax that only some releases have.
enum class Feature : std::uint8_t {
  set_statement,
  mariadb_comments,
  common_tables,
  for_share,
  skip_locked,
  row_alias,
  intersect,
  default_expressions,
  window_keywords,
  rename_column,
  invisible,
  json_arrows,
  replace_table,
  execute_expressions,
  conditional_clauses,
  conditional_routines,
  replace_objects,
  returning,
  sequences,
  system_versioning,
  bare_defaults,
  windows,
  functional_indexes,
  json_table,
  lateral,
  ordered_rollup,
  convert_xid,
  conditional_views,
  atomic_create
};
inline constexpr auto feature_names = std::to_array<std::string_view>({"set-statement",
                                                                       "mariadb-comments",
                                                                       "common-tables",
                                                                       "for-share",
                                                                       "skip-locked",
                                                                       "row-alias",
                                                                       "intersect",
                                                                       "default-expressions",
                                                                       "window-keywords",
                                                                       "rename-column",
                                                                       "invisible",
                                                                       "json-arrows",
                                                                       "replace-table",
                                                                       "execute-expressions",
                                                                       "conditional-clauses",
                                                                       "conditional-routines",
                                                                       "replace-objects",
                                                                       "returning",
                                                                       "sequences",
                                                                       "system-versioning",
                                                                       "bare-defaults",
                                                                       "windows",
                                                                       "functional-indexes",
                                                                       "json-table",
                                                                       "lateral",
                                                                       "ordered-rollup",
                                                                       "convert-xid",
                                                                       "conditional-views",
                                                                       "atomic-create"});

struct AccountName;

/// What changes the meaning of SQL text: the server's version, for versioned comments, and parts of sql_mode.
struct Dialect {
  int version = 0;
  bool ansi_quotes = false;
  bool pipes_as_concat = false;
  bool backslash_escapes = true;
  EnumSet<Feature> missing;
  bool high_not_precedence = false;
  bool real_as_float = false;
  bool folds_table_names = false;                    // lower_case_table_names
  const Inventory* inventory = &Inventory::usual();  // for its reserved words
  bool is_strict = false;                            // it has only its release's own words for sources and replicas
  std::shared_ptr<const AccountName> user;           // that CURRENT_USER and a missing DEFINER stand for; null for root

  bool operator==(const Dialect&) const = default;
};

enum class TokenKind : std::uint8_t { word, quoted_name, string, integer, decimal, real, hex, bits, symbol, end };

struct Token {
  TokenKind kind = TokenKind::end;
  std::string_view text;  // as written, quotes included
};

/// The last token is always TokenKind::end. Throws Refusal.
std::vector<Token> tokenize(std::string_view text, const Dialect& dialect);

/// The content of a string or quoted name.
std::string unquote(const Token& token, const Dialect& dialect);

/// The position after the quoted text that opens at `start`, or npos if it is never closed.
std::size_t skip_quoted(std::string_view text, std::size_t start, bool backslash_escapes);

/// Whether a comment that runs to the end of the line opens at `at`.
bool starts_line_comment(std::string_view text, std::size_t at);

bool is_reserved(std::string_view word, const Dialect& dialect);

/// A hint naming the keyword that `word` resembles, or nothing.
std::string suggest_keyword(std::string_view word);

}  // namespace replsim::sql
