// An audit's logs in every form, with the folding of their statements, and its dumps.

#include "sim/commands/audit/schema/dump_reader.hpp"
#include "sim/commands/audit/server_setups.hpp"
#include "sim/commands/audit/workload/workload.hpp"
#include "tests/fuzz/target.hpp"

void replsim::fuzz::read(std::string_view input) {
  const std::string path = as_file(input);
  LineReader log(path);
  std::vector<Remark> notes;
  std::vector<UnreadLines> unread;
  const audit::Setup setup = audit::audited_setup({}, Release::of_log_or_dump(log.head()), {}, notes, unread);
  audit::Schemas schemas{audit::Schema({}, setup)};
  audit::Workload(schemas, setup, true).read(log);

  LineReader lines(path);
  audit::Dump dump;
  audit::read_dump(lines, dump);
}
