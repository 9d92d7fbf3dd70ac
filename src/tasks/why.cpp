#include "propter/why.hpp"

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "ground/cones.hpp"
#include "tasks/alternatives.hpp"
#include "tasks/problem.hpp"
#include "tasks/single_forcings.hpp"

namespace propter {
namespace {

using ground::Literal;

const ground::NamedLiteral& sole_query(const tasks::Problem& problem) {
  const std::vector<ground::NamedLiteral>& queries = problem.worlds.queries;
  if (queries.size() != 1)
    throw Error(Failure::usage, "UsageError",
                formatted("why explains one ground atom, and {} are asked about", queries.size()), std::nullopt,
                "name the outcome with -q ATOM");
  return queries.front();
}

/// The named literals whose truth can help the outcome. Taking away any other cannot prevent it.
std::vector<Literal> possible_causes(const ground::Program& program, Literal outcome) {
  std::vector<Literal> causes = ground::Cones(program).support({&outcome, 1});
  std::erase_if(causes, [&](Literal cause) {
    const ground::Atom& atom = program.atoms[cause.atom()];
    return cause.atom() == outcome.atom() || atom.kind != ground::AtomKind::derived ||
           atom.label == none<ground::Label>;
  });
  std::ranges::sort(causes);
  return causes;
}

void keep_predicates(std::vector<Literal>& causes, const ground::Program& program,
                     const std::vector<std::string>& predicates, const std::string& outcome) {
  if (predicates.empty()) return;
  std::vector<bool> met(predicates.size());
  std::erase_if(causes, [&](Literal cause) {
    const std::string own = program.names->predicate(program.atoms[cause.atom()].label);
    bool wanted = false;
    for (std::size_t i = 0; i < predicates.size(); ++i)
      if (predicates[i] == own || predicates[i] == own.substr(0, own.rfind('/'))) met[i] = wanted = true;
    return !wanted;
  });
  for (std::size_t i = 0; i < predicates.size(); ++i)
    if (!met[i])
      throw Error(Failure::usage, "UsageError", formatted("{} depends on no atom of {}", outcome, predicates[i]),
                  std::nullopt, "--causes takes the names of predicates, as in --causes down,overloaded/1");
}

/// The weight of some conditions together with each cause, and with its opposite.
class CauseWeights {
 public:
  CauseWeights(const ground::Program& program, std::vector<Literal> conditions, std::span<const Literal> causes,
               Budget& budget) {
    compile::Goal goal{std::move(conditions)};
    for (const Literal cause : causes) goal.queries.insert(goal.queries.end(), {cause, ~cause});
    weights_ = compile::weigh(program, goal, budget);
  }
  [[nodiscard]] Scaled total() const { return weights_.front(); }
  [[nodiscard]] Scaled with(std::size_t cause) const { return weights_[1 + 2 * cause]; }
  [[nodiscard]] Scaled without(std::size_t cause) const { return weights_[2 + 2 * cause]; }

 private:
  std::vector<Scaled> weights_;
};

double share_of(Scaled part, Scaled whole) { return std::min((part / whole).value(), 1.0); }

std::vector<Cause> assess(tasks::Problem& problem, const std::vector<Literal>& candidates, Language language,
                          Budget& budget) {
  const ground::Program& program = problem.worlds.program;
  const Literal outcome = problem.goal.queries.front();
  std::vector<Literal> observed = problem.goal.conditions;
  observed.push_back(outcome);
  budget.enter("compiling");
  const CauseWeights seen(program, observed, candidates, budget);
  if (seen.total().is_zero()) {
    problem.worlds.conditions.push_back(problem.worlds.queries.front());
    throw tasks::impossible_evidence(problem.worlds, budget);
  }
  const CauseWeights failed(program, {~outcome}, candidates, budget);
  const CauseWeights happened = observed.size() == 1 ? seen : CauseWeights(program, {outcome}, candidates, budget);

  std::vector<std::size_t> uncertain;
  std::vector<Literal> removals;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (seen.with(i).is_zero() || (happened.without(i) + failed.without(i)).is_zero()) continue;
    uncertain.push_back(i);
    removals.push_back(~candidates[i]);
  }
  budget.count("candidate causes", static_cast<double>(uncertain.size()));
  const std::vector<Scaled> prevented =
      tasks::chances_of_turning(program, problem.goal.conditions, ~outcome, removals, budget);

  std::vector<Cause> causes;
  std::vector<std::size_t> necessary;
  std::vector<Literal> additions;
  for (std::size_t k = 0; k < uncertain.size(); ++k) {
    if (prevented[k].is_zero()) continue;
    const Literal cause = additions.emplace_back(~removals[k]);
    const char* sign = cause.positive() ? "" : language == Language::foc ? "~" : "\\+";
    necessary.push_back(uncertain[k]);
    causes.push_back({sign + program.name(cause.atom()), share_of(seen.with(uncertain[k]), seen.total()),
                      share_of(prevented[k], seen.total())});
  }
  // Forcing what already holds changes nothing, so these worlds are all among those where the cause is absent.
  const std::vector<Scaled> brought_about = tasks::chances_of_turning(program, {}, outcome, additions, budget);
  for (std::size_t k = 0; k < causes.size(); ++k)
    if (const Scaled neither = failed.without(necessary[k]); !neither.is_zero())
      causes[k].sufficiency = share_of(brought_about[k], neither);
  return causes;
}

/// Figures that differ only by rounding count as equal, so that the order does not depend on it.
void rank_causes(std::vector<Cause>& causes) {
  const auto level = [](double figure) { return figure > 0 ? std::round(std::log(figure) * 1e9) : -HUGE_VAL; };
  std::ranges::sort(causes, {}, [&](const Cause& cause) {
    return std::tuple(-level(cause.necessity), -level(cause.sufficiency.value_or(0)), std::string_view(cause.name));
  });
}

}  // namespace

Attribution why(const Program& program, const Question& question, const std::vector<std::string>& predicates,
                const Limits& limits) {
  return tasks::run(program, limits, [&](tasks::Call& call) {
    tasks::Problem problem = tasks::pose(call, question, {.keep_all = true, .file_queries = question.queries.empty()});
    tasks::refuse_alternatives(problem.question, "why");
    const ground::NamedLiteral outcome = sole_query(problem);
    std::vector<Literal> candidates = possible_causes(problem.worlds.program, outcome.literal);
    keep_predicates(candidates, problem.worlds.program, predicates, outcome.name);
    Attribution result{outcome.name, assess(problem, candidates, program.language(), call.budget)};
    rank_causes(result.causes);
    return result;
  });
}

}  // namespace propter
