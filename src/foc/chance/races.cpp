// An intervention may change who qualifies. If the evidence also sees the winner, the two worlds must share one race.
// The rules of a ground program see only their own world, so such a race gets its own copy of the actual qualification,
// which no intervention touches. Exponential times have no memory, and so:
//   1. the actual winner comes from a race among those that qualify in the actual world;
//   2. the best newcomer beats that winner with the chance (newcomers' weight) / (weight of both fields);
//   3. failing that, the actual winner wins again if it still qualifies, and otherwise a new race is run.
// In the actual world there is no newcomer and the winner qualifies, so the same rules serve both worlds.
#include "foc/chance/races.hpp"

#include <algorithm>
#include <optional>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "foc/chance/heats.hpp"
#include "foc/chance/names.hpp"
#include "ground/dependencies.hpp"
#include "ground/well_founded.hpp"

namespace propter::foc {
namespace {

using ground::AtomId;

class Races {
 public:
  Races(Expansion& expansion, Budget& budget) : expansion_(expansion), program_(expansion.program), budget_(budget) {}

  void run(ground::Question& question) {
    link_entrants();
    refuse_self_dependence();
    const ground::AtomGraph users = ground::reversed(graph_);
    std::vector<AtomId> forced = forced_atoms(question);
    fold_certain_qualifications(users, forced);
    affected_ = ground::reachable(users, forced);
    const std::vector<AtomId> observed = observed_atoms(question);
    const ground::AtomSet seen = ground::reachable(graph_, observed);

    std::vector<bool> is_shared;
    std::vector<AtomId> needed;
    for (const Race& race : expansion_.races) {
      is_shared.push_back(
          std::ranges::any_of(race.entrants, [&](const Race::Entrant& one) { return seen[one.wins]; }) &&
          std::ranges::any_of(race.entrants,
                              [&](const Race::Entrant& one) { return affected_[one.qualifies.atom()]; }));
      for (const Race::Entrant& entrant : race.entrants)
        if (is_shared.back()) needed.push_back(entrant.qualifies.atom());
    }
    // Read on the copies, the evidence needs only the actual race, and not all three steps a second time.
    const bool moves_evidence = !needed.empty() && !expansion_.reading.keep_all;
    if (moves_evidence) needed.append_range(observed);
    copy_actual_world(ground::reachable(graph_, needed));
    if (moves_evidence) {
      for (ground::NamedLiteral& evidence : question.evidence) evidence.literal = actual(evidence.literal);
      for (Literal& literal : program_.constraints.items()) literal = actual(literal);
    }
    for (std::size_t i = 0; i < is_shared.size(); ++i) {
      const auto first = static_cast<std::uint32_t>(program_.choices.size());
      is_shared[i] ? run_in_both_worlds(expansion_.races[i]) : run_once(expansion_.races[i]);
      for (std::uint32_t draw = first; draw < program_.choices.size(); ++draw)
        program_.choices[ground::ChoiceId{draw}].is_step = program_.choices.size() > first + 1;
    }
  }

 private:
  /// All entrants of a race depend on each other's qualification, through its first one.
  void link_entrants() {
    const ground::AtomGraph rules = ground::dependencies(program_);
    graph_ = ground::AtomGraph::grouped(program_.atoms.size(), [&](const auto& emit) {
      for (const AtomId atom : rules.ids())
        for (const AtomId part : rules[atom]) emit(atom, part);
      for (const Race& race : expansion_.races)
        for (const Race::Entrant& entrant : race.entrants) {
          emit(entrant.wins, race.entrants[0].wins);
          emit(race.entrants[0].wins, entrant.qualifies.atom());
        }
    });
  }

  void refuse_self_dependence() const {
    const Components<AtomId> cycles = find_components(graph_);
    for (const Race& race : expansion_.races)
      for (const Race::Entrant& entrant : race.entrants)
        if (cycles.of[entrant.qualifies.atom()] == cycles.of[race.entrants[0].wins])
          throw Diagnostic("CyclicSelect",
                           formatted("the qualification of this Select depends on its own effect, for {}",
                                     spell_bindings(expansion_, race.chooser, entrant.pick, true)),
                           expansion_.book.choosers[race.chooser].effect->span,
                           "a race needs its entrants first: qualify them by an earlier state, as in `eligible(p, t)`");
  }

