#pragma once

#include <karst/geometry.hpp>
#include <karst/ids.hpp>

namespace karst {

struct Ray {
    WorldPos origin = {};
    Vec3 direction = {0, -1, 0};  ///< Of any length above 0.
    double max_distance = 1e4;    ///< Metres, 0 or more; infinity is allowed.
};

/// A ray that starts in rock hits at its origin.
struct RayHit {
    WorldPos point = {};
    Vec3 normal = {};  ///< Unit length, out of the rock.
    double distance = 0;
    VolumeId volume;
    MaterialId material;
};

/// The ground at one point.
struct Sample {
    /// Metres to the surface, negative in rock. It stops growing at two voxels of the volume, and
    /// is infinite outside all volumes.
    double distance = 0;
    Vec3 normal = {};  ///< The way out of the rock; zero where the distance has stopped growing.
    VolumeId volume;
    MaterialId material;  ///< None in air.

    bool solid() const { return distance < 0; }
};

}  // namespace karst
