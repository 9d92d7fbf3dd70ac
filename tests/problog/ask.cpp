#include "problog/ask.hpp"

#include <algorithm>
#include <sstream>

#include "base/format.hpp"
#include "ground/well_founded.hpp"

namespace propter::problog::testing {
namespace {

ground::Program with_interventions(const ground::Grounding& grounding) {
  ground::Program forced = grounding.program;
  forced.rules.clear();
  forced.bodies = {};
  std::map<ground::AtomId, bool> values;
  for (const ground::Variable& variable : grounding.question.interventions)
    for (const ground::Literal literal : variable.values.front().literals) values[literal.atom()] = literal.positive();
  for (const auto& [atom, value] : values)
    if (value) forced.add_rule(atom, {});
  for (const ground::RuleId rule : grounding.program.rules.ids())
    if (!values.contains(grounding.program.rules[rule].head))
      forced.add_rule(grounding.program.rules[rule].head, grounding.program.bodies[rule]);
  return forced;
}

}  // namespace

Loaded::Loaded(std::string_view text, std::string name, Limits limits) : budget(std::move(limits)) {
  environment.arguments = {"first", "2"};
  environment.write = [this](std::string_view part) { written += part; };
  environment.infer = enumerate;
  const Span span = sources.add(std::move(name), std::string(text));
  program = with_places(sources, [&] { return load(sources, {&span, 1}, environment, budget); });
}

ground::Request Loaded::request(std::string_view options) {
  ground::Request result;
  const std::map<std::string, std::vector<Span>*> lists{{"-q", &result.queries},
                                                        {"-e", &result.evidence},
                                                        {"-i", &result.interventions},
                                                        {"--after", &result.after},
                                                        {"--observable", &result.observable},
                                                        {"--forcible", &result.forcible}};
  std::istringstream words{std::string(options)};
  for (std::string option, value; words >> option;) {
    if (option == "--keep-all")
      result.keep_all = true;
    else if (option == "--max-steps")
      words >> result.max_steps;
    else if (words >> value)
      lists.at(option)->push_back(sources.add(option, value));
  }
  return result;
}

ground::Grounding Loaded::ground(std::string_view options, const Options& settings) {
  const ground::Request asked = request(options);
  return with_places(sources, [&] { return problog::ground(program, sources, asked, settings, environment, budget); });
}

std::vector<double> enumerate(const ground::Grounding& grounding) {
  const ground::Program& program = grounding.program;
  const ground::Question& question = grounding.question;
  const ground::Program forced = with_interventions(grounding);
  ground::WellFounded actual(program);
  ground::WellFounded imagined(forced);
  Budget budget;
  IdVector<ground::ChoiceId, std::uint32_t> outcomes(program.choices.size(), 0);
  const ground::World world = [&](ground::AtomId atom) {
    return outcomes[program.choice_of(atom)] == program.outcome_index(atom) ? ground::Truth::yes : ground::Truth::no;
  };
  std::vector<double> sums(question.queries.size(), 0);
  double total = 0;
  for (bool more = true; more;) {
    double weight = 1;
    for (const ground::ChoiceId choice : program.choices.ids()) weight *= program.weights[choice][outcomes[choice]];
    const auto fits = [](const ground::WellFoundedModel& model, const auto& conditions) {
      return std::ranges::all_of(conditions, [&](const auto& each) { return model.holds(each.literal); });
    };
    if (weight > 0 && fits(actual.evaluate(world, budget), question.evidence)) {
      const ground::WellFoundedModel& model = imagined.evaluate(world, budget);
      if (!fits(model, question.after)) weight = 0;
      total += weight;
      for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += model.holds(question.queries[i].literal) ? weight : 0;
    }
    more = false;
    for (const ground::ChoiceId choice : program.choices.ids()) {
      more = ++outcomes[choice] < program.outcome_count(choice);
      if (more) break;
      outcomes[choice] = 0;
    }
  }
  for (double& sum : sums) sum /= total;
  return sums;
}

std::string answers(std::string_view text, std::string_view options, std::string name) {
  const ground::Grounding grounding = Loaded(text, std::move(name)).ground(options);
  std::map<std::string, double> sorted;
  for (std::size_t i = 0; const double probability : enumerate(grounding))
    sorted[grounding.question.queries[i++].name] = probability;
  std::string result;
  for (const auto& [atom, probability] : sorted)
    result += formatted("{}{}:{:.6g}", result.empty() ? "" : " ", atom, probability);
  return result;
}

std::string failure(std::string_view text, std::string_view options, std::string name, Limits limits) {
  try {
    Loaded(text, std::move(name), std::move(limits)).ground(options);
  } catch (const Error& error) {
    return formatted("{} {}:{} {} | {}", error.kind, error.place ? error.place->line : 0,
                     error.place ? error.place->column : 0, error.what(), error.help);
  }
  return "no error";
}

}  // namespace propter::problog::testing
