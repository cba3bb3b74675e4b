#pragma once

#include <limits>

#include <karst/geometry.hpp>

namespace karst {

/// A place around which the ground is meshed: a camera, a player, or anything that needs to stand.
struct ViewerDef {
    WorldPos position = {};
    /// Metres within which there are visuals. Up to 131,072 voxels of a volume count.
    double view_distance = 10'000;
    /// Metres within which visuals have full detail, and there is collision. Detail halves each
    /// time that this doubles. Up to 1,024 voxels of a volume count.
    double detail_distance = 40;
    bool visuals = true;
    bool collision = false;

    static constexpr ViewerDef player(WorldPos at) { return {.position = at, .collision = true}; }
    /// A character that nobody looks through, or any other object that needs ground under it.
    static constexpr ViewerDef character(WorldPos at, double distance = 10) {
        return {.position = at, .detail_distance = distance, .visuals = false, .collision = true};
    }
};

/// Seconds that one `update` may spend on meshing, each above 0.
struct MeshBudget {
    static constexpr double unlimited = std::numeric_limits<double>::infinity();

    double start_up = 0.25;    ///< In place of the others, until the first viewer has its horizon.
    double streaming = 0.003;  ///< For ground that comes into view, and changes of detail.
    double edits = 0.006;      ///< Besides that, for ground that has changed.
};

}  // namespace karst
