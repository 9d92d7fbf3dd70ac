// Model expansion and the unbounded query, which is expansion on an open domain with one more sentence.
#include <algorithm>
#include <sstream>
#include <utility>

#include "base/format.hpp"
#include "foc/creation_limit.hpp"
#include "foc/instantiate/gates.hpp"
#include "foc/models/shapes.hpp"
#include "foc/models/trace.hpp"
#include "foc/read.hpp"
#include "search/search.hpp"
#include "tasks/foc/structure.hpp"

namespace propter {
namespace {

constexpr std::size_t no_limit = ~std::size_t{0};

std::string on_one_line(std::string_view text) {
  std::string line;
  std::istringstream words{std::string(text)};
  for (std::string word; words >> word;) line += (line.empty() ? "" : " ") + word;
  return line;
}

class Expander {
 public:
  Expander(tasks::Call& call, const char* question, const ExpandOptions& options)
      : call_(call), budget_(call.budget), options_(options), theory_(tasks::FocProgram::of(call, question).theory) {
    foc::check_shown_names(*theory_, options.show);
    reading_ = {.break_symmetry = options.limit == 1, .keep_all = options.trace};
    if (options.minimize && options.maximize)
      throw Error(Failure::usage, "UsageError", "a term is either minimized or maximized");
    if (options.minimize) reading_.objective = read("--minimize", *options.minimize, foc::read_number_term);
    if (options.maximize) reading_.objective = read("--maximize", *options.maximize, foc::read_number_term);
  }

  void require(const std::string& goal) {
    const bool is_bare = std::ranges::count(theory_->symbols, goal, &foc::Symbol::name) > 0;
    reading_.goal = read("--query", is_bare ? goal + "()" : goal, foc::read_formula);
  }

  ExpandResult on_fixed_domain() {
    const std::shared_ptr<foc::Expansion> expansion = tasks::ground_for_search(theory_, reading_, budget_);
    if (!find_models(expansion)) explain();
    return std::move(result_);
  }

  ExpandResult on_open_domain() {
    const std::size_t most = options_.max_new.value_or(no_limit);
    reading_.open_domain = true;
    // A first model may well be shallow. All of them, or the best, need the full depth.
    reading_.creation_depth = options_.limit == 1 && !reading_.objective ? std::min<std::size_t>(most, 1) : most;
    while (true) {
      const std::shared_ptr<foc::Expansion> expansion = tasks::ground_for_search(theory_, reading_, budget_);
      const bool overflows = foc::count_fresh(*expansion) >= foc::max_fresh_elements && !expansion->cut_off.empty();
      if (overflows && (options_.limit != 1 || reading_.objective))
        throw Error(Failure::limit, "CreationLimit",
                    formatted("--new {} allows over {} different elements", most, foc::max_fresh_elements),
                    std::nullopt, "use a smaller --new");
      std::optional<ground::Program> unbounded;
      if (foc::count_fresh(*expansion) > most) {
        unbounded = expansion->program;
        foc::bound_creation(*expansion, most, expansion->program);
      }
      if (find_models(expansion)) break;
      const bool stops = expansion->cut_off.empty() || creation_provably_stops();
      if (stops && (!unbounded || !search::find_model(*unbounded, budget_))) {
        explain();
        break;
      }
      if (stops || reading_.creation_depth == most || overflows ||
          (most == no_limit && foc::is_past_default_limits(*expansion))) {
        result_ = {.verdict = Verdict::unknown};
        break;
      }
      foc::deepen(reading_, *expansion, most);
    }
    return std::move(result_);
  }

 private:
  template <class Read>
  foc::Expression read(const char* option, const std::string& text, Read reader) {
    const auto extended = std::make_shared<foc::Theory>(*theory_);
    theory_ = extended;
    return reader(*extended, call_.sources, call_.sources.add(option, text));
  }

  bool creation_provably_stops() {
    const std::optional<ground::Program> overrun = foc::cut_off_search(theory_, reading_, budget_);
    budget_.enter("searching");
    return overrun && !search::find_model(*overrun, budget_);
  }

