// Sentences, rules and causal entries as text, in the spelling that Propter and IDP-Z3 have in common.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "foc/theory.hpp"

namespace propter::foc {

class StatementPrinter {
 public:
  explicit StatementPrinter(const Theory& theory);

  [[nodiscard]] std::string text(const Expression& sentence) { return expression(sentence, Tightness::binder); }
  [[nodiscard]] std::string text(const DefiningRule& rule);
  [[nodiscard]] std::string text(const Effect& effect);

 private:
  /// How firmly a form holds together. An operand that is looser than its place asks for gets brackets.
  enum class Tightness : std::uint8_t {
    binder,
    implication,
    disjunction,
    conjunction,
    comparison,
    sum,
    product,
    sign,
    primary
  };
  struct Form {
    std::string text;
    Tightness tightness = Tightness::primary;
  };

  std::string expression(const Expression& node, Tightness needed);
  Form form(const Expression& node);
  Form infix(const Expression& node, const char* sign, Tightness tightness);
  Form sum(const Expression& node);
  std::string real_operand(const Expression& node);
  std::string application(const Expression& node);
  std::string aggregate(const Expression& node);
  std::string unit(const Effect& effect);

  /// Names the variables so that none hides another name, and returns `x in T, y in U`.
  std::string bind(std::span<const VariableId> variables);
  void unbind(std::span<const VariableId> variables);

  const Theory& theory_;
  std::set<std::string> taken_;
  std::map<VariableId, std::string> bound_;
};

/// A real keeps its decimal point, so that it is read back as one.
[[nodiscard]] std::string value_text(const Theory& theory, TypeId type, Value value);

/// The texts of the items with `separator` between them.
template <class Items, class Text>
[[nodiscard]] std::string joined_texts(const Items& items, std::string_view separator, Text text_of) {
  std::string result;
  std::string_view before;
  for (const auto& item : items) result.append(std::exchange(before, separator)).append(text_of(item));
  return result;
}

}  // namespace propter::foc
