// Splits what is left of a problem under an assignment into independent parts.
#pragma once

#include <vector>

#include "compile/branching/assignment.hpp"

namespace propter::compile {

/// A part is a list of items, in a fixed order, that says all that its count depends on. So it is its own key.
struct Item {
  enum Kind : std::uint8_t {
    cause,     ///< flagged if it is denied
    variable,  ///< flagged if it is owed
    value,     ///< of the variable before it: ruled out for a choice, and otherwise read by an open test
    query,
  };
  Item() = default;
  Item(Kind of_kind, std::uint32_t index, bool flag = false) : code(index << 3U | (flag ? 4U : 0U) | of_kind) {}
  [[nodiscard]] Kind kind() const { return static_cast<Kind>(code & 3U); }
  [[nodiscard]] std::uint32_t index() const { return code >> 3U; }
  bool operator==(const Item&) const = default;

  std::uint32_t code = 0;
};

/// Keeps only what a condition or a query still depends on. A part that is true or false for one reason sheds
/// the others, and so meets the same part again on other paths.
class Residual {
 public:
  Residual(const Network& network, const Assignment& assignment);

  /// The results stay valid until the next call.
  void split(std::span<const Item> whole);

  FlatLists<std::uint32_t, Item> parts;
  std::vector<Test> decisions;               ///< per part, the test to branch on
  std::vector<VariableId> finished_choices;  ///< narrowed, and in no part
  std::vector<std::uint32_t> true_queries;

 private:
  struct VariableMark {
    std::uint64_t epoch = 0;
    VariableId parent{};
    std::uint32_t part = 0;
    std::uint32_t value = 0;  // of an open test
    float score = 0;
  };
  struct CauseMark {
    std::uint64_t epoch = 0;
    VariableId variable{};
  };

  void find_roots(std::span<const Item> whole);
  void touch(VariableId variable);
  void read(const Test& test, float score);
  void expand(VariableId variable, std::uint32_t value);
  void visit(CauseId cause, bool pressing);
  VariableId representative(VariableId variable);
  void number_parts(std::span<const Item> whole);
  void list_items(std::span<const Item> whole);

  const Network& network_;
  const Assignment& assignment_;
  std::uint64_t epoch_ = 0;
  IdVector<VariableId, VariableMark> variables_;
  IdVector<CauseId, CauseMark> causes_;
  std::vector<std::uint64_t> read_atoms_;
  std::vector<CauseId> pending_;
  std::vector<float> best_scores_;
  std::vector<std::pair<std::uint32_t, Item>> items_;
};

}  // namespace propter::compile
