#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/sql/lexer.hpp"

namespace replsim::audit {

/// A statement without its literals, comments, spacing and letter case.
struct Folded {
  std::string_view digest;
  /// A hash of what folding hides and a verdict may rest on: the types of the literals in conditions, whether a list
  /// has one member, and whether a LIMIT is 1.
  std::uint64_t traits = 0;
  bool ends_in_quote = false;
};

/// It takes any bytes, and runs once for every statement of a log, so it has a lexer of its own.
class Folder {
 public:
  /// The digest lasts until the next call.
  Folded fold(std::string_view sql, const sql::Dialect& dialect);

 private:
  std::string buffer_;
};

/// The statement without its passwords, hashes and keys.
std::string masked(std::string_view sql);
/// Its digest for a report. A secret that was not quoted, and so is no literal, is left out too.
std::string shown_digest(std::string_view sql, const sql::Dialect& dialect);

/// With spaces to read it by. It folds to the same digest.
std::string readable(std::string_view digest);

}  // namespace replsim::audit
