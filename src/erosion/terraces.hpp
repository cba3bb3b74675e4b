#pragma once

#include <span>

#include "erosion/height_field.hpp"

namespace karst::detail {

/// Level treads, in voxels.
struct Terraces {
    float level = 0;  ///< The height of any one.
    float rise = 1;   ///< From one to the next.
};

/// Moves each column toward the terraces by up to `most` times its weight.
void terrace_once(HeightField& field, const Terraces& terraces, float most,
                  std::span<const float> weights);

}  // namespace karst::detail
