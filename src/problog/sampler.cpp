#include "problog/sampler.hpp"

#include <optional>
#include <random>

#include "base/format.hpp"
#include "ground/well_founded.hpp"
#include "problog/program/distributions.hpp"
#include "problog/question/choices.hpp"
#include "problog/question/emitter.hpp"
#include "problog/question/settings.hpp"
#include "problog/syntax/reader.hpp"
#include "term/writer.hpp"

namespace propter::problog {
namespace {

/// One world. A choice is drawn when a clause first needs it, and keeps its outcome under the interventions.
class LazyWorld final : public World {
 public:
  LazyWorld(Engine& engine, const Options& options, std::mt19937_64& random,
            const std::optional<std::vector<std::string>>& before)
      : engine_(engine), options_(options), random_(random), before_(before) {
    engine.world = this;
  }

  bool picks(ChoiceId id, std::uint32_t head) override {
    if (raw(id) == outcomes_.size()) outcomes_.push_back(draw(engine_.derivations.choices[id]));
    if (outcomes_[id].value != none<Term>) values_[outcomes_[id].atom] = outcomes_[id].value;
    return outcomes_[id].head == head;
  }
  [[nodiscard]] Term value(Term atom) const override { return values_.contains(atom) ? values_.at(atom) : none<Term>; }

  std::optional<std::vector<Term>> previous() override {
    if (!before_) return std::nullopt;
    std::vector<Term> atoms;
    for (const std::string& name : *before_) {
      Sources text;
      const Span span = text.add("previous", name);
      atoms.push_back(Reader(engine_.store, engine_.database().operators, text, span, engine_.budget).only().term);
    }
    return atoms;
  }

  /// The instances of a literal's atom that hold.
  std::vector<Term> instances(const Asked& asked) {
    std::vector<Term> atoms;
    for (const Answer& answer : engine_.instances(engine_.solve(asked.atom, asked.span)))
      if (holds(answer, asked.span)) atoms.push_back(answer.values);
    return atoms;
  }
  bool fits(std::span<const Asked> conditions) {
    return std::ranges::all_of(conditions,
                               [&](const Asked& asked) { return instances(asked).empty() != asked.positive; });
  }
  void intervene(std::vector<Setting> settings) {
    if (settings.empty()) return;
    for (Setting& setting : settings) guard_setting(engine_, setting);
    engine_.forget_tables();
    values_.clear();
  }

  [[nodiscard]] double probability() const { return probability_; }
  [[nodiscard]] std::string text(Term term, bool exact = false) const {
    return to_text(engine_.store, engine_.database().operators, term, {.exact = exact});
  }

  [[nodiscard]] std::vector<SampledAtom> choices() const {
    std::vector<SampledAtom> result;
    for (const ChoiceId id : outcomes_.ids())
      for (std::uint32_t head = 0; head < outcomes_[id].heads; ++head)
        result.push_back({outcome_name(engine_.store, engine_.database(), engine_.derivations.choices[id], head),
                          head == outcomes_[id].head,
                          outcomes_[id].value == none<Term> ? "" : text(outcomes_[id].value)});
    return result;
  }

 private:
  struct Outcome {
    std::uint32_t head = 0, heads = 1;
    Term atom = nil, value = none<Term>;
  };

  Outcome draw(ChoiceInstance choice) {
    Store& store = engine_.store;
    if (choice.clause != none<ClauseId>) {
      const Clause& clause = engine_.database().clauses[choice.clause];
      if (clause.annotation == Annotation::neural)
        throw Diagnostic("InvalidValue", "a network cannot be run while a program is sampled step by step", clause.span,
                         "fill in the outputs first, with propter materialize");
      const Head& head = engine_.database().heads_of(clause).front();
      const std::vector<Term> values = instance_values(store, clause, choice.key);
      if (const Term weight = with_values(store, head.weight, values);
          clause.head_count == 1 && is_ground(weight) && is_distribution(store, weight))
        return {0, 1, with_values(store, head.atom, values),
                draw_value(store, engine_.arithmetic, weight, std::ref(random_))};
    }
    const std::vector<double> weights = choice_weights(engine_, choice, options_);
    double ticket = std::uniform_real_distribution<>()(random_);
    std::uint32_t picked = 0;
    for (std::uint32_t i = 0; i < weights.size() && ticket >= 0; ticket -= weights[i++])
      if (weights[i] > 0) picked = i;
    probability_ *= weights[picked];
    return {picked, static_cast<std::uint32_t>(weights.size() - 1)};
  }

