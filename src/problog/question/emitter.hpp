// Copies what a question needs of the engine's derivations into a ground program.
#pragma once

#include <vector>

#include "problog/engine/engine.hpp"

namespace propter::problog {

/// Calls that found the same atom share it here: each has all of its rules, so the first one's are taken.
class Emitter {
 public:
  Emitter(Engine& engine, const Options& options, ground::Grounding& result)
      : engine_(engine), options_(options), result_(result) {}

  /// The ground literal for one of the engine's. The tables that it depends on must be complete.
  Literal literal(Literal of_engine);
  /// A new atom that holds if one of these ground literals does.
  ground::AtomId any_of(std::span<const Literal> literals);
  /// Adds the rules of all that has been asked for, and the names.
  void finish();

 private:
  ground::AtomId atom_for(NodeId node);
  void emit_choice(ChoiceId id);
  void emit_rules(NodeId node);
  void note_network(const Clause& clause, Term key, ChoiceId choice);

  Engine& engine_;
  const Options& options_;
  ground::Grounding& result_;
  IdVector<NodeId, ground::AtomId> atoms_;
  std::vector<NodeId> pending_;
  boost::unordered_flat_map<std::uint64_t, ground::AtomId> shared_;
  std::vector<ChoiceInstance> choices_;

  struct Body {
    std::uint32_t first, size;
    ClauseId clause;
  };
  std::vector<Body> bodies_;
  std::vector<Literal> literals_;
};

}  // namespace propter::problog