  [[nodiscard]] static std::vector<AtomId> atoms_of(std::initializer_list<const std::vector<ground::Variable>*> lists) {
    std::vector<AtomId> atoms;
    for (const auto* variables : lists)
      for (const ground::Variable& variable : *variables)
        for (const ground::Value& value :
             std::span(variable.values).first(std::min<std::size_t>(variable.values.size(), 1)))
          for (const Literal literal : value.literals) atoms.push_back(literal.atom());
    return atoms;
  }
  [[nodiscard]] static std::vector<AtomId> forced_atoms(const ground::Question& question) {
    return atoms_of({&question.interventions, &question.forcible});
  }

  [[nodiscard]] std::vector<AtomId> observed_atoms(const ground::Question& question) const {
    std::vector<AtomId> atoms = atoms_of({&question.observable});
    for (const ground::NamedLiteral& evidence : question.evidence) atoms.push_back(evidence.literal.atom());
    for (const Literal literal : program_.constraints.items()) atoms.push_back(literal.atom());
    // Whoever keeps all atoms may take a query as evidence.
    for (const ground::NamedLiteral& query : question.queries)
      if (expansion_.reading.keep_all) atoms.push_back(query.literal.atom());
    return atoms;
  }

  /// Kept atoms hide that a qualification is certain. With `keep_all`, any atom that is not may be forced later.
  void fold_certain_qualifications(const ground::AtomGraph& users, std::vector<AtomId>& forced) {
    std::vector<AtomId> sources = forced;
    for (const AtomId atom : program_.atoms.ids())
      if (program_.atoms[atom].kind == ground::AtomKind::outcome) sources.push_back(atom);
    for (const Race& race : expansion_.races) sources.push_back(race.entrants[0].wins);
    const ground::AtomSet varies = ground::reachable(users, sources);
    certain_ = ground::well_founded_model(program_, [](AtomId) { return ground::Truth::undefined; }, budget_).truth;
    // The winners have no rules yet, so nothing is known of what follows from them.
    const ground::AtomSet after_a_race = ground::reachable(users, std::span(sources).last(expansion_.races.size()));
    for (const AtomId atom : certain_.ids())
      if (after_a_race[atom]) certain_[atom] = ground::Truth::undefined;
    for (Race& race : expansion_.races)
      for (Race::Entrant& entrant : race.entrants)
        if (!varies[entrant.qualifies.atom()])
          entrant.qualifies = constant(entrant.qualifies).value_or(entrant.qualifies);
    for (const AtomId atom : program_.atoms.ids())
      if (expansion_.reading.keep_all && varies[atom] && program_.atoms[atom].label != none<ground::Label>)
        forced.push_back(atom);
  }

  /// `always` or `never`, if the literal is the same in every actual world.
  [[nodiscard]] std::optional<Literal> constant(Literal literal) const {
    if (certain_[literal.atom()] == ground::Truth::undefined) return std::nullopt;
    return (certain_[literal.atom()] == ground::Truth::yes) == literal.positive() ? always : never;
  }

  [[nodiscard]] Literal actual(Literal literal) const {
    return copies_[literal.atom()] == none<AtomId> ? literal : Literal(copies_[literal.atom()], literal.positive());
  }

  void copy_actual_world(const ground::AtomSet& needed) {
    copies_.assign(program_.atoms.size(), none<AtomId>);
    for (const AtomId atom : copies_.ids())
      if (needed[atom] && affected_[atom]) copies_[atom] = program_.add_atom();
    std::vector<Literal> body;
    for (const ground::RuleId id : program_.rules.ids()) {
      const ground::Rule rule = program_.rules[id];
      if (copies_[rule.head] == none<AtomId>) continue;
      body.clear();
      for (const Literal part : program_.bodies[id]) body.push_back(actual(part));
      program_.add_rule(copies_[rule.head], body, rule.span);
    }
    for (const ground::ThresholdId id : program_.thresholds.ids()) {
      const ground::Threshold threshold = program_.thresholds[id];
      if (copies_[threshold.atom] == none<AtomId>) continue;
      std::vector<ground::Addend> addends(program_.addends[id].begin(), program_.addends[id].end());
      for (ground::Addend& addend : addends) addend.literal = actual(addend.literal);
      program_.add_rule(copies_[threshold.atom], {program_.add_threshold(addends, threshold.at_least)});
    }
  }

