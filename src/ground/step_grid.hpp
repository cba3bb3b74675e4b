#pragma once

#include <optional>

#include "core/bytes.hpp"
#include "field/brick_grid.hpp"
#include "field/chunk.hpp"

// The voxels of a mesh, and their bytes in a pack. Those are made to be quick to read.

namespace karst::detail {

using StepGrid = BrickGrid<Steps>;

StepGrid in_steps(const BrickGrid<float>& distances);

void write_step_grid(ByteWriter& out, const StepGrid& grid);
/// None if the bytes are damaged.
std::optional<StepGrid> read_step_grid(ByteView bytes);

}  // namespace karst::detail
