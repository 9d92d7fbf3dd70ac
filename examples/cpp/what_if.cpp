// She was treated and recovered. Would she have recovered untreated? Asked once, and then for three patients.
#include <cstdio>
#include <propter/model.hpp>
#include <vector>

int main() try {
  const auto program = propter::Program::parse(R"(
    0.5::treated.  0.4::responds.  0.2::hardy.
    recovers :- treated, responds.
    recovers :- hardy.
  )");
  const propter::Question question{
      .queries = {"recovers"}, .evidence = {"treated", "recovers"}, .interventions = {"treated=false"}};
  const std::vector<propter::Answer> once = propter::prob(program, question);
  std::printf("%.6f\n", once[0].probabilities[0].second);

  const auto model = propter::Model::compile(program, question);
  const std::vector<std::string> given{"responds"};
  const std::vector<std::uint32_t> columns{*model.find_choices(given)[0]};
  const std::vector<double> responds{0.0, 0.4, 1.0};
  std::vector<double> answers(responds.size());
  model.evaluate({.count = responds.size(), .probabilities = responds, .columns = columns}, answers);
  for (const double answer : answers) std::printf("%.6f\n", answer);

  static_cast<void>(propter::prob(program, {.queries = {"recovers"}, .evidence = {"hardy", "recovers=false"}}));
} catch (const propter::Error& error) {
  std::printf("%s\n", error.kind.c_str());
}
