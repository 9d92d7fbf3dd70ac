#include "propter/ground.hpp"

#include <cctype>

#include "base/format.hpp"
#include "compile/prepare/thresholds.hpp"
#include "ground/print.hpp"
#include "ground/unroll.hpp"
#include "tasks/problem.hpp"

namespace propter {
namespace {

/// An answer inside a ProbLog program may hold variables. As the head of a clause it would stand for more atoms.
bool has_variable(std::string_view term) {
  char quote = 0;
  bool inside_word = false;
  for (std::size_t i = 0; i < term.size(); ++i) {
    const auto byte = static_cast<unsigned char>(term[i]);
    if (quote != 0) {
      if (byte == '\\') ++i;
      if (term[i] == quote) quote = 0;
      continue;
    }
    if (byte == '\'' || byte == '"') quote = term[i];
    if (!inside_word && (std::isupper(byte) != 0 || byte == '_')) return true;
    inside_word = std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80;
  }
  return false;
}

/// ProbLog cannot read `rain()` or `holds(Ann)`, so an FO(C) atom becomes one quoted name.
std::string quoted_atom(std::string_view atom) {
  std::string text = "'";
  for (const char character : atom) text += character == '\'' ? std::string("\\'") : std::string(1, character);
  return text + "'";
}

std::string spell_in_its_world(const causal::Counterfactual& worlds, ground::AtomId atom, Language language) {
  const ground::Atom& about = worlds.program.atoms[atom];
  if (about.label == none<ground::Label> || about.kind == ground::AtomKind::outcome) return {};
  std::string name = worlds.program.name(atom);
  if (language == Language::foc) name = quoted_atom(name);
  if (has_variable(name)) return {};
  if (worlds.origins[atom].forced) return formatted("forced({})", name);
  return worlds.origins[atom].world == causal::World::actual ? formatted("actual({})", name) : name;
}

}  // namespace

std::string ground_program(const Program& program, const Question& question, const GroundOptions& options,
                           const Limits& limits) {
  return tasks::run(program, limits, [&](tasks::Call& call) {
    tasks::Problem problem = tasks::pose_single(call, question, "a printed program", {.keep_all = options.keep_all});
    causal::Counterfactual& worlds = problem.worlds;
    call.budget.enter("printing");
    const bool as_cnf = options.format == GroundOptions::Format::cnf;
    if (!worlds.program.thresholds.empty()) {
      std::vector<ground::AtomId> thresholds;
      for (const ground::Threshold& threshold : worlds.program.thresholds) thresholds.push_back(threshold.atom);
      worlds.program = compile::without_thresholds(worlds.program, thresholds, call.budget);
    }
    if (as_cnf || options.break_cycles) ground::break_cycles(worlds.program, call.budget);
    if (program.language() == Language::foc)
      for (ground::NamedLiteral& query : worlds.queries) query.name = quoted_atom(query.name);
    std::erase_if(worlds.conditions, [](const ground::NamedLiteral& seen) { return seen.literal == ground::always; });

    const ground::Printable printable{worlds.program, worlds.queries, worlds.conditions, [&](ground::AtomId atom) {
                                        return spell_in_its_world(worlds, atom, program.language());
                                      }};
    return as_cnf ? ground::print_cnf(printable, call.budget) : ground::print_problog(printable, call.budget);
  });
}

}  // namespace propter
