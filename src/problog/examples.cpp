#include <algorithm>

#include "problog/problog.hpp"
#include "problog/program/clause_builder.hpp"
#include "problog/question/asker.hpp"

namespace propter::problog {
namespace {

/// A line that starts with dashes ends an example. What follows the dashes belongs to the next.
std::vector<Span> split_examples(std::string_view text, Span whole) {
  std::vector<Span> parts;
  std::size_t start = 0;
  const auto end_part = [&](std::size_t end) {
    parts.push_back({whole.begin + static_cast<std::uint32_t>(start), whole.begin + static_cast<std::uint32_t>(end)});
  };
  for (std::size_t at = text.find("---"); at != std::string_view::npos;) {
    const std::size_t end = std::min(text.find_first_not_of('-', at), text.size());
    const std::size_t before = at == 0 ? std::string_view::npos : text.find_last_not_of(" \t", at - 1);
    if (before == std::string_view::npos || text[before] == '\n' || text[before] == '\r') {
      end_part(at);
      start = end;
    }
    at = text.find("---", end);
  }
  end_part(text.size());
  return parts;
}

bool is_evidence(const Store& store, Term term) {
  return store.is(term, "evidence"_atom, 1) || store.is(term, "evidence"_atom, 2);
}

/// Nearly every example is a list of `evidence` facts. Any other is run as a program of its own.
std::vector<Asked> read_example(Engine& engine, Span text) {
  std::vector<Statement> statements;
  Reader reader(engine.store, engine.database().operators, engine.sources, text, engine.budget);
  while (const auto statement = reader.next()) statements.push_back(*statement);
  std::vector<Asked> observed;
  const auto observe = [&](Term fact, Span span) {
    if (const auto asked = observation(engine, fact, span)) observed.push_back(*asked);
  };
  if (std::ranges::all_of(statements, [&](const Statement& each) { return is_evidence(engine.store, each.term); })) {
    for (const Statement& each : statements) observe(each.term, each.span);
    return observed;
  }
  const auto database = std::make_shared<Database>();
  for (const Statement& each : statements)
    ClauseBuilder(engine.store, *database, engine.budget).add(each, ModuleId::user);
  Engine own(engine.shared_store, database, engine.sources, engine.environment, engine.budget);
  for (const std::uint32_t arity : {1, 2}) for_each_directive(own, "evidence"_atom, arity, observe);
  if (observed.empty())
    throw Diagnostic("GroundingError", "this example observes nothing", statements.front().span,
                     "write each observation as evidence(atom, true). or evidence(atom, false).");
  return observed;
}

}  // namespace

Examples ground_examples(const std::shared_ptr<const Program>& program, const Sources& sources,
                         std::span<const Span> texts, const Environment& environment, Budget& budget) {
  Engine engine(std::make_shared<Store>(program->store), program->database, sources, environment, budget);
  const Options options{.learning = true};
  Examples result;
  auto& queries = result.grounding.question.queries;
  Emitter emitter(engine, options, result.grounding);
  Asker asker(engine, emitter);
  boost::unordered_flat_map<Term, std::pair<std::size_t, std::size_t>> queries_of;
  for (const Span text : texts)
    for (const Span part : split_examples(sources.text(text), text)) {
      const std::vector<Asked> observed = read_example(engine, part);
      if (observed.empty()) continue;
      result.spans.push_back(
          {observed.front().span.begin, std::max(observed.front().span.end, observed.back().span.end)});
      std::vector<Observation>& observations = result.observations.emplace_back();
      for (const Asked& asked : observed) {
        const auto [entry, is_new] = queries_of.try_emplace(asked.atom, queries.size(), 0);
        if (is_new) {
          asker.ask({asked.atom, true, asked.span}, queries);
          entry->second.second = queries.size();
        }
        for (std::size_t i = entry->second.first; i < entry->second.second; ++i)
          observations.push_back({static_cast<std::uint32_t>(i), asked.positive});
      }
    }
  emitter.finish();
  return result;
}

}  // namespace propter::problog
