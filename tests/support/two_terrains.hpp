#pragma once

#include <ostream>

#include "support/worlds.hpp"

namespace karst::test {

/// Two level terrains, "west" and "east", that share a face. Places are given from the middle of
/// that face, with X across it.
struct TwoTerrains {
    double west_voxel = 0.5, east_voxel = 0.5;
    double degrees = 0;  ///< By which both are turned about the vertical.
    double level = 0;    ///< The height of the ground.
    double side = 32;

    Rotation rotation() const { return Rotation::about({0, 1, 0}, degrees); }
    WorldPos at(double x, double y, double z) const {
        return WorldPos{32, level, 0} + rotation() * Vec3{x, y, z};
    }
    double largest_voxel() const { return std::max(west_voxel, east_voxel); }

    Layout layout() const {
        const auto terrain = [&](const char* name, double x, double voxel_size) {
            return VolumeDef{.name = name,
                             .base = Terrain{.base_level = level},
                             .position = at(x, -level, 0),
                             .rotation = rotation(),
                             .size = {side, 24, 32},
                             .voxel_size = voxel_size,
                             .fill = "stone"};
        };
        return {.volumes = {terrain("west", -side / 2, west_voxel),
                            terrain("east", side / 2, east_voxel)}};
    }
    World world() const { return must(World::create(layout())); }

    friend std::ostream& operator<<(std::ostream& out, const TwoTerrains& it) {
        return out << "voxels of " << it.west_voxel << " and " << it.east_voxel << " m, turned by "
                   << it.degrees << ", level " << it.level;
    }
};

/// In the last, the sizes are no whole number of voxels, and are rounded down.
inline const std::vector<TwoTerrains> all_seams = {{},
                                                   {1, 1, 0, 0.2},
                                                   {1, 0.25, 0, 0.7},
                                                   {0.5, 0.5, 33, -0.1},
                                                   {0.4, 1, 117, 0.3},
                                                   {0.5, 0.8, 0, 0.15, 32.2}};

}  // namespace karst::test
