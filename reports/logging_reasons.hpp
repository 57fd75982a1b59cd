#pragma once

#include "reports/snapshot.hpp"

/// The decisions that the model records as it logs and applies, in words.
namespace replsim {

/// As in "its text waited ...".
std::string_view describe(Placement placement);

/// Why it is text or rows, and why it went where it did.
std::vector<Ruling> rulings_on(const Event& event, const Policy& policy);
/// For a cache that has been written as that group.
Ruling ruling_on_ending(const Group& group, const Policy& policy);
Ruling ruling_on(const Omission& omission);
Ruling ruling_on(const UnappliedEvent& unapplied);

}  // namespace replsim
