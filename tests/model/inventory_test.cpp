#include "model/inventory/inventory.hpp"

#include "model/base/text.hpp"
#include "model/exec/functions/function.hpp"
#include "model/exec/variable_classes.hpp"
#include "model/exec/variable_table.hpp"
#include "model/inventory/syntax_forms.hpp"
#include "sim/commands/verify/generator/generator.hpp"
#include "sim/commands/verify/generator/sweeps.hpp"
#include "tests/commands.hpp"
#include "tests/support.hpp"

namespace replsim::test {
namespace {

using Section = Inventory::Section;

template <typename Check>
void for_each_entry(Section section, Check check) {
  for (const Inventory* inventory : Inventory::all()) {
    BOOST_TEST(!inventory->entries(section).empty());
    for (const Inventory::Entry& entry : inventory->entries(section)) {
      BOOST_TEST_CONTEXT(inventory->release() << ' ' << entry.name) { check(*inventory, entry); }
    }
  }
}

RunReport run_on(const Inventory& inventory, const std::string& script) {
  return run_scenario("test.sql", fmt::format(".profile {}\n{}", inventory.release(), script));
}

int last_error(const RunReport& report) {
  BOOST_TEST_REQUIRE(!report.refusal, report.verdict());
  return report.steps.back().details ? report.steps.back().details->error.number() : 0;
}

int error_on(std::string_view release, const std::string& script) {
  return last_error(run_on(Inventory::named(release), script));
}

/// It ran, or else was refused with a message that has `name`.
void check_modelled_or_named(const RunReport& report, std::string_view name) {
  if (report.refusal)
    BOOST_TEST(
        (report.refusal->message.starts_with("not modelled: ") && contains(lower(report.refusal->message), name)),
        report.refusal->message);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(inventories)

BOOST_AUTO_TEST_CASE(each_variable_is_modelled_or_in_exactly_one_class) {
  for_each_entry(Section::variables, [](const Inventory&, const Inventory::Entry& entry) {
    const std::string name = modern_spelling(entry.name);
    const VariableInfo* variable = find_variable(name);
    BOOST_TEST_REQUIRE(variable != nullptr);
    std::vector<std::string_view> claims;
    for (const VariableClass& group : variable_classes()) {
      if (const std::string_view claim = claim_on(group, name); !claim.empty()) claims.push_back(claim);
    }
    const auto by_name = std::ranges::count(claims, name);
    BOOST_TEST(by_name <= (variable->is_modelled() ? 0 : 1));
    std::ranges::sort(claims);
    BOOST_TEST((std::ranges::adjacent_find(claims) == claims.end()));
    BOOST_TEST((variable->is_modelled() || !claims.empty()));
  });
  for (const VariableClass& group : variable_classes()) {
    if (group.domain == VariableInfo::Domain::harmless) BOOST_TEST(!group.reason.empty(), group.names);
  }
}

BOOST_AUTO_TEST_CASE(each_function_is_modelled_or_refused_by_name) {
  for_each_entry(Section::functions, [](const Inventory& inventory, const Inventory::Entry& entry) {
    if (entry.kind == "syntax" || find_function(entry.name) != nullptr ||
        is_one_of(entry.name, {"default", "values", "row", "lastval", "nextval"}))
      return;
    std::vector<std::string> arguments;
    while (!Inventory::takes(entry, arguments.size())) arguments.emplace_back("1");
    const RunReport report = run_on(inventory, fmt::format("SELECT {}({});", entry.name, join(arguments, ", ")));
    if (!report.refusal) BOOST_TEST((last_error(report) != 1305 && last_error(report) != 1064));
    check_modelled_or_named(
        report, report.refusal && contains(report.refusal->message, "spatial") ? "spatial functions" : entry.name);
  });
}

BOOST_AUTO_TEST_CASE(each_collation_and_sql_mode_is_modelled_or_refused_by_name) {
  for_each_entry(Section::collations, [](const Inventory& inventory, const Inventory::Entry& entry) {
    const RunReport report = run_on(inventory, fmt::format("CREATE TABLE t (c CHAR(1) COLLATE `{}`);", entry.name));
    if (!report.refusal) BOOST_TEST(last_error(report) == 0);
    check_modelled_or_named(report, entry.name);
  });
  for_each_entry(Section::sql_modes, [](const Inventory& inventory, const Inventory::Entry& entry) {
    const RunReport report = run_on(inventory, fmt::format("SET sql_mode = '{}';", entry.name));
    if (!report.refusal) BOOST_TEST(last_error(report) == 0);
    check_modelled_or_named(report, entry.name);
  });
}

BOOST_AUTO_TEST_CASE(a_keyword_can_name_a_column_unless_it_is_reserved) {
  for_each_entry(Section::keywords, [](const Inventory& inventory, const Inventory::Entry& entry) {
    const RunReport report = run_on(inventory, fmt::format(".server m\nCREATE TABLE t (k_1 INT, {} INT);", entry.name));
    BOOST_TEST((report.refusal || last_error(report) != 0) == inventory.is_reserved(entry.name), report.verdict());
  });
}

BOOST_AUTO_TEST_CASE(each_kind_of_statement_is_modelled_or_refused_by_name) {
  const std::string examples = read_text(root / "tests/data/statement-kinds.txt");
  for_each_entry(Section::statements, [&examples](const Inventory& inventory, const Inventory::Entry& entry) {
    const std::size_t line = examples.find(fmt::format("\n{} ", entry.name));
    BOOST_TEST_REQUIRE(line != std::string::npos);
    const std::string_view example =
        split(std::string_view(examples).substr(line + entry.name.size() + 2), '\n').front();
    if (example.starts_with("-- ")) return;
    check_modelled_or_named(
        run_on(inventory,
               fmt::format(".file f\n1\n.end\n"
                           "CREATE TABLE t (id INT PRIMARY KEY);\nCREATE USER u;\nCREATE PROCEDURE p() SELECT "
                           "1;\nPREPARE q FROM 'SELECT 1';\nCREATE EVENT e ON SCHEDULE EVERY 1 DAY DO SELECT 1;\n{};",
                           example)),
        "");
  });
}

BOOST_AUTO_TEST_CASE(what_a_release_lacks_gets_its_error) {
  BOOST_TEST(error_on("mysql-8.4", "SELECT @@query_cache_size;") == 1193);
  BOOST_TEST(error_on("mysql-8.4", "SET sql_mode = 'NO_AUTO_CREATE_USER';") == 1231);
  BOOST_TEST(error_on("mysql-8.0", "SELECT DES_ENCRYPT('a');") == 1305);
  BOOST_TEST(error_on("mysql-5.7", "SELECT REGEXP_LIKE('a', 'a');") == 1305);
  BOOST_TEST(error_on("mysql-5.7", "SELECT 'a' COLLATE utf8mb4_0900_ai_ci;") == 1273);
  BOOST_TEST(error_on("mysql-5.7", "SELECT CAST(1 AS DOUBLE);") == 1064);
  BOOST_TEST(error_on("mariadb-10.11", "SELECT 1 MEMBER OF ('[1]');") == 1064);
  BOOST_TEST(error_on("mysql-5.7", "SELECT 'a' REGEXP '^a';") == 0);
}

BOOST_AUTO_TEST_CASE(an_option_file_with_every_option_at_its_default_loads) {
  for (const Inventory* inventory : Inventory::all()) {
    std::string options = "[mysqld]\n";
    for (const Inventory::Entry& entry : inventory->entries(Section::variables)) {
      const Inventory::Variable own = *inventory->variable(entry.name);
      if (own.is_option && own.is_global && !own.initial.empty() && !is_one_of(own.name, {"server_id", "version"}) &&
          find_variable(modern_spelling(own.name))->domain != VariableInfo::Domain::unmodelled)
        options += fmt::format("{} = \"{}\"\n", own.name, own.initial);
    }
    const Scratch scratch;
    scratch.write("my.cnf", options);
    const Ran ran = run({"run", scratch.write("test.sql", fmt::format(".profile {}\n.server m config=my.cnf\nSELECT 1;",
                                                                      inventory->release()))});
    BOOST_TEST(ran.status == 0, inventory->release() << ": " << ran.err);
  }
}

BOOST_AUTO_TEST_CASE(the_sweeps_reach_every_modelled_function_and_unsafe_reason) {
  for_each_entry(Section::functions, [](const Inventory&, const Inventory::Entry& entry) {
    const Function* function = find_function(entry.name);
    // These have a form in the sweep, or take no argument that could vary.
    const bool is_apart = entry.kind == "syntax" || entry.kind == "0" ||
                          is_one_of(entry.name, {"binary", "grouping", "json_value", "name_const", "trim"});
    if (function != nullptr && function->nature == Nature::pure && !is_apart) BOOST_TEST(is_swept_function(entry.name));
  });
  for_each_entry(Section::unsafe_reasons, [](const Inventory&, const Inventory::Entry& entry) {
    // Each of these needs something that is refused: a log or grant table, a plugin, a loadable function or NDB.
    BOOST_TEST(is_swept_reason(entry.name) !=
               is_one_of(entry.name, {"acl_table_read_in_dml_ddl", "system_table", "fulltext_plugin", "udf",
                                      "multiple_engines_and_self_logging_engine"}));
  });
}

BOOST_AUTO_TEST_CASE(a_swept_scenario_runs_or_is_refused_as_not_modelled) {
  const std::array releases{Release{false, 50'720}, Release{false, 80'402}, Release{true, 101'119}};
  for (const Sweep sweep : {Sweep::functions, Sweep::conversions, Sweep::unsafe}) {
    std::size_t answered = 0;
    for (std::uint64_t number = 1; number <= 200; ++number) {
      const RunReport report = run_scenario("swept.sql", generated_scenario(releases, sweep, 1, number));
      check_modelled_or_named(report, "");
      answered += report.refusal ? 0U : 1U;
    }
    BOOST_TEST(answered >= 130U);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
