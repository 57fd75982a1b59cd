#include "sim/scenario/directive.hpp"

#include "model/base/text.hpp"
#include "sim/scenario/aside.hpp"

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
  const Power::Kind kind = written.is(".crash")       ? crash
                           : written.is(".powerloss") ? power_loss
                           : written.is(".stop")      ? stop
                           : written.is(".start")     ? start
                                                      : restart;
  written.require(written.words.size() == 1 || (written.words.size() > 1 && kind >= start));
  Power power{kind, written.words[0]};
  std::ranges::transform(written.words.subspan(1), std::back_inserter(power.options), parse_option);
  return power;
}

Directive parse_failover(Written written) {
  written.require(!written.words.empty() && written.words.size() <= 3);
  Failover failover{written.words[0]};
  for (const std::string_view word : written.words.subspan(1)) {
    written.require(is_one_of(word, {"most-received", "most-applied", "drain", "no-drain"}));
    if (same_word(word, "most-applied")) failover.strategy.by_received = false;
    if (same_word(word, "no-drain")) failover.strategy.drains = false;
  }
  return failover;
}

Directive parse_pace(Written written) {
  using enum Pace::Kind;
  written.require(!written.words.empty());
  if (written.words[0].find('/') != std::string_view::npos) {
    written.require(written.words.size() == 1 && !written.is(".step"));
    return HoldRollback{parse_client(written.words[0]), written.is(".hold")};
  }
  Pace pace{written.is(".hold") ? hold : written.is(".release") ? release : step, written.words[0]};
  for (const std::string_view word : written.words.subspan(1)) {
    if (is_one_of(word, {"receiver", "applier"})) {
      pace.threads.push_back(same_word(word, "receiver") ? ReplicationAction::Kind::fetch
                                                         : ReplicationAction::Kind::apply);
    } else if (same_word(word, "half")) {
      written.require(pace.kind == step);
      pace.is_half = true;
    } else if (lower(word).starts_with("channel=")) {
      pace.channel = parse_option(word).value;
    } else if (lower(word).starts_with("worker=")) {
      const std::optional<std::int64_t> worker = parse_integer(parse_option(word).value);
      written.require(pace.kind == step && worker > 0);
      pace.worker = static_cast<std::size_t>(worker.value_or(0));
    } else {
      written.require(pace.kind == step && parse_integer(word) > 0);
      pace.count = static_cast<std::size_t>(parse_integer(word).value_or(1));
    }
  }
  if (pace.worker > 0) pace.threads = {ReplicationAction::Kind::apply};
  if (pace.is_half) pace.threads = {ReplicationAction::Kind::fetch};
  if (pace.threads.empty()) pace.threads = {ReplicationAction::Kind::fetch, ReplicationAction::Kind::apply};
  return pace;
}

Directive parse_order(Written written) {
  written.require(written.words.size() == 2 && is_one_of(written.words[1], {"stored", "reversed"}));
  return RowOrder{written.words[0], same_word(written.words[1], "reversed")};
}

Microseconds parse_duration(const Written& written, std::string_view word) {
  constexpr std::array<std::string_view, 5> units{"ms", "s", "m", "h", "d"};
  constexpr std::array<Microseconds, 5> lengths{1000, one_second, 60 * one_second, 3600 * one_second,
                                                86400 * one_second};
  constexpr std::size_t most_days = 3650;

  const std::size_t digits = std::min(word.find_first_not_of("0123456789"), word.size());
  const std::optional<std::int64_t> count = parse_integer(word.substr(0, digits));
  const std::optional<std::size_t> unit = index_of_word(word.substr(digits), units);
  written.require(count && unit);
  if (*count > std::int64_t{most_days} * lengths.back() / lengths[*unit])
    past_limit("days in one " + lower(written.name), most_days, word);
  return *count * lengths[*unit];
}

Directive parse_advance(Written written) {
  written.require(written.words.size() == 1);
  return Advance{parse_duration(written, written.words[0])};
}

