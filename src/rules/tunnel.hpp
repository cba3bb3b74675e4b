#pragma once

#include <optional>
#include <vector>

#include <karst/query.hpp>
#include <karst/shapes.hpp>

#include "volume/volume_tree.hpp"

// What the default tool digs for a player who walks on. A ball at the height of the eye would leave
// a shelf in their way, and a floor that climbs with each dig.
namespace karst::detail {

/// Whether an aim of unit length is level enough for its floor to be walked up and down.
bool is_walkable(Vec3 aim);

/// The rock that keeps a body from walking toward its aim, unless that rock can move.
Result<std::optional<Hit>> find_obstruction(const VolumeFinder& volumes, const Capsule& body,
                                            Vec3 aim);

struct TunnelDef {
    Capsule body;
    Vec3 aim;
    WorldPos target;
    double width = 0, voxel_size = 0;
    bool is_blocky = false;
};

/// A round roof over a flat floor, which runs along the aim from the ground under the body to half
/// a width past the target. Empty if the target lies outside it.
Result<std::vector<Shape>> tunnel_shapes(const VolumeFinder& volumes, const TunnelDef& tunnel);

}  // namespace karst::detail
