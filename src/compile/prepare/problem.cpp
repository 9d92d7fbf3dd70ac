#include "compile/prepare/problem.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <optional>

#include "base/check.hpp"
#include "base/components.hpp"
#include "compile/hash.hpp"
#include "ground/dependencies.hpp"
#include "ground/well_founded.hpp"

namespace propter::compile {
namespace {

using ground::always;
using ground::AtomId;
using ground::AtomKind;
using ground::ChoiceId;
using ground::Literal;
using ground::never;
using ground::RuleId;
using ground::Truth;

/// One bottom-up copy of the relevant atoms.
class Simplifier {
 public:
  Simplifier(const ProblemView& source, Terms& terms, Budget& budget)
      : source_(source),
        from_(source.program),
        terms_(terms),
        budget_(budget),
        rules_(ground::rules_by_head(from_)),
        image_(from_.atoms.size(), never) {}

  Problem run() {
    const ground::AtomGraph graph = ground::dependencies(from_);
    relevant_ = ground::reachable(graph, roots());
    to_.names = from_.names;
    for (const ChoiceId choice : from_.choices.ids()) copy_choice(choice);
    const auto components = find_components(graph);
    for (const ComponentId component : components.members.ids()) {
      budget_.poll();
      const auto members = components.members[component];
      const AtomId first = members[0];
      if (!relevant_[first] || from_.atoms[first].kind == AtomKind::outcome) continue;
      PROPTER_CHECK(from_.atoms[first].kind == AtomKind::derived);
      if (members.size() > 1 || std::ranges::count(graph[first], first) > 0)
        copy_cycle(members);
      else
        image_[first] = copy_atom(first);
    }
    for (const auto constraint : from_.constraints.ids()) copy_constraint(from_.constraints[constraint]);
    for (const Literal& condition : source_.conditions) copy_constraint({&condition, 1});
    for (const Literal query : source_.queries) result_.queries.push_back(image(query));
    return std::move(result_);
  }

  /// Whether something was left out that may have been the last user of an atom, or part of a cycle.
  bool dropped = false;

 private:
  [[nodiscard]] std::vector<AtomId> roots() const {
    std::vector<AtomId> atoms;
    for (const auto literals : {source_.conditions, source_.queries, from_.constraints.items()})
      for (const Literal literal : literals) atoms.push_back(literal.atom());
    return atoms;
  }

  [[nodiscard]] Literal image(Literal literal) const {
    return literal.positive() ? image_[literal.atom()] : ~image_[literal.atom()];
  }

  void copy_choice(ChoiceId choice) {
    named_.clear();
    others_.clear();
    const auto weights = source_.weights.subspan(from_.weights.offset(choice), from_.outcome_count(choice));
    for (std::uint32_t index = 0; index < weights.size(); ++index) {
      if (weights[index] == circuit::zero) continue;
      if (relevant_[from_.outcome(choice, index)])
        named_.push_back(index);
      else
        others_.push_back({weights[index], circuit::one});
    }
    if (named_.empty()) return;
    const std::size_t size = named_.size() + (others_.empty() ? 0 : 1);
    if (size == 1) {
      image_[from_.outcome(choice, named_[0])] = always;
      return;
    }
    no_weights_.resize(size);
    const ChoiceId copy = to_.add_choice(from_.choices[choice], no_weights_);
    for (std::uint32_t index = 0; index < named_.size(); ++index) {
      result_.weights.push_back(weights[named_[index]]);
      image_[from_.outcome(choice, named_[index])] =
          size == 2 ? Literal(to_.outcome(copy, 0), index == 0) : to_.outcome(copy, index);
    }
    if (!others_.empty()) result_.weights.push_back(terms_.sum(others_));
  }

  /// Appends the translated body to `literals_`, unless it cannot hold.
  bool translate_body(RuleId rule, Literal head) {
    const auto start = static_cast<std::ptrdiff_t>(literals_.size());
    for (const Literal literal : from_.bodies[rule])
      if (const Literal copy = image(literal); copy != always) literals_.push_back(copy);
    std::sort(literals_.begin() + start, literals_.end());
    literals_.erase(std::unique(literals_.begin() + start, literals_.end()), literals_.end());
    // The outcomes of a choice are adjacent once sorted. A derived atom may be undefined, so `a, \+a` stays.
    std::optional<AtomId> picked;
    for (auto at = literals_.begin() + start; at != literals_.end(); ++at) {
      const AtomId atom = at->atom();
      const bool same_choice =
          picked && to_.atoms[atom].kind == AtomKind::outcome && to_.choice_of(atom) == to_.choice_of(*picked);
      if (*at == never || *at == head || (same_choice && at->positive() == (atom != *picked))) {
        literals_.resize(start);
        dropped = true;
        return false;
      }
      if (at->positive() && to_.atoms[atom].kind == AtomKind::outcome) picked = atom;
    }
    return true;
  }

  struct Body {
    std::size_t begin, end;
    Span span;
  };
  [[nodiscard]] std::span<const Literal> literals(const Body& body) const {
    return std::span(literals_).subspan(body.begin, body.end - body.begin);
  }

  /// Fills `bodies_`, sorted and without repeats.
  void translate_rules(AtomId atom, Literal head) {
    literals_.clear();
    bodies_.clear();
    for (const RuleId rule : rules_[atom])
      if (const std::size_t begin = literals_.size(); translate_body(rule, head))
        bodies_.push_back({begin, literals_.size(), from_.rules[rule].span});
    const auto content = [&](const Body& body) { return literals(body); };
    std::ranges::sort(bodies_, std::ranges::lexicographical_compare, content);
    const auto same = [&](const Body& one, const Body& other) {
      return std::ranges::equal(content(one), content(other));
    };
    bodies_.erase(std::unique(bodies_.begin(), bodies_.end(), same), bodies_.end());
  }

