#include "edit/stroke.hpp"

#include <numbers>

#include "core/maths.hpp"

namespace karst::detail {
namespace {

/// The voxels whose centres lie within `half` of `middle` on each axis.
VoxelBox centres_within(Vec3 middle, Vec3 half) {
    const Vec3 shifted = middle + Vec3{0.5, 0.5, 0.5};
    return {voxel_at(shifted - half), voxel_at(shifted + half)};
}

}  // namespace

Axis to_axis(Vec3 direction) {
    const Vec3 scaled = normalized(direction) * INT16_MAX;
    const VoxelPos whole = voxel_at(scaled + Vec3{0.5, 0.5, 0.5});
    return {static_cast<std::int16_t>(whole.x), static_cast<std::int16_t>(whole.y),
            static_cast<std::int16_t>(whole.z)};
}

Vec3 direction_of(const Axis& axis) {
    return normalized({1.0 * axis[0], 1.0 * axis[1], 1.0 * axis[2]});
}

VoxelBox Stroke::box() const {
    const Vec3 axis = direction_of(up);
    const auto reach = [&](double along) {
        if (!is_prism()) return in_voxels(radius) + band;
        const double across = std::sqrt(std::max(0.0, 1 - along * along));
        return in_voxels(radius) * (image ? std::numbers::sqrt2 : 1) * across +
               in_voxels(half_height) * std::abs(along) + band;
    };
    const Vec3 half{reach(axis.x), reach(axis.y), reach(axis.z)};
    const Vec3 start = in_voxels(centre);
    return centres_within(start, half) | centres_within(start + in_voxels(run), half);
}

double Stroke::work() const {
    const VoxelBox read = box().grown(margin);
    const auto [x, y, z] = read.size();
    const double columns = works_on_heights() ? read.count() / std::min({x, y, z}) : 0;
    return (read.count() + 64 * columns) * pass_count;
}

VoxelBox DigSmoothing::box_around(const Solid& solid) const {
    return centres_within(solid.centre_in_voxels(), in_voxels({radius, radius, radius}));
}

}  // namespace karst::detail
