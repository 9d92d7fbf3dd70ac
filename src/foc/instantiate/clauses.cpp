#include "foc/instantiate/clauses.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace propter::foc {
namespace {

/// A join recurses once per local.
constexpr std::size_t most_locals = 512;
constexpr std::size_t most_clauses = 256;

class ClauseSplitter {
 public:
  ClauseSplitter(Purpose purpose, const Logic& logic, const Knowledge& knowledge)
      : purpose_(purpose), logic_(logic), knowledge_(knowledge) {}

  /// `copies` is the product of the widths of the disjunctions split on the way here.
  void split(Clause clause, std::size_t copies, std::vector<Clause>& result) const {
    for (bool widened = false; flatten(clause, widened);) {
    }
    const std::optional<std::size_t> at =
        purpose_ == Purpose::each ? std::nullopt : disjunction_to_split(clause, copies);
    if (!at) return result.push_back(std::move(clause));
    const Condition whole = clause.parts[*at];
    clause.parts.erase(clause.parts.begin() + static_cast<std::ptrdiff_t>(*at));
    const std::vector<Condition>& parts = node(whole).parts;
    const bool shares = std::ranges::any_of(clause.parts, [&](Condition part) { return is_disjunction(part); });
    for (std::size_t i = 0; i < parts.size(); ++i) {
      Clause branch = clause;
      if (node(whole).kind == NodeKind::exists) {
        branch.parts.push_back(~parts[i]);
      } else {
        branch.parts.push_back(i == 0 ? parts[0] : ~parts[0]);
        branch.parts.push_back((i == 0) == whole.positive ? parts[1] : ~parts[1]);
      }
      split(std::move(branch), shares || node(whole).kind != NodeKind::exists ? copies * parts.size() : copies, result);
    }
  }

 private:
  [[nodiscard]] const Node& node(Condition part) const { return logic_.nodes[part.node]; }
  [[nodiscard]] bool is_disjunction(Condition part) const {
    return node(part).kind == NodeKind::equivalence ||
           (!part.positive && node(part).kind == NodeKind::exists && node(part).slots.empty());
  }

  /// The locals that only their whole type could bind. Sorted.
  [[nodiscard]] std::vector<Slot> unguarded(const Clause& clause) const {
    std::vector<Slot> locals = clause.locals;
    std::ranges::sort(locals);
    for (const Condition part : clause.parts) {
      const Node& guard = node(part);
      if (!part.positive || locals.empty() || (guard.kind != NodeKind::atom && guard.kind != NodeKind::value)) continue;
      std::erase_if(locals, [&](Slot slot) { return std::ranges::count(guard.slots, slot) > 0; });
    }
    return locals;
  }
  [[nodiscard]] bool reads_any(Condition part, std::span<const Slot> sorted) const {
    return std::ranges::any_of(node(part).free, [&](Slot slot) { return std::ranges::binary_search(sorted, slot); });
  }

  /// Whether flattening and splitting could bring up an atom that the recursion can start from.
  [[nodiscard]] bool drives_recursion(Condition part) const {
    if (!knowledge_.is_recursive(part.node)) return false;
    if (node(part).kind == NodeKind::atom) return part.positive;
    if (node(part).kind != NodeKind::exists || (!part.positive && !node(part).slots.empty())) return false;
    return std::ranges::any_of(node(part).parts,
                               [&](Condition inner) { return drives_recursion(part.positive ? inner : ~inner); });
  }

