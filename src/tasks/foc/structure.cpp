#include "tasks/foc/structure.hpp"

#include <algorithm>

#include "base/check.hpp"
#include "foc/models/print.hpp"
#include "search/search.hpp"

namespace propter {

void Structure::write(Notation notation, const std::function<void(std::string_view)>& sink) const {
  const foc::Notation style = notation == Notation::json ? foc::Notation::json : foc::Notation::text;
  if (data_->consequences.empty()) return foc::print_model(*data_->view, data_->model, style, sink);
  foc::print_consequences(*data_->view, data_->consequences, style, sink);
}

std::string Structure::text() const {
  std::string whole;
  write(Notation::text, [&](std::string_view piece) { whole += piece; });
  return whole;
}

std::string Structure::json() const {
  std::string whole;
  write(Notation::json, [&](std::string_view piece) { whole += piece; });
  return whole;
}

const std::vector<Causation>& Structure::trace() const { return data_->trace; }

std::shared_ptr<foc::Expansion> tasks::ground_for_search(const std::shared_ptr<const foc::Theory>& theory,
                                                         const foc::Reading& reading, Budget& budget) {
  std::shared_ptr<foc::Expansion> expansion = foc::expand(theory, reading, budget);
  const ground::Program& program = expansion->program;
  budget.count("ground atoms", static_cast<double>(program.atoms.size() - 1));
  budget.count("ground rules", static_cast<double>(program.rules.size()));
  budget.count("ground choices", static_cast<double>(program.choices.size()));
  budget.count("ground constraints", static_cast<double>(program.constraints.size()));
  budget.enter("searching");
  return expansion;
}

std::vector<foc::Premise> tasks::find_conflict(const foc::Expansion& expansion, Budget& budget) {
  std::vector<ground::Literal> assumptions;
  assumptions.reserve(expansion.premises.size());
  for (const foc::Premise& premise : expansion.premises) assumptions.push_back(premise.literal);
  const auto positions = search::minimal_conflict(expansion.program, assumptions, budget);
  PROPTER_CHECK(positions.has_value());
  std::vector<foc::Premise> conflict;
  for (const std::size_t position : positions.value_or(std::vector<std::size_t>{}))
    conflict.push_back(expansion.premises[position]);
  std::ranges::stable_sort(conflict, {}, &foc::Premise::kind);
  return conflict;
}

}  // namespace propter
