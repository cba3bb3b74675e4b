#include "field/sides.hpp"

#include <span>
#include <tuple>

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
    const VoxelBox inner = sides.voxels().grown(-band);
    if (inner.contains(box)) return;
    const auto width = static_cast<std::size_t>(box.size().x);
    const std::size_t area = width * box.size().y;
    const auto size = static_cast<std::size_t>(box.count());
    if (box.min.x < inner.min.x || box.max.x > inner.max.x) {
        std::vector<Steps> layer(area);
        for (std::int32_t x = box.min.x; x < box.max.x; ++x)
            layer[x - box.min.x] = steps_outside(sides, 0, x);
        for (std::size_t row = width; row < area; row += width)
            std::copy_n(layer.data(), width, &layer[row]);
        for (Steps* own = distance; own < distance + size; own += area)
            std::transform(layer.begin(), layer.end(), own, own,
                           [](Steps a, Steps b) { return std::max(a, b); });
    }
    // Along the other axes a layer is one run of the array, or one in each slice.
    for (const auto& [axis, run, stride] : {std::tuple(1, width, area), {2, area, size}}) {
        for (std::int32_t at = box.min[axis]; at < box.max[axis]; ++at) {
            if (inner.min[axis] <= at && at < inner.max[axis]) continue;
            const Steps least = steps_outside(sides, axis, at);
            for (std::size_t first = run * (at - box.min[axis]); first < size; first += stride) {
                for (Steps& own : std::span(distance + first, run)) own = std::max(own, least);
            }
        }
    }
}

}  // namespace karst::detail
