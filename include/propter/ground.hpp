// The ground program behind a question.
#pragma once

#include <string>

#include "propter/program.hpp"

namespace propter {

struct GroundOptions {
  enum class Format : std::uint8_t {
    problog,  ///< reads back, here and in ProbLog, to the same answers
    cnf,      ///< weighted DIMACS
  };
  Format format = Format::problog;
  bool keep_all = false;      ///< keep the atoms that are certain
  bool break_cycles = false;  ///< unroll recursion, as `cnf` always does
};

/// The part of the program that the question needs, after the surgery of `question.construction`. A forced atom is
/// written `forced(a)`, and the actual value of an atom that the interventions may change `actual(a)`.
[[nodiscard]] std::string ground_program(const Program& program, const Question& question = {},
                                         const GroundOptions& options = {}, const Limits& limits = {});

}  // namespace propter
