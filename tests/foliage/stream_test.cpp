#include "support/foliage.hpp"
#include "support/property.hpp"

namespace karst::test {
namespace {

constexpr FoliageId grass{1}, tree{2};

World plain(const WorldOptions& options = {}, int coarsest_level = 8) {
    return make_world(with_foliage(flat_ground({4096, 16, 4096}),
                                   {{.name = "grass", .density = 1, .distance = 20},
                                    {.name = "tree",
                                     .density = 0.05,
                                     .distance = 60,
                                     .coarsest_level = coarsest_level,
                                     .collides = true}}),
                      options);
}

/// Whether all of the type within `reach` of the origin are on show, and none much further.
testing::AssertionResult reaches(const World& world, const ShownFoliage& shown, FoliageId type,
                                 double reach) {
    const Plants on_show = shown.plants();
    for (const Plant& plant : must(world.plants({{-130, -1, -130}, {130, 1, 130}}))) {
        if (plant.id.type != type) continue;
        const double distance = length(plant.position - WorldPos{});
        const bool is_shown = std::ranges::binary_search(on_show, plant.id, {}, &Plant::id);
        if (is_shown ? distance > reach + 35 : distance < reach) {
            return testing::AssertionFailure() << "wrong at " << distance << " m";
        }
    }
    return testing::AssertionSuccess();
}

TEST(FoliageStream, AViewerGetsEachTypeWithinItsDistance) {
    World world = plain();
    must(world.add_viewer({.view_distance = 100, .detail_distance = 10}));
    ShownFoliage shown;
    shown.settle(world);
    EXPECT_TRUE(reaches(world, shown, grass, 20));
    EXPECT_TRUE(reaches(world, shown, tree, 60));
    for (const auto& [id, plot] : shown.plots) EXPECT_TRUE(plot.visuals && !plot.collision);
}

TEST(FoliageStream, TheCoarsestLevelCapsTheDistance) {
    World world = plain({}, 1);
    must(world.add_viewer({.view_distance = 100, .detail_distance = 10}));
    ShownFoliage shown;
    shown.settle(world);
    EXPECT_TRUE(reaches(world, shown, tree, 20));
}

TEST(FoliageStream, AServerPlacesOnlyWhatCollidesAroundItsCharacters) {
    World world = plain({.visuals = false});
    must(world.add_viewer({.view_distance = 100, .detail_distance = 10, .collision = true}));
    ShownFoliage shown;
    shown.settle(world);
    EXPECT_TRUE(reaches(world, shown, tree, 10));
    for (const auto& [id, plot] : shown.plots) {
        EXPECT_TRUE(id.type == tree && plot.collision && !plot.visuals);
    }
}

TEST(FoliageStream, ADigSendsOnlyThePlotsThatLostAPlant) {
    World world = plain();
    must(world.add_viewer({.view_distance = 60}));
    ShownFoliage().settle(world);
    dig(world, {4, -6, 4}, 2);
    world.finish_meshing();
    EXPECT_TRUE(world.take_foliage().plots.empty());
    dig(world, {4, 0, 4}, 2);
    world.finish_meshing();
    const FoliageBatch batch = world.take_foliage();
    EXPECT_FALSE(batch.plots.empty());
    for (const Plot& plot : batch.plots) EXPECT_TRUE(plot.id.x == 0 && plot.id.z == 0);
}

TEST(FoliageStream, AFlightHoldsNoMoreThanItSeesEvenIfNoBatchIsTaken) {
    World world = plain();
    const ViewerId viewer = must(world.add_viewer({.view_distance = 30}));
    ShownFoliage shown;
    shown.settle(world);
    const std::size_t at_rest = shown.plots.size();
    for (int x = 0; x < 600; x += 15) {
        must(world.move_viewer(viewer, {1.0 * x, 0, 0}));
        world.finish_meshing();
    }
    const FoliageBatch batch = world.take_foliage();
    EXPECT_EQ(batch.removed.size(), at_rest);
    EXPECT_LT(batch.plots.size(), at_rest * 3 / 2);
    shown.apply(batch);
    must(world.remove_viewer(viewer));
    shown.settle(world);
    EXPECT_TRUE(shown.plots.empty());
}

TEST(FoliageStream, APlantOnRockBuiltInTheAirIsShown) {
    World world =
        make_world(with_foliage(flat_ground({64, 128, 64}), {{.name = "tree", .density = 0}}));
    must(world.add_viewer({.view_distance = 60}));
    ShownFoliage shown;
    shown.settle(world);
    build(world, {3, 40, 3}, 2);
    const Plant plant = must(world.add_plant({"tree", {3, 42, 3}}));
    shown.settle(world);
    EXPECT_EQ(shown.plants(), Plants{plant});
    must(world.remove_plant(plant.id));
    shown.settle(world);
    EXPECT_TRUE(shown.plots.empty());
}

TEST(FoliageStream, WhatIsOnShowCatchesUpWithAnyChangesAtAnyBudget) {
    for_all_seeds(15, [](Random& random) {
        const double budget = random.below(2) == 0 ? 1e-9 : 0.003;
        World world =
            must(World::create(random_garden(random), {.mesh_budget = {.streaming = budget}}));
        const ViewerId viewer = must(world.add_viewer(ViewerDef::player({})));
        ShownFoliage shown;
        for (int i = 1; i <= 30; ++i) {
            tend_at_random(world, random);
            if (random.below(8) == 0)
                must(world.set_style({1}, {static_cast<Style>(random.below(3))}));
            if (random.below(4) == 0)
                must(world.move_viewer(viewer, WorldPos{} + random.offset(150)));
            for (int updates = random.below(20); updates > 0; --updates) world.update(0.01);
            if (random.below(2) == 0) shown.apply(world.take_foliage());
            if (i % 5 != 0) continue;
            must(world.move_viewer(viewer, {}));
            shown.settle(world);
            ASSERT_EQ(shown.plants(), plants_of(world));
        }
    });
}

}  // namespace
}  // namespace karst::test
