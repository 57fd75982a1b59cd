#include <regex>

#include <boost/algorithm/string.hpp>

#include "tests/failover.hpp"

namespace replsim::test {
namespace {

using Edit = std::function<std::string(std::string)>;

std::string sample(const std::string& name) { return read_text(unapplied_events / name); }

Edit replacing(const std::string& pattern, const std::string& with) {
  return [=](const std::string& text) { return std::regex_replace(text, std::regex(pattern), with); };
}

nlohmann::json without_prose_notes(nlohmann::json result) {
  std::erase_if(result["notes"].get_ref<nlohmann::json::array_t&>(),
                [](const nlohmann::json& note) { return contains(note.dump(), "as prose"); });
  return result;
}

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

struct Pastes : Scratch {
  /// A copy of the incident's folder, with the edit made to one file or to all.
  std::string edited(const std::string& unapplied, const Edit& edit, const std::string& only = "") const {
    for (const auto& entry : std::filesystem::directory_iterator(path(""))) std::filesystem::remove_all(entry);
    for (const auto& entry : std::filesystem::directory_iterator(unapplied_events / unapplied)) {
      const std::string text = read_text(entry);
      if (entry.path().extension() == ".txt")
        write(entry.path().filename(), only.empty() || entry.path().stem() == only ? edit(text) : text);
    }
    return path("");
  }

  std::string refusal(const std::string& unapplied, const Edit& edit) const {
    const Ran ran = run({"failover", edited(unapplied, edit, "s1")});
    BOOST_TEST(ran.status == 2, ran.out);
    return ran.err;
  }

