#pragma once

#include <string>

#include "volume/volume_state.hpp"

namespace karst::detail {

/// A hash of samples of the ground that a volume's generator gives, by which a client tells whether
/// it has the server's. Empty for a volume with no generator.
std::string generator_check_of(const VolumeState& volume);

}  // namespace karst::detail
