#include "field/sides.hpp"

#include "core/maths.hpp"

namespace karst::detail {
namespace {

Steps steps_outside(const Sides& sides, int axis, std::int32_t at) {
    const double centre = at + 0.5;
    return to_steps(static_cast<float>(
        std::max(parts(sides.min)[axis] - centre, centre - parts(sides.max)[axis])));
}

}  // namespace

Sides Sides::of(const VoxelBox& bounds) { return {corner_of(bounds.min), corner_of(bounds.max)}; }

VoxelBox Sides::voxels() const {
    const Vec3 half{0.5, 0.5, 0.5};
    return {voxel_at(min + half), VoxelPos{} - voxel_at(half - max)};
}

Sides Sides::coarser(int level) const {
    const Vec3 low = min / (1 << level);
    const Vec3 high = max / (1 << level);
    const Vec3 middle = centre_of(voxel_at((low + high) / 2));
    constexpr double room = 0.25;
    return {{std::min(low.x, middle.x - room), std::min(low.y, middle.y - room),
             std::min(low.z, middle.z - room)},
            {std::max(high.x, middle.x + room), std::max(high.y, middle.y + room),
             std::max(high.z, middle.z + room)}};
}

void clip_distances(const Sides& sides, const VoxelBox& box, Steps* distance) {
    if (sides.voxels().grown(-band).contains(box)) return;
    const auto width = static_cast<std::size_t>(box.size().x);
    std::vector<Steps> along_x(width);
    for (std::int32_t x = box.min.x; x < box.max.x; ++x)
        along_x[x - box.min.x] = steps_outside(sides, 0, x);
    std::vector<Steps> layer(width * box.size().y);
    auto row = layer.begin();
    for (std::int32_t y = box.min.y; y < box.max.y; ++y) {
        row = std::transform(
            along_x.begin(), along_x.end(), row,
            [least = steps_outside(sides, 1, y)](Steps x) { return std::max(x, least); });
    }
    for (std::int32_t z = box.min.z; z < box.max.z; ++z) {
        distance = std::transform(layer.begin(), layer.end(), distance, distance,
                                  [least = steps_outside(sides, 2, z)](Steps side, Steps own) {
                                      return std::max(own, std::max(side, least));
                                  });
    }
}

}  // namespace karst::detail
