#pragma once

#include <functional>
#include <optional>
#include <string>

#include <karst/export.h>
#include <karst/layout.hpp>
#include <karst/result.hpp>

// Turns the ground that a game already has into a terrain.
namespace karst {

struct CopyGroundDef {
    std::string name = "ground";
    /// What to copy, cut down to whole voxels about its middle; its Y is ignored. None: all of the
    /// mesh.
    std::optional<Bounds> area;
    double headroom = 32;  ///< Metres to build in, over the highest ground.
    double depth = 32;     ///< Metres to dig in, under the lowest.
    /// Voxels are halved from the first of these, down to the second or to 8,192 along a side,
    /// until the terrain is within `tolerance` metres of the ground.
    double voxel_size = 0.5, min_voxel_size = 0.125;
    double tolerance = 0.02;
    /// Called on the caller's thread with the share that is done, 0 to 1. If it gives false, the
    /// copy fails with not_allowed.
    std::function<bool(double)> progress;
};

struct CopiedGround {
    VolumeDef volume;
    /// An estimate of the most metres between the two, up or down, a voxel and a half or more from
    /// sides and holes. It is past the tolerance where even the finest voxels round off an edge.
    double error = 0;
};

/// `height` gives the Y of the ground at an X and a Z of the world, or NaN where there is none.
KARST_API Result<CopiedGround> copy_ground(const std::function<double(double x, double z)>& height,
                                           const CopyGroundDef& def);

/// Copies the highest triangles of a mesh in the world's coordinates.
KARST_API Result<CopiedGround> copy_ground(const TriangleMesh& mesh, const CopyGroundDef& def = {});

}  // namespace karst
