#include "game/loaded_ground.hpp"

namespace karst::game {
namespace {

/// Metres. A fall at full speed covers less in the longest step.
constexpr double reach_of_step = 12;
constexpr double column_radius = 4, column_height = 64, column_depth = 512;

bool is_loaded(World& world, const Bounds& region) {
    const Result<Loading> loading = world.prefetch(region);
    // Beyond the world's range of coordinates there is nothing to read.
    return loading ? *loading == Loading::ready
                   : loading.error().code == ErrorCode::invalid_argument;
}

}  // namespace

bool is_loaded(World& world, WorldPos point, double radius) {
    const Vec3 half{radius, radius, radius};
    return is_loaded(world, {point - half, point + half});
}

bool can_walk(World& world, WorldPos feet) { return is_loaded(world, feet, reach_of_step); }

bool can_land(World& world, WorldPos from) {
    return is_loaded(world, {from - Vec3{column_radius, column_depth, column_radius},
                             from + Vec3{column_radius, column_height, column_radius}});
}

}  // namespace karst::game
