#include "sim/scenario/scenario.hpp"

#include "model/base/text.hpp"
#include "model/sql/multi_statement.hpp"
#include "model/sql/secrets.hpp"
#include "sim/formats/option_file.hpp"
#include "sim/io/file_guard.hpp"
#include "sim/scenario/rule_setting.hpp"
#include "sim/scenario/script_reader.hpp"

namespace replsim {
namespace {

using Words = std::span<const std::string_view>;

constexpr std::size_t most_includes = 1000;
constexpr std::size_t most_servers = 10'000;

bool is_server_name(std::string_view name) {
  return (is_letter(name.front()) || name.front() == '_') && std::ranges::all_of(name, [](char c) {
           return is_letter(c) || is_digit(c) || c == '_' || c == '.' || c == '-';
         });
}

class ScenarioReader {
 public:
  explicit ScenarioReader(Scenario& scenario) : scenario_(scenario) {}

  Bookmark read_file(std::string name, std::string text, Bookmark start) {
    const std::uint32_t file = scenario_.sources.add(std::move(name), std::move(text), start.line);
    blank_client_noise(*scenario_.sources.text(file));
    if (!scenario_.dumped_from) scenario_.dumped_from = Release::of_dump(*scenario_.sources.text(file));
    open_files_.push_back(file);
    if (file == 0) scenario_.steps.reserve(scenario_.sources.line_count(file) + 1);
    ScriptReader reader(*scenario_.sources.text(file), start.delimiter, start.line);
    std::uint32_t client = start.client;
    while (const std::optional<ScriptReader::Item> item = reader.next()) {
      using enum ScriptReader::Item::Kind;
      const Step step{item->text, file, item->line, client};
      switch (item->kind) {
        case prompt: client = client_index(parse_client(item->text)); break;
        case directive: read_directive(step); break;
        case statement: add_statements(step); break;
        case source: reader.set_delimiter(read_sourced(step, reader.delimiter()).delimiter); break;
        case exit: pass_over_rest(step, reader);
      }
    }
    open_files_.pop_back();
    return {start.line, client, reader.delimiter()};
  }

 private:
  std::uint32_t client_index(const Client& client) {
    const auto [entry, is_new] = known_clients_.try_emplace({client.server, client.connection},
                                                            static_cast<std::uint32_t>(scenario_.clients.size()));
    if (is_new) scenario_.clients.push_back(client);
    return entry->second;
  }

  /// Under another delimiter than the semicolon, the client may send several statements in one piece.
  void add_statements(Step step) {
    blank_line_continuations(*scenario_.sources.text(step.file), step.text);
    if (step.text.find(';') == std::string_view::npos) return scenario_.steps.push_back(step);
    const char* counted_to = step.text.data();
    for (const std::string_view text : sql::split_statements(step.text)) {
      step.line += static_cast<std::uint32_t>(std::count(std::exchange(counted_to, text.data()), text.data(), '\n'));
      step.text = text;
      scenario_.steps.push_back(step);
      step.continues_batch = true;
    }
  }

  /// The client reads no further in that file. A directive there would be lost, and is refused.
  void pass_over_rest(const Step& exit, ScriptReader& reader) {
    std::size_t statements = 0;
    while (const std::optional<ScriptReader::Item> item = reader.next()) {
      if (item->kind == ScriptReader::Item::Kind::directive)
        throw Refusal(fmt::format("this comes after the {} on line {}, which ends the script", exit.text, exit.line),
                      item->text, "to close one connection, write .disconnect");
      statements += item->kind == ScriptReader::Item::Kind::prompt ? 0U : 1U;
    }
    if (statements > 0)
      scenario_.notes.push_back(
          {{scenario_.sources.name(exit.file), exit.line},
           fmt::format("this ends the script, so {} after it did not run", count_of(statements, "statement"))});
  }

  void add(Step step, Directive directive) {
    step.directive = std::make_shared<const Directive>(std::move(directive));
    scenario_.steps.push_back(std::move(step));
  }

  const Aside& add_aside(const Step& step) {
    return scenario_.asides.emplace_back(Aside{static_cast<StepId>(scenario_.steps.size()), step.text});
  }

  void read_directive(const Step& step) {
    const std::string_view name = directive_name(step.text);
    const std::string_view rest = step.text.substr(name.size());
    if (same_word(name, ".title") && open_files_.size() == 1) scenario_.title = trim(rest);
    if (same_word(name, ".title")) return;
    if (same_word(name, ".file")) return add_file(name, rest);
    if (index_of_word(name, story_directives)) return check_story_directive(add_aside(step));
    if (is_one_of(name, {".concurrent", ".end"})) {
      add_aside(step);
      return mark_block(name);
    }
    if (same_word(name, ".expect")) return add(step, parse_expectation(rest));
    read_directive(step, name, directive_words(rest));
  }

