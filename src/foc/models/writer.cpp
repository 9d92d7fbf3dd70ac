#include "foc/models/writer.hpp"

#include <algorithm>

#include "base/format.hpp"

namespace propter::foc {

Writer& Writer::write_long(std::string_view text) {
  flush();
  sink_(text);
  return *this;
}

void Writer::name(std::string_view spelling) {
  if (!json_) return void(*this << spelling);
  *this << "\"";
  const auto is_special = [](unsigned char byte) { return byte < ' ' || byte == '"' || byte == '\\' || byte == '\''; };
  while (true) {
    const auto special = std::ranges::find_if(spelling, is_special);
    *this << std::string_view(spelling.begin(), special);
    if (special == spelling.end()) break;
    if (std::string_view(special, spelling.end()).starts_with("\\'"))
      *this << "'";
    else if (*special != '\'')
      *this << formatted("\\u{:04x}", static_cast<int>(*special));
    spelling = {special + 1, spelling.end()};
  }
  *this << "\"";
}

void Writer::other_value(TypeId type, Value value) {
  const Type& declared = universe_.theory().types[type];
  if (declared.sort == Sort::element)
    return universe_.is_fresh(type, value) ? name(universe_.spell(type, value)) : name(declared.elements[value]);
  const std::string spelling = universe_.spell(type, value);
  *this << (json_ && spelling.contains('/') ? formatted("{}", universe_.reals.to_double(value)) : spelling);
}

void Writer::row(std::span<const TypeId> types, std::span<const Value> values, std::size_t arity) {
  if (json_) arity = types.size();
  const bool bracketed = json_ || arity != 1;
  if (bracketed) *this << (json_ ? "[" : "(");
  for (std::size_t i = 0; i < arity; ++i) {
    if (i > 0) *this << ", ";
    value(types[i], values[i]);
  }
  if (bracketed) *this << (json_ ? "]" : ")");
  if (arity == types.size()) return;
  *this << " -> ";
  value(types.back(), values.back());
}

}  // namespace propter::foc
