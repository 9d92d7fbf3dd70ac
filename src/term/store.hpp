// Where terms live. Each is stored once, so comparing and hashing them takes constant time.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "term/term.hpp"

namespace propter::term {

inline constexpr std::uint32_t max_arity = 10'000;

enum class Kind : std::uint8_t { compound, atom, string, real, integer, big_integer, variable };
enum class Spelling : std::uint8_t { bare = 8, quoted = 16 };

/// Terms never move. A store may extend another, which must then stay unchanged: that lets many questions share one
/// program's terms without copying or locking.
class Store {
 public:
  Store();
  explicit Store(std::shared_ptr<const Store> parent);

  Term atom(std::string_view text) { return with_text(Kind::atom, text); }
  Term string(std::string_view text) { return with_text(Kind::string, text); }
  Term integer(std::int64_t value);
  Term real(double value);
  /// `bytes` is the encoding of big_integer.cpp, for a value that needs more than 64 bits.
  Term big_integer(std::string_view bytes) { return with_text(Kind::big_integer, bytes); }
  /// With no arguments, the name itself.
  Term compound(Term name, std::span<const Term> arguments);
  Term compound(Term name, std::initializer_list<Term> arguments) {
    return compound(name, std::span(arguments.begin(), arguments.size()));
  }
  Term list(std::span<const Term> items, Term tail = nil);
  /// `none<Term>` if there is no such atom yet.
  [[nodiscard]] Term find_atom(std::string_view text) const;

  [[nodiscard]] Kind kind(Term term) const {
    if (is_node(term)) return static_cast<Kind>(raw(*cells(term)) & kind_mask);
    return is_small(term) ? Kind::integer : Kind::variable;
  }
  [[nodiscard]] bool is_compound(Term term) const { return kind(term) == Kind::compound; }
  [[nodiscard]] bool is_atom(Term term) const { return kind(term) == Kind::atom; }
  [[nodiscard]] bool is_callable(Term term) const { return kind(term) <= Kind::atom; }
  [[nodiscard]] bool is_integer(Term term) const {
    return kind(term) == Kind::integer || kind(term) == Kind::big_integer;
  }
  [[nodiscard]] bool is_number(Term term) const { return kind(term) == Kind::real || is_integer(term); }
  [[nodiscard]] bool is(Term term, Term functor, std::uint32_t count) const {
    return name(term) == functor && arity(term) == count;
  }
  [[nodiscard]] bool is_pair(Term term) const { return is(term, "."_atom, 2); }

  /// Anything but a compound is its own name, and has no arguments.
  [[nodiscard]] Term name(Term term) const { return is_compound(term) ? cells(term)[1] : term; }
  [[nodiscard]] std::uint32_t arity(Term term) const { return is_compound(term) ? size_of(cells(term)) : 0; }
  [[nodiscard]] std::span<const Term> arguments(Term term) const {
    return is_compound(term) ? std::span(cells(term) + 2, size_of(cells(term))) : std::span<const Term>();
  }
  [[nodiscard]] Term argument(Term term, std::size_t index) const { return cells(term)[2 + index]; }
  /// Of an atom, a string or a big integer.
  [[nodiscard]] std::string_view text(Term term) const;
  [[nodiscard]] std::int64_t integer_value(Term term) const;
  [[nodiscard]] double real_value(Term term) const;

  /// `'a'` and `a` are one atom, which is printed as the program spells it.
  void note_spelling(Term atom, Spelling spelling);
  [[nodiscard]] bool was_spelt(Term atom, Spelling spelling) const { return (raw(*cells(atom)) & raw(spelling)) != 0; }

  /// Rebuilds the parts of `root` that hold variables. Each such part first goes through `look`, and each variable
  /// that is left then goes through `replace`, whose result is final.
  template <class Look, class Replace>
  Term rewrite(Term root, Look look, Replace replace);
  /// Puts `values[i]` for variable i.
  Term substitute(Term root, std::span<const Term> values);

 private:
  static constexpr std::uint32_t kind_mask = 7;
  static constexpr std::uint32_t size_shift = 5;
  static constexpr std::uint32_t page_shift = 14;
  static constexpr std::uint32_t page_cells = 1U << page_shift;

  struct Slot {
    std::uint32_t hash = 0;
    Term term = none<Term>;
  };
  struct Rebuild {
    Term term;
    std::uint32_t next;
  };

  /// A header with the kind and a size; then a compound's name and arguments, or 64 bits of value or pointer.
  [[nodiscard]] Term* cells(Term term) const {
    return pages_[payload(term) >> page_shift] + (payload(term) & (page_cells - 1));
  }
  [[nodiscard]] static std::uint32_t size_of(const Term* node) { return raw(*node) >> size_shift; }
  [[nodiscard]] std::uint64_t bits(Term term) const;
  template <class Equal>
  [[nodiscard]] Term find(std::uint32_t hash, std::uint32_t newest_cell, Equal equal) const;
  [[nodiscard]] Term find_text(Kind kind, std::string_view text, std::uint32_t hash) const;
  Term with_text(Kind kind, std::string_view text);
  Term with_bits(Kind kind, std::uint64_t value);
  Term add_scalar(Kind kind, std::uint32_t size, std::uint64_t value, std::uint32_t hash);
  Term add_node(Tag tag, std::uint32_t cell_count, std::uint32_t hash);
  const char* keep(std::string_view text);

  std::shared_ptr<const Store> parent_;
  std::vector<Term*> pages_;  // the parent's, then this store's own
  std::vector<std::unique_ptr<Term[]>> own_pages_;
  std::uint32_t first_cell_ = 0;
  std::uint32_t next_cell_ = 0;
  std::vector<std::unique_ptr<char[]>> texts_;
  std::span<char> free_text_;
  std::vector<Slot> slots_;
  std::size_t count_ = 0;
  std::vector<Rebuild> rebuilds_;
  std::vector<Term> rebuilt_;
};

template <class Look, class Replace>
Term Store::rewrite(Term root, Look look, Replace replace) {
  if (is_ground(root)) return root;
  const std::size_t floor = rebuilds_.size();
  for (Term next = root;;) {
    if (!is_ground(next)) next = look(next);
    if (tag(next) == Tag::open_node) {
      rebuilds_.push_back({next, 1});
      next = argument(next, 0);
      continue;
    }
    Term result = is_variable(next) ? replace(next) : next;
    for (;; rebuilds_.pop_back()) {
      if (rebuilds_.size() == floor) return result;
      rebuilt_.push_back(result);
      Rebuild& top = rebuilds_.back();
      const Term* node = cells(top.term);
      if (top.next < size_of(node)) {
        next = node[2 + top.next++];
        break;
      }
      result = compound(node[1], std::span(rebuilt_).last(top.next));
      rebuilt_.resize(rebuilt_.size() - top.next);
    }
  }
}

/// Calls `visit` on each occurrence of a variable, from left to right.
template <class Visit>
void for_each_variable(const Store& store, Term root, Visit visit) {
  if (is_ground(root)) return;
  for (std::vector<Term> pending{root}; !pending.empty();) {
    const Term term = pending.back();
    pending.pop_back();
    if (is_variable(term)) visit(term);
    if (tag(term) == Tag::open_node)
      pending.insert(pending.end(), store.arguments(term).rbegin(), store.arguments(term).rend());
  }
}

/// Appends the operands of a chain such as `a, b, c`, however it is bracketed.
void flatten(const Store& store, Term chain, Term functor, std::vector<Term>& operands);
/// Appends a list's items and returns its tail, which is `nil` for a proper list.
Term list_items(const Store& store, Term list, std::vector<Term>& items);

}  // namespace propter::term
