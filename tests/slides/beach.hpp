#pragma once

#include <cmath>

#include "support/worlds.hpp"

namespace karst::test {

inline std::vector<MaterialDef> beach_materials(double repose = 34) {
    return {{.name = "stone"}, {.name = "sand", .repose = repose}, {.name = "mud", .repose = 15}};
}

/// Stone below y = 0, in voxels of 0.5 m.
inline Layout beach(double repose = 34) {
    return {.materials = beach_materials(repose), .volumes = {flat_ground()}};
}

/// Sand from y = -4 up to 0, over stone.
inline Layout sand_flat() {
    Layout layout = beach();
    layout.volumes[0].base = Terrain{.layers = {{"sand", 4}}};
    return layout;
}

/// So that what an update moves does not depend on the machine's speed.
inline WorldOptions unhurried_slides(WorldOptions options = {}) {
    options.slide_budget = MeshBudget::unlimited;
    return options;
}

inline World make_beach(const Layout& layout = beach(), const WorldOptions& options = {}) {
    return must(World::create(layout, unhurried_slides(options)));
}

inline Build sand_column(WorldPos foot = {}, double height = 8, double radius = 1.5) {
    return {{Cylinder{foot, foot + Vec3{.y = height}, radius}}, "sand"};
}

/// Updates until all rests, and gives what the events reported.
inline std::vector<Edited> let_rest(World& world) {
    std::vector<Edited> edited;
    world.update(0);
    for (int i = 0; i < 20'000 && world.stats().sliding; ++i) {
        world.update(1.0 / 30);
        std::ranges::copy(world.events().edited, std::back_inserter(edited));
    }
    EXPECT_FALSE(world.stats().sliding);
    return edited;
}

inline std::int64_t sand_in(const World& world) {
    return total_voxels(must(world.count()), "sand");
}

}  // namespace karst::test
