// The questions about the models of an FO(C) theory: check, expand, propagate and query.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "propter/program.hpp"

namespace propter {

/// A step of a model's trace.
struct Causation {
  std::string atom;
  std::optional<Place> law;          ///< the law or the rule that caused it
  std::vector<std::string> because;  ///< atoms that held, and absences as `~p(a)`
};

/// A model, or what all models share. Immutable and cheap to copy; it keeps its theory alive.
class Structure {
 public:
  enum class Notation : std::uint8_t {
    text,  ///< a `structure` block, which the reader takes back
    json,
  };

  /// Hands on the output in pieces, so that a large structure is never held as text.
  void write(Notation notation, const std::function<void(std::string_view)>& sink) const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string json() const;
  /// Each atom after its causes. Empty unless `ExpandOptions::trace` is set.
  [[nodiscard]] const std::vector<Causation>& trace() const;

  struct Data;
  explicit Structure(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

 private:
  std::shared_ptr<const Data> data_;
};

/// One of the things that rule out a model.
struct Culprit {
  std::string kind;  ///< `sentence`, `law`, `rule` or `fact`
  std::string text;
  std::optional<Place> place;
};

struct CheckResult {
  bool is_model = false;
  std::string reason;  ///< why not
  std::optional<Place> place;
};

/// Is the structure a model? Every symbol must be given in full.
[[nodiscard]] CheckResult check(const Program& program, const Limits& limits = {});

/// `unknown` arises on an open domain: there is no model within the limit on created elements, but may be one beyond.
enum class Verdict : std::uint8_t { sat, unsat, unknown };

struct ExpandOptions {
  std::size_t limit = 1;  ///< how many models; 0 is all
  /// Opens the domain: the listed elements are initial, and at most this many more are created.
  std::optional<std::size_t> max_new;
  /// The types and symbols to keep; empty is all. Models that differ only elsewhere count once.
  std::vector<std::string> show;
  /// At most one of the two: a number term. Only the models in which it is least, or greatest, count.
  std::optional<std::string> minimize;
  std::optional<std::string> maximize;
  bool explain = false;  ///< if there is no model, find a minimal conflict
  bool trace = false;
  /// If set, gets each model as it is found, and `models` stays empty.
  std::function<void(const Structure&)> on_model;
};

struct ExpandResult {
  Verdict verdict = Verdict::unsat;
  std::vector<Structure> models;
  std::size_t count = 0;
  bool exhausted = false;              ///< there is known to be no further model
  std::optional<std::string> optimum;  ///< exact: `12`, `2.5` or `1/3`
  /// These cannot all hold, and any fewer can. It is empty if the types alone allow no model.
  std::vector<Culprit> conflict;
};

/// Finds models that extend the partial structure.
[[nodiscard]] ExpandResult expand(const Program& program, const ExpandOptions& options = {}, const Limits& limits = {});

/// What holds in every model; nothing if there is none. Its JSON is `{"certain": ..., "possible": ...}`.
[[nodiscard]] std::optional<Structure> propagate(const Program& program, const std::vector<std::string>& show = {},
                                                 const Limits& limits = {});

struct QueryOptions {
  /// Without it, the limit on created elements is raised until there is an answer or the grounding is very large.
  std::optional<std::size_t> max_new;
  std::vector<std::string> show;
};

/// Can the atom, or any closed formula, come true, however many elements are created? `sat` comes with a witness, and
/// `unsat` with a proof that there is none of any size.
[[nodiscard]] ExpandResult query(const Program& program, const std::string& formula, const QueryOptions& options = {},
                                 const Limits& limits = {});

}  // namespace propter
