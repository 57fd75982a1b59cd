// A binary log, decoded and described. Its seeds have no checksums, which a mutation would seldom get right.
#include "sim/formats/binlog_reader.hpp"
#include "sim/logs/group_description.hpp"
#include "tests/fuzz/target.hpp"

void replsim::fuzz::read(std::string_view input) {
  LogDecoder decoder;
  BinlogReader reader(as_file(input), decoder);
  while (const std::optional<LoggedGroup> logged = reader.next()) {
    describe_transaction("db", "binlog.000001", *logged);
    for (const Event& event : logged->group.events) {
      if (event.rows() == nullptr) continue;
      for (const Rows::Images& images : event.rows()->rows) {
        for (const Value& value : images.after) value.to_literal();
      }
    }
  }
}
