#include "term/store.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>

#include "base/diagnostic.hpp"
#include "base/format.hpp"

namespace propter::term {
namespace {

constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  return (std::rotl(hash, 29) ^ word) * 0x9E3779B97F4A7C15ULL;
}
constexpr std::uint32_t finish(std::uint64_t hash) { return static_cast<std::uint32_t>(mix(hash, hash) >> 32U); }
std::uint32_t text_hash(std::string_view text) {
  return static_cast<std::uint32_t>(std::hash<std::string_view>{}(text));
}

}  // namespace

Store::Store() : slots_(1024) {
  for (const std::string_view name : vocabulary) atom(name);
}

Store::Store(std::shared_ptr<const Store> parent)
    : parent_(std::move(parent)),
      pages_(parent_->pages_),
      first_cell_(static_cast<std::uint32_t>(pages_.size()) << page_shift),
      next_cell_(first_cell_),
      slots_(128) {}

// A term cannot be older than its newest argument, so older stores need no look.
template <class Equal>
Term Store::find(std::uint32_t hash, std::uint32_t newest_cell, Equal equal) const {
  for (const Store* store = this; store != nullptr; store = store->parent_.get()) {
    const std::size_t mask = store->slots_.size() - 1;
    for (std::size_t at = hash & mask; store->slots_[at].term != none<Term>; at = (at + 1) & mask)
      if (store->slots_[at].hash == hash && equal(store->slots_[at].term)) return store->slots_[at].term;
    if (newest_cell >= store->first_cell_) break;
  }
  return none<Term>;
}

Term Store::add_node(Tag node_tag, std::uint32_t cell_count, std::uint32_t hash) {
  if (next_cell_ + cell_count > pages_.size() << page_shift) {
    if ((pages_.size() + 2) << page_shift > payload(none<Term>))
      throw Error(Failure::limit, "MemoryLimit", "the terms of this program take more than 4 GiB");
    next_cell_ = static_cast<std::uint32_t>(pages_.size()) << page_shift;
    pages_.push_back(own_pages_.emplace_back(std::make_unique_for_overwrite<Term[]>(page_cells)).get());
  }
  const auto place = [](std::vector<Slot>& slots, Slot slot) {
    std::size_t at = slot.hash & (slots.size() - 1);
    while (slots[at].term != none<Term>) at = (at + 1) & (slots.size() - 1);
    slots[at] = slot;
  };
  if (++count_ * 8 > slots_.size() * 5) {
    std::vector<Slot> larger(slots_.size() * 2);
    for (const Slot slot : slots_)
      if (slot.term != none<Term>) place(larger, slot);
    slots_ = std::move(larger);
  }
  const Term term = tagged(node_tag, next_cell_);
  next_cell_ += cell_count;
  place(slots_, {hash, term});
  return term;
}

Term Store::add_scalar(Kind scalar_kind, std::uint32_t size, std::uint64_t value, std::uint32_t hash) {
  const Term term = add_node(Tag::ground_node, cells_per_atom, hash);
  *cells(term) = Term{raw(scalar_kind) | size << size_shift};
  std::memcpy(cells(term) + 1, &value, sizeof value);
  return term;
}

const char* Store::keep(std::string_view content) {
  if (free_text_.size() <= content.size()) {
    const std::size_t size = std::max<std::size_t>(content.size() + 1, 8192);
    free_text_ = {texts_.emplace_back(std::make_unique_for_overwrite<char[]>(size)).get(), size};
  }
  char* start = free_text_.data();
  std::copy(content.begin(), content.end(), start);
  free_text_ = free_text_.subspan(content.size());
  return start;
}

Term Store::find_text(Kind text_kind, std::string_view content, std::uint32_t hash) const {
  return find(hash, 0, [&](Term known) { return kind(known) == text_kind && text(known) == content; });
}

Term Store::find_atom(std::string_view content) const { return find_text(Kind::atom, content, text_hash(content)); }

Term Store::with_text(Kind text_kind, std::string_view content) {
  const std::uint32_t hash = text_hash(content);
  if (const Term known = find_text(text_kind, content, hash); known != none<Term>) return known;
  if (content.size() > std::size_t{1} << 26U)
    throw Diagnostic("InputTooLarge", "an atom or a string is longer than 64 MiB");
  return add_scalar(text_kind, static_cast<std::uint32_t>(content.size()),
                    reinterpret_cast<std::uintptr_t>(keep(content)), hash);
}

