#include "rules/ramp_reach.hpp"

#include "volume/queries.hpp"

namespace karst::detail {

Result<> reach_ground(const Sculpt& ramp, const VolumeFinder& volumes, double voxel_size,
                      Stroke& stroke) {
    constexpr int probes = 16;
    const Vec3 line = ramp.end - ramp.centre;
    const double run = length({line.x, 0, line.z});
    // One that is no longer than it is wide spans nothing.
    if (run <= 2 * ramp.radius) return {};
    for (int i = 1; i < probes; ++i) {
        const auto hit =
            cast_world_ray(volumes, {ramp.centre + line * i / probes, {0, -1, 0}, run});
        if (!hit) return hit.error();
        if (!*hit) continue;
        // The stroke fades over the last half radius.
        const double depth = ramp.centre.y + line.y / 2 - (*hit)->point.y + ramp.radius;
        const double units = std::min<double>(depth / voxel_size * Solid::unit, Solid::max_length);
        stroke.half_height = std::max(stroke.half_height, static_cast<std::int64_t>(units));
    }
    return {};
}

}  // namespace karst::detail
