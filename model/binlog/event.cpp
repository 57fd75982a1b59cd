#include "model/binlog/event.hpp"

namespace replsim {

std::vector<std::string> Group::opening() const {
  if (ending == Ending::none) return {};
  return {xid ? "XA START " + xid->to_string() : "BEGIN"};
}

std::vector<std::string> Group::closing() const {
  if (ending == Ending::none) return {};
  const std::string verb = ending == Ending::commit ? "COMMIT" : ending == Ending::rollback ? "ROLLBACK" : "PREPARE";
  if (!xid) return {verb};
  return {"XA END " + xid->to_string(),
          fmt::format("XA {} {}{}", verb, xid->to_string(), ending == Ending::commit ? " ONE PHASE" : "")};
}

std::string_view type_of(const Rows& rows) {
  return rows.operation == RowOperation::insert   ? "Write_rows"
         : rows.operation == RowOperation::update ? "Update_rows"
                                                  : "Delete_rows";
}

}  // namespace replsim