Term Store::with_bits(Kind number_kind, std::uint64_t value) {
  const std::uint32_t hash = finish(mix(mix(0, value >> 32U), value));
  const Term known = find(hash, 0, [&](Term other) { return kind(other) == number_kind && bits(other) == value; });
  return known != none<Term> ? known : add_scalar(number_kind, 0, value, hash);
}

Term Store::integer(std::int64_t value) {
  return fits_small(value) ? small(value) : with_bits(Kind::integer, static_cast<std::uint64_t>(value));
}

// Adding 0.0 makes -0.0 the same term as 0.0.
Term Store::real(double value) { return with_bits(Kind::real, std::bit_cast<std::uint64_t>(value + 0.0)); }

Term Store::compound(Term functor, std::span<const Term> items) {
  if (items.empty()) return functor;
  if (items.size() > max_arity)
    throw Diagnostic("InputTooLarge", formatted("a term has more than {} arguments", max_arity), {}, "use a list");
  std::uint64_t state = mix(0, raw(functor));
  std::uint32_t newest = payload(functor);
  std::uint32_t tags = 0;
  for (const Term item : items) {
    state = mix(state, raw(item));
    tags |= raw(item);
    if (is_node(item)) newest = std::max(newest, payload(item));
  }
  const std::uint32_t hash = finish(state);
  const auto count = static_cast<std::uint32_t>(items.size());
  const Term header{raw(Kind::compound) | count << size_shift};
  const Term known = find(hash, newest, [&](Term other) {
    const Term* node = cells(other);
    return node[0] == header && node[1] == functor && std::equal(items.begin(), items.end(), node + 2);
  });
  if (known != none<Term>) return known;
  const Term term = add_node(is_ground(Term{tags}) ? Tag::ground_node : Tag::open_node, count + 2, hash);
  Term* node = cells(term);
  node[0] = header;
  node[1] = functor;
  std::copy(items.begin(), items.end(), node + 2);
  return term;
}

Term Store::list(std::span<const Term> items, Term tail) {
  for (auto item = items.rbegin(); item != items.rend(); ++item) tail = compound("."_atom, {*item, tail});
  return tail;
}

std::uint64_t Store::bits(Term term) const {
  std::uint64_t value = 0;
  std::memcpy(&value, cells(term) + 1, sizeof value);
  return value;
}

std::string_view Store::text(Term term) const {
  return {std::bit_cast<const char*>(static_cast<std::uintptr_t>(bits(term))), size_of(cells(term))};
}

std::int64_t Store::integer_value(Term term) const {
  return is_small(term) ? small_value(term) : static_cast<std::int64_t>(bits(term));
}

double Store::real_value(Term term) const { return std::bit_cast<double>(bits(term)); }

void Store::note_spelling(Term name_atom, Spelling spelling) {
  if (payload(name_atom) >= first_cell_) *cells(name_atom) = Term{raw(*cells(name_atom)) | raw(spelling)};
}

Term Store::substitute(Term root, std::span<const Term> values) {
  return rewrite(root, std::identity{}, [&](Term each) { return values[payload(each)]; });
}

void flatten(const Store& store, Term chain, Term functor, std::vector<Term>& operands) {
  std::vector<Term> pending;  // stays empty for the usual chain, which leans right
  for (Term next = chain;;) {
    if (!store.is(next, functor, 2)) {
      operands.push_back(next);
      if (pending.empty()) return;
      next = pending.back();
      pending.pop_back();
    } else if (store.is(store.argument(next, 0), functor, 2)) {
      pending.push_back(store.argument(next, 1));
      next = store.argument(next, 0);
    } else {
      operands.push_back(store.argument(next, 0));
      next = store.argument(next, 1);
    }
  }
}

Term list_items(const Store& store, Term list, std::vector<Term>& items) {
  for (; store.is_pair(list); list = store.argument(list, 1)) items.push_back(store.argument(list, 0));
  return list;
}

}  // namespace propter::term
