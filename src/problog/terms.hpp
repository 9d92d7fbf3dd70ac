// The names of src/term, which all of this stage uses.
#pragma once

#include "term/store.hpp"

namespace propter::problog {
using namespace term;
}