  void read_directive(const Step& step, std::string_view name, Words words) {
    if (same_word(name, ".profile")) {
      require(words.size() == 1, name, "NAME");
      scenario_.profile = unquoted(words[0]);
    } else if (same_word(name, ".defaults")) {
      std::ranges::transform(words, std::back_inserter(scenario_.defaults), parse_option);
    } else if (same_word(name, ".rule")) {
      require(!words.empty(), name, "NAME=VALUE...");
      std::ranges::transform(words, std::back_inserter(scenario_.rules), parse_rule_setting);
    } else if (same_word(name, ".epoch")) {
      const std::optional<ParsedDateTime> start = words.size() == 1 ? parse_datetime(unquoted(words[0])) : std::nullopt;
      require(start && !start->value.has_zero_part() && start->value.year > 1970 && start->value.year < 2038, name,
              "'2027-01-01 12:00:00', in UTC and before 2038");
      scenario_.epoch = start->value.to_epoch();
    } else if (same_word(name, ".server")) {
      declare_server(name, words);
    } else if (same_word(name, ".include")) {
      include(step, name, words);
    } else {
      add(step, parse_directive(name, words));
    }
  }

  /// `rest` is its name, its lines, and the line that has .end. An included file may give the same one again.
  void add_file(std::string_view directive, std::string_view rest) {
    const std::size_t first_line = std::min(rest.find('\n'), rest.size());
    const std::vector<std::string_view> words = directive_words(rest.substr(0, first_line));
    require(words.size() == 1, directive, "NAME, followed by its lines and .end");
    const std::string text(rest.substr(first_line + 1, rest.rfind('\n') - first_line));
    const auto entry =
        scenario_.files->try_emplace(std::string(unquoted(words[0])), std::make_shared<const std::string>(text)).first;
    if (*entry->second != text) throw Refusal(fmt::format("there is already another .file {}", words[0]), words[0]);
  }

  /// A block that is never ended lasts to the end of the script.
  void mark_block(std::string_view name) {
    std::vector<Scenario::Block>& blocks = scenario_.blocks;
    const auto here = static_cast<StepId>(scenario_.steps.size());
    const bool is_inside = !blocks.empty() && blocks.back().end == Scenario::Block{}.end;
    if (same_word(name, ".end") != is_inside)
      throw Refusal(is_inside ? "this .concurrent is inside another" : "this .end has no .concurrent", name);
    if (is_inside) blocks.back().end = here;
    if (!is_inside) blocks.push_back({here});
  }

  void declare_server(std::string_view directive, Words words) {
    require(!words.empty() && is_server_name(words[0]), directive, "NAME [config=FILE] [OPTION=VALUE...]");
    if (scenario_.find_server(words[0]))
      throw Refusal(fmt::format("the server {} is declared twice", words[0]), words[0]);
    if (scenario_.servers.size() == most_servers) past_limit("servers", most_servers, words[0]);
    scenario_.server_ids[lower(words[0])] = static_cast<ServerId>(scenario_.servers.size());
    ServerDeclaration& server = scenario_.servers.emplace_back(ServerDeclaration{words[0]});
    for (const std::string_view word : words.subspan(1)) {
      const bool is_bare_file = word.find('=') == std::string_view::npos && is_option_file(unquoted(word));
      const Option option = is_bare_file ? Option{"config", unquoted(word)} : parse_option(word);
      const bool is_file = is_one_of(option.name, {"config", "defaults-file", "defaults_file"});
      is_file ? server.option_files.push_back(option.value) : server.options.push_back(option);
    }
  }

  void include(const Step& step, std::string_view directive, Words words) {
    require(words.size() == 1 || (words.size() > 2 && same_word(words[1], "on")), directive, "FILE [on SERVER...]");
    const std::filesystem::path path =
        (std::filesystem::path(scenario_.sources.name(step.file)).parent_path() / unquoted(words[0]))
            .lexically_normal();
    const std::string text = read_included(path, words[0]);
    if (words.size() == 1) read_file(path.string(), text, {.client = step.client});
    for (const std::string_view server : words.subspan(std::min<std::size_t>(words.size(), 2)))
      read_file(path.string(), text, {.client = client_index(parse_client(server))});
  }

