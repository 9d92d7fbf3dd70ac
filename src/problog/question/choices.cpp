#include "problog/question/choices.hpp"

#include <limits>
#include <numeric>

#include "base/format.hpp"
#include "problog/program/distributions.hpp"
#include "term/writer.hpp"

namespace propter::problog {
namespace {

constexpr double allowed_excess = 1e-6;
constexpr double not_given = -1;

/// Reads the weights of one instance of a weighted or learnt clause.
class WeightReader {
 public:
  WeightReader(Engine& engine, const Clause& clause, std::span<const Term> values, bool learning)
      : engine_(engine),
        clause_(clause),
        heads_(engine.database().heads_of(clause)),
        values_(values),
        learning_(learning) {}

  std::vector<double> read() {
    std::vector<double> weights;
    weights.reserve(heads_.size() + 1);
    for (const Head& head : heads_) weights.push_back(weight_of(head));
    if (clause_.annotation == Annotation::learnt) share_out(weights);
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    if (sum > 1 + allowed_excess)
      invalid(formatted("the probabilities of {} and its alternatives sum to {:.10g}, which is more than 1",
                        shown(heads_.front().atom), sum));
    const double rounding = static_cast<double>(heads_.size() - 1) * std::numeric_limits<double>::epsilon();
    if (sum > 1 + rounding)
      for (double& weight : weights) weight /= sum;
    weights.push_back(1 - sum <= rounding ? 0 : 1 - sum);
    return weights;
  }

 private:
  [[nodiscard]] std::string shown(Term term) const {
    return to_text(engine_.store, engine_.database().operators, term,
                   {.values = values_, .names = clause_.names, .brief = true});
  }
  [[noreturn]] void invalid(std::string message, std::string help = {}) const {
    throw Diagnostic("InvalidValue", std::move(message), clause_.span, std::move(help));
  }

  double weight_of(const Head& head) {
    Store& store = engine_.store;
    const bool learnt = is_learnt(store, head.weight);
    const Term term = learnt ? start_value(store, head.weight, values_) : with_values(store, head.weight, values_);
    if (term == none<Term>) {
      if (!learning_)
        invalid(formatted("the probability of {} is yet to be learnt", shown(head.atom)),
                "learn it with propter lfi, or give it a value, as in t(0.5)");
      return not_given;
    }
    if (is_distribution(store, term))
      invalid(formatted("{} has a distribution of values, which only sampling can use", shown(head.atom)),
              "use propter sample");
    double weight = 0;
    try {
      if (!is_ground(term)) throw Diagnostic("CallModeError", "it has a variable");
      weight = engine_.arithmetic.real(term);
    } catch (const Diagnostic& error) {
      invalid(
          formatted("the probability {} of {} has no value: {}", shown(head.weight), shown(head.atom), error.message));
    }
    if (!(weight >= 0 && weight <= 1 + allowed_excess))
      invalid(formatted("the probability of {} is {}, which is not between 0 and 1", shown(head.atom), weight),
              weight > 1 && weight <= 100 ? formatted("for {} percent, write {:.10g}", weight, weight / 100) : "");
    return weight;
  }

  /// Heads with no start value share what the others leave. Start values that leave nothing are only proportions.
  void share_out(std::vector<double>& weights) const {
    double fixed = 0;
    double started = 0;
    std::size_t open = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      if (weights[i] == not_given)
        ++open;
      else
        (is_learnt(engine_.store, heads_[i].weight) ? started : fixed) += weights[i];
    }
    const double room = std::max(0.0, 1 - fixed);
    const double scale = learning_ && started > room ? room / started : 1;
    const double share =
        std::max(0.0, room - started) / static_cast<double>(weights.size() == 1 ? 2 : std::max<std::size_t>(open, 1));
    for (std::size_t i = 0; i < weights.size(); ++i)
      if (is_learnt(engine_.store, heads_[i].weight)) weights[i] = weights[i] == not_given ? share : weights[i] * scale;
  }

  Engine& engine_;
  const Clause& clause_;
  std::span<const Head> heads_;
  std::span<const Term> values_;
  bool learning_;
};

}  // namespace

std::vector<Term> instance_values(const Store& store, const Clause& clause, Term key) {
  std::vector<Term> values(clause.variables, none<Term>);
  for (std::uint32_t i = 0; i < store.arity(key); ++i)
    if (is_ground(store.argument(key, i))) values[payload(store.argument(clause.key, i))] = store.argument(key, i);
  return values;
}

Term with_values(Store& store, Term part, std::span<const Term> values) {
  return store.rewrite(part, std::identity{}, [&](Term each) {
    return payload(each) < values.size() && values[payload(each)] != none<Term> ? values[payload(each)] : each;
  });
}

std::string outcome_name(const Store& store, const Database& database, ChoiceInstance choice, std::uint32_t head) {
  if (choice.clause == none<ClauseId>) {
    const Term draw = store.argument(choice.key, 0);
    std::vector<Term> items;
    list_items(store, store.argument(choice.key, 2), items);
    return formatted("{}({},{})", store.text(store.name(draw)),
                     to_text(store, database.operators, store.argument(draw, 0), {.priority = 999}),
                     to_text(store, database.operators, items[head], {.priority = 999}));
  }
  const Clause& clause = database.clauses[choice.clause];
  const Head& chosen = database.heads_of(clause)[head];
  const std::vector<Term> values = instance_values(store, clause, choice.key);
  return (chosen.negated ? "\\+" : "") + to_text(store, database.operators, chosen.atom, {.values = values});
}

Term start_value(Store& store, Term annotation, std::span<const Term> values) {
  const Term start = with_values(store, store.argument(annotation, 0), values);
  return is_ground(start) ? start : none<Term>;
}

std::vector<double> instance_weights(Engine& engine, const Clause& clause, std::span<const Term> values,
                                     const Options& options) {
  if (clause.annotation <= Annotation::learnt) return WeightReader(engine, clause, values, options.learning).read();
  if (clause.annotation == Annotation::decision && !options.decisions)
    throw Diagnostic("InvalidValue", "this is a decision, which has no probability", clause.span, "use propter dt");
  const Term annotation = engine.store.argument(clause.head, 0);
  const bool is_fact =
      clause.annotation == Annotation::decision ? clause.head_count == 1 : engine.store.arity(annotation) == 2;
  const std::uint32_t outcomes = clause.head_count + (is_fact ? 1 : 0);
  std::vector<double> weights(outcomes, 1.0 / outcomes);
  return weights;
}

std::vector<double> choice_weights(Engine& engine, ChoiceInstance choice, const Options& options) {
  if (choice.clause != none<ClauseId>) {
    const Clause& clause = engine.database().clauses[choice.clause];
    return instance_weights(engine, clause, instance_values(engine.store, clause, choice.key), options);
  }
  std::vector<Term> terms;
  list_items(engine.store, engine.store.argument(choice.key, 1), terms);
  std::vector<double> weights;
  weights.reserve(terms.size() + 1);
  for (const Term term : terms) weights.push_back(engine.store.real_value(term));
  weights.push_back(0);
  return weights;
}

}  // namespace propter::problog
