// Runs one job of __main__.py through the C++ library, and prints its CPU seconds.
#include <cstdio>
#include <ctime>
#include <functional>
#include <map>
#include <propter/batch.hpp>
#include <propter/calibration.hpp>
#include <propter/dt.hpp>
#include <propter/estimate.hpp>
#include <propter/explain.hpp>
#include <propter/ground.hpp>
#include <propter/lfi.hpp>
#include <propter/materialize.hpp>
#include <propter/mpe.hpp>
#include <propter/sample.hpp>
#include <propter/sensitivity.hpp>
#include <propter/structures.hpp>
#include <propter/transform.hpp>
#include <propter/why.hpp>

int main(int count, char** arguments) try {
  using namespace propter;
  const auto problog = [] { return Program::load({"input.pl"}); };
  const auto theory = [] { return Program::load({"input.foc"}); };
  const auto with_table = [] {
    Question question;
    question.networks.bindings["net"].network = table_network("rows.csv");
    return question;
  };
  const Question lottery{.queries = {"wins(7)"}, .evidence = {"wins(7)", "~plays(1)"}, .interventions = {"plays(1)"}};
  const Design design{.treatment = "treated", .outcome = "outcome", .covariates = {"a", "b", "c", "d", "e"}};
  const std::map<std::string, std::function<void()>> jobs{
      {"prob", [&] { return prob(problog()); }},
      {"facts", [&] { return prob(problog()); }},
      {"lottery", [&] { return prob(theory(), lottery); }},
      {"samples", [&] { return prob_by_sampling(problog(), {}, {}); }},
      {"sensitivity", [&] { return sensitivity(problog()); }},
      {"why", [&] { return why(problog(), {}); }},
      {"compile", [&] { Model::compile(problog(), {}).save("out"); }},
      {"batch", [&] { return answer_batch(problog(), {}, "rows.csv", [](std::string_view) {}); }},
      {"materialize", [&] { return materialize(problog(), with_table()); }},
      {"mpe", [&] { return mpe(problog()); }},
      {"map", [&] { return map(problog()); }},
      {"dt", [&] { return dt(problog()); }},
      {"lfi", [&] { return lfi(problog(), {.paths = {"examples.pl"}}); }},
      {"sample", [&] { sample_worlds(problog(), {}, {.samples = 1000}, false, [](const Sample&) {}); }},
      {"ground", [&] { return ground_program(problog()); }},
      {"explain", [&] { return explain(problog()); }},
      {"calibration", [&] { return calibration("rows.csv", "label"); }},
      {"estimate", [&] { return estimate("rows.csv", design); }},
      {"check", [&] { return check(theory()); }},
      {"expand", [&] { return expand(theory()); }},
      {"propagate", [&] { return propagate(theory()); }},
      {"query", [&] { return query(theory(), "lit(5)"); }},
      {"transform", [&] { return transform(theory(), NormalForm::foid); }},
  };
  const std::clock_t start = std::clock();
  jobs.at(count == 2 ? arguments[1] : "")();
  std::printf("%f\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
