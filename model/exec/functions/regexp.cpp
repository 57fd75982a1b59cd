// Regular expressions. MySQL 8 runs them with ICU, as this does. Patterns for the libraries of other releases are
// translated, or refused where ICU would read them differently.

#include <boost/algorithm/string/replace.hpp>
#include <unicode/regex.h>

#include "model/base/text.hpp"
#include "model/exec/context.hpp"
#include "model/exec/functions/function.hpp"

namespace replsim {
namespace {

enum class Library : std::uint8_t { icu, pcre, spencer };

Library library_in(const Context& context) {
  const std::string_view name = context.server.policy.value(Rule::regexp_library);
  return name == "icu" ? Library::icu : name == "pcre" ? Library::pcre : Library::spencer;
}

Library library_of(const Call& call) { return library_in(call.context()); }

[[noreturn]] void fail_in_library(std::string_view why) {
  fail(ErrorCode::regexp_error, "Got error '{}' from regexp", why);
}

/// Henry Spencer's library has no classes such as \d: a backslash makes any character stand for itself, and inside
/// brackets it is an ordinary one.
std::string from_spencer(std::string_view pattern) {
  if (pattern.empty()) fail_in_library("empty (sub)expression");
  std::string result;
  int depth = 0;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const std::string_view pair = pattern.substr(at, 2);
    if (is_one_of(pair, {"(?", "*?", "+?", "??", "*+", "++", "}?"}))
      fail_in_library("repetition-operator operand invalid");
    if (is_one_of(pair, {"(|", "|)", "||", "|"}) || (at == 0 && pair.starts_with('|')))
      fail_in_library("empty (sub)expression");
    if (pair.starts_with('[')) {
      std::size_t end = at + (pair == "[^" ? 3 : 2);
      for (--end; end < pattern.size() && (pattern[end] != ']' || end == at + (pair == "[^" ? 2 : 1)); ++end) {
        if (pattern.substr(end, 2) == "[:") end = std::min(pattern.find(":]", end), pattern.size()) + 1;
      }
      result += boost::replace_all_copy(std::string(pattern.substr(at, end - at + 1)), "\\", "\\\\");
      at = end;
    } else if (pair.size() == 2 && pair.front() == '\\') {
      result += is_letter(pair.back()) || is_digit(pair.back()) ? pair.substr(1) : pair;
      ++at;
    } else if (pattern[at] == ')' && depth == 0) {
      result += "\\)";  // one that closes nothing stands for itself
    } else {
      depth += pattern[at] == '(' ? 1 : pattern[at] == ')' ? -1 : 0;
      result += pattern[at];
    }
  }
  return result;
}

/// The pattern as ICU spells it.
std::string translated(const Call& call) {
  std::string pattern = call[1].to_string();
  const Library library = library_of(call);
  if (library == Library::icu) {
    if (pattern.empty() || pattern.find("[[:<:]]") != std::string::npos || pattern.find("[[:>:]]") != std::string::npos)
      fail(ErrorCode::regexp_illegal_argument, "Illegal argument to a regular expression.");
    return pattern;
  }
  if (library == Library::spencer) {
    if (!std::ranges::all_of(pattern + call[0].to_string(), is_ascii))
      not_modelled("a regular expression on text outside ASCII, which this release matches byte by byte");
    pattern = from_spencer(pattern);
  }
  if (pattern.find("&&") != std::string::npos || pattern.find("--") != std::string::npos ||
      pattern.find("[[.") != std::string::npos || pattern.find("[[=") != std::string::npos)
    not_modelled("&&, -- or a collating element in this release's regular expressions");
  boost::replace_all(pattern, "[[:<:]]", "\\b(?=\\w)");
  boost::replace_all(pattern, "[[:>:]]", "\\b(?<=\\w)");
  return pattern.empty() ? "(?:)" : pattern;
}

/// MariaDB writes a group as \1 where ICU writes $1.
std::string from_pcre_replacement(std::string_view text, std::int32_t groups) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_escaped = text[at] == '\\';
    if (is_escaped && ++at == text.size()) break;
    if (!is_escaped || !is_digit(text[at])) {
      result.append(is_ascii(text[at]) && text[at] != 'u' && text[at] != 'U' ? "\\" : "").push_back(text[at]);
    } else if (text[at] - '0' <= groups) {
      result.append("$").push_back(text[at]);
    }
  }
  return result;
}

ErrorCode error_for(UErrorCode status) {
  switch (status) {
    case U_ILLEGAL_ARGUMENT_ERROR: return ErrorCode::regexp_illegal_argument;
    case U_INDEX_OUTOFBOUNDS_ERROR: return ErrorCode::regexp_index_out_of_bounds;
    case U_REGEX_RULE_SYNTAX: return ErrorCode::regexp_rule_syntax;
    case U_REGEX_MISMATCHED_PAREN: return ErrorCode::regexp_mismatched_paren;
    case U_REGEX_BAD_INTERVAL: return ErrorCode::regexp_bad_interval;
    case U_REGEX_MISSING_CLOSE_BRACKET: return ErrorCode::regexp_missing_close_bracket;
    case U_REGEX_INVALID_RANGE: return ErrorCode::regexp_invalid_range;
    default: return ErrorCode::none;
  }
}

/// Matches the first argument of a call against the second.
class Regex {
 public:
  Regex(const Call& call, std::string_view options)
      : library_(library_of(call)),
        subject_(icu::UnicodeString::fromUTF8(call[0].to_string())),
        matcher_(icu::UnicodeString::fromUTF8(translated(call)), subject_, flags(call, options), status_) {
    constexpr std::int32_t regexp_time_limit = 32;
    matcher_.setTimeLimit(regexp_time_limit, status_);
    check();
  }

