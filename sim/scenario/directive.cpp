#include "sim/scenario/directive.hpp"

#include "model/base/text.hpp"

namespace replsim {
namespace {

using Words = std::span<const std::string_view>;

/// A directive as written, with how it should be.
struct Written {
  std::string_view name;
  std::string_view usage;
  Words words;

  void require(bool holds) const { replsim::require(holds, name, usage); }
  bool is(std::string_view other) const { return same_word(name, other); }
};

/// Takes "a -> b -> c" off the front of the words, with or without its spaces.
std::vector<std::string_view> take_chain(Written& written) {
  std::vector<std::string_view> chain;
  bool wants_name = true;
  for (Words& words = written.words; !words.empty() && (wants_name || words[0].starts_with("->"));
       words = words.subspan(1)) {
    std::string_view word = words[0];
    for (std::size_t size = 0; !word.empty(); word.remove_prefix(size), wants_name = !wants_name) {
      written.require(word.starts_with("->") != wants_name);
      size = wants_name ? std::min(word.find("->"), word.size()) : 2;
      if (wants_name) chain.push_back(word.substr(0, size));
    }
  }
  written.require(chain.size() >= 2 && !wants_name);
  return chain;
}

Directive parse_replicate(Written written) {
  Replicate link{take_chain(written)};
  for (const std::string_view word : written.words) {
    written.require(word.find('=') != std::string_view::npos);
    const Option option = parse_option(word);
    written.require(same_word(option.name, "channel") ||
                    (same_word(option.name, "using") && is_one_of(option.value, {"file", "gtid"})));
    if (same_word(option.name, "channel")) link.channel = option.value;
    if (same_word(option.name, "using")) link.by_file = same_word(option.value, "file");
  }
  return link;
}

Directive parse_replay(Written written) {
  const std::vector<std::string_view> ends = take_chain(written);
  written.require(ends.size() == 2);
  return ReplayLog{ends[0], ends[1], {written.words.begin(), written.words.end()}};
}

Directive parse_cut(Written written) {
  const std::vector<std::string_view> ends = take_chain(written);
  written.require(ends.size() == 2 && written.words.empty());
  return Cut{ends[0], ends[1], written.is(".heal")};
}

Directive parse_power(Written written) {
  using enum Power::Kind;
  const Power::Kind kind = written.is(".crash")   ? crash
                           : written.is(".stop")  ? stop
                           : written.is(".start") ? start
                                                  : restart;
  written.require(written.words.size() == 1 || (written.words.size() > 1 && kind >= start));
  Power power{kind, written.words[0]};
  std::ranges::transform(written.words.subspan(1), std::back_inserter(power.options), parse_option);
  return power;
}

Directive parse_pace(Written written) {
  using enum Pace::Kind;
  written.require(!written.words.empty());
  Pace pace{written.is(".hold") ? hold : written.is(".release") ? release : step, written.words[0]};
  for (const std::string_view word : written.words.subspan(1)) {
    if (is_one_of(word, {"receiver", "applier"})) {
      pace.threads.push_back(same_word(word, "receiver") ? ReplicationAction::Kind::fetch
                                                         : ReplicationAction::Kind::apply);
    } else if (lower(word).starts_with("channel=")) {
      pace.channel = parse_option(word).value;
    } else {
      written.require(pace.kind == step && parse_integer(word) > 0);
      pace.count = static_cast<std::size_t>(parse_integer(word).value_or(1));
    }
  }
  if (pace.threads.empty()) pace.threads = {ReplicationAction::Kind::fetch, ReplicationAction::Kind::apply};
  return pace;
}

Directive parse_advance(Written written) {
  constexpr std::array<std::string_view, 5> units{"ms", "s", "m", "h", "d"};
  constexpr std::array<Microseconds, 5> lengths{1000, one_second, 60 * one_second, 3600 * one_second,
                                                86400 * one_second};
  constexpr std::size_t most_days = 3650;
  written.require(written.words.size() == 1);
  const std::string_view word = written.words[0];
  const std::size_t digits = std::min(word.find_first_not_of("0123456789"), word.size());
  const std::optional<std::int64_t> count = parse_integer(word.substr(0, digits));
  const std::optional<std::size_t> unit = index_of_word(word.substr(digits), units);
  written.require(count && unit);
  if (*count > std::int64_t{most_days} * lengths.back() / lengths[*unit])
    past_limit("days in one .advance", most_days, word);
  return Advance{*count * lengths[*unit]};
}

Directive parse_named(Written written) {
  const Words words = written.words;
  written.require(words.size() == split(written.usage, ' ').size());
  if (written.is(".mark")) return Mark{words[0], words[1]};
  if (written.is(".disconnect")) return Disconnect{parse_client(words[0])};
  if (written.is(".unprivileged")) return Unprivileged{parse_client(words[0])};
  if (words.size() == 2) return BackupStep{words[0], words[1], written.is(".restore")};
  return Checkpoint{words[0], written.is(".rewind")};
}

struct Form {
  std::string_view name;
  std::string_view usage;
  Directive (*parse)(Written);
};

constexpr auto forms = std::to_array<Form>({
    {".replicate", "a -> b [using=file] [channel=NAME]", parse_replicate},
    {".replay", "a -> b [FLAG...]", parse_replay},
    {".cut", "a -> b", parse_cut},
    {".heal", "a -> b", parse_cut},
    {".crash", "SERVER", parse_power},
    {".stop", "SERVER", parse_power},
    {".start", "SERVER [OPTION=VALUE...]", parse_power},
    {".restart", "SERVER [OPTION=VALUE...]", parse_power},
    {".hold", "SERVER [receiver | applier] [channel=NAME]", parse_pace},
    {".release", "SERVER [receiver | applier] [channel=NAME]", parse_pace},
    {".step", "SERVER [receiver | applier] [COUNT] [channel=NAME]", parse_pace},
    {".advance", "DURATION, such as 500ms, 30s, 10m, 2h or 1d", parse_advance},
    {".mark", "NAME SERVER", parse_named},
    {".backup", "NAME SERVER", parse_named},
    {".restore", "NAME SERVER", parse_named},
    {".checkpoint", "NAME", parse_named},
    {".rewind", "NAME", parse_named},
    {".disconnect", "SERVER[/CONNECTION]", parse_named},
    {".unprivileged", "SERVER[/CONNECTION]", parse_named},
});

}  // namespace

void require(bool holds, std::string_view directive, std::string_view usage) {
  if (!holds)
    throw Refusal(fmt::format("malformed {}", directive), directive,
                  fmt::format("it is written {} {}", lower(directive), usage));
}

Option parse_option(std::string_view word) {
  const std::size_t equals = word.find('=');
  if (equals == std::string_view::npos || equals == 0)
    throw Refusal(fmt::format("expected OPTION=VALUE, found '{}'", word), word, "there are no spaces around the =");
  return {word.substr(0, equals), unquoted(word.substr(equals + 1))};
}

std::vector<Option> parse_options(std::span<const std::string> words) {
  std::vector<Option> options(words.size());
  std::ranges::transform(words, options.begin(), parse_option);
  return options;
}

bool Option::is_profile() const { return same_word(name, "profile"); }

Client parse_client(std::string_view text) {
  const std::size_t slash = text.find('/');
  return slash == std::string_view::npos ? Client{text} : Client{text.substr(0, slash), text.substr(slash + 1)};
}

Directive parse_directive(std::string_view name, Words words) {
  std::vector<std::string_view> names{".title",  ".note",    ".profile", ".rule",       ".defaults",
                                      ".server", ".include", ".expect",  ".concurrent", ".end"};
  for (const Form& form : forms) {
    if (same_word(name, form.name)) return form.parse({name, form.usage, words});
    names.push_back(form.name);
  }
  throw Refusal(fmt::format("unknown directive {}", name), name, suggest(name, names));
}

}  // namespace replsim