  void cause(AtomId head, std::vector<Literal> body) {
    if (head == none<AtomId> || std::ranges::count(body, never) > 0) return;
    std::erase(body, always);
    program_.add_rule(head, body);
  }

  void run_once(const Race& race) {
    std::vector<Runner> runners;
    runners.reserve(race.entrants.size());
    for (const Race::Entrant& entrant : race.entrants)
      runners.push_back({entrant.pick, entrant.weight, entrant.qualifies});
    const Heat heat = Track(expansion_, race.chooser, budget_).run(runners, {{0, always}}, "leads");
    for (std::size_t i = 0; i < runners.size(); ++i) cause(race.entrants[i].wins, {heat.wins[i]});
  }

  /// The entrants that qualify alike in both worlds race first, and go on as one.
  void run_in_both_worlds(const Race& race) {
    Track track(expansion_, race.chooser, budget_);
    Gates& gates = track.gates();
    std::vector<AtomId> steady_wins;
    std::vector<AtomId> changing_wins;
    std::vector<Runner> steady;
    std::vector<Runner> before;
    std::vector<Runner> newcomers;
    std::vector<Runner> now;
    for (const auto& [pick, weight, qualifies, wins] : race.entrants) {
      const bool changes = affected_[qualifies.atom()];
      (changes ? changing_wins : steady_wins).push_back(wins);
      (changes ? now : steady).push_back({pick, weight, qualifies});
      if (!changes) continue;
      before.push_back({pick, weight, constant(qualifies).value_or(actual(qualifies))});
      newcomers.push_back({pick, weight, gates.all_of({qualifies, ~before.back().runs})});
    }
    const Heat shared = track.run(steady, {{0, always}}, "leads");
    const Heat first = track.run(before, shared.totals, "leads");
    // If the actual race reads nothing that the newcomers do, they can simply run on from its total.
    const bool runs_on = std::ranges::all_of(before, [](const Runner& one) { return one.runs.atom() == never.atom(); });
    const Heat arrivals = track.run(newcomers, runs_on ? first.totals : Totals{{0, always}}, "leads as a newcomer");

    const Literal upset = runs_on ? ~arrivals.unbeaten : track.beats(arrivals.totals, first.totals, now[0].pick);
    std::vector<Literal> withdrawals(now.size());
    for (std::size_t i = 0; i < now.size(); ++i) withdrawals[i] = gates.all_of({first.wins[i], ~now[i].runs});
    const Literal rerun = gates.all_of({~upset, gates.any_of(withdrawals)});
    const Heat second =
        rerun == never ? Heat{std::vector(now.size(), never)} : track.run(now, shared.totals, "leads the rerun");

    const Literal steady_ones_win =
        gates.any_of({gates.all_of({~upset, first.unbeaten}), gates.all_of({rerun, second.unbeaten})});
    for (std::size_t i = 0; i < steady.size(); ++i) {
      cause(steady_wins[i], {shared.wins[i], steady_ones_win});
      cause(copies_[steady_wins[i]], {shared.wins[i], first.unbeaten});
    }
    for (std::size_t i = 0; i < now.size(); ++i) {
      cause(changing_wins[i], {upset, arrivals.wins[i]});
      cause(changing_wins[i], {~upset, first.wins[i], now[i].runs});
      cause(changing_wins[i], {rerun, second.wins[i]});
      cause(copies_[changing_wins[i]], {first.wins[i]});
    }
  }

  Expansion& expansion_;
  ground::Program& program_;
  Budget& budget_;
  ground::AtomGraph graph_;
  ground::AtomSet affected_;
  IdVector<AtomId, ground::Truth> certain_;  // in the actual world
  IdVector<AtomId, AtomId> copies_;          // in the actual world
};

}  // namespace

void run_races(Expansion& expansion, ground::Question& question, Budget& budget) {
  if (!expansion.races.empty()) Races(expansion, budget).run(question);
}

}  // namespace propter::foc
