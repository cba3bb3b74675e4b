#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "support/worlds.hpp"

namespace karst::test {

/// A square terrain of 1 m voxels, 96 m high, with those heights at each X and Z.
inline VolumeDef shaped_land(int side, const std::function<double(double, double)>& height) {
    Heightmap map{side + 1, side + 1};
    for (int z = 0; z <= side; ++z) {
        for (int x = 0; x <= side; ++x)
            map.samples.push_back(static_cast<float>(height(x - side / 2.0, z - side / 2.0)));
    }
    return {.name = "land",
            .base = Terrain{.heightmap = std::make_shared<const Heightmap>(std::move(map)),
                            .height_scale = 1},
            .size = {1.0 * side, 96, 1.0 * side},
            .voxel_size = 1};
}

/// On a plain at 0, with a slope of 0.6.
inline VolumeDef cone_land(int side = 128) {
    return shaped_land(side, [=](double x, double z) {
        return std::max(0.0, 0.6 * (side * 0.35 - std::hypot(x, z)));
    });
}

/// 12 m high where X is negative, and 0 where it is positive.
inline VolumeDef cliff_land() {
    return shaped_land(64,
                       [](double x, double /*z*/) { return std::clamp(6 - 12 * x, 0.0, 12.0); });
}

inline EditResult erode(World& world, const ErosionOptions& options = {}) {
    return must(world.finish_erosion(must(world.begin_erosion({1}, options))));
}

/// The columns of the first volume whose top is over two steps of distance below all neighbours'. A
/// mesh rounds a narrow bed off, so it cannot tell as finely.
inline int pits_in_voxels(const World& world) {
    const VoxelIndex size = must(world.voxel_grid({1})).size;
    const VoxelData voxels = must(world.read_voxels({1}, {{}, size}));
    std::vector<double> tops;
    for (int i = 0; i < size.x * size.z; ++i) {
        const auto at = [&](int y) {
            return voxels.distances[voxels.range.offset_of({i % size.x, y, i / size.x})];
        };
        int y = size.y - 2;
        while (y > 0 && at(y) >= 0) --y;
        tops.push_back(1.0 * y + at(y) / (at(y) - at(y + 1)));
    }
    int pits = 0;
    for (int z = 1; z < size.z - 1; ++z) {
        for (int i = z * size.x + 1; i < (z + 1) * size.x - 1; ++i) {
            int higher = 0;
            for (int n = 0; n < 9; ++n)
                higher += tops[i + (n / 3 - 1) * size.x + n % 3 - 1] > tops[i] + 1.0 / 32 ? 1 : 0;
            pits += higher == 8 ? 1 : 0;
        }
    }
    return pits;
}

/// The ground's height at each column of 1 m in a square about the origin.
class HeightGrid {
public:
    HeightGrid(const World& world, int side)
        : side_(side),
          cells_(must(world.top_down_map(
              {{-side / 2.0, -48, -side / 2.0}, {side / 2.0, 48, side / 2.0}}, side, side))) {}

    /// Of the column whose lowest corner is there.
    double at(int x, int z) const { return cell(x, z).height; }
    const MapCell& cell(int x, int z) const {
        const int index = (z + side_ / 2) * side_ + x + side_ / 2;
        return cells_.at(static_cast<std::size_t>(index));
    }
    /// But for those at the edge.
    void for_each(const std::function<void(int, int)>& visit) const {
        for (int z = 2 - side_ / 2; z < side_ / 2 - 2; ++z) {
            for (int x = 2 - side_ / 2; x < side_ / 2 - 2; ++x) visit(x, z);
        }
    }
    /// The columns that lie further than that below, or above, all of their neighbours.
    int pits_and_spikes(double metres) const {
        int count = 0;
        for_each([&](int x, int z) {
            int higher = 0;
            int lower = 0;
            for (int n = 0; n < 9; ++n) {
                const double above = at(x + n % 3 - 1, z + n / 3 - 1) - at(x, z);
                higher += above > metres ? 1 : 0;
                lower += above < -metres ? 1 : 0;
            }
            count += higher == 8 || lower == 8 ? 1 : 0;
        });
        return count;
    }
    double steepest_degrees() const {
        double slope = 0;
        for_each([&](int x, int z) {
            slope = std::max(
                slope, std::hypot(at(x + 1, z) - at(x - 1, z), at(x, z + 1) - at(x, z - 1)) / 2);
        });
        return std::atan(slope) * 180 / std::numbers::pi;
    }

private:
    int side_;
    std::vector<MapCell> cells_;
};

}  // namespace karst::test
