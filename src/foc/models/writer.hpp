// Buffered output of values and rows, in either notation.
#pragma once

#include <charconv>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

#include "foc/models/print.hpp"

namespace propter::foc {

class Writer {
 public:
  Writer(const Universe& universe, Notation notation, const Sink& sink)
      : universe_(universe), json_(notation == Notation::json), sink_(sink) {}

  [[nodiscard]] bool json() const { return json_; }

  Writer& operator<<(std::string_view text) {
    if (text.size() > capacity - used_) return write_long(text);
    std::memcpy(buffer_ + used_, text.data(), text.size());
    used_ += text.size();
    return *this;
  }
  /// In JSON a string; as text, the spelling itself.
  void name(std::string_view spelling);
  void value(TypeId type, Value value) {
    if (universe_.theory().sort(type) != Sort::integer) return other_value(type, value);
    constexpr std::size_t longest_integer = 20;
    if (capacity - used_ < longest_integer) flush();
    used_ = std::to_chars(buffer_ + used_, buffer_ + capacity, value).ptr - buffer_;
  }
  /// `[a, b, v]`, or as text `(a, b) -> v`, where the first `arity` values are arguments.
  void row(std::span<const TypeId> types, std::span<const Value> values, std::size_t arity);
  /// A comma, unless this is the first item since `start_list`.
  void next_item() {
    if (!std::exchange(first_item_, false)) *this << ", ";
  }
  void start_list() {
    *this << (json_ ? "[" : "{");
    first_item_ = true;
  }
  void end_list() { *this << (json_ ? "]" : "}"); }

  /// Call at the end.
  void flush() { sink_({buffer_, std::exchange(used_, 0)}); }

 private:
  Writer& write_long(std::string_view text);
  void other_value(TypeId type, Value value);

  static constexpr std::size_t capacity = 1U << 15U;
  const Universe& universe_;
  bool json_;
  const Sink& sink_;
  bool first_item_ = true;
  std::size_t used_ = 0;
  char buffer_[capacity];
};

}  // namespace propter::foc
