// What an intervention means: which atoms it forces, and which it turns off with them.
#pragma once

#include "problog/question/option_text.hpp"
#include "problog/question/question.hpp"

namespace propter::problog {

enum class Written : std::uint8_t { in_file, as_option };

/// Checks an intervention, and refuses one that could mean two things.
[[nodiscard]] Setting intervention(Engine& engine, OptionText text, Span span, Written written);
/// Tells the engine to keep the atoms that the setting may force.
void guard_setting(Engine& engine, Setting& setting);
/// After grounding: refuses to force an atom that nothing in the program or the question knows of.
void check_setting_is_known(const Engine& engine, const Program& program, const Setting& setting);
/// After grounding: warns of an intervention that is valid, but looks like a slip.
void warn_of_slips(Engine& engine, const Program& program, const Setting& setting, std::span<const Asked> asked);

}  // namespace propter::problog
