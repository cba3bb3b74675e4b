#include "ground/thicken.hpp"

#include <cmath>

namespace karst::detail {
namespace {

/// For each sample of a brick, the least distance within so many cells along each axis.
BrickGrid<float>::Brick deepest_around(const BrickGrid<float>& distances, BrickPos brick,
                                       int reach) {
    VoxelBox box = samples_of(brick).grown(reach);
    std::vector<float> least;
    box.for_each([&](VoxelPos at) { least.push_back(distances.at(at)); });
    for (int axis = 0; axis < 3; ++axis) {
        VoxelBox inner = box;
        inner.min[axis] += reach;
        inner.max[axis] -= reach;
        std::vector<float> next;
        inner.for_each([&](VoxelPos at) {
            float found = distances.limit();
            at[axis] -= reach;
            for (int i = 0; i <= 2 * reach; ++i, ++at[axis])
                found = std::min(found, least[box.index(at)]);
            next.push_back(found);
        });
        least = std::move(next);
        box = inner;
    }
    BrickGrid<float>::Brick deepest{};
    std::ranges::copy(least, deepest.begin());
    return deepest;
}

}  // namespace

BrickGrid<float> thickened(const BrickGrid<float>& distances, float thickness) {
    BrickGrid<float> thick = distances;
    const int reach = static_cast<int>(std::ceil(thickness + 1));
    distances.box().for_each([&](BrickPos brick) {
        if (distances.slot(brick) <= BrickGrid<float>::inside) return;
        const auto deepest = deepest_around(distances, brick, reach);
        auto& own = thick.own(brick);
        for (int i = 0; i < brick_samples; ++i) {
            if (std::abs(own[i]) < distances.limit())
                own[i] -= std::clamp(thickness / 2 + deepest[i], 0.0F, thickness / 2);
        }
    });
    return thick;
}

}  // namespace karst::detail
