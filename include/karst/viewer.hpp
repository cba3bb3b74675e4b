#pragma once

#include <limits>

#include <karst/geometry.hpp>

namespace karst {

/// A point around which the ground is meshed: a camera, a player, or anything that needs collision.
struct ViewerDef {
    WorldPos position = {};  ///< Update it each frame with World::move_viewer.
    /// The draw distance in metres, capped at 131,072 voxels of a volume.
    double view_distance = 10'000;
    /// Metres within which visuals have full detail and collision exists, capped at 1,024 voxels of
    /// a volume. Detail halves each time that the distance doubles.
    double detail_distance = 40;
    bool visuals = true;     ///< Whether it needs meshes to draw; see World::take_batches.
    bool collision = false;  ///< Whether it needs meshes to collide with.

    /// A viewer with both visuals and collision, at the default distances.
    static constexpr ViewerDef player(WorldPos at) { return {.position = at, .collision = true}; }
    /// A viewer with only collision, for an NPC or any other object that needs ground under it.
    static constexpr ViewerDef character(WorldPos at, double distance = 10) {
        return {.position = at, .detail_distance = distance, .visuals = false, .collision = true};
    }
};

/// Seconds that one `update` may spend on meshing, each above 0.
struct MeshBudget {
    /// Makes an update finish all the work that there is.
    static constexpr double unlimited = std::numeric_limits<double>::infinity();

    double start_up = 0.25;  ///< Replaces the other two until the first viewer's horizon is meshed.
    double streaming = 0.003;  ///< For ground that comes into view, and for changes of LOD.
    double edits = 0.006;      ///< In addition, for ground that edits have changed.
};

}  // namespace karst
