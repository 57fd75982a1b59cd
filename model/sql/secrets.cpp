#include "model/sql/secrets.hpp"

#include <map>
#include <utility>

#include "model/base/text.hpp"
#include "model/sql/scanner.hpp"

namespace replsim::sql {
namespace {

/// Comments and strings may hold SQL, as in PREPARE, and that may hold more.
constexpr int deepest_quoting = 3;

std::string_view last_word_of(std::string_view name) { return name.substr(name.rfind('_') + 1); }

/// As in MASTER_PASSWORD = '...', or a column of mysql.user.
bool names_credential(std::string_view name) {
  return same_word(last_word_of(name), "password") || is_one_of(name, {"authentication_string", "wsrep_sst_auth"});
}

bool takes_secret_arguments(const Lexeme& function) {
  const std::string name = lower(function.text);
  return is_one_of(last_word_of(name), {"password", "encrypt", "decrypt"}) || name.starts_with("asymmetric_") ||
         is_one_of(name, {"encode", "decode", "kdf", "keyring_key_store", "validate_password_strength"});
}

/// A native password hash, or one in the form of crypt(), as caching_sha2_password's and bcrypt's are.
bool has_password_hash(std::string_view text) {
  constexpr std::size_t native_digits = 40;
  for (std::size_t at = text.find('*'); at != std::string_view::npos; at = text.find('*', at + 1)) {
    const std::string_view digits = text.substr(at + 1, native_digits);
    if (digits.size() == native_digits && std::ranges::all_of(digits, is_hex_digit)) return true;
  }
  return std::ranges::any_of(std::array{"$A$0", "$2a$", "$2b$", "$2y$", "$5$", "$6$", "$P$", "$argon2"},
                             [text](std::string_view start) { return text.size() > 20 && text.starts_with(start); });
}

/// As a federated table's CONNECTION may.
bool has_login(std::string_view text) {
  const std::size_t scheme = text.find("://");
  const std::string_view rest = scheme == std::string_view::npos ? "" : text.substr(scheme + 3);
  const std::string_view authority = rest.substr(0, rest.find('@'));
  const bool is_in_url = authority.size() < rest.size() && authority.find(':') < authority.find_first_of("/ ");
  const std::string lowered = lower(text);
  return is_in_url || lowered.find(";pwd=") != std::string::npos || lowered.find(";password=") != std::string::npos;
}

/// A quick test that spares most text from being scanned.
bool may_have_credentials(std::string_view text) {
  const std::string lowered = lower(text);
  return has_password_hash(text) ||
         std::ranges::any_of(
             std::array{"password", "identified", "by '", "crypt", "encode", "decode", "kdf", "keyring_", "asymmetric_",
                        "_auth", "authentication_", "'$", "\"$", "://", "pwd="},
             [&lowered](std::string_view part) { return lowered.find(part) != std::string::npos; });
}

class SecretFinder {
 public:
  SecretFinder(std::string_view text, Secrets which, int depth) : which_(which), depth_(depth) {
    for (const Lexeme& lexeme : scan(text))
      (lexeme.kind == Lexeme::Kind::comment ? comments_ : code_).push_back(lexeme);
  }

  std::vector<std::string_view> find() && {
    for (std::size_t at = 0; at < code_.size(); ++at) examine(at);
    for (const Lexeme& comment : depth_ < deepest_quoting ? comments_ : std::vector<Lexeme>{}) {
      const std::string_view content = comment.text.substr(comment.text.front() == '#' ? 1 : 2);
      std::ranges::copy(SecretFinder(content, which_, depth_ + 1).find(), std::back_inserter(found_));
    }
    // A stray quote, as in "it's", turns what follows inside out.
    const auto first_string = std::ranges::find(code_, Lexeme::Kind::string, &Lexeme::kind);
    if (ends_in_quote() && depth_ < deepest_quoting)
      std::ranges::copy(
          SecretFinder({first_string->text.begin() + 1, code_.back().text.end()}, which_, deepest_quoting).find(),
          std::back_inserter(found_));
    std::ranges::sort(found_, {}, [](std::string_view secret) { return secret.data(); });
    std::vector<std::string_view> apart;
    for (const std::string_view secret : found_) {
      if (apart.empty() || apart.back().end() <= secret.begin()) {
        apart.push_back(secret);
      } else {
        apart.back() = {apart.back().begin(), std::max(apart.back().end(), secret.end())};
      }
    }
    return apart;
  }

 private:
  Lexeme at_or_end(std::size_t at) const { return at < code_.size() ? code_[at] : Lexeme{.text = ";"}; }
  bool is_string(std::size_t at) const { return at_or_end(at).kind == Lexeme::Kind::string; }
  bool ends_in_quote() const {
    return !code_.empty() && is_string(code_.size() - 1) &&
           skip_quoted(code_.back().text, 0, true) == std::string_view::npos;
  }
  /// A shorter one is more likely a length or a flag.
  static bool is_long_number(const Lexeme& lexeme) {
    return lexeme.text.size() >= 4 && std::ranges::all_of(lexeme.text, is_digit);
  }
  bool is_hexadecimal(std::size_t at) const { return at_or_end(at).text.starts_with("0x"); }

