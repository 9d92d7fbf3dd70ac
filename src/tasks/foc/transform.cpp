#include "propter/transform.hpp"

#include <utility>

#include "base/format.hpp"
#include "foc/transform/forms.hpp"
#include "foc/transform/theory_text.hpp"
#include "tasks/foc_program.hpp"

namespace propter {
namespace {

/// IDP-Z3 does nothing without one, and Propter skips it.
constexpr const char* idp_main = "procedure main() {\n    pretty_print(model_expand(T, S))\n}\n";

foc::Theory theory_to_transform(tasks::Call& call) {
  const foc::Theory& theory = *tasks::FocProgram::of(call, "transform").theory;
  call.budget.enter("transforming");
  return theory;
}

std::pair<std::size_t, std::size_t> line_and_column(const Sources& sources, std::uint32_t offset) {
  const Place place = sources.place({offset, offset}).value_or(Place{});
  return {place.line, place.column};
}

}  // namespace

std::string transform(const Program& program, NormalForm form, const Limits& limits) {
  return tasks::run(program, limits, [&](tasks::Call& call) {
    foc::Theory theory = theory_to_transform(call);
    if (form == NormalForm::nestnf) foc::to_nesting_normal_form(theory, call.budget);
    if (form == NormalForm::deff) foc::to_definition_form(theory, call.budget);
    if (form == NormalForm::foid) foc::to_inductive_definition(theory, call.budget);
    return foc::theory_text(theory, call.budget) + (form == NormalForm::foid ? idp_main : "");
  });
}

std::string unnest(const Program& program, std::size_t line, std::size_t column, const Limits& limits) {
  return tasks::run(program, limits, [&](tasks::Call& call) {
    foc::Theory theory = theory_to_transform(call);
    const auto holds_the_place = [&](Span span) {
      call.budget.poll();
      // An effect's brackets count as a part of it.
      while (call.sources.text({span.begin - 1, span.begin}) == "(") --span.begin;
      while (call.sources.text({span.end, span.end + 1}) == ")") ++span.end;
      const std::pair place{line, column};
      return line_and_column(call.sources, span.begin) <= place && place < line_and_column(call.sources, span.end);
    };
    if (!foc::unnest(theory, holds_the_place))
      throw Diagnostic("NoEffectThere", formatted("there is no causal effect at line {}, column {}", line, column), {},
                       "point at a part of an entry of a causal { } block");
    return foc::theory_text(theory, call.budget);
  });
}

}  // namespace propter
