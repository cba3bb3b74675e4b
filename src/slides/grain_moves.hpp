#pragma once

#include "slides/repose_cone.hpp"
#include "slides/slide_ground.hpp"

namespace karst::detail {

/// What one step has done besides moving grains.
struct GrainMoves {
    VoxelSet tried;
    /// The grains that may now roll into a place which another has left, or have further to go.
    VoxelSet undermined;
    bool is_cut_short = false;  ///< Whether it ended for its work, with more that was due to move.
};

/// Lets the highest of those grains roll to where they rest, as many as make a fixed amount of
/// work. Grains move whole, so their number never changes.
GrainMoves move_grains(SlideGround& ground, const VoxelSet& grains, ReposeCones& cones);

}  // namespace karst::detail
