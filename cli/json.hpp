// JSON written as it is made, so that a million models need no tree.
#pragma once

#include <concepts>
#include <optional>
#include <string_view>

#include "output.hpp"

namespace propter::cli {

/// Writes one value on one line:
///   Json json(out);
///   json.object([&] {
///     json.field("exact", true);
///     json.key("bins").array([&] { ... });
///   });
class Json {
 public:
  explicit Json(Output& out) : out_(out) {}

  template <std::invocable Members>
  void object(Members&& members) {
    open('{');
    members();
    close('}');
  }
  template <std::invocable Items>
  void array(Items&& items) {
    open('[');
    items();
    close(']');
  }
  Json& key(std::string_view name);

  void null() { separated() << "null"; }
  void value(std::string_view text);
  void value(const char* text) { value(std::string_view(text)); }
  void value(bool truth) { separated() << (truth ? "true" : "false"); }
  /// Full precision. JSON has no infinity or NaN, so they are null.
  void value(double number);
  template <std::integral Integer>
  void value(Integer number) {
    separated() << number;
  }
  template <class T>
  void value(const std::optional<T>& maybe) {
    maybe ? value(*maybe) : null();
  }
  template <class T>
  void field(std::string_view name, const T& content) {
    key(name).value(content);
  }

  /// An array of a range's values.
  template <class Range>
  void values(const Range& range) {
    array([&] {
      for (const auto& item : range) value(item);
    });
  }
  /// An object from a range of pairs.
  template <class Range>
  void fields(const Range& range) {
    object([&] {
      for (const auto& [name, content] : range) field(name, content);
    });
  }

  /// For a value that is JSON already.
  Output& raw_value() { return separated(); }
  /// For an object or an array that is written from a callback.
  void open(char bracket);
  void close(char bracket);

 private:
  Output& separated();

  Output& out_;
  unsigned depth_ = 0;
  bool needs_comma_ = false;
};

}  // namespace propter::cli
