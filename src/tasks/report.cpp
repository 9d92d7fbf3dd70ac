#include "propter/report.hpp"

#include "base/files.hpp"
#include "report/dot.hpp"
#include "report/sections.hpp"
#include "tasks/lazy_sampling.hpp"

namespace propter {
namespace {

report::Graph graph_of(tasks::Call& call, const Question& question, std::size_t max_steps) {
  const ground::Grounding grounding =
      tasks::ground_structure(call, question, {.keep_all = true, .max_steps = max_steps});
  const tasks::Problem problem = tasks::pose(grounding, question.construction, call.budget);
  call.budget.enter("drawing");
  return report::causal_graph(grounding, problem.worlds, call.budget);
}

}  // namespace

void Report::add(const std::vector<Answer>& answers) { sections_ += report::describe(answers).markup; }
void Report::add(const Sensitivity& sensitivity) { sections_ += report::describe(sensitivity).markup; }
void Report::add(const Attribution& attribution) { sections_ += report::describe(attribution).markup; }
void Report::add(const Calibration& calibration) { sections_ += report::describe(calibration).markup; }
void Report::add(const Effects& effects) { sections_ += report::describe(effects).markup; }

void Report::add_graph(const Program& program, const Question& question, const Limits& limits) {
  Limits uncounted = limits;
  uncounted.statistics = nullptr;
  sections_ += tasks::run(program, uncounted, [&](tasks::Call& call) {
                 try {
                   return report::describe(graph_of(call, question, tasks::patience_in_steps));
                 } catch (const Diagnostic& obstacle) {
                   // Sampling answers questions that have no finite ground program.
                   return report::section("Causal graph", report::remark("Not drawn: " + obstacle.message));
                 }
               }).markup;
}

std::string Report::html() const { return report::page(title_, {sections_}); }

void Report::save(const std::string& path) const { write_file(path, html()); }

std::string graph_dot(const Program& program, const Question& question, const Limits& limits) {
  return tasks::run(program, limits, [&](tasks::Call& call) { return report::to_dot(graph_of(call, question, 0)); });
}

}  // namespace propter
