#include "ground/choice_names.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include "base/format.hpp"

namespace propter::ground {

std::vector<std::string> choice_names(const Program& program) {
  std::vector<std::string> names(program.weights.items().size());
  const auto each_head = [&](auto visit) {
    for (const ChoiceId id : program.choices.ids()) {
      const Choice& choice = program.choices[id];
      if (choice.kind == ChoiceKind::setting) continue;
      for (std::uint32_t head = 0; head < program.outcome_count(id) - (choice.has_rest ? 1 : 0); ++head)
        visit(choice.label, head, names[program.weights.offset(id) + head]);
    }
  };
  boost::unordered_flat_map<std::string, std::size_t> uses;
  each_head([&](Label label, std::uint32_t head, std::string& name) {
    name = program.names->outcome(label, head);
    ++uses[name];
  });
  each_head([&](Label label, std::uint32_t /*head*/, std::string& name) {
    if (uses[name] == 1) return;
    name += program.names->instance(label);
    // Two clauses can share a line.
    if (const std::size_t repeat = ++uses[name]; repeat > 1) name += formatted("#{}", repeat);
  });
  return names;
}

}  // namespace propter::ground
