#include "tasks/foc_program.hpp"

#include "foc/chance.hpp"
#include "foc/read.hpp"
#include "foc/transform/forms.hpp"
#include "search/search.hpp"

namespace propter::tasks {

const FocProgram& FocProgram::of(const Call& call, const char* question) {
  call.require(Language::foc, question);
  return static_cast<const FocProgram&>(call.program);
}

ground::Grounding FocProgram::ground(const Sources& with_request, const ground::Request& request, const Scope& scope,
                                     Budget& budget) const {
  const auto is_satisfiable = [&](const ground::Program& program) {
    return search::find_model(program, budget).has_value();
  };
  return foc::ground(theory, with_request, request, {scope.file_queries, is_satisfiable}, budget);
}

std::vector<std::string> FocProgram::networks() const { return foc::list_networks(*theory); }

std::shared_ptr<Program::Data> load_foc(Sources& sources, std::span<const Span> texts, const LoadOptions& options,
                                        Budget& budget) {
  std::vector<foc::DataFile> files;
  files.reserve(options.data.size());
  for (const auto& [name, path] : options.data) files.push_back({name, path});
  auto theory = std::make_shared<const foc::Theory>(foc::read_theory(sources, texts, budget, files));
  const foc::Classification kind = foc::classify(*theory);
  budget.count("creation-free", kind.creation_free ? 1 : 0);
  budget.count("deterministic", kind.deterministic ? 1 : 0);
  budget.count("in NestNF", kind.nesting_normal_form ? 1 : 0);
  budget.count("in DefF", kind.definition_form ? 1 : 0);
  return std::make_shared<FocProgram>(std::move(theory));
}

}  // namespace propter::tasks
