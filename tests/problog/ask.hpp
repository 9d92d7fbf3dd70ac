// From program text to answers, by going through every world of the ground program.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "problog/problog.hpp"

namespace propter::problog::testing {

/// A loaded program. Options are written as on the command line, with no spaces in their values.
struct Loaded {
  explicit Loaded(std::string_view text, std::string name = "test.pl", Limits limits = {});

  ground::Request request(std::string_view options);
  ground::Grounding ground(std::string_view options = "", const Options& settings = {});

  Sources sources;
  Budget budget;
  std::string written;
  Environment environment;
  std::shared_ptr<const Program> program;
};

/// Each query's probability given the evidence, after the interventions.
std::vector<double> enumerate(const ground::Grounding& grounding);
/// "a:0.5 b:1", sorted by name.
std::string answers(std::string_view text, std::string_view options = "", std::string name = "test.pl");
/// "KIND LINE:COLUMN message | help"
std::string failure(std::string_view text, std::string_view options = "", std::string name = "test.pl",
                    Limits limits = {});
inline bool mentions(std::string_view text, std::string_view words) { return text.contains(words); }

}  // namespace propter::problog::testing
