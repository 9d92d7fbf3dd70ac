// Loads a text and grounds its questions. Any bytes are either refused or give a program whose names can be spelt.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "ground/choice_names.hpp"
#include "problog/listing.hpp"
#include "problog/problog.hpp"
#include "problog/sampler.hpp"

namespace propter::fuzz {

/// After the text may come a form feed and then options, one per form feed: `q`, `e`, `i` or `x` (examples), and its
/// text.
inline void ground_text(const std::string& name, std::string_view input) {
  // These would read whatever files the bytes name.
  for (const std::string_view word : {"consult", "_load", "/dev", "/proc", "../"})
    if (input.contains(word)) return;
  Sources sources;
  Budget budget({.timeout_seconds = 0.2, .max_memory_bytes = std::size_t{1500} << 20U});
  problog::Environment environment;
  environment.infer = [](const ground::Grounding& inner) { return std::vector(inner.question.queries.size(), 0.5); };
  try {
    with_places(sources, [&] {
      const Span text = sources.add(name, std::string(input.substr(0, input.find('\f'))));
      ground::Request request{.keep_all = input.size() % 4 == 0, .max_steps = 2000};
      std::vector<Span> examples;
      for (std::size_t at = input.find('\f'); at < input.size() - 1; at = input.find('\f', at + 1)) {
        const char kind = input[at + 1];
        (kind == 'q'   ? request.queries
         : kind == 'e' ? request.evidence
         : kind == 'i' ? request.interventions
                       : examples)
            .push_back(sources.add("option", std::string(input.substr(at + 2, input.find('\f', at + 2) - at - 2))));
      }
      const auto program = problog::load(sources, {&text, 1}, environment, budget);
      static_cast<void>(problog::materialize(*program, sources, {}, budget));
      if (!examples.empty())
        static_cast<void>(problog::ground_examples(program, sources, examples, environment, budget));
      if (problog::needs_sampler(*program))
        static_cast<void>(problog::Sampler(program, sources, request, {}, environment, budget, 1).draw(true));
      const auto grounding =
          problog::ground(program, sources, request, {.learning = true, .decisions = true}, environment, budget);
      static_cast<void>(ground::choice_names(grounding.program));
      for (const ground::AtomId atom : grounding.program.atoms.ids()) static_cast<void>(grounding.program.name(atom));
    });
  } catch (const Error& error) {
    static_cast<void>(error.render());
  }
}

}  // namespace propter::fuzz
