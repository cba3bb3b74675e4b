#pragma once

#include <string>
#include <vector>

#include <karst/foliage.hpp>
#include <karst/geometry.hpp>
#include <karst/ids.hpp>

namespace karst {

/// Which rock a query can hit. By default, all of it.
struct QueryFilter {
    /// Only these volumes. Empty: all except passable fragments.
    std::vector<VolumeId> volumes = {};
    std::vector<std::string> pass_through = {};  ///< Names of materials that count as air.
    /// Whether sweeps, overlaps and movers meet the plants that collide. Rays never do.
    bool plants = true;
    /// Whether `ray`, `rays`, `ground_height` and `top_down_map` stop at water too.
    bool water = false;
};

/// The input of a raycast.
struct Ray {
    WorldPos origin = {};         ///< If it is in rock, the ray hits at distance 0.
    Vec3 direction = {0, -1, 0};  ///< Of any length above 0.
    double max_distance = 1e4;    ///< Metres, 0 or more; infinity is allowed.
};

/// Where a ray or a moving body meets rock. One that starts in rock hits at distance 0.
struct Hit {
    WorldPos point = {};    ///< On the rock's surface.
    Vec3 normal = {};       ///< Unit length, out of the rock.
    double distance = 0;    ///< Metres that the ray or the body has gone.
    VolumeId volume;        ///< The volume or fragment that was hit.
    MaterialId material;    ///< An id in that volume's palette; zero for a plant.
    PlantId plant = {};     ///< The plant that a sweep hit. Its type is zero for rock.
    bool is_water = false;  ///< Whether a ray hit water. `volume` and `material` are then zero.
};

/// The stretch of a ray through one material of one volume. At an end that borders no air, the
/// normal lies along the ray.
struct Passage {
    Hit entry, exit;       ///< Where the ray enters the material, and where it leaves.
    bool emerges = false;  ///< Whether the ray comes out into air at the exit.

    /// The metres of rock between the two.
    double thickness() const { return exit.distance - entry.distance; }
};

/// Where a body is deepest in rock.
struct Overlap {
    WorldPos point = {};  ///< On the rock's surface.
    /// The direction out of the rock. Zero if the body is buried too deep to tell.
    Vec3 normal = {};
    double depth = 0;     ///< Metres along the normal that free the body from this point.
    VolumeId volume;      ///< The volume or fragment that the body is in.
    MaterialId material;  ///< An id in that volume's palette; zero for a plant.
    PlantId plant = {};   ///< The plant that the body is in. Its type is zero for rock.
};

/// The ground at one point.
struct Sample {
    /// The signed metres to the surface, negative in rock. It is clamped at two voxels of the
    /// volume, and infinite outside all volumes.
    double distance = 0;
    Vec3 normal = {};     ///< The direction out of the rock; zero where the distance is clamped.
    VolumeId volume;      ///< The volume that answered; zero outside all volumes.
    MaterialId material;  ///< An id in that volume's palette; zero in air.

    /// Whether the point is inside rock.
    bool solid() const { return distance < 0; }
};

/// The highest rock under the centre of one cell of WorldQueries::top_down_map.
struct MapCell {
    double height = 0;    ///< Its Y; or the region's lowest Y, if there is no rock.
    VolumeId volume;      ///< The volume or fragment that has the rock; zero if there is none.
    MaterialId material;  ///< An id in that volume's palette; zero if there is no rock.

    friend bool operator==(const MapCell&, const MapCell&) = default;
};

}  // namespace karst
