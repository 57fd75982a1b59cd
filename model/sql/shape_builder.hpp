#pragma once

#include "model/sql/statement.hpp"

namespace replsim::sql {

/// Makes a statement's Shape from its literals, in the order in which they are parsed.
class ShapeBuilder {
 public:
  /// While it lives, literals stay in the shape's text.
  class Pause {
   public:
    explicit Pause(ShapeBuilder& builder) : builder_(builder) { ++builder.pauses_; }
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause() { --builder_.pauses_; }

   private:
    ShapeBuilder& builder_;
  };

  /// Without this, it takes nothing out and makes no shape.
  void start(std::string_view statement);
  /// Gives the literal a slot, if it is one that a shape leaves out.
  void offer(Expr& literal);
  Shape finish();

 private:
  std::optional<std::string_view> rest_;  // of the statement, after the last literal that was taken out
  Shape shape_;
  int pauses_ = 0;
};

}  // namespace replsim::sql
