// Builds the auxiliary atoms of a ground program, folding constants as it goes.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "ground/program.hpp"

namespace propter::foc {

using ground::always;
using ground::Literal;
using ground::never;

/// "May hold": what gates and rows give while only the possible tuples of a recursion are sought.
inline constexpr Literal maybe{ground::AtomId{~std::uint32_t{0} / 2}};

class Gates {
 public:
  explicit Gates(ground::Program& program) : program_(program) {}

  /// No atom is made, and all that is not constant is `maybe`.
  void set_dry(bool dry) { dry_ = dry; }
  [[nodiscard]] bool dry() const { return dry_; }
  /// The atoms from `first` to the last one so far are those of the recursion that is being grounded.
  void begin_recursion(ground::AtomId first);
  void end_recursion();

  Literal all_of(std::span<const Literal> parts);
  Literal all_of(std::initializer_list<Literal> parts) { return all_of(std::span(parts.begin(), parts.size())); }
  Literal any_of(std::span<const Literal> parts);
  Literal any_of(std::initializer_list<Literal> parts) { return any_of(std::span(parts.begin(), parts.size())); }
  /// The same, but equal calls share a gate. So what one constraint finds out about a number's bounds, all do.
  Literal rung(std::span<const Literal> parts);
  /// Conjunctions laid end to end, with no constant in them, each closed by `never`.
  Literal any_conjunction(std::span<const Literal> terms);
  /// The weights may be negative. Their absolute values, and the bound's, must sum to less than 2^62.
  Literal at_least(std::span<const ground::Addend> addends, std::int64_t bound);
  Literal at_most(std::span<const Literal> literals, std::int64_t bound);

  /// Inside a recursion, negation goes down to the atoms, by De Morgan: `p <- ~~p` must stay a positive loop.
  Literal negate(Literal literal) { return literal.atom() < recursion_begin_ ? ~literal : dual(literal); }

  /// Adds the clause, unless it is trivially true. Returns false if it can never hold.
  bool require(std::span<const Literal> clause, Span span);
  bool require(std::initializer_list<Literal> clause, Span span) {
    return require(std::span(clause.begin(), clause.size()), span);
  }

 private:
  struct Gate {
    std::uint32_t first_rule = 0;
    std::uint32_t end_rule = 0;
    Literal dual = maybe;
  };
  Literal dual(Literal literal);
  [[nodiscard]] bool is_recursive(Literal literal) const;

  ground::Program& program_;
  bool dry_ = false;
  ground::AtomId recursion_begin_ = none<ground::AtomId>;
  ground::AtomId recursion_end_{};
  std::unordered_map<ground::AtomId, Gate> recursive_gates_;
  boost::unordered_flat_map<std::pair<std::uint32_t, std::uint32_t>, Literal> rungs_;
  std::vector<Literal> scratch_;
};

}  // namespace propter::foc
