#pragma once

#include "model/base/error.hpp"
#include "reports/diagnostic.hpp"

namespace replsim {

/// A refusal of something other than the scenario, such as a policy file, that knows its own place.
class PlacedRefusal : public Refusal {
 public:
  PlacedRefusal(const Refusal& refusal, Place where) : Refusal(refusal.at({})), place(std::move(where)) {}
  explicit PlacedRefusal(const Diagnostic& diagnostic)
      : Refusal(diagnostic.message, {}, diagnostic.hint), place(diagnostic.place) {}

  Place place;
};

/// `otherwise` is its place, unless it has its own.
inline Diagnostic diagnostic_of(const Refusal& refusal, Place otherwise) {
  if (const auto* placed = dynamic_cast<const PlacedRefusal*>(&refusal)) otherwise = placed->place;
  if (otherwise.is_in_secret)
    return {std::move(otherwise), refusal.is_syntax_error() ? "syntax error at a password or key"
                                                            : "this password or key is not accepted here"};
  if (otherwise.text.find("\u00A0") != std::string::npos)
    return {std::move(otherwise), refusal.what(), "this line has non-breaking spaces, as text from a web page may"};
  return {std::move(otherwise), refusal.what(), refusal.hint()};
}

}  // namespace replsim
