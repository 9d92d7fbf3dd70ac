#include <utility>

#include "search/search.hpp"
#include "tasks/foc/structure.hpp"

namespace propter {

std::optional<Structure> propagate(const Program& program, const std::vector<std::string>& show, const Limits& limits) {
  return tasks::run(program, limits, [&](tasks::Call& call) -> std::optional<Structure> {
    const std::shared_ptr<const foc::Theory>& theory = tasks::FocProgram::of(call, "propagate").theory;
    foc::check_shown_names(*theory, show);
    const auto view = std::make_shared<const foc::View>(tasks::ground_for_search(theory, {}, call.budget), show);
    const ground::Program& ground = view->expansion->program;
    const auto literals = search::consequences(ground, view->atoms(), call.budget);
    if (!literals) return std::nullopt;
    IdVector<ground::AtomId, ground::Truth> truth(ground.atoms.size(), ground::Truth::undefined);
    truth[ground::never.atom()] = ground::Truth::no;
    for (const ground::Literal literal : *literals)
      truth[literal.atom()] = literal.positive() ? ground::Truth::yes : ground::Truth::no;
    return Structure(
        std::make_shared<const Structure::Data>(Structure::Data{.view = view, .consequences = std::move(truth)}));
  });
}

}  // namespace propter