  bool is_secret_name(std::size_t at) const {
    const std::string_view name = code_[at].bare();
    const bool is_key_variable = at_or_end(at - 1).is("@") && same_word(last_word_of(name), "key");
    const bool is_set_variable = at_or_end(at - 1).is("@") && code_.front().is("set");  // it may feed anything
    return names_credential(name) ||
           (which_ == Secrets::application_data && (is_named_like_secret(name) || is_key_variable || is_set_variable));
  }

  void examine(std::size_t at) {
    const Lexeme& lexeme = code_[at];
    const Lexeme next = at_or_end(at + 1);
    if (lexeme.kind == Lexeme::Kind::symbol) return;
    if (lexeme.kind == Lexeme::Kind::string) return examine_string(lexeme);
    if (lexeme.is("identified")) return add_authentication(at + 1);
    if (at < masked_until_) return;
    if (lexeme.is("by") && is_string(at + 1) && (code_.front().is("grant") || at_or_end(1).is("user")))
      add_run(at + 1);  // after a misspelt IDENTIFIED
    if (lexeme.is("password") && at_or_end(at - 1).is("set") && next.is("for")) add_set_password(at + 1);
    if (lexeme.is_any({"values", "value"}) && at_or_end(at - 1).is(")")) add_inserted(at);
    if (next.is("(") && takes_secret_arguments(lexeme)) add_operand(at + 1, true);
    if (!is_secret_name(at)) return;
    if ((lexeme.is_any({"master_password", "source_password"}) || depth_ > 0) && next.is("=")) add_run(at + 2);
    if (is_string(at + 1) && same_word(last_word_of(lexeme.text), "password")) add_run(at + 1);
    if (at_or_end(at - 1).is_any({"=", "as"}) && is_string(at - 2)) found_.push_back(code_[at - 2].text);
    if (at_or_end(at - 1).is("declare")) add_operand(at + 1, false);
    add_compared_row(at);
    if (next.is_any({"=", ":=", "<", "!", "like", "in"})) add_operand(at + 2, false);
  }

  void examine_string(const Lexeme& string) {
    const std::string_view content = string.bare();
    const bool may_quote_sql = content.find_first_of("'\"") != std::string_view::npos && depth_ < deepest_quoting;
    if (has_password_hash(content) || has_login(content)) return found_.push_back(string.text);
    // As in CONCAT('... IDENTIFIED BY ', QUOTE('secret')).
    if (const std::string end = lower(trim(content));
        end.ends_with("identified by") || end.ends_with("password =") || end.ends_with("password="))
      add_operand(static_cast<std::size_t>(&string - code_.data()) + 1, true);
    if (!may_quote_sql) return;
    const std::string sql = unquote(
        {TokenKind::string, std::string(string.text) + (content.size() + 2 == string.text.size() ? "" : " '")}, {});
    const std::vector<std::string_view> inside = SecretFinder(sql, Secrets::credentials, depth_ + 1).find();
    if (inside.empty()) return;
    found_.push_back(string.text);
    // As in CONCAT('... IDENTIFIED BY ''', 'secret', '''').
    if (inside.back().size() == 1) add_operand(static_cast<std::size_t>(&string - code_.data()) + 1, true);
  }

  /// The lexeme and all that touch it, since a password that was quoted wrongly falls into several.
  void add_run(std::size_t first) {
    if (at_or_end(first).is_any({";", ",", ")", "?", "@"})) return;
    std::size_t last = first;
    while (last + 1 < code_.size() && code_[last].text.end() == code_[last + 1].text.begin() &&
           !code_[last + 1].is_any({";", ",", ")"}))
      ++last;
    if (last > first && ends_in_quote()) last = code_.size() - 1;  // there is no telling where it ends
    masked_until_ = std::max(masked_until_, last);
    found_.emplace_back(code_[first].text.begin(), code_[last].text.end());
  }

  /// As in (name, password) = ('a', 'b'). `at` is the secret column.
  void add_compared_row(std::size_t at) {
    constexpr std::size_t most_columns = 8;
    for (std::size_t count = 0; count < most_columns && at_or_end(at + 1).is(","); ++count) at += 2;
    if (at_or_end(at + 1).is(")") && at_or_end(at + 2).is_any({"=", "in"}) && at_or_end(at + 3).is("("))
      add_operand(at + 3, true);
  }

  /// From after IDENTIFIED to the end of that account's clause.
  void add_authentication(std::size_t at) {
    for (; !at_or_end(at).is_any({";", ",", "require", "identified"}); ++at) {
      if (!code_[at].is_any({"by", "as", "using", "replace"}) || at_or_end(at + 1).is("random")) continue;
      const bool is_hashed = at_or_end(at + 1).is("password");
      if (!is_hashed || !at_or_end(at + 2).is("(")) add_run(at + (is_hashed ? 2 : 1));
    }
  }

