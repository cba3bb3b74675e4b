#pragma once

#include <optional>

#include <karst/physics.hpp>

#include "volume/volume_tree.hpp"

namespace karst::detail {

/// What the water around a body does to it in one step.
struct WaterPush {
    Vec3 velocity, spin;    ///< Its new ones. The physics has yet to add gravity.
    bool is_still = false;  ///< Whether the water is.
};

/// None if the body is dry. It stands in as the box that has its inertia, and `cubic_metres` in it.
std::optional<WaterPush> push_of_water(const VolumeFinder& volumes, const Body& body,
                                       double cubic_metres, const Motion& motion, double seconds);

}  // namespace karst::detail
