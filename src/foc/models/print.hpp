// Writes structures as text that the reader takes back, or as JSON, in pieces of bounded size.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "foc/models/view.hpp"
#include "ground/well_founded.hpp"

namespace propter::foc {

enum class Notation : std::uint8_t { text, json };
using Sink = std::function<void(std::string_view)>;

void print_model(const View& view, const Assignment& assignment, Notation notation, const Sink& sink);

/// What holds in all models, given what each atom is in all of them. As text, a partial structure. As JSON, an object
/// with the rows that are `certain` and those that are only `possible`.
void print_consequences(const View& view, const IdVector<ground::AtomId, ground::Truth>& truth, Notation notation,
                        const Sink& sink);

}  // namespace propter::foc
