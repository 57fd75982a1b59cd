#pragma once

#include "sim/commands/failover/input/paste.hpp"
#include "sim/commands/failover/status.hpp"

namespace replsim {

/// Reads the values of one file's fields. Each throws PlacedRefusal, which names the field and not its value.
class FieldValues {
 public:
  explicit FieldValues(const std::string& file) : file_(file) {}

  Place place(std::uint32_t line) const { return {file_, line}; }
  [[noreturn]] void refuse(std::uint32_t line, const std::string& message, std::string hint = {}) const;

  std::uint64_t number(const Field& field) const;
  std::uint32_t small_number(const Field& field) const;
  bool is_on(const Field& field) const;
  std::size_t choice(const Field& field, std::initializer_list<std::string_view> words) const;
  std::string uuid(const Field& field) const;
  GtidSet gtid_set(const Field& field) const;
  std::vector<DomainGtid> gtid_list(const Field& field) const;
  DomainPosition position(const Field& field) const;

 private:
  [[noreturn]] void refuse_as(const Field& field, std::string_view wanted) const;

  const std::string& file_;
};

}  // namespace replsim
