#include "foc/chance/heats.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"

namespace propter::foc {

std::vector<Literal> Track::draw(std::span<const Runner> runners, Value others, std::string remark) {
  if (runners.size() == 1 && others == 0) return {always};
  Value total = others;
  for (const Runner& runner : runners) total = reals_.add(total, runner.weight);
  Draw label{.chooser = chooser_, .remark = std::move(remark)};
  std::vector<double> chances;
  for (const Runner& runner : runners) {
    label.picks.push_back(runner.pick);
    chances.push_back(reals_.to_double(reals_.divide(runner.weight, total).value_or(0)));
  }
  if (others != 0) chances.push_back(reals_.to_double(reals_.divide(others, total).value_or(0)));
  const ground::ChoiceId choice =
      expansion_.program.add_choice({.has_rest = others != 0,
                                     .label = expansion_.draws.add(std::move(label)),
                                     .span = expansion_.book.choosers[chooser_].effect->span},
                                    chances);
  std::vector<Literal> outcomes(runners.size());
  for (std::uint32_t i = 0; i < outcomes.size(); ++i) outcomes[i] = expansion_.program.outcome(choice, i);
  return outcomes;
}

Literal Track::any_way(const std::vector<std::vector<Literal>>& ways) {
  std::vector<Literal> terms;
  for (std::vector<Literal> way : ways) {
    if (std::ranges::count(way, never) > 0) continue;
    std::erase(way, always);
    if (way.empty()) return always;
    terms.append_range(way);
    terms.push_back(never);
  }
  return gates_.any_conjunction(terms);
}

Heat Track::run(std::span<const Runner> runners, Totals start, std::string_view name) {
  Heat heat{.wins = std::vector<Literal>(runners.size(), never), .totals = std::move(start)};
  std::vector<std::size_t> order;
  std::vector<Runner> certain;
  // Those that are certain to run need no running total: one many-valued choice picks their best.
  const bool is_first = heat.totals == Totals{{0, always}};
  for (std::size_t i = 0; i < runners.size(); ++i) {
    if (is_first && runners[i].runs == always) certain.push_back(runners[i]);
    if (!(is_first && runners[i].runs == always) && runners[i].runs != never) order.push_back(i);
  }
  std::vector<Literal> best_of_certain;
  if (!certain.empty()) {
    best_of_certain = draw(certain, 0, std::string(name));
    Value total = 0;
    for (const Runner& runner : certain) total = reals_.add(total, runner.weight);
    heat.totals = {{total, always}};
  }

  std::vector<Literal> leads;
  for (const std::size_t i : order) {
    const Runner& runner = runners[i];
    std::map<Value, std::vector<std::vector<Literal>>> next;
    const Totals before = std::exchange(heat.totals, {});
    for (const auto& [total, reached] : before) {
      budget_.poll();
      next[total].push_back({reached, ~runner.runs});
      next[reals_.add(total, runner.weight)].push_back({reached, runner.runs});
    }
    for (const auto& [total, ways] : next)
      if (const Literal reached = any_way(ways); reached != never) heat.totals[total] = reached;
    // The lead reads the new totals, not the old. Otherwise the compiler would weigh it together with the new totals,
    // find that they do not all exclude each other, and give up on making them one variable.
    std::vector<std::vector<Literal>> leading;
    for (const auto& [total, reached] : before) {
      const Literal takes_lead = draw({&runner, 1}, total, formatted("{} against {}", name, reals_.spell(total)))[0];
      leading.push_back({heat.totals.at(reals_.add(total, runner.weight)), runner.runs, takes_lead});
    }
    leads.push_back(any_way(leading));
  }
  for (std::size_t k = order.size(); k-- > 0;) {
    heat.wins[order[k]] = gates_.all_of({leads[k], heat.unbeaten});
    heat.unbeaten = gates_.all_of({~leads[k], heat.unbeaten});
  }
  const Literal certain_ones_win = certain.empty() ? never : std::exchange(heat.unbeaten, never);
  for (std::size_t i = 0, next = 0; i < runners.size(); ++i)
    if (is_first && runners[i].runs == always)
      heat.wins[i] = gates_.all_of({best_of_certain[next++], certain_ones_win});
  return heat;
}

Literal Track::beats(const Totals& challengers, const Totals& holders, Row pick) {
  std::vector<std::vector<Literal>> ways;
  for (const auto& [challenge, challenging] : challengers)
    for (const auto& [hold, holding] : holders) {
      budget_.poll();
      if (challenge == 0) continue;
      const Runner field{pick, challenge, always};
      ways.push_back({challenging, holding,
                      draw({&field, 1}, hold,
                           formatted("newcomers {} against {}", reals_.spell(challenge), reals_.spell(hold)))[0]});
    }
  return any_way(ways);
}

}  // namespace propter::foc
