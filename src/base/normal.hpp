// The one figure of the normal distribution that intervals need.
#pragma once

namespace propter {

/// A normal variable lies within this many standard deviations of its mean 95% of the time.
inline constexpr double normal_95 = 1.959963984540054;

}  // namespace propter
