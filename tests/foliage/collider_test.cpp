#include <algorithm>

#include <gtest/gtest.h>

#include <karst/mover.hpp>
#include <karst/world.hpp>

#include "support/must.hpp"

namespace karst {
namespace {

using test::must;

World wood_of(FoliageDef type, Rotation rotation = {}, Preset preset = Preset::flat) {
    type.name = "tree";
    type.collides = true;
    return must(World::create({.volumes = {{.name = "ground",
                                            .base = Terrain{preset, 5},
                                            .rotation = rotation,
                                            .size = {64, 32, 64},
                                            .foliage = {type}}}}));
}

TEST(PlantColliders, StopSweepsAndOverlapsButNoRays) {
    World world = wood_of({.density = 0});
    const Plant tree = must(world.add_plant({.type = "tree", .position = {5, 0, 0}, .scale = 2}));
    const Sphere ball{{-200, 6, 0}, 0.5};
    const Hit hit = must(world.sweep(ball, {1000, 0, 0})).value();
    EXPECT_EQ(hit.plant, tree.id);
    EXPECT_NEAR(hit.distance, 205 - 0.6 - 0.5, 1e-4);
    EXPECT_LT(length(hit.normal - Vec3{-1, 0, 0}), 1e-4);
    EXPECT_FALSE(must(world.sweep(ball, {1000, 0, 0}, {.plants = false})));
    EXPECT_FALSE(must(world.sweep(Sphere{{0, 8.6, 0}, 0.5}, {10, 0, 0})));
    EXPECT_FALSE(must(world.ray({{0, 2, 0}, {1, 0, 0}})));

    const Overlap overlap = must(world.view().overlap(Sphere{{5, 3, 1}, 0.5})).value();
    EXPECT_EQ(overlap.plant, tree.id);
    EXPECT_NEAR(overlap.depth, 0.1, 1e-4);

    must(world.edit(Dig{{Sphere{{5, 0, 0}, 1}}}));
    EXPECT_FALSE(must(world.sweep(ball, {1000, 0, 0})));
}

TEST(PlantColliders, ASmallBoxHasJustThoseOfALargeOneThatMeetIt) {
    for (const Stance stance : {Stance::upright, Stance::along_normal}) {
        World world = wood_of({.density = 0.1, .stance = stance, .max_scale = 2},
                              Rotation::about({1, 3, 0}, 25), Preset::hills);
        must(world.edit(Sculpt{Brush::raise, {0, *must(world.ground_height(0, 0)), 0}, 6, 2}));
        const Bounds whole{{-80, -80, -80}, {80, 80, 80}};
        const std::vector<PlantCollider> all = must(world.plant_colliders(whole));
        ASSERT_EQ(all.size(), must(world.plants(whole)).size());
        ASSERT_GT(all.size(), 100U);
        for (const auto& [id, shape] : all) {
            for (const WorldPos at : {shape.from, shape.to + Vec3{shape.radius * 0.9, 0, 0}}) {
                const auto found = must(world.plant_colliders({at, at}));
                ASSERT_EQ(std::ranges::count(found, id, &PlantCollider::id), 1);
            }
        }
    }
}

TEST(PlantColliders, AStemStopsAMoverAndAStoneIsSteppedOn) {
    World world = wood_of({.density = 0, .collider_radius = 0.02});
    must(world.add_plant({.type = "tree", .position = {3, 0, 0}}));
    Mover mover;
    must(mover.step(world, {{12, 0, 0}}, 0.5));
    EXPECT_NEAR(mover.feet().x, 3 - 0.37, 0.01);
    must(mover.step(world, {{5, 0, 1}}, 1));
    EXPECT_GT(mover.feet().x, 5);
    mover.move_to({});
    must(mover.step(world, {{5, 0, 0}}, 1, {.filter = {.plants = false}}));
    EXPECT_NEAR(mover.feet().x, 5, 0.01);

    World stony = wood_of({.density = 0, .collider_radius = 0.6, .collider_height = 0.4});
    must(stony.add_plant({.type = "tree", .position = {3, 0, 0}}));
    mover.move_to({});
    must(mover.step(stony, {{3, 0, 0}}, 1));
    EXPECT_LT(length(mover.feet() - WorldPos{3, 0.4, 0}), 0.02);
}

TEST(PlantColliders, NobodyStaysInsideOneThatIsPlantedOnThem) {
    World world = wood_of({.density = 0, .collider_radius = 1});
    Mover mover;
    must(world.add_plant({.type = "tree"}));
    must(mover.step(world, {}, 0.1));
    EXPECT_NEAR(length(mover.feet() - WorldPos{}), 1.35, 0.02);
    const WorldPos spawn = must(mover.standing_place(world, {0.1, 1, 0})).value();
    EXPECT_NEAR(length(spawn - WorldPos{}), 1.35, 0.02);
}

TEST(PlantColliders, PlantingAndRemovingOneReshapesAllOfItsSpace) {
    World world = wood_of({.density = 0, .collider_radius = 6, .collider_height = 30});
    const auto is_reshaped = [&](WorldPos point) {
        world.update(0.1);
        return std::ranges::any_of(world.events().reshaped, [&](const Bounds& box) {
            return box.min.x <= point.x && point.x <= box.max.x && point.y <= box.max.y;
        });
    };
    world.update(0.1);
    const Plant tree = must(world.add_plant({.type = "tree", .position = {0.1, 0, 0}}));
    EXPECT_TRUE(is_reshaped({-5.9, 30, 0}));
    must(world.remove_plant(tree.id));
    EXPECT_TRUE(is_reshaped({-5.9, 30, 0}));
}

}  // namespace
}  // namespace karst
