#pragma once

#include <string>
#include <vector>

#include <karst/geometry.hpp>
#include <karst/ids.hpp>

namespace karst {

/// Which rock a query meets. By default, all of it.
struct QueryFilter {
    std::vector<VolumeId> volumes = {};          ///< Only these. Empty: all but passable fragments.
    std::vector<std::string> pass_through = {};  ///< Names of materials that count as air.
};

struct Ray {
    WorldPos origin = {};
    Vec3 direction = {0, -1, 0};  ///< Of any length above 0.
    double max_distance = 1e4;    ///< Metres, 0 or more; infinity is allowed.
};

/// Where a ray or a moving body meets rock. One that starts in rock hits at distance 0.
struct Hit {
    WorldPos point = {};
    Vec3 normal = {};     ///< Unit length, out of the rock.
    double distance = 0;  ///< Metres that the ray or the body has gone.
    VolumeId volume;
    MaterialId material;
};

/// A ray's way through one material of one volume. At an end that borders no air, the normal lies
/// along the ray.
struct Passage {
    Hit entry, exit;
    bool emerges = false;  ///< Whether the ray comes out into air at the exit.

    double thickness() const { return exit.distance - entry.distance; }
};

/// Where a body is deepest in rock.
struct Overlap {
    WorldPos point = {};  ///< On the rock's surface.
    Vec3 normal = {};     ///< The way out. Zero if the body is buried too deep to tell.
    double depth = 0;     ///< Metres along the normal that free the body from this point.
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
