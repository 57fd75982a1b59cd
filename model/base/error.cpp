#include "model/base/error.hpp"

namespace replsim {

std::string_view sqlstate_of(ErrorCode code) {
  switch (code) {
#define REPLSIM_STATE(name, number, state) \
  case ErrorCode::name: return state;
    REPLSIM_ERROR_CODES(REPLSIM_STATE)  // NOLINT(bugprone-branch-clone): many codes share a state
#undef REPLSIM_STATE
  }
  return "HY000";
}

void not_modelled(std::string_view feature, std::string_view near, std::string hint) {
  throw Refusal(fmt::format("not modelled: {}", feature), near, std::move(hint), Refusal::Kind::not_modelled);
}

Refusal syntax_refusal(std::string_view problem, std::string_view near, std::string hint) {
  return Refusal(fmt::format("syntax error: {}", problem), near, std::move(hint), Refusal::Kind::syntax_error);
}

void past_limit(std::string_view what, std::size_t limit, std::string_view near) {
  throw Refusal(fmt::format("limit exceeded: more than {} {}", limit, what), near);
}

void broken(std::string_view invariant) { throw BrokenInvariant(fmt::format("broken invariant: {}", invariant)); }

}  // namespace replsim
