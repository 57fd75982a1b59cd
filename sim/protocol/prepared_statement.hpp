#pragma once

#include <map>

#include "model/sql/statement.hpp"
#include "sim/protocol/results.hpp"

namespace replsim::protocol {

/// A statement that a client has prepared. It is run as text with its parameters written in, as a server logs it.
class ClientStatement {
 public:
  ClientStatement(const sql::Statement& statement, const sql::Dialect& dialect);
  /// One without parameters, which need not be SQL.
  explicit ClientStatement(std::string text) : text_(std::move(text)) {}

  std::size_t parameter_count() const { return parameters_.size(); }

  /// These two throw MalformedBytes. `in` stands after the statement's id. Returns how many bytes are now kept.
  std::size_t add_long_data(ByteReader in);
  std::string text_to_execute(ByteReader in, bool has_backslash_escapes);
  void forget_long_data() { long_data_.clear(); }

 private:
  struct Parameter {
    std::size_t offset = 0;            // of its question mark
    bool is_count = false;             // in LIMIT
    bool is_sort_key = false;          // where a number would be read as a column's position
    FieldType type = FieldType::null;  // which a client sends only when it changes
    bool is_unsigned = false;
  };

  std::string literal_for(std::size_t index, ByteReader& in, bool has_backslash_escapes) const;

  std::string text_;
  std::vector<Parameter> parameters_;
  std::map<std::size_t, std::string> long_data_;
};

}  // namespace replsim::protocol