  /// Two nested queries that each have many solutions would multiply, so beyond what is needed only one is taken in.
  bool flatten(Clause& clause, bool& widened) const {
    const auto is_query = [&](Condition part) { return part.positive && node(part).kind == NodeKind::exists; };
    const auto is_wide = [&](Condition part) {
      return is_query(part) && !node(part).determined && !node(part).slots.empty();
    };
    const std::vector<Slot> loose = unguarded(clause);
    const bool one_wide = std::ranges::count_if(clause.parts, is_wide) == 1;
    const bool has_narrow = std::ranges::any_of(
        clause.parts, [&](Condition part) { return is_query(part) && !is_wide(part) && fits(clause, part); });
    const auto is_wanted = [&](Condition part) {
      if (!is_wide(part)) return true;
      if (purpose_ == Purpose::each || has_narrow) return false;
      if (std::ranges::any_of(
              loose, [&](Slot slot) { return !is_finite(slot) && std::ranges::binary_search(node(part).free, slot); }))
        return true;
      const bool shared = std::ranges::any_of(clause.locals, [&](Slot slot) {
        return logic_.slots[slot].domain != nullptr && !std::ranges::binary_search(node(part).free, slot);
      });
      if (one_wide && !shared && (clause.locals.empty() || !knowledge_.is_certain(part.node))) return true;
      if (!drives_recursion(part) && !reads_any(part, loose)) return false;
      return knowledge_.is_certain(part.node) || !std::exchange(widened, true);
    };
    std::vector<Condition> parts;
    bool changed = false;
    bool took_wide = false;
    for (const Condition part : clause.parts) {
      if (took_wide || !is_query(part) || !fits(clause, part) || !is_wanted(part)) {
        parts.push_back(part);
        continue;
      }
      clause.locals.insert(clause.locals.end(), node(part).slots.begin(), node(part).slots.end());
      parts.insert(parts.end(), node(part).parts.begin(), node(part).parts.end());
      changed = true;
      took_wide = is_wide(part);
    }
    clause.parts = std::move(parts);
    return changed;
  }
  [[nodiscard]] bool fits(const Clause& clause, Condition part) const {
    return node(part).slots.empty() || clause.locals.size() + node(part).slots.size() <= most_locals;
  }
  [[nodiscard]] bool is_finite(Slot slot) const {
    return logic_.slots[slot].domain != nullptr && logic_.slots[slot].domain->finite();
  }

  [[nodiscard]] std::optional<std::size_t> disjunction_to_split(const Clause& clause, std::size_t copies) const {
    const std::vector<Slot> loose = unguarded(clause);
    const auto count = std::ranges::count_if(clause.parts, [&](Condition part) { return is_disjunction(part); });
    for (std::size_t i = 0; i < clause.parts.size(); ++i) {
      const Condition part = clause.parts[i];
      if (!is_disjunction(part)) continue;
      const bool multiplies = count > 1 || node(part).kind == NodeKind::equivalence;
      if (multiplies && copies * node(part).parts.size() > most_clauses) continue;
      if (node(part).kind == NodeKind::equivalence && copies > 1) continue;
      // Splitting repeats the other parts, which pays only while they are few.
      constexpr std::size_t most_repeated = 16;
      const bool saves_gate = purpose_ == Purpose::statement && count == 1 && clause.parts.size() <= most_repeated &&
                              !knowledge_.is_certain(part.node);
      if (saves_gate || drives_recursion(part) || reads_any(part, loose) ||
          (purpose_ == Purpose::statement && clause.parts.size() == 1))
        return i;
    }
    return std::nullopt;
  }

  Purpose purpose_;
  const Logic& logic_;
  const Knowledge& knowledge_;
};

}  // namespace

std::vector<Clause> clauses_of(NodeId query, Purpose purpose, std::span<const Slot> outputs, const Logic& logic,
                               const Knowledge& knowledge) {
  std::vector<Clause> clauses;
  ClauseSplitter(purpose, logic, knowledge).split({logic.nodes[query].slots, logic.nodes[query].parts}, 1, clauses);
  std::erase_if(clauses, [&](const Clause& clause) {
    return std::ranges::any_of(clause.locals, [&](Slot slot) {
      return logic.slots[slot].domain != nullptr && logic.slots[slot].domain->empty();
    });
  });
  if (purpose == Purpose::each) return clauses;
  for (Clause& clause : clauses)
    std::erase_if(clause.locals, [&](Slot slot) {
      return std::ranges::count(outputs, slot) == 0 && std::ranges::none_of(clause.parts, [&](Condition part) {
               return std::ranges::binary_search(logic.nodes[part.node].free, slot);
             });
    });
  return clauses;
}

}  // namespace propter::foc