  static Edit cutting_after(const std::string& mark) {
    return [mark](const std::string& text) { return text.substr(0, text.find(mark) + mark.size()); };
  }
};

BOOST_FIXTURE_TEST_SUITE(statuses, Pastes)

BOOST_AUTO_TEST_CASE(output_as_people_save_it_gives_the_same_result) {
  const auto each = [](const std::string& from, const std::string& to) -> Edit {
    return [=](const std::string& text) { return boost::replace_all_copy(text, from, to); };
  };
  const std::map<std::string, Edit> edits{
      {"CRLF", each("\n", "\r\n")},
      {"blank lines", each("\n", "\n\n")},
      {"indented", each("\n", "\n    ")},
      {"times", replacing("(.*\n)", "[12:01:33] $1")},
      {"colours", replacing("(.*)\n", "\x1B[32m$1\x1B[0m\n")},
      {"pdsh", replacing("(.*\n)", "db: $1")},
      {"non-breaking spaces", each(" ", "\u00A0")},
      {"no borders", replacing("\\+-[-+]*\n", "")},
      {"fenced", [](const std::string& text) { return "```text\n" + text + "```\n"; }},
      {"quoted", each("\n", "\n> ")},
      {"trimmed",
       [](const std::string& text) {
         std::string result;
         for (const std::string_view line : split(text, '\n'))
           result += boost::trim_right_copy(std::string(line)) + '\n';
         return result;
       }},
      {"BOM", [](const std::string& text) { return "\xEF\xBB\xBF" + text; }},
      {"no last newline",
       [](const std::string& text) { return boost::trim_right_copy_if(text, boost::is_any_of("\n")); }},
      {"a warning and an error",
       [](const std::string& text) {
         return "+ mysql -psecret\nmysql: [Warning] Using a password on the command line interface can be insecure.\n" +
                text + "\nERROR: \nNo query specified\n";
       }},
      {"lower case", [](const std::string& text) { return lower(text); }}};
  for (const auto& entry : std::filesystem::directory_iterator(unapplied_events)) {
    const nlohmann::json clean = rehearsed({entry.path()});
    for (const auto& [name, edit] : edits) {
      BOOST_TEST_CONTEXT(entry.path().filename() << ", " << name) {
        BOOST_TEST(nlohmann::json::diff(clean, without_prose_notes(rehearsed({edited(entry.path().filename(), edit)})))
                       .dump() == "[]");
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(one_paste_is_split_at_labels_or_where_queries_repeat) {
  for (const auto& entry : std::filesystem::directory_iterator(unapplied_events)) {
    std::string labelled;
    std::string bare;
    for (const std::string name : {"m", "s1", "s2", "s3"}) {
      const std::filesystem::path file = entry.path() / (name + ".txt");
      if (!exists(file)) continue;
      labelled += fmt::format("==> {}.txt <==\n{}\n", name, read_text(file));
      bare += read_text(file) + "\n";
    }
    BOOST_TEST_CONTEXT(entry.path().filename()) {
      const nlohmann::json apart = rehearsed({entry.path()});
      BOOST_TEST(rehearsed({write("paste.txt", labelled)}) == apart);
      const nlohmann::json unnamed = rehearsed({write("paste.txt", bare)});
      BOOST_TEST(unnamed["candidates"].size() == apart["candidates"].size());
      BOOST_TEST(unnamed["status"] == apart["status"]);
    }
  }
}

BOOST_AUTO_TEST_CASE(commands_and_prompts_name_servers) {
  const std::string paste = "$ mysql -u root -pHunter2 -h db-1.example -e '...'\n" +
                            sample("lagging-dead-source/s1.txt") + "root@db2 [(none)]> show slave status\\G\n" +
                            sample("lagging-dead-source/s2.txt");
  const nlohmann::json result = rehearsed({write("paste.txt", paste)});
  BOOST_TEST(follower_in(result, "db-1.example", "db2")["fate"] == "catches-up");
  BOOST_TEST(!contains(result.dump(), "Hunter2"));
}

BOOST_AUTO_TEST_CASE(output_that_is_cut_short_is_refused_at_its_line) {
  BOOST_TEST(contains(refusal("healthy", cutting_after("Exec_Source_Log_Pos: 18")),
                      "s1.txt:36: this replica status is cut short"));
  BOOST_TEST(contains(refusal("errant-on-candidate", cutting_after(":1-2,\n")), "cut short"));
  BOOST_TEST(contains(refusal("errant-row-clash", cutting_after("| Waiting for master")),
                      "s1.txt:4: this row of a table is cut short"));
  BOOST_TEST(contains(refusal("errant-purged", cutting_after("ROW\tON\t1f2")), "s1.txt:2: this row is cut short"));
  BOOST_TEST(contains(refusal("former-source-uuid", replacing("c94e02d7.*\n", "")), "s1.txt:"));
  BOOST_TEST(contains(refusal("mariadb-healthy", cutting_after("Master_Server_Id: 171966465")), "s1.txt:"));
}

BOOST_AUTO_TEST_CASE(a_file_that_is_cut_anywhere_is_never_taken_for_clean) {
  const std::string whole = sample("errant-purged/s1.txt");
  for (std::size_t size = 0; size < whole.size(); size += 7) {
    const Ran ran =
        run({"failover", edited(
                             "errant-purged", [&](const std::string&) { return whole.substr(0, size); }, "s1")});
    BOOST_TEST((ran.status >= 1 && ran.status <= 3), "cut at " << size << ": " << ran.out << ran.err);
  }
}

BOOST_AUTO_TEST_CASE(contradictions_are_refused) {
  BOOST_TEST(contains(refusal("healthy", replacing("@@global.gtid_executed: c1", "@@global.gtid_executed: d1")),
                      "contradict those on line"));
  BOOST_TEST(
      contains(refusal("healthy", replacing("gtid_purged: ", "gtid_purged: c192295a-68b0-11e9-8854-2edb7005c85c:1-9")),
               "gtid_purged has"));
  BOOST_TEST(contains(refusal("healthy", replacing("gtid_mode: ON", "gtid_mode: OFF")), "gtid_mode is OFF"));
}

BOOST_AUTO_TEST_CASE(a_local_write_in_the_column_gtid_slave_pos_is_not_where_a_replica_asks_to_start) {
  const Edit column = replacing("( *Gtid_IO_Pos: .*\n)", "$1Gtid_Slave_Pos: 0-171966467-5\n");
  const Edit last = [&column](const std::string& text) {
    return text + column(text.substr(0, text.find("1 row in set")));
  };
  BOOST_TEST(follower_in(rehearsed({edited("mariadb-strict-local-write", last, "s2")}), "s1", "s2")["io_errno"] == 0);
}

BOOST_AUTO_TEST_CASE(passwords_are_not_echoed) {
  const Edit stopped = [](const std::string& text) {
    return replacing("Last_SQL_Errno: 0\n( *Last_SQL_Error: )",
                     "Last_SQL_Errno: 1396\n$1Query: 'CREATE USER a\nIDENTIFIED BY 'Hunter2''")(
        replacing("Replica_SQL_Running: Yes", "Replica_SQL_Running: No")(text));
  };
  const Ran ran = run({"failover", edited("healthy", stopped, "s1")});
  BOOST_TEST((contains(ran.out, "error 1396") && !contains(ran.out, "Hunter2")), ran.out << ran.err);
  BOOST_TEST(!contains(refusal("healthy", replacing("@@server_id: 102", "@@server_id: Hunter2")), "Hunter2"));
}

BOOST_AUTO_TEST_CASE(without_gtid_purged_a_follower_that_needs_something_is_unknown) {
  const Edit without = replacing("gtid_purged\t.*\n", "");
  const nlohmann::json result = rehearsed({edited("lagging-dead-source", without)});
  BOOST_TEST(result["status"] == 3);
  BOOST_TEST(follower_in(result, "s1", "s2")["io_errno"].is_null());
  BOOST_TEST(named(result["candidates"], "s1")["unknowns"][0]["query"] == "SELECT @@GLOBAL.gtid_purged;");
  BOOST_TEST(follower_in(result, "s3", "s1")["io_errno"] == 0);
  BOOST_TEST(rehearsed({path(""), "--promote", "s1"})["status"] == 3);
  BOOST_TEST(rehearsed({edited("healthy", replacing(" *@@global.gtid_purged: \n", ""))})["status"] == 0);
}

BOOST_AUTO_TEST_CASE(replica_status_alone_is_ranked_but_never_clean) {
  const auto first_result = [](const std::string& text) { return text.substr(0, text.find("File\t")); };
  const nlohmann::json result = rehearsed({edited("lagging-dead-source", first_result)});
  BOOST_TEST((result["status"] == 3 && result["recommended"] == "s1"));
  BOOST_TEST(follower_in(result, "s3", "s1")["io_errno"].is_null());
  BOOST_TEST(contains(result["unknowns"][0]["query"].get<std::string>(), "@@GLOBAL.server_id"));
}

BOOST_AUTO_TEST_CASE(a_source_that_was_sampled_first_makes_nothing_errant) {
  for (const auto& [unapplied, edit] :
       {std::pair{"healthy", replacing(":1-6", ":1-4")}, {"mariadb-healthy", replacing("4831077215", "4831077213")}}) {
    const nlohmann::json result = rehearsed({edited(unapplied, edit, "m")});
    BOOST_TEST(
        (result["status"] == 0 && result["errant"].empty() && contains(result["notes"].dump(), "different moments")),
        result);
    BOOST_TEST(rehearsed({path(""), "--promote", "s1", "--planned"})["status"] == 0);
  }
}

BOOST_AUTO_TEST_CASE(a_file_with_only_an_error_is_the_dead_source_or_else_leaves_it_open) {
  const auto saying = [](const std::string& error) { return [error](const std::string&) { return error; }; };
  const Edit unreachable = saying("ERROR 2003 (HY000): Can't connect to MySQL server on '127.0.0.1' (111)\n");
  const nlohmann::json result = rehearsed({edited("healthy", unreachable, "m")});
  BOOST_TEST((result["source"]["name"] == "m" && result["source"]["alive"] == false && result["status"] == 3));
  BOOST_TEST(contains(result["warning"].dump(), "may be alive"));
  BOOST_TEST(rehearsed({edited("healthy", unreachable, "s3")})["status"] == 3);
  for (const std::string error :
       {"", "ERROR 1045 (28000): Access denied", "ERROR 2003 (HY000): Can't connect to MySQL server on 's3:3306'"})
    BOOST_TEST(rehearsed({edited("lagging-dead-source", saying(error), "s3")})["status"] == 3);
}

BOOST_AUTO_TEST_CASE(a_stopped_applier_is_believed_by_its_gtids_and_not_its_position) {
  const Edit stopped = [](const std::string& text) {
    return replacing("(Retrieved_Gtid_Set: .*):1-4", "$1:1-9")(replacing("SQL_Running: Yes", "SQL_Running: No")(text));
  };
  BOOST_TEST(rehearsed({edited("lagging-dead-source", stopped, "s3")})["recommended"] == "s3");
}

BOOST_AUTO_TEST_CASE(a_gap_that_every_replica_has_leaves_it_open) {
  const nlohmann::json result = rehearsed({edited("lagging-dead-source", replacing("d1f:1-", "d1f:1:3-"))});
  BOOST_TEST((result["status"] == 3 && contains(result["unknowns"].dump(), "d1f:2)")), result["unknowns"]);
}

BOOST_AUTO_TEST_CASE(one_prompt_does_not_make_two_servers_one) {
  for (const std::string command : {"ssh db{} mysql", "./status {}", "mysql -p\"a -hunter{}\""}) {
    std::string paste;
    for (const int number : {2, 3})
      paste += "dba@bastion:~$ " + fmt::format(fmt::runtime(command), number) + "\n" +
               sample(fmt::format("lagging-dead-source/s{}.txt", number));
    const nlohmann::json result = rehearsed({write("paste.txt", paste)});
    BOOST_TEST(result["candidates"].size() == 2U);
    BOOST_TEST(result["recommended"] == (command.starts_with("ssh") ? "db2" : "server-at-line-3"));
  }
}

BOOST_AUTO_TEST_CASE(other_files_are_refused_alone_and_leave_it_open_among_others) {
  const std::string folder = edited("healthy", std::identity{});
  BOOST_TEST(contains(run({"failover", write("todo.txt", "buy milk")}).err, "todo.txt: no replica status"));
  for (const Ran& ran : {run({"failover", folder}), run({"failover", path("m.txt"), path("s1.txt"), path("todo.txt")})})
    BOOST_TEST((ran.status == 3 && contains(first_line(ran.out), "todo.txt was not read")), ran.out << ran.err);
  std::filesystem::rename(path("todo.txt"), path("todo.md"));
  std::filesystem::rename(path("s1.txt"), path("s1.md"));
  BOOST_TEST(rehearsed({folder}) == rehearsed({unapplied_events / "healthy"}));
  std::filesystem::rename(path("s1.md"), path("s1.txt"));
  std::filesystem::create_directory(path("s4"));
  BOOST_TEST(rehearsed({folder})["unread"][0]["file"] == path("s4"));
  BOOST_TEST(contains(run({"failover", path("s1.txt"), path("s1.txt")}).err, "named s1"));
  BOOST_TEST(contains(run({"failover", path("m.txt")}).err, "none of these servers shows a replica status"));
}

BOOST_AUTO_TEST_CASE(a_name_stays_text_in_sql_and_in_a_drawing) {
  const std::string folder = edited("healthy", std::identity{});
  std::filesystem::rename(path("s1.txt"), path("a'\"\nDROP.txt"));
  const Ran ran = run({"failover", folder, "--promote", "a'\"\nDROP", "--dot", path("x.dot")});
  BOOST_TEST((contains(ran.out, R"(SOURCE_HOST = 'a\'"\nDROP')") && !contains(ran.out, "\nDROP")), ran.out << ran.err);
  BOOST_TEST(contains(read_text(path("x.dot")), R"(a'\"\nDROP)"));
}

BOOST_AUTO_TEST_CASE(an_unreachable_server_is_named_first_in_the_report_and_the_runbook) {
  for (const Ran& ran : {run({"failover", hard_inputs / "one-unreachable"}),
                         run({"failover", hard_inputs / "one-unreachable", "--promote", "s2"})})
    BOOST_TEST((ran.status == 3 && contains(first_line(ran.out), "UNKNOWN: s1 could not be reached")), ran.out);
}

BOOST_AUTO_TEST_CASE(timestamps_and_missing_borders_hide_no_server) {
  const nlohmann::json timed = rehearsed({hard_inputs / "timestamped-paste.txt"});
  BOOST_TEST((timed["recommended"] == "s1" && timed["status"] == 0));
  const nlohmann::json borderless = rehearsed({hard_inputs / "borderless-table.txt"});
  BOOST_TEST((borderless["source"]["alive"] == true && borderless["unread"].empty()), borderless);
  BOOST_TEST(borderless["candidates"][0]["lost"]["gtids"] == "11111111-aaaa-11e9-8000-000000000001:344");
  const nlohmann::json ragged = rehearsed({hard_inputs / "ragged-table.txt"});
  BOOST_TEST((ragged["unread"].empty() && !contains(ragged["unknowns"].dump(), "gtid_binlog_state")), ragged);
}

BOOST_AUTO_TEST_CASE(a_lone_replica_is_compared_with_its_own_relay_log) {
  const std::string verdict = rehearsed({hard_inputs / "lone-stopped-replica.txt"})["verdict"];
  BOOST_TEST((contains(verdict, "its own relay log") && !contains(verdict, "another replica")), verdict);
}

BOOST_AUTO_TEST_CASE(a_drawing_does_not_overwrite_a_status) {
  BOOST_TEST(run({"failover", edited("healthy", std::identity{}), "--dot", path("s1.txt")}).status == 2);
  BOOST_TEST(read_text(path("s1.txt")) == sample("healthy/s1.txt"));
}

BOOST_AUTO_TEST_CASE(interleaved_hosts_and_markdown_read_as_the_folder_does) {
  std::multimap<std::size_t, std::string> by_line;
  std::string markdown = "# Incident\n\n";
  for (const std::string name : {"s1", "s2", "s3"}) {
    const std::string text = sample("lagging-dead-source/" + name + ".txt");
    std::size_t number = 0;
    for (const std::string_view line : split(text, '\n'))
      by_line.emplace(++number, fmt::format("{}: {}\n", name, line));
    const std::string table = boost::replace_all_copy(replacing("(.*\t.*)\n", "| $1 |\n")(text), "\t", " | ");
    markdown += fmt::format("## Replica {}\n\n{}\n", name,
                            replacing("(\\| (Variable_name|File) .*\n)", "\n$1|---|---|\n")(table));
  }
  std::string interleaved;
  for (const auto& entry : by_line) interleaved += entry.second;
  const nlohmann::json apart = rehearsed({unapplied_events / "lagging-dead-source"});
  BOOST_TEST(rehearsed({write("paste.txt", interleaved)}) == apart);
  BOOST_TEST(rehearsed({write("paste.md", markdown)}) == apart);
  const Ran ran =
      run({"failover", write("paste.txt", interleaved + "s4: ssh: connect to host s4 port 22: No route to host\n")});
  BOOST_TEST((ran.status == 3 && ran.out.starts_with("UNKNOWN: s4 could not be reached")), ran.out);
}

BOOST_AUTO_TEST_CASE(whatever_may_hide_a_status_is_named_in_the_first_line_and_never_quoted) {
  const std::string rest =
      "\n== s2 ==\n" + sample("lagging-dead-source/s2.txt") + "== s3 ==\n" + sample("lagging-dead-source/s3.txt");
  BOOST_TEST(run({"failover", write("paste.txt", "It broke on 2026-12-29, Hunter2 says.\n" + rest)}).status == 0);
  const std::map<std::string, std::string> openings{
      {"== s1 ==", "s1 printed nothing"},
      {"$ mysql -h s1 -pHunter2\nERROR 1045 (28000): Access denied", "s1 answered with an error"},
      {"$ ssh s1 mysql\nHunter2@s1: Permission denied (publickey).", "s1 could not be reached"},
      {"ERROR 2013 (HY000): Lost connection Hunter2", "paste.txt:1 was"},
      {"Hunter2 Master_Log_File: binlog.000009", "paste.txt:1 was"},
      {"Hunter2 has 88b31f74-c71d-11ed-9e93-dc0864cabd1f:1-9", "paste.txt:1 was"},
      {"Hunter2 is at 0-1-77", "paste.txt:1 was"},
      {"Hunter2 said\t7", "paste.txt:1 was"},
      {"Hunter2 \x01\x02", "paste.txt:1 was"},
      {"File\tPosition\tBinlog_Do_DB", "paste.txt:1 was"}};
  for (const auto& [opening, named] : openings) {
    const Ran ran = run({"failover", write("paste.txt", opening + rest)});
    BOOST_TEST((ran.status == 3 && contains(first_line(ran.out), named) && !contains(ran.out, "Hunter2")),
               opening << ran.out << ran.err);
  }
}

BOOST_AUTO_TEST_CASE(a_status_without_a_filter_or_its_delay_is_not_whole) {
  for (const std::string field : {"Replicate_Do_DB", "SQL_Delay", "Source_Server_Id", "Replicate_Ignore_Server_Ids"})
    BOOST_TEST(rehearsed({edited("healthy", replacing(" *" + field + ":.*\n", ""), "s1")})["status"] == 3, field);
}

BOOST_AUTO_TEST_CASE(an_error_in_place_of_the_replica_status_is_not_an_empty_one) {
  write("c.txt", read_text(hard_inputs / "dead-relay/c.txt"));
  for (const std::string error : {"ERROR 1227 (42000): Access denied", "ERROR 1064 (42000): You have an error"}) {
    write("a.txt", replacing("File\t", error + "\nFile\t")(read_text(hard_inputs / "dead-relay/a.txt")));
    BOOST_TEST(rehearsed({path("")})["status"] == 3, error);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
