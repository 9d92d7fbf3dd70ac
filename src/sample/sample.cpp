#include "sample/sample.hpp"

#include <algorithm>
#include <memory>

#include "base/format.hpp"
#include "base/parallel.hpp"
#include "sample/tally.hpp"

namespace propter::sample {
namespace {

/// Fewer weighted worlds than this say too little about their own variance.
constexpr std::uint64_t least_effective = 100;

/// Each use of random numbers has its own range of streams.
enum class Purpose : std::uint8_t { samples, pilot, thinning };
Random random_for(const Request& request, Purpose purpose, std::uint64_t batch) {
  return {request.seed, std::uint64_t{raw(purpose)} << 56U | batch};
}

Diagnostic undefined_literal(const Gates& gates, const Request& request, std::size_t index) {
  const std::size_t conditions = gates.conditions.size();
  const bool constraint = index >= request.conditions.size() && index < conditions;
  const auto name = [&] {
    return gates.program.name(
        (index < conditions ? request.conditions[index] : request.queries[index - conditions]).atom());
  };
  return {"NegativeCycle",
          formatted("{} depends on a cycle through negation, and is neither true nor false in some worlds",
                    constraint ? "a constraint" : name()),
          constraint
              ? gates.program.constraint_spans[static_cast<ground::ConstraintId>(index - request.conditions.size())]
              : Span{}};
}

/// Hands batches to `take` in the order of their numbers, until it returns false. Each batch has its own random
/// stream, so it does not matter which thread draws it, or how many are drawn ahead.
void stream(const Gates& gates, const Plan& plan, const Request& request, Purpose purpose, Budget& budget,
            const std::function<bool(const Draw&)>& take) {
  // Starting a thread is worth it for a few milliseconds of work, and drawing ahead wastes at most that much.
  const std::size_t work_per_batch =
      gates.gates.size() * (plan.weighted() || plan.posterior ? 64 : 1) + gates.queries.size() + 64;
  const std::size_t most_ahead = std::max<std::size_t>(1, (std::size_t{1} << 18U) / work_per_batch) * budget.threads();
  std::vector<std::unique_ptr<Drawer>> drawers(budget.threads());
  std::vector<Draw> draws;
  for (std::uint64_t done = 0;; done += draws.size()) {
    draws.resize(std::min<std::size_t>(std::max<std::size_t>(done / 2, budget.threads()), most_ahead));
    const auto draw = [&](std::size_t index, unsigned worker) {
      if (!drawers[worker]) drawers[worker] = std::make_unique<Drawer>(gates, plan, budget);
      Random random = random_for(request, purpose, done + index);
      drawers[worker]->draw(random, draws[index]);
    };
    const std::size_t parts = draws.size() * work_per_batch < 1U << 13U ? 1 : std::min<std::size_t>(draws.size(), 64);
    parallel_for(parts, budget, [&](std::size_t part, unsigned worker) {
      for (std::size_t i = draws.size() * part / parts; i < draws.size() * (part + 1) / parts; ++i) draw(i, worker);
    });
    for (const Draw& batch : draws) {
      if (batch.undefined) throw undefined_literal(gates, request, *batch.undefined);
      if (!take(batch)) return;
    }
  }
}

/// Rejection is cheap per world and cannot go wrong, so it may take a few seconds.
double affordable_draws_per_sample(const Gates& gates, const Request& request) {
  constexpr double affordable_gate_values = 5e10;
  return std::clamp(affordable_gate_values / static_cast<double>(request.samples) / gates.gates.size(), 64.0, 1024.0);
}

Plan choose_plan(const Gates& gates, const Request& request, Budget& budget) {
  Plan plain = plain_plan(gates);
  if (gates.conditions.empty() || request.method == Method::rejection) return plain;
  if (request.method == Method::automatic) {
    constexpr std::size_t enough = 32;
    std::size_t accepted = 0;
    std::size_t drawn = 0;
    stream(gates, plain, request, Purpose::pilot, budget, [&](const Draw& draw) {
      accepted += draw.accepted.count();
      drawn += Lanes::size;
      return accepted < enough && drawn < enough * affordable_draws_per_sample(gates, request);
    });
    if (accepted >= enough) return plain;
    if (auto circuit = request.compile_conditions ? request.compile_conditions() : std::nullopt) {
      plain.posterior.emplace(std::move(*circuit), gates, budget);
      return plain;
    }
  }
  return steered_plan(gates, budget);
}

}  // namespace

bool is_hopeless(double effective, std::uint64_t drawn) {
  return drawn >= 1U << 18U && effective * 2048 < static_cast<double>(drawn);
}

void require_enough(double effective, std::uint64_t wanted, std::uint64_t drawn) {
  if (effective < static_cast<double>(std::min(wanted, least_effective))) throw too_few_samples(effective, drawn);
}

Diagnostic too_few_samples(double effective, std::uint64_t drawn) {
  Diagnostic refusal(
      "TooFewSamples",
      formatted("too few samples count: given the evidence, {} worlds were worth only {:.0f}", drawn, effective), {},
      "the evidence is impossible or too rare to sample; try exact inference, or less evidence");
  refusal.failure = Failure::limit;
  return refusal;
}

Estimates estimate(const ground::Program& program, const Request& request, Budget& budget) {
  const Gates gates(program, request.conditions, request.queries, budget);
  if (gates.implied_probability.is_zero()) return {};
  const Plan plan = choose_plan(gates, request, budget);
  if (plan.posterior && plan.posterior->probability().is_zero()) return {};
  const std::uint64_t wanted = plan.weighted() ? std::max(request.samples, least_effective) : request.samples;

  Estimates result;
  Tally tally(request.queries.size());
  stream(gates, plan, request, Purpose::samples, budget, [&](const Draw& draw) {
    Lanes counted = draw.accepted;
    result.drawn += Lanes::size;
    // Equal worlds are counted to the last one, so that the answer rests on just as many as were asked for.
    if (!plan.weighted() && tally.effective() + counted.count() >= wanted) {
      for (std::size_t lane = Lanes::size; tally.effective() + counted.count() - counted[--lane] >= wanted;
           --result.drawn)
        counted.set(lane, false);
    }
    tally.add(draw, counted);
    return tally.effective() < wanted && !is_hopeless(tally.effective(), result.drawn);
  });
  result.effective = tally.effective();
  require_enough(result.effective, wanted, result.drawn);
  result.evidence = plan.posterior
                        ? plan.posterior->probability()
                        : gates.implied_probability * tally.total_weight() / Scaled(static_cast<double>(result.drawn));
  for (std::size_t i = 0; i < request.queries.size(); ++i) {
    const Proportion found = tally.estimate(i);
    const bool certain = request.queries[i].atom() == ground::never.atom() || gates.implied[gates.queries[i].gate];
    result.queries.push_back(certain ? Proportion{found.value, found.value, found.value} : found);
  }
  return result;
}

bool draw_worlds(const ground::Program& program, const Request& request, Budget& budget,
                 const std::function<void(std::span<const char>)>& visit) {
  const Gates gates(program, request.conditions, request.queries, budget);
  if (gates.implied_probability.is_zero()) return false;
  const Plan plan = choose_plan(gates, request, budget);
  if (plan.posterior && plan.posterior->probability().is_zero()) return false;

  // A weighted world is kept in proportion to its weight, against the greatest weight seen, first in a pilot
  // (Caffo, Booth and Davison, "Empirical supremum rejection sampling", 2002).
  Scaled greatest;
  std::uint64_t drawn = 0;
  if (plan.weighted()) {
    Tally pilot(0);
    stream(gates, plan, request, Purpose::pilot, budget, [&](const Draw& draw) {
      pilot.add(draw, draw.accepted);
      greatest = std::max(greatest, draw.unit);
      return pilot.effective() < 2000 && !is_hopeless(pilot.effective(), drawn += Lanes::size);
    });
    require_enough(pilot.effective(), least_effective, std::exchange(drawn, 0));
  }
  Random thinning = random_for(request, Purpose::thinning, 0);
  std::uint64_t kept = 0;
  std::vector<char> holds(request.queries.size());
  stream(gates, plan, request, Purpose::samples, budget, [&](const Draw& draw) {
    greatest = std::max(greatest, draw.unit);
    draw.accepted.for_each([&](std::size_t lane) {
      if (kept == request.samples) return;
      if (plan.weighted() && thinning.uniform() >= draw.weights[lane] * (draw.unit / greatest).value()) return;
      for (std::size_t query = 0; query < holds.size(); ++query)
        holds[query] = static_cast<char>(draw.queries[query][lane]);
      visit(holds);
      ++kept;
    });
    drawn += Lanes::size;
    if (kept < request.samples && is_hopeless(static_cast<double>(kept), drawn))
      throw too_few_samples(static_cast<double>(kept), drawn);
    return kept < request.samples;
  });
  return true;
}

}  // namespace propter::sample
