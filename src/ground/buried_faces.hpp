#pragma once

#include "field/brick_grid.hpp"

namespace karst::detail {

/// Deepens the inside distances that were measured to a face within the solid, as where two shells
/// overlap, until they are distances to the outside.
void erase_buried_faces(BrickGrid<float>& distances);

}  // namespace karst::detail