Directive parse_clock(Written written) {
  written.require(written.words.size() == 2 && written.words[1].starts_with('+'));
  return ClockError{written.words[0], parse_duration(written, written.words[1].substr(1))};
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

template <typename Number>
Number number_in(const Written& written, std::string_view word) {
  const std::optional<std::int64_t> number = parse_integer(word);
  written.require(number >= 0 && number <= std::int64_t{std::numeric_limits<Number>::max()});
  return static_cast<Number>(number.value_or(0));
}

std::string bytes_in(const Written& written, std::string_view word) {
  std::optional<std::string> bytes = word.starts_with("0x") ? from_hex(word.substr(2)) : std::string(word);
  written.require(bytes.has_value());
  return std::move(bytes).value_or("");
}

Directive parse_serve(Written written) {
  Serve serve;
  for (const std::string_view word : written.words) {
    const Option option = parse_option(word);
    written.require(is_one_of(option.name, {"ports", "password"}));
    if (same_word(option.name, "password")) serve.password = option.value;
    if (!same_word(option.name, "ports")) continue;
    for (const std::string_view port : split(option.value, ','))
      serve.ports.push_back(number_in<std::uint16_t>(written, port));
  }
  return serve;
}

Directive parse_login(Written written) {
  written.require(!written.words.empty());
  LogIn login{parse_client(written.words[0]), {"root"}};
  LoginRequest& request = login.request;
  for (const std::string_view word : written.words.subspan(1)) {
    const auto [name, value] = parse_option(word);
    written.require(is_one_of(name, {"user", "database", "collation", "id", "port"}));
    if (same_word(name, "user")) request.user = bytes_in(written, value);
    if (same_word(name, "database")) request.database = bytes_in(written, value);
    if (same_word(name, "collation")) request.collation = collation_named(value, value);
    if (same_word(name, "id")) request.id = number_in<SessionId>(written, value);
    if (same_word(name, "port")) request.port = number_in<std::uint16_t>(written, value);
  }
  return login;
}

Directive parse_send(Written written) {
  const Words words = written.words;
  written.require(words.size() == 2 || words.size() == 3);
  return SendBytes{parse_client(words[0]), sql::Text::of(bytes_in(written, words[1])),
                   words.size() == 3 ? std::make_shared<const std::string>(bytes_in(written, words[2])) : nullptr};
}

Directive parse_refused(Written written) {
  written.require(written.words.size() == 2 && is_one_of(written.words[0], {"read", "write"}));
  return RefusedStatement{bytes_in(written, written.words[1]), same_word(written.words[0], "write")};
}

Directive parse_remove(Written written) {
  written.require(written.words.size() == 2);
  return RemoveFile{written.words[0], bytes_in(written, written.words[1])};
}

template <typename Kind>
Directive parse_bare(Written written) {
  written.require(written.words.empty());
  return Kind{};
}

struct Form {
  std::string_view name;
  std::string_view usage;
  Directive (*parse)(Written);
};

constexpr auto forms = std::to_array<Form>({
    {".replicate", "a -> b [using=file] [channel=NAME]", parse_replicate},
    {".replay", "SERVER|FILE|FOLDER -> SERVER [FLAG...]", parse_replay},
    {".cut", "a -> b", parse_cut},
    {".heal", "a -> b", parse_cut},
    {".crash", "SERVER", parse_power},
    {".powerloss", "SERVER", parse_power},
    {".failover", "SERVER [most-received | most-applied] [drain | no-drain]", parse_failover},
    {".stop", "SERVER", parse_power},
    {".start", "SERVER [OPTION=VALUE...]", parse_power},
    {".restart", "SERVER [OPTION=VALUE...]", parse_power},
    {".hold", "SERVER [receiver | applier] [channel=NAME]", parse_pace},
    {".release", "SERVER [receiver | applier] [channel=NAME]", parse_pace},
    {".step", "SERVER [receiver | applier | worker=N] [COUNT | half] [channel=NAME]", parse_pace},
    {".order", "SERVER stored | reversed", parse_order},
    {".clock", "SERVER +DURATION, such as +90s or +1d", parse_clock},
    {".advance", "DURATION, such as 500ms, 30s, 10m, 2h or 1d", parse_advance},
    {".mark", "NAME SERVER", parse_named},
    {".backup", "NAME SERVER", parse_named},
    {".restore", "NAME SERVER", parse_named},
    {".checkpoint", "NAME", parse_named},
    {".rewind", "NAME", parse_named},
    {".disconnect", "SERVER[/CONNECTION]", parse_named},
    {".unprivileged", "SERVER[/CONNECTION]", parse_named},
    {".serve", "[ports=N,N...] [password=TEXT]", parse_serve},
    {".login", "SERVER/CONNECTION [user=NAME] [database=NAME] [collation=NAME] [id=N] [port=N]", parse_login},
    {".send", "SERVER[/CONNECTION] 0xSTATEMENT [0xFILE]", parse_send},
    {".refused", "read | write 0xREASON", parse_refused},
    {".remove", "SERVER FILE", parse_remove},
    {".trim", "alone", parse_bare<TrimHistory>},
    {".judge", "alone", parse_bare<JudgeFleet>},
});

}  // namespace

void require(bool holds, std::string_view directive, std::string_view usage) {
  if (!holds)
    throw Refusal(fmt::format("malformed {}", directive), directive,
                  fmt::format("it is written {} {}", lower(directive), usage));
}

std::string login_word(std::string_view name) {
  const bool is_plain = !name.empty() && !name.starts_with("0x") && std::ranges::all_of(name, [](char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '.';
  });
  return is_plain ? std::string(name) : "0x" + to_hex(name);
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

std::vector<std::string_view> directive_names() {
  std::vector<std::string_view> names{".title",  ".profile",    ".rule", ".defaults", ".server", ".include",
                                      ".expect", ".concurrent", ".end",  ".file",     ".epoch"};
  std::ranges::copy(story_directives, std::back_inserter(names));
  std::ranges::transform(forms, std::back_inserter(names), &Form::name);
  return names;
}

Directive parse_directive(std::string_view name, Words words) {
  for (const Form& form : forms) {
    if (same_word(name, form.name)) return form.parse({name, form.usage, words});
  }
  throw Refusal(fmt::format("unknown directive {}", name), name, suggest(name, directive_names()),
                Refusal::Kind::unknown_directive);
}

}  // namespace replsim