  /// Returns whether there is one.
  bool find_models(const std::shared_ptr<foc::Expansion>& expansion) {
    result_.exhausted = true;
    if (expansion->conflict) return false;
    std::optional<search::Model> first;
    if (reading_.objective) first = optimise(*expansion);
    if (!reading_.objective && options_.limit == 1) first = search::find_model(expansion->program, budget_);
    if (!first && (reading_.objective || options_.limit == 1)) return false;

    const auto view = std::make_shared<const foc::View>(expansion, options_.show);
    if (options_.limit == 1 && first) {
      deliver(view, std::move(first->values));
      const bool may_hide_models = reading_.open_domain ? !expansion->cut_off.empty()
                                                        : std::ranges::count(foc::created_types(*theory_), true) > 0;
      result_.exhausted = !may_hide_models && view->atoms().empty();
      return true;
    }
    foc::Shapes shapes(*view, budget_);
    const bool renames = foc::count_fresh(*expansion) > 1;
    result_.exhausted = search::enumerate(
        expansion->program, view->atoms(),
        [&](const search::Model& model) {
          if (!renames || shapes.is_new(model.values)) deliver(view, model.values);
          return options_.limit == 0 || result_.count < options_.limit;
        },
        budget_);
    return result_.count > 0;
  }

  /// Leaves the program with the best models alone.
  std::optional<search::Model> optimise(foc::Expansion& expansion) {
    const std::int64_t sign = options_.maximize ? -1 : 1;
    std::vector<ground::Addend> costs = expansion.objective.addends;
    for (ground::Addend& cost : costs) cost.weight *= sign;
    const auto spell = [&](std::int64_t cost) {
      foc::Reals& reals = expansion.universe.reals;
      const foc::Value scaled = expansion.objective.offset + sign * cost;
      if (expansion.objective.scale == 1) return std::to_string(scaled);
      return reals.spell(
          reals.divide(reals.from_integer(scaled), reals.from_integer(expansion.objective.scale)).value_or(0));
    };
    search::Bounds reached;
    std::optional<search::Optimum> best;
    try {
      best = search::minimise(expansion.program, costs, budget_, {}, &reached);
    } catch (Error& error) {
      if (!reached.upper) throw;
      error.notes.push_back({formatted("the best model so far has the value {}, and none is better than {}",
                                       spell(*reached.upper), spell(reached.lower)),
                             {}});
      error.help = "to see such a model, state that value in a sentence, and ask without the term";
      throw;
    }
    if (!best) return std::nullopt;
    result_.optimum = spell(best->cost);
    foc::Gates gates(expansion.program);
    if (options_.limit != 1) gates.require({~gates.at_least(costs, best->cost + 1)}, {});
    return std::move(best->model);
  }

  void deliver(const std::shared_ptr<const foc::View>& view, foc::Assignment model) {
    const auto data = std::make_shared<Structure::Data>(Structure::Data{view, std::move(model)});
    if (options_.trace)
      for (foc::Causation& step : foc::trace(*view, data->model, budget_))
        data->trace.push_back({std::move(step.atom), call_.sources.place(step.law), std::move(step.because)});
    result_.verdict = Verdict::sat;
    ++result_.count;
    if (options_.limit == 1) budget_.enter("printing");
    options_.on_model ? options_.on_model(Structure(data)) : void(result_.models.emplace_back(data));
  }

  void explain() {
    if (!options_.explain) return;
    reading_.blame = foc::Blame::everything;
    reading_.keep_all = reading_.break_symmetry = false;
    for (const foc::Premise& premise :
         tasks::find_conflict(*tasks::ground_for_search(theory_, reading_, budget_), budget_)) {
      constexpr const char* kinds[] = {"sentence", "law", "rule", "fact"};
      const bool is_fact = premise.kind == foc::PremiseKind::fact;
      result_.conflict.push_back({kinds[static_cast<int>(premise.kind)],
                                  is_fact ? premise.fact : on_one_line(call_.sources.text(premise.span)),
                                  call_.sources.place(premise.span)});
    }
  }

  tasks::Call& call_;
  Budget& budget_;
  const ExpandOptions& options_;
  std::shared_ptr<const foc::Theory> theory_;
  foc::Reading reading_;
  ExpandResult result_;
};

}  // namespace

ExpandResult expand(const Program& program, const ExpandOptions& options, const Limits& limits) {
  return tasks::run(program, limits, [&](tasks::Call& call) {
    Expander expander(call, "expand", options);
    return options.max_new ? expander.on_open_domain() : expander.on_fixed_domain();
  });
}

ExpandResult query(const Program& program, const std::string& formula, const QueryOptions& options,
                   const Limits& limits) {
  return tasks::run(program, limits, [&](tasks::Call& call) {
    const ExpandOptions one_model{.max_new = options.max_new, .show = options.show};
    Expander expander(call, "query", one_model);
    expander.require(formula);
    return expander.on_open_domain();
  });
}

}  // namespace propter
