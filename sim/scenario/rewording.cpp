#include "sim/scenario/rewording.hpp"

#include "model/base/text.hpp"
#include "model/exec/variable_table.hpp"
#include "model/inventory/inventory.hpp"
#include "sim/scenario/release.hpp"

namespace replsim {
namespace {

struct Phrase {
  std::string_view old_words;
  std::string_view new_words;
};

constexpr auto phrases = std::to_array<Phrase>({
    {"CHANGE MASTER", "CHANGE REPLICATION SOURCE"},
    {"RESET MASTER", "RESET BINARY LOGS AND GTIDS"},
    {"SHOW MASTER STATUS", "SHOW BINARY LOG STATUS"},
    {"SHOW MASTER LOGS", "SHOW BINARY LOGS"},
    {"PURGE MASTER", "PURGE BINARY"},
    {"START SLAVE", "START REPLICA"},
    {"STOP SLAVE", "STOP REPLICA"},
    {"RESET SLAVE", "RESET REPLICA"},
    {"SHOW SLAVE", "SHOW REPLICA"},
});

class Rewording {
 public:
  Rewording(std::string_view sql, const Policy& release) : sql_(sql), release_(release) {}

  std::string text(const SourceOptions& options_of) && {
    const std::size_t opening = reword_opening();
    const bool has_options = opening > 0 && is_one_of(tokens_[0].text, {"CHANGE", "START"});
    for (std::size_t at = opening; tokens_[at].kind != sql::TokenKind::end; ++at) {
      if (has_options && tokens_[at + 1].text == "=") {
        reword_option(at, options_of);
      } else {
        reword_other(at);
      }
    }
    return done_.append(sql_.substr(copied_));
  }

 private:
  void replace(std::size_t first, std::size_t last, std::string_view text) {
    const auto start = static_cast<std::size_t>(tokens_[first].text.data() - sql_.data());
    done_.append(sql_.substr(copied_, start - copied_)).append(text);
    copied_ = static_cast<std::size_t>(tokens_[last].text.data() - sql_.data()) + tokens_[last].text.size();
  }

  /// Gives how many words it has, or 0 for any other statement.
  std::size_t reword_opening() {
    for (const Phrase& phrase : phrases) {
      for (const std::string_view spelling : {phrase.old_words, phrase.new_words}) {
        const std::vector<std::string_view> words = split(spelling, ' ');
        if (words.size() >= tokens_.size() ||
            !std::ranges::equal(words, std::span(tokens_).first(words.size()), same_word, {}, &sql::Token::text))
          continue;
        replace(0, words.size() - 1, has_only_new_words(release_) ? phrase.new_words : phrase.old_words);
        return words.size();
      }
    }
    return 0;
  }

  void reword_option(std::size_t at, const SourceOptions& options_of) {
    const std::string word = upper(tokens_[at].text);
    if (!word.starts_with("MASTER_") && !word.starts_with("SOURCE_")) return;
    const std::string name = word.substr(word.find('_') + 1);
    const std::string_view prefix = has_only_new_words(release_) ? "SOURCE_" : "MASTER_";
    if (name == "HOST") {
      const std::vector<std::string> options = options_of(sql::unquote(tokens_[at + 2], release_.dialect()));
      replace(at, at + 2, fmt::format("{}{}", prefix, join(options, fmt::format(", {}", prefix))));
    } else if (is_one_of(name, {"PORT", "USER", "PASSWORD", "BIND", "CONNECT_RETRY", "HEARTBEAT_PERIOD"}) ||
               name.starts_with("SSL") || name.starts_with("TLS")) {
      replace(at, at + 2, fmt::format("{}CONNECT_RETRY=1", prefix));  // which keeps the commas right
    } else {
      replace(at, at, fmt::format("{}{}", prefix, name));
    }
  }

  void reword_other(std::size_t at) {
    const std::string word = lower(tokens_[at].text);
    const bool is_prepared = tokens_[at].kind == sql::TokenKind::string;
    if (word.find("change") != word.npos && (word.find("master") != word.npos || word.find("source") != word.npos) &&
        is_prepared && word.find('=') != word.npos)
      throw Refusal("a prepared CHANGE MASTER cannot be kept to the scenario's own servers");
    if (at > 0 && word == "change" && is_one_of(tokens_[at + 1].text, {"MASTER", "REPLICATION"}))
      throw Refusal("a CHANGE MASTER in a routine cannot be kept to the scenario's own servers");
    const bool may_be_variable =
        at > 0 && (same_word(tokens_[0].text, "SET") || is_one_of(tokens_[at - 1].text, {"@@", "."}));
    const Inventory& inventory = *release_.dialect().inventory;
    if (!may_be_variable || tokens_[at].kind != sql::TokenKind::word ||
        !inventory.variable_spelt(modern_spelling(word)))
      return;
    if (word.starts_with("rpl_semi_sync"))
      return replace(at, at, has_old_plugins(release_) ? old_name(word) : modern_spelling(word));
    for (const std::string& name :
         {word, modern_spelling(word), old_name(word), "tx" + word.substr(std::min(word.find('_'), word.size()))}) {
      if (inventory.variable(name).value_or(Inventory::Variable{}).is_variable()) return replace(at, at, name);
    }
  }

  std::string_view sql_;
  const Policy& release_;
  std::vector<sql::Token> tokens_ = sql::tokenize(sql_, release_.dialect());
  std::string done_;
  std::size_t copied_ = 0;
};

}  // namespace

std::string old_name(std::string_view variable) {
  std::vector<std::string> words;
  for (const std::string_view word : split(variable, '_'))
    words.emplace_back(word == "replica" ? "slave" : word == "source" ? "master" : word);
  return join(words, "_");
}

bool has_only_new_words(const Policy& release) {
  return !Release::of(release).is_mariadb && Release::of(release).number >= 80'200;
}

bool has_old_plugins(const Policy& release) {
  return Release::of(release).is_mariadb || Release::of(release).number < 90'000;
}

std::string in_own_words(std::string_view sql, const Policy& release) {
  for (const Phrase& phrase : phrases) {
    if (has_only_new_words(release) && sql.starts_with(phrase.old_words))
      return std::string(phrase.new_words).append(sql.substr(phrase.old_words.size()));
  }
  return std::string(sql);
}

std::string reworded(std::string_view sql, const Policy& release, const SourceOptions& options_of) {
  return Rewording(sql, release).text(options_of);
}

}  // namespace replsim
