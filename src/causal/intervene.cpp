#include "causal/intervene.hpp"

#include <algorithm>
#include <utility>

#include "causal/mechanisms.hpp"
#include "ground/dependencies.hpp"

namespace propter::causal {

using namespace ground;

namespace {

/// A literal that holds unless the variable's setting names a value that it does not have.
Literal agreement(Program& program, const Variable& variable, ChoiceId setting) {
  const AtomId agrees = program.add_atom();
  std::uint32_t outcome = 0;
  for (const Value& value : variable.values) {
    std::vector<Literal> body = value.literals;
    body.emplace_back(program.outcome(setting, outcome++));
    program.add_rule(agrees, body, variable.span);
  }
  program.add_rule(agrees, {program.outcome(setting, outcome)}, variable.span);
  return agrees;
}

/// Decides which worlds need each atom, and rewrites the rules to match.
class Surgery {
 public:
  Surgery(Counterfactual& result, const Mechanisms& mechanisms, Budget& budget)
      : result_(result), program_(result.program), mechanisms_(mechanisms), budget_(budget) {}

  /// An atom gets a copy if an intervention can change it and both worlds need it.
  void plan_single_world(std::span<const AtomId> actual_roots, std::span<const AtomId> intervened_roots) {
    const AtomGraph graph = dependencies(program_);
    std::vector<AtomId> forced;
    for (const Mechanism& mechanism : mechanisms_.all()) forced.push_back(mechanism.atom);
    changed_ = reachable(reversed(graph), forced);
    budget_.poll();
    actual_ = reachable(graph, actual_roots);
    intervened_ = reachable(graph_after_interventions(), intervened_roots);
  }

  void plan_twin() {
    changed_.resize(program_.atoms.size());
    for (const AtomId atom : program_.atoms.ids()) {
      const AtomKind kind = program_.atoms[atom].kind;
      changed_[atom] = atom != never.atom() && (kind == AtomKind::derived || kind == AtomKind::threshold);
    }
    actual_.assign(program_.atoms.size(), true);
    intervened_ = actual_;
  }

  void apply() {
    add_copies();
    rewrite_thresholds();
    rewrite_rules();
  }

  [[nodiscard]] Literal after_interventions(Literal literal) const {
    return {version_[literal.atom()], literal.positive()};
  }

 private:
  /// Whether the rule is still there after the interventions, and can still fire.
  [[nodiscard]] bool survives(AtomId head, std::span<const Literal> body) const {
    if (const Mechanism* forced = mechanisms_.of(head); forced != nullptr && !forced->keeps_rules) return false;
    return std::ranges::none_of(body, [&](Literal literal) {
      const Mechanism* forced = mechanisms_.of(literal.atom());
      return forced != nullptr && (literal.positive() ? forced->always_false() : forced->always_true());
    });
  }

  [[nodiscard]] AtomGraph graph_after_interventions() const {
    return AtomGraph::grouped(program_.atoms.size(), [&](auto emit) {
      for (const RuleId rule : program_.rules.ids())
        if (const AtomId head = program_.rules[rule].head; survives(head, program_.bodies[rule]))
          for (const Literal literal : program_.bodies[rule]) emit(head, literal.atom());
      for (const ThresholdId threshold : program_.thresholds.ids())
        for (const Addend& addend : program_.addends[threshold])
          emit(program_.thresholds[threshold].atom, addend.literal.atom());
    });
  }

  [[nodiscard]] bool has_own_version(AtomId atom) const { return changed_[atom] && intervened_[atom]; }

  void add_copies() {
    std::size_t copies = 0;
    for (const AtomId atom : program_.atoms.ids()) {
      version_.push_back(atom);
      if (changed_[atom]) result_.origins[atom].world = World::actual;
      if (!has_own_version(atom)) continue;
      const Origin origin{result_.origins[atom].atom, World::intervened, mechanisms_.of(atom) != nullptr};
      if (!actual_[atom]) {
        result_.origins[atom] = origin;
        continue;
      }
      const Atom original = program_.atoms[atom];
      if (original.kind == AtomKind::threshold) {
        const Threshold threshold = program_.thresholds[program_.threshold_of(atom)];
        const auto addends = program_.addends[program_.threshold_of(atom)];
        version_[atom] =
            program_.add_threshold(std::vector(addends.begin(), addends.end()), threshold.at_least, threshold.span);
        program_.atoms[version_[atom]].label = original.label;
      } else {
        version_[atom] = program_.add_atom(original.label);
      }
      result_.origins.push_back(origin);
      ++copies;
    }
    budget_.count("atoms copied", static_cast<double>(copies));
  }

