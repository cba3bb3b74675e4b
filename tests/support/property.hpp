#pragma once

#include <functional>

#include "support/worlds.hpp"

namespace karst::test {

/// Checks a property, written with GoogleTest's assertions, for `cases` seeds that RapidCheck
/// draws. RC_PARAMS="seed=N" draws others.
void for_all_seeds(int cases, const std::function<void(Random&)>& property);

}  // namespace karst::test
