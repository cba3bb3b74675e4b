#pragma once

#include <map>
#include <vector>

#include "core/maths.hpp"

namespace karst::detail {

/// The ways that a grain can roll. It may go to any free voxel in the cone under it whose sides
/// have the angle of repose, along a path of free voxels that keeps just over that cone. So it
/// stays exactly if some surface no steeper than the angle parts the grains from the air.
struct ReposeCone {
    /// In voxels. A slope is judged over this length, so whole voxels tell its angle to about 2°.
    static constexpr int reach = 12;

    struct Node {
        VoxelPos offset;
        /// The sine of its angle below the cone's side. A path ends where that is not negative.
        double steepness = 0;
        std::vector<std::uint16_t> next = {};  ///< The nodes that share a face with it.

        bool is_goal() const { return steepness >= 0; }
    };

    /// `down` has unit length, and is in the volume's space.
    ReposeCone(double degrees, Vec3 down);

    std::vector<Node> nodes;  ///< The first is the grain.
    std::vector<Node> plumb;  ///< The voxels straight down, each sharing a face with the last.
};

/// The cones that have been needed lately.
class ReposeCones {
public:
    /// It lasts until the next call.
    const ReposeCone& of(double degrees, Vec3 down);

private:
    std::map<std::array<double, 4>, ReposeCone> cones_;
};

}  // namespace karst::detail