  Bookmark read_sourced(const Step& step, std::string_view delimiter) {
    const std::filesystem::path path = resolve_include(scenario_.sources.name(step.file), unquoted(step.text));
    return read_file(path.string(), read_included(path, step.text), {.client = step.client, .delimiter = delimiter});
  }

  std::string read_included(const std::filesystem::path& path, std::string_view near) {
    for (const std::uint32_t open : open_files_) {
      std::error_code missing;
      if (std::filesystem::equivalent(path, scenario_.sources.name(open), missing))
        throw Refusal(fmt::format("{} includes itself", path.string()), near);
    }
    if (++includes_ > most_includes) past_limit("included files", most_includes, near);
    return read_text(path, near);
  }

  Scenario& scenario_;
  std::vector<std::uint32_t> open_files_;
  std::map<std::pair<std::string_view, std::string_view>, std::uint32_t> known_clients_;
  std::size_t includes_ = 0;
};

}  // namespace

std::optional<ServerId> Scenario::find_server(std::string_view name) const {
  const auto found = server_ids.find(lower(name));
  return found == server_ids.end() ? std::nullopt : std::optional(found->second);
}

ServerId Scenario::server_named(std::string_view name) const {
  if (name.empty()) return 0;
  if (const std::optional<ServerId> found = find_server(name)) return *found;
  std::vector<std::string> names;
  for (const ServerDeclaration& server : servers) names.emplace_back(server.name);
  throw Refusal(fmt::format("unknown server {}", name), name, "the servers are: " + join(names, ", "));
}

const LiveSteps::Entry& Scenario::live_entry(StepId id) const {
  static const LiveSteps::Entry none;
  const std::size_t at = id - steps.size() - live.forgotten;
  return at < live.entries.size() ? live.entries[at] : none;
}

Place Scenario::place_of(StepId step) const {
  if (step >= steps.size() && step < step_count()) {
    constexpr std::size_t longest_shown = 4096;
    const Step& own = live_entry(step).step;
    return {live.name, own.line, 1, sql::mask_secrets(own.text.substr(0, longest_shown))};
  }
  return (step < steps.size() ? sources.locate(steps[step].text.data()) : std::nullopt)
      .value_or(Place{sources.name(0)});
}

std::span<const Aside> Scenario::asides_before(StepId first, StepId last) const {
  return {std::ranges::lower_bound(asides, first, {}, &Aside::before),
          std::ranges::upper_bound(asides, last, {}, &Aside::before)};
}

void read_more(Scenario& scenario, std::string name, std::string text, Bookmark& bookmark) {
  bookmark = ScenarioReader(scenario).read_file(std::move(name), std::move(text), bookmark);
}

void read_scenario(Scenario& scenario, std::string name, std::string text) {
  ScenarioReader(scenario).read_file(std::move(name), std::move(text), {});
  if (!scenario.servers.empty()) return;
  scenario.servers = {{"source"}, {"replica"}};
  scenario.server_ids = {{"source", 0}, {"replica", 1}};
  for (Scenario::Block& block : scenario.blocks) block = {block.first + 1, std::max(block.end, block.end + 1)};
  for (Aside& aside : scenario.asides) ++aside.before;
  scenario.steps.insert(scenario.steps.begin(),
                        {.directive = std::make_shared<const Directive>(Replicate{{"source", "replica"}})});
}

void check_has_steps(const Scenario& scenario) {
  if (std::ranges::all_of(scenario.steps, [](const Step& step) { return directive_of<Replicate>(step) != nullptr; }))
    throw Refusal("there is no statement to run");
}

void guard_named_files(const Sources& sources) {
  const std::vector<std::string> names = sources.names();
  for (std::uint32_t file = 0; file < names.size(); ++file) {
    for (std::string_view line : split(*sources.text(file), '\n')) {
      line = trim(line);
      if (!line.starts_with('.') && !line.starts_with("\\.") && !starts_with_word(line, "source")) continue;
      for (std::string_view word : split(line, ' ')) {
        word = word.substr(0, word.find(';'));
        FileGuard::add_input(resolve_include(names[file], unquoted(word.substr(word.find('=') + 1))));
      }
    }
  }
}

Scenario scenario_from(const std::string& name, std::string text) {
  Scenario scenario;
  try {
    read_scenario(scenario, name, std::move(text));
    check_has_steps(scenario);
  } catch (const Refusal& refusal) {
    guard_named_files(scenario.sources);
    throw PlacedRefusal(diagnostic_of(refusal, scenario.sources.locate(refusal.position()).value_or(Place{name})));
  }
  return scenario;
}

}  // namespace replsim