  bool find() {
    const bool found = matcher_.find(status_) != 0;
    check();
    return found;
  }

  std::string matched() { return finish(matcher_.group(status_)); }
  std::int64_t position() { return subject_.countChar32(0, matcher_.start(status_)) + 1; }

  std::string replace_all(const std::string& with) {
    const bool is_pcre = library_ == Library::pcre;
    const icu::UnicodeString replacement =
        icu::UnicodeString::fromUTF8(is_pcre ? from_pcre_replacement(with, matcher_.groupCount()) : with);
    icu::UnicodeString result;
    // MariaDB stops at the first match that is empty, and MySQL leaves an empty text alone.
    while (subject_.length() > 0 && find() && (!is_pcre || matcher_.start(status_) != matcher_.end(status_))) {
      matcher_.appendReplacement(result, replacement, status_);
      limit_value_size(static_cast<std::size_t>(result.length()));
    }
    return finish(matcher_.appendTail(result));
  }

 private:
  static std::uint32_t flags(const Call& call, std::string_view options) {
    if (options.find_first_not_of("cimnu") != std::string_view::npos)
      fail(ErrorCode::wrong_arguments, "Incorrect arguments to regexp_like");
    const std::size_t last_case = options.find_last_of("ci");
    const bool sensitive =
        last_case == std::string_view::npos ? is_case_sensitive(call.operand_collation()) : options[last_case] == 'c';
    const auto flag = [](bool wanted, URegexpFlag value) { return wanted ? static_cast<std::uint32_t>(value) : 0U; };
    return flag(!sensitive, UREGEX_CASE_INSENSITIVE) |
           flag(options.find('m') != std::string_view::npos, UREGEX_MULTILINE) |
           flag(options.find('n') != std::string_view::npos || library_of(call) == Library::spencer, UREGEX_DOTALL);
  }

  void check() const {
    if (U_FAILURE(status_) == 0) return;
    const ErrorCode code = error_for(status_);
    if (library_ == Library::icu && code != ErrorCode::none)
      fail(code, "Error in a regular expression: {}", u_errorName(status_));
    // The libraries agree that brackets must match, but not on much else that is malformed.
    if (status_ == U_REGEX_MISMATCHED_PAREN) fail_in_library("parentheses not balanced");
    not_modelled(fmt::format("a regular expression that ICU cannot run ({})", u_errorName(status_)));
  }

  std::string finish(const icu::UnicodeString& result) const {
    check();
    std::string text;
    return result.toUTF8String(text);
  }

  Library library_;
  UErrorCode status_ = U_ZERO_ERROR;
  icu::UnicodeString subject_;
  icu::RegexMatcher matcher_;
};

/// What the server checks before it reads a row.
template <Type (*Result)(const Signature&), std::size_t Strings = 2>
Type checked(const Signature& call) {
  if (Result != yields::boolean && call.arguments.size() > Strings)
    not_modelled("a position or occurrence for a regular expression");
  const auto strings = call.arguments.first(Strings);
  const auto is_binary = [](const Node& argument) {
    return argument.type.is_text() && argument.type.charset() == Charset::binary;
  };
  const auto is_characters = [](const Node& argument) {
    return argument.type.has_collation() && argument.type.charset() != Charset::binary;
  };
  if (library_in(call.context) == Library::icu && std::ranges::any_of(strings, is_binary) &&
      std::ranges::any_of(strings, is_characters)) {
    fail(ErrorCode::character_set_mismatch,
         "Character set 'binary' cannot be used in conjunction with another in a regular expression.");
  }
  return Result(call);
}

/// A pattern that is malformed fails even if the text is NULL.
bool has_null(const Call& call) {
  if (std::ranges::none_of(call.values(), &Value::is_null)) return false;
  if (call.size() > 2 && call.node().calls("regexp_like")) not_modelled("REGEXP_LIKE() with options and a NULL");
  if (!call[1].is_null()) Regex(call, {}).find();
  return true;
}

Value matches(const Call& call) {
  return has_null(call) ? Value{} : Value::boolean(Regex(call, call.size() > 2 ? call.text(2) : "").find());
}

Value regexp_substring(const Call& call) {
  if (has_null(call)) return {};
  Regex regex = Regex(call, {});
  return regex.find() ? call.result(regex.matched()) : library_of(call) == Library::pcre ? call.result("") : Value{};
}

Value regexp_position(const Call& call) {
  if (has_null(call)) return {};
  Regex regex = Regex(call, {});
  return Value::integer(regex.find() ? regex.position() : 0);
}

Value regexp_replace(const Call& call) {
  return has_null(call) ? Value{} : call.result(Regex(call, {}).replace_all(call.text(2)));
}

constexpr auto regexp_table = std::to_array<Function>({
    {"regexp", 2, 2, checked<yields::boolean>, matches, Passing::eager},
    {"regexp_like", 2, 3, checked<yields::boolean>, matches, Passing::eager},
    {"regexp_substr", 2, 5, checked<yields::part_of_first>, regexp_substring, Passing::eager},
    {"regexp_instr", 2, 6, checked<yields::integer>, regexp_position, Passing::eager},
    {"regexp_replace", 3, 6, checked<yields::grown_first, 3>, regexp_replace, Passing::eager},
});

}  // namespace

std::span<const Function> regexp_functions() { return regexp_table; }

}  // namespace replsim
