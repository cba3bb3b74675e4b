#pragma once

#include "support/worlds.hpp"

namespace karst::test {

/// So that how far the water gets does not depend on the machine's speed.
inline WorldOptions unhurried_water(WorldOptions options = {}) {
    options.water_budget = MeshBudget::unlimited;
    return options;
}

inline void dig_box(World& world, WorldPos centre, Vec3 size) {
    must(world.edit(Dig{{Box{centre, size}}}));
}

inline void build_box(World& world, WorldPos centre, Vec3 size) {
    must(world.edit(Build{{Box{centre, size}}, "stone"}));
}

/// Open to the sky, in ground whose top is at y = 0.
inline void dig_pit(World& world, double x, double z, double width, double depth) {
    dig_box(world, {x, 0, z}, {width, 2 * depth, width});
}

inline bool is_balanced(const WaterTotals& totals) {
    return totals.amount ==
           totals.poured + totals.from_springs + totals.from_sea - totals.drained - totals.fell_out;
}

inline void run_water(World& world, double seconds) {
    for (int i = 0; i < seconds * 10; ++i) world.update(0.1);
    EXPECT_TRUE(is_balanced(world.water().totals()));
}

/// Gives the seconds that it took. A pond with a level bed takes minutes to run quite dry.
inline double settle(World& world, double most_seconds = 1000) {
    double seconds = 0;
    for (; seconds < most_seconds && !world.water().totals().is_resting; seconds += 0.1)
        world.update(0.1);
    EXPECT_TRUE(world.water().totals().is_resting);
    EXPECT_TRUE(is_balanced(world.water().totals()));
    return seconds;
}

inline bool is_wet(const WorldQueries& world, WorldPos point) {
    return must(world.water_at(point)).has_value();
}

/// Not a number where it is dry.
inline double surface_at(const WorldQueries& world, WorldPos point) {
    return must(world.water_at(point)).value_or(WaterSample{.surface = std::nan("")}).surface;
}

inline double cubic_metres(const World& world) { return world.water().totals().cubic_metres(); }

/// Ground at y = 0 for x < 0, and a sea with its level at y = -1 and its bed at y = -6 for x > 0.
inline Layout coast() {
    VolumeDef land = flat_ground({32, 32, 64}), bed = flat_ground({32, 20, 64});
    land.position.x = -16;
    bed.name = "bed";
    bed.position = {16, -6, 0};
    return {.volumes = {land, bed}, .water = {.sea_level = -1}};
}

/// A pond for x < -1, with its surface at y = -1 and its bed at y = -4, and behind a dam a dry
/// basin that is twice as deep.
inline void dig_pond_and_basin(World& world) {
    dig_box(world, {-11, 0, 0}, {20, 8, 20});
    dig_box(world, {11, 0, 0}, {20, 16, 20});
    must(world.water().set_def({.lakes = {{{-11, -1, 0}}}}));
}

inline void blow_dam(World& world) {
    must(world.edit(Explosion{.centre = {0, -2, 0}, .radius = 3}));
}

}  // namespace karst::test
