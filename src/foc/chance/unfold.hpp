// Gives a ground program the shape that a person would write: `head :- body, outcome`.
#pragma once

#include <span>

#include "ground/program.hpp"

namespace propter::foc {

/// Puts the body of each auxiliary atom that has one short rule in place of its positive uses, and drops the rules that
/// no named atom, constraint or root needs any more.
void unfold_auxiliaries(ground::Program& program, std::span<const ground::Literal> roots);

}  // namespace propter::foc
