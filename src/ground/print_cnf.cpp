// Clark's completion, which without cycles has exactly one model per world.
#include "base/format.hpp"
#include "ground/dependencies.hpp"
#include "ground/print.hpp"

namespace propter::ground {
namespace {

long dimacs(Literal literal) { return (literal.positive() ? 1 : -1) * (static_cast<long>(raw(literal.atom())) + 1); }

class Clauses {
 public:
  explicit Clauses(const Program& program) : variables_(static_cast<std::uint32_t>(program.atoms.size())) {}

  void add(const std::vector<Literal>& clause) {
    for (const Literal literal : clause) text_ += formatted("{} ", dimacs(literal));
    text_ += "0\n";
    ++count_;
  }

  /// head <-> at least one of the literals
  void define_disjunction(Literal head, std::vector<Literal> literals) {
    for (const Literal literal : literals) add({~literal, head});
    literals.push_back(~head);
    add(literals);
  }

  Literal conjunction(std::span<const Literal> literals) {
    if (literals.size() == 1) return literals.front();
    std::vector<Literal> negations;
    for (const Literal literal : literals) negations.push_back(~literal);
    const Literal all = AtomId{variables_++};
    define_disjunction(~all, std::move(negations));
    return all;
  }

  /// A chain of "none so far" keeps this linear.
  void exactly_one(const Program& program, ChoiceId choice) {
    Literal none_yet = ~Literal(program.outcome(choice, 0));
    for (std::uint32_t i = 1; i < program.outcome_count(choice); ++i) {
      const Literal outcome = program.outcome(choice, i);
      add({none_yet, ~outcome});
      none_yet = conjunction(std::vector{none_yet, ~outcome});
    }
    add({~none_yet});
  }

  [[nodiscard]] std::string finish(const std::string& comments) const {
    return formatted("c t wmc\np cnf {} {}\n{}{}", variables_, count_, comments, text_);
  }

 private:
  std::uint32_t variables_;
  std::size_t count_ = 0;
  std::string text_;
};

}  // namespace

std::string print_cnf(const Printable& printable, Budget& budget) {
  const Program& program = printable.program;
  const FlatLists<AtomId, RuleId> rules = rules_by_head(program);
  Clauses clauses(program);
  std::string comments;
  for (const NamedLiteral& query : printable.queries)
    comments += formatted("c query {} {}\n", dimacs(query.literal), query.name);
  for (const AtomId atom : program.atoms.ids()) {
    budget.poll();
    if (const std::string name = printable.spell(atom); !name.empty())
      comments += formatted("c atom {} {}\n", dimacs(atom), name);
    if (program.atoms[atom].kind == AtomKind::outcome) {
      const double weight = program.weights[program.choice_of(atom)][program.outcome_index(atom)];
      comments += formatted("c p weight {0} {1} 0\nc p weight -{0} 1 0\n", dimacs(atom), weight);
      continue;
    }
    std::vector<Literal> bodies;
    for (const RuleId rule : rules[atom]) bodies.push_back(clauses.conjunction(program.bodies[rule]));
    clauses.define_disjunction(atom, std::move(bodies));
  }
  for (const ChoiceId choice : program.choices.ids()) clauses.exactly_one(program, choice);
  for (const NamedLiteral& seen : printable.evidence) clauses.add({seen.literal});
  return clauses.finish(comments);
}

}  // namespace propter::ground
