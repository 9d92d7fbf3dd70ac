// Grounds the parts of a question, and gives each its name and its ground literal.
#pragma once

#include <span>
#include <vector>

#include "problog/question/emitter.hpp"
#include "problog/question/question.hpp"

namespace propter::problog {

class Asker {
 public:
  Asker(Engine& engine, Emitter& emitter) : engine_(engine), emitter_(emitter) {}

  /// Appends each instance that has a proof, or the literal itself if none has. `terms` gets the instances' atoms.
  void ask(const Asked& asked, std::vector<ground::NamedLiteral>& literals, std::vector<Term>* terms = nullptr);
  /// The same for many, with one entry per name.
  std::vector<ground::NamedLiteral> ask_queries(std::span<const Asked> queries);
  ground::Variable observable(const Setting& setting);
  /// Grounds the setting's own atoms. Call it for every setting before the first call of `forced`.
  void reach(const Setting& setting);
  /// Call it last, since the atoms that a value turns off are those that the rest of the question has reached.
  ground::Variable forced(const Setting& setting);

 private:
  [[nodiscard]] std::string text(Term term) const;
  ground::Variable variable_for(const Setting& setting);
  const Table& values_of(const Setting& setting);

  Engine& engine_;
  Emitter& emitter_;
};

}  // namespace propter::problog
