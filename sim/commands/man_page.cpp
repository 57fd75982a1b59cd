#include "sim/commands/man_page.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "model/base/text.hpp"

namespace replsim {
namespace {

/// As one line of roff that is not a request.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text)
    escaped += c == '-' ? "\\-" : c == '\\' ? "\\e" : c == '\'' ? "\\(aq" : std::string(1, c == '\n' ? ' ' : c);
  return escaped;
}

void write_option(std::ostream& out, const CLI::Option& option) {
  const std::string type = option.get_type_name();
  const std::string value = option.get_expected_max() == 0 ? "" : type.substr(0, type.find(':'));
  const std::string usual = option.get_default_str();
  out << ".TP\n"
      << (option.get_positional() ? fmt::format("\\fI{}\\fR", roff(value))
                                  : fmt::format("\\fB{}\\fR \\fI{}\\fR", roff(option.get_name()), roff(value)))
      << '\n'
      << roff(option.get_description() + (usual.empty() ? "." : fmt::format(". The default is {}.", usual))) << '\n';
}

/// Indented lines, such as examples, each keep a line of their own. The rest is filled as paragraphs.
void write_footer(std::ostream& out, const std::string& footer) {
  out << ".PP\n";
  bool is_verbatim = false;
  for (const std::string_view line : split(footer, '\n')) {
    if (line.starts_with("  ") != is_verbatim) {
      is_verbatim = !is_verbatim;
      out << (is_verbatim ? ".nf\n" : ".fi\n");
    }
    out << (line.empty() ? ".PP" : roff(line)) << '\n';
  }
  if (is_verbatim) out << ".fi\n";
}

void write_commands(std::ostream& out, const CLI::App& parent, const std::string& prefix) {
  for (const CLI::App* command : parent.get_subcommands({})) {
    const std::string name = prefix + ' ' + command->get_name();
    out << fmt::format(".SS {}\n{}.\n", name, roff(command->get_description()));
    for (const CLI::Option* option : command->get_options()) {
      if (option != command->get_help_ptr()) write_option(out, *option);
    }
    write_footer(out, command->get_footer());
    write_commands(out, *command, name);
  }
}

}  // namespace

void write_manual(std::ostream& out, const CLI::App& program) {
  out << fmt::format(R"(.TH REPLSIM 1 "" "replsim {}"
.SH NAME
replsim \- simulate MySQL and MariaDB replication
.SH SYNOPSIS
\fBreplsim\fR \fICOMMAND\fR [\fIOPTION\fR]... [\fIFILE\fR]...
.br
\fBreplsim\fR [\fICOMMAND\fR] \fB\-\-help\fR
.br
\fBreplsim \-\-version\fR
.SH DESCRIPTION
{}
To begin, try \fBreplsim lessons\fR and \fBreplsim shell 1\fR.
.SH COMMANDS
)",
                     REPLSIM_VERSION, roff(program.get_description()));
  write_commands(out, program, "replsim");
  out << R"(.SH ENVIRONMENT
.TP
.B NO_COLOR
Turns colour off.
.TP
.B REPLSIM_HISTFILE
Where \fBshell\fR keeps its history, in place of \fI~/.replsim_history\fR.
.TP
.B TMPDIR
Where \fBverify\fR keeps its servers' data.
.SH FILES
Under the installation's prefix, such as \fI/usr\fR:
.TP
.I share/doc/replsim/
The manual, starting at README.md.
.TP
.I share/replsim/scenarios/
The lessons as files. The program carries its own copy.
)";
}

}  // namespace replsim