  void rewrite_thresholds() {
    for (const ThresholdId threshold : program_.thresholds.ids())
      if (result_.origins[program_.thresholds[threshold].atom].world == World::intervened)
        for (Addend& addend : program_.addends[threshold]) addend.literal = after_interventions(addend.literal);
  }

  void rewrite_rules() {
    const auto rules = std::exchange(program_.rules, {});
    const auto bodies = std::exchange(program_.bodies, {});
    std::vector<Literal> body;
    for (const RuleId rule : rules.ids()) {
      budget_.poll();
      const auto [head, span] = rules[rule];
      if (actual_[head] || (intervened_[head] && !changed_[head])) program_.add_rule(head, bodies[rule], span);
      if (!has_own_version(head) || !survives(head, bodies[rule])) continue;
      body.clear();
      for (const Literal literal : bodies[rule]) body.push_back(after_interventions(literal));
      if (const Mechanism* forced = mechanisms_.of(head)) body.append_range(forced->guard);
      program_.add_rule(version_[head], body, span);
    }
    for (const Mechanism& forced : mechanisms_.all())
      if (intervened_[forced.atom])
        for (const auto& cause : forced.causes) program_.add_rule(version_[forced.atom], cause, forced.span);
    budget_.count("rules before interventions", static_cast<double>(rules.size()));
    budget_.count("rules after interventions", static_cast<double>(program_.rules.size()));
  }

  Counterfactual& result_;
  Program& program_;
  const Mechanisms& mechanisms_;
  Budget& budget_;
  AtomSet changed_;                   // may differ between the worlds
  AtomSet actual_;                    // needed in the actual world
  AtomSet intervened_;                // needed in the world after the interventions
  IdVector<AtomId, AtomId> version_;  // the atom that holds its value after the interventions
};

}  // namespace

Counterfactual intervene(Program program, const Question& question, Method method, Budget& budget) {
  Counterfactual result{.program = std::move(program), .queries = question.queries, .conditions = question.evidence};
  for (const AtomId atom : result.program.atoms.ids()) result.origins.push_back({atom});
  const Mechanisms mechanisms(result, question);

  result.conditions.append_range(question.after);
  for (const Variable& variable : question.observable) {
    const ChoiceId setting = result.observable.emplace_back(add_setting(result.program, variable, true));
    result.conditions.push_back({agreement(result.program, variable, setting), variable.name, variable.span});
  }
  result.origins.resize(result.program.atoms.size(), {none<AtomId>});
  if (mechanisms.all().empty()) return result;

  const auto after = std::span(result.conditions).subspan(question.evidence.size(), question.after.size());
  Surgery surgery(result, mechanisms, budget);
  if (method == Method::twin) {
    surgery.plan_twin();
  } else {
    std::vector<AtomId> actual_roots;
    actual_roots.reserve(question.evidence.size());
    std::vector<AtomId> intervened_roots;
    intervened_roots.reserve(question.queries.size());
    for (const NamedLiteral& seen : question.evidence) actual_roots.push_back(seen.literal.atom());
    for (const NamedLiteral& seen : std::span(result.conditions).last(question.observable.size()))
      actual_roots.push_back(seen.literal.atom());
    for (const Literal literal : result.program.constraints.items()) actual_roots.push_back(literal.atom());
    for (const NamedLiteral& asked : question.queries) intervened_roots.push_back(asked.literal.atom());
    for (const NamedLiteral& asked : question.after) intervened_roots.push_back(asked.literal.atom());
    surgery.plan_single_world(actual_roots, intervened_roots);
  }
  surgery.apply();
  for (NamedLiteral& asked : result.queries) asked.literal = surgery.after_interventions(asked.literal);
  for (NamedLiteral& asked : after) asked.literal = surgery.after_interventions(asked.literal);
  return result;
}

Counterfactual make_observable(Program program, std::span<const Literal> literals, Budget& budget) {
  Question question;
  for (const Literal literal : literals)
    question.observable.push_back({.values = {{"true", {literal}}, {"false", {~literal}}}});
  return intervene(std::move(program), question, Method::single_world, budget);
}

}  // namespace propter::causal
