#pragma once

#include <karst/generator.hpp>

namespace karst::game {

/// Those that the scenes of Karst's own programs may name.
Generators built_in_generators();

}  // namespace karst::game
