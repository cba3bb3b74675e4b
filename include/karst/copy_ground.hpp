#pragma once

#include <functional>
#include <optional>
#include <string>

#include <karst/export.h>
#include <karst/layout.hpp>
#include <karst/result.hpp>

// Turns the ground that a game already has into a terrain.
namespace karst {

/// Which part of the game's ground copy_ground copies, and how closely.
struct CopyGroundDef {
    std::string name = "ground";  ///< Becomes VolumeDef::name.
    /// The box to copy, shrunk about its middle to whole voxels; its Y is ignored. Unset: the whole
    /// mesh. A height function needs an area.
    std::optional<Bounds> area;
    double headroom = 32;  ///< Metres to build in, over the highest ground.
    double depth = 32;     ///< Metres to dig in, under the lowest.
    /// Metres. The copy starts at `voxel_size` and halves it until it meets `tolerance`, but stops
    /// at `min_voxel_size` or at 8,192 voxels along a side.
    double voxel_size = 0.5, min_voxel_size = 0.125;
    double tolerance = 0.02;  ///< Metres that the copy may lie above or below the original.
    /// Called on the caller's thread with the fraction done, 0 to 1. Return false to cancel: the
    /// copy then fails with not_allowed.
    std::function<bool(double)> progress;
};

/// The result of copy_ground.
struct CopiedGround {
    VolumeDef volume;  ///< A terrain in the original's place, ready for World::add_volume.
    /// The estimated largest height difference from the original, in metres, ignoring 1.5 voxels
    /// beside the sides and holes. It exceeds the tolerance where even the finest voxels round off
    /// an edge.
    double error = 0;
};

/// Makes a terrain from a function that returns the ground's Y at a world X and Z, or NaN where
/// there is no ground.
KARST_API Result<CopiedGround> copy_ground(const std::function<double(double x, double z)>& height,
                                           const CopyGroundDef& def);

/// Makes a terrain from the highest triangles of a mesh that is in world coordinates.
KARST_API Result<CopiedGround> copy_ground(const TriangleMesh& mesh, const CopyGroundDef& def = {});

}  // namespace karst