  Literal copy_atom(AtomId atom) {
    translate_rules(atom, never);
    if (bodies_.empty()) return never;
    if (literals(bodies_[0]).empty()) {
      dropped |= bodies_.size() > 1;
      return always;
    }
    if (bodies_.size() == 1 && literals(bodies_[0]).size() == 1 && may_stand_for(atom, literals(bodies_[0])[0])) {
      const Literal alias = literals(bodies_[0])[0];
      ground::Label& label = to_.atoms[alias.atom()].label;
      if (label == none<ground::Label>) label = from_.atoms[atom].label;
      return alias;
    }
    std::uint64_t hash = 0;
    for (const Body& body : bodies_) {
      for (const Literal literal : literals(body)) hash = mix(hash, literal.code());
      hash = mix(hash, 0);
    }
    const auto [known, fresh] = definitions_.try_emplace(hash, static_cast<RuleId>(to_.rules.size()));
    if (!fresh && same_definition(known->second)) return to_.rules[known->second].head;
    const AtomId copy = to_.add_atom(from_.atoms[atom].label);
    for (const Body& body : bodies_) to_.add_rule(copy, literals(body), body.span);
    return copy;
  }

  /// Only the head of a disjunction stands for an outcome of a many-valued choice. An atom that merely follows
  /// from that head stays an atom, so that it can share a variable with others that it excludes.
  [[nodiscard]] bool may_stand_for(AtomId atom, Literal literal) const {
    if (to_.atoms[literal.atom()].kind != AtomKind::outcome || to_.outcome_count(to_.choice_of(literal.atom())) == 2)
      return true;
    return !source_.simplified && std::ranges::any_of(from_.bodies[rules_[atom][0]], [&](Literal written) {
      return from_.atoms[written.atom()].kind == AtomKind::outcome;
    });
  }

  [[nodiscard]] bool same_definition(RuleId first) const {
    const auto belongs = [&](std::size_t rule) {
      return rule < to_.rules.size() && to_.rules[static_cast<RuleId>(rule)].head == to_.rules[first].head;
    };
    std::uint32_t rule = raw(first);
    for (const Body& body : bodies_)
      if (!belongs(rule) || !std::ranges::equal(to_.bodies[RuleId{rule++}], literals(body))) return false;
    return !belongs(rule);
  }

  void copy_cycle(std::span<const AtomId> members) {
    if (!certain_) certain_ = ground::well_founded_model(from_, [&](AtomId atom) { return known(atom); }, budget_);
    const auto first_copy = static_cast<AtomId>(to_.atoms.size());
    const auto recursive = [&](Literal literal) { return literal.positive() && literal.atom() >= first_copy; };
    for (const AtomId atom : members) {
      const Truth truth = certain_->truth[atom];
      dropped |= truth != Truth::undefined;
      if (truth == Truth::undefined)
        image_[atom] = to_.add_atom(from_.atoms[atom].label);
      else
        image_[atom] = truth == Truth::yes ? always : never;
    }
    for (const AtomId atom : members) {
      if (certain_->truth[atom] != Truth::undefined) continue;
      translate_rules(atom, image_[atom]);
      dropped |= bodies_.empty() || literals(bodies_[0]).empty();
      for (const Body& body : bodies_) to_.add_rule(image_[atom].atom(), literals(body), body.span);
      if (std::ranges::any_of(bodies_,
                              [&](const Body& body) { return std::ranges::count_if(literals(body), recursive) > 1; }))
        result_.nonlinear.push_back(from_.atoms[atom].label);
    }
  }

  [[nodiscard]] Truth known(AtomId outcome) const {
    if (image_[outcome] == never) return Truth::no;
    return image_[outcome] == always ? Truth::yes : Truth::undefined;
  }

  void copy_constraint(std::span<const Literal> clause) {
    literals_.clear();
    for (const Literal literal : clause)
      if (const Literal copy = image(literal); copy != never) literals_.push_back(copy);
    if (std::ranges::count(literals_, always) == 0)
      to_.add_constraint(literals_);
    else
      dropped |= literals_.size() > 1;
  }

  const ProblemView& source_;
  const ground::Program& from_;
  Terms& terms_;
  Budget& budget_;
  Problem result_;
  ground::Program& to_ = result_.program;
  FlatLists<AtomId, RuleId> rules_;
  ground::AtomSet relevant_;
  IdVector<AtomId, Literal> image_;
  std::optional<ground::WellFoundedModel> certain_;               // needed only where there are cycles
  boost::unordered_flat_map<std::uint64_t, RuleId> definitions_;  // by hash: the first rule of an atom

  std::vector<std::uint32_t> named_;
  std::vector<Product> others_;
  std::vector<double> no_weights_;
  std::vector<Literal> literals_;
  std::vector<Body> bodies_;
};

}  // namespace

Problem simplify(const ProblemView& source, Terms& terms, Budget& budget) {
  constexpr int most_passes = 4;
  Simplifier first(source, terms, budget);
  Problem problem = first.run();
  bool again = first.dropped;
  for (int pass = 1; again && pass < most_passes; ++pass) {
    const Problem previous = std::move(problem);
    const ProblemView view{previous.program, previous.weights, {}, previous.queries, true};
    Simplifier next(view, terms, budget);
    problem = next.run();
    again = next.dropped;
  }
  return problem;
}

}  // namespace propter::compile