  /// Only a cycle through negation leaves anything open once the choices are drawn.
  bool holds(const Answer& answer, Span span) {
    const Literal known = engine_.derivations.resolve(answer.literal);
    if (known == always || known == never) return known == always;
    ground::Grounding rest;
    Emitter emitter(engine_, options_, rest);
    const Literal literal = emitter.literal(known);
    emitter.finish();
    const ground::Truth truth = ground::well_founded_model(
                                    rest.program, [](ground::AtomId) { return ground::Truth::no; }, engine_.budget)
                                    .value(literal);
    if (truth == ground::Truth::undefined)
      throw Diagnostic(
          "NegativeCycle",
          formatted("{} depends on its own negation, and is undefined in a sampled world", text(answer.values)), span);
    return truth == ground::Truth::yes;
  }

  Engine& engine_;
  const Options& options_;
  std::mt19937_64& random_;
  const std::optional<std::vector<std::string>>& before_;
  IdVector<ChoiceId, Outcome> outcomes_;
  boost::unordered_flat_map<Term, Term> values_;
  double probability_ = 1;
};

}  // namespace

bool needs_sampler(const Program& program) { return program.database->needs_sampler; }

struct Sampler::State {
  std::shared_ptr<const Program> program;
  const Sources& sources;
  ground::Request request;
  Options options;
  const Environment& environment;
  Budget& budget;
  std::mt19937_64 random;
  std::shared_ptr<Store> store = std::make_shared<Store>(program->store);
  Conditions conditions;
  std::optional<std::vector<std::string>> before;
};

Sampler::Sampler(std::shared_ptr<const Program> program, const Sources& sources, const ground::Request& request,
                 const Options& options, const Environment& environment, Budget& budget, std::uint64_t seed)
    : state_(new State{std::move(program), sources, request, options, environment, budget, std::mt19937_64(seed)}) {
  // What is observed and forced is the same in every world.
  Engine engine(state_->store, state_->program->database, sources, environment, budget);
  state_->conditions = read_conditions(engine, *state_->program, request, options);
  state_->conditions.after = each_instance(engine, state_->conditions.after);
  for (const Setting& setting : state_->conditions.interventions)
    if (setting.value == every_value)
      throw Diagnostic("InvalidValue", "a sample has one value for each forced variable", setting.span,
                       "name the value in place of *");
}

Sampler::~Sampler() = default;

SampledWorld Sampler::draw(bool with_choices) {
  State& state = *state_;
  Engine engine(std::make_shared<Store>(state.store), state.program->database, state.sources, state.environment,
                state.budget);
  LazyWorld world(engine, state.options, state.random, state.before);
  if (!world.fits(state.conditions.evidence)) return {.accepted = false};
  world.intervene(state.conditions.interventions);
  if (!world.fits(state.conditions.after)) return {.accepted = false};

  SampledWorld result;
  std::vector<std::string> true_queries;
  boost::unordered_flat_set<std::uint64_t> seen;
  for (const Asked& asked : read_queries(engine, *state.program, state.request, state.options)) {
    const auto add = [&](Term atom, bool holds) {
      if (!seen.insert(pair_key(raw(atom), raw(asked.positive))).second) return;
      const Term value = holds && asked.positive ? world.value(atom) : none<Term>;
      result.queries.push_back({(asked.positive ? "" : "\\+") + world.text(atom), holds == asked.positive,
                                value == none<Term> ? "" : world.text(value)});
      if (holds && needs_sampler(*state.program)) true_queries.push_back(world.text(atom, true));
    };
    const std::vector<Term> atoms = world.instances(asked);
    if (atoms.empty() && is_ground(asked.atom)) add(asked.atom, false);
    for (const Term atom : atoms) add(atom, true);
  }
  if (with_choices) result.choices = world.choices();
  result.probability = world.probability();
  state.before = std::move(true_queries);
  return result;
}

}  // namespace propter::problog
