#pragma once

#include <cmath>

#include <karst/structure.hpp>
#include <limits>

#include "support/worlds.hpp"

namespace karst::test {

/// "concrete", and "stone", which has no strength.
inline std::vector<MaterialDef> site_materials(const Strength& strength = {}) {
    return {{.name = "stone"}, {.name = "concrete", .strength = strength}};
}

/// Stone below y = 0.
inline Layout site(double voxel_size = 0.25, const Strength& strength = {}) {
    VolumeDef ground = flat_ground({56, 32, 56});
    ground.voxel_size = voxel_size;
    return {.materials = site_materials(strength), .volumes = {ground}};
}

/// So that what an update solves does not depend on the machine's speed.
inline WorldOptions unhurried_solver(WorldOptions options = {}) {
    options.structure_budget = std::numeric_limits<double>::infinity();
    return options;
}

inline World make_site(const Layout& layout = site(), const WorldOptions& options = {}) {
    return must(World::create(layout, unhurried_solver(options)));
}

inline void pour(World& world, const std::vector<Shape>& shapes,
                 const std::string& material = "concrete") {
    must(world.edit(Build{shapes, material}));
}

/// A beam of concrete, 1 m square, from a stone wall at x = 0 along +X at a height of 4 m.
inline void build_cantilever(World& world, double length) {
    pour(world, {Box{{-1.5, 3, 0}, {3, 6, 4}}}, "stone");
    pour(world, {Box{{length / 2, 4, 0}, {length, 1, 1}}});
}

struct Aftermath {
    std::vector<StressEvent> warnings, breaks;
    std::vector<Edited> edited;
    double fallen = 0;  ///< Cubic metres.
    double seconds = 0;
};

/// Updates until all is solved.
inline Aftermath settle(World& world) {
    constexpr double tick = 0.05;
    Aftermath after;
    do {
        world.update(tick);
        after.seconds += tick;
        for (const StressEvent& event : world.events().stress)
            (event.kind == StressEvent::Kind::broke ? after.breaks : after.warnings)
                .push_back(event);
        for (const Edited& edited : world.events().edited) {
            after.edited.push_back(edited);
            for (const Amount& amount : edited.fell) after.fallen += amount.cubic_metres;
        }
    } while (world.structure().is_solving() && after.seconds < 1000);
    EXPECT_FALSE(world.structure().is_solving());
    return after;
}

}  // namespace karst::test