  /// From the FOR of SET PASSWORD: the new password, and the one that it REPLACEs.
  void add_set_password(std::size_t at) {
    while (!at_or_end(at).is_any({"=", ";", "to", "password"})) ++at;
    if (!at_or_end(at + 2).is("(") && at_or_end(at).is("=")) add_run(at + 1);
    add_operand(at + 1, true);
  }

  /// The literals from there to the end of the expression, or with `is_list`, to the end of its parentheses. Gives
  /// where that is.
  std::size_t add_operand(std::size_t at, bool is_list) {
    const bool is_call = is_list && at_or_end(at).is("(");
    for (int depth = 0; !at_or_end(at).is(";"); ++at) {
      const Lexeme& lexeme = code_[at];
      depth += lexeme.is_any({"(", "case"}) ? 1 : lexeme.is_any({")", "end"}) ? -1 : 0;
      if (depth < 0 || (depth == 0 && is_call) || (!is_list && lexeme.is("select"))) break;
      if (depth == 0 && !is_list &&
          lexeme.is_any({",", "where", "and", "or", "from", "order", "group", "limit", "then", "on", "for", "comment"}))
        break;
      if ((is_string(at) && !lexeme.bare().empty() && !lexeme.is("'?'")) || is_hexadecimal(at) ||
          is_long_number(lexeme))
        found_.push_back(lexeme.text);
    }
    masked_until_ = std::max(masked_until_, at);
    return at;
  }

  /// The values that an INSERT gives to the secret ones among the columns that it names. `at` is its VALUES.
  void add_inserted(std::size_t at) {
    std::vector<bool> is_secret;
    for (std::size_t column = at - 2; column < code_.size(); column -= 2) {
      is_secret.insert(is_secret.begin(), is_secret_name(column));
      if (!at_or_end(column - 1).is(",")) break;
    }
    if (std::ranges::count(is_secret, true) == 0) return;
    std::size_t column = 0;
    int depth = 0;
    for (++at; !at_or_end(at).is(";") && (depth > 0 || code_[at].is_any({"(", ",", "row"})); ++at) {
      depth += code_[at].is("(") ? 1 : code_[at].is(")") ? -1 : 0;
      if (depth != 1 || !code_[at].is_any({"(", ","})) continue;
      column = code_[at].is("(") ? 0 : column + 1;
      if (column < is_secret.size() && is_secret[column]) at = add_operand(at + 1, false) - 1;
    }
  }

  Secrets which_;
  int depth_;
  std::vector<Lexeme> code_;
  std::vector<Lexeme> comments_;
  std::size_t masked_until_ = 0;
  std::vector<std::string_view> found_;
};

}  // namespace

bool is_named_like_secret(std::string_view name) {
  const std::string text = lower(name);
  const auto ends_with = [&text](std::string_view end) { return text.ends_with(end); };
  return is_one_of(last_word_of(text), {"pass", "pw", "pwd", "tok", "hash", "salt"}) ||
         std::ranges::any_of(std::array{"password", "passwd", "passphrase", "passwordhash", "password_digest", "secret",
                                        "token", "apikey", "api_key", "secret_key", "private_key", "access_key",
                                        "encryption_key", "authentication_string"},
                             ends_with);
}

std::vector<std::string_view> find_secrets(std::string_view text, Secrets which) {
  if (which == Secrets::credentials && !may_have_credentials(text)) return {};
  return SecretFinder(text, which, 0).find();
}

std::string mask_secrets(std::string_view text, Secrets which) { return mask_secrets(text, find_secrets(text, which)); }

std::string mask_secrets(std::string_view text, std::span<const std::string_view> secrets) {
  constexpr std::size_t fewest_stars = 3;
  std::map<std::string_view, std::size_t> numbers;
  std::string masked;
  const char* from = text.data();
  for (const std::string_view whole : secrets) {
    if (whole.end() <= from || whole.begin() >= text.end()) continue;
    const std::string_view secret(std::max(whole.begin(), from), std::min(whole.end(), text.end()));
    const std::size_t number = numbers.emplace(secret, numbers.size()).first->second;
    if (std::ranges::all_of(secret, is_digit)) {
      masked.append(std::exchange(from, secret.data() + secret.size()), secret.data()).append(std::to_string(number));
      continue;
    }
    const bool is_binary_digits = secret.data() != text.data() && is_one_of({secret.data() - 1, 1}, {"x", "b"});
    masked.append(from, secret.data()).append(is_binary_digits ? "'00" : "'" + std::string(fewest_stars, '*'));
    masked.append(number == 0 || is_binary_digits ? "" : std::to_string(number + 1)).append("'");
    masked.append(static_cast<std::size_t>(std::ranges::count(secret, '\n')), '\n');
    from = secret.data() + secret.size();
  }
  return masked.append(from, text.data() + text.size());
}

}  // namespace replsim::sql
