#include "support/foliage.hpp"

namespace karst::test {
namespace {

VolumeDef lawn() {
    return with_foliage(flat_ground({24, 8, 24}),
                        {{.name = "grass", .density = 2, .collides = true}});
}

/// It lies right on the lawn.
VolumeDef paving() {
    return {.name = "paving",
            .base = Block{},
            .position = {0, 0.25, 0},
            .size = {8, 0.5, 8},
            .voxel_size = 0.25};
}

constexpr Bounds under_paving{{-3.5, -1, -3.5}, {3.5, 1, 3.5}};

TEST(Burial, NoPlantStandsInAnotherVolumeWhereverThatGoes) {
    World world = make_world(lawn());
    must(world.add_viewer({}));
    ShownFoliage shown;
    const auto plants = [&] {
        shown.settle(world);
        EXPECT_EQ(shown.plants(), plants_of(world));
        return shown.plants();
    };
    const Plants all = plants();

    must(world.add_volume(paving()));
    const VolumeId slab = world.volume("paving")->id();
    EXPECT_NEAR(static_cast<double>(all.size() - plants().size()), 8 * 8 * 2, 35);
    EXPECT_TRUE(must(world.plants(under_paving)).empty());
    EXPECT_TRUE(must(world.plant_colliders({{-3, 0, -3}, {3, 1, 3}})).empty());

    must(world.move_volume(slab, {{0, 3, 0}}));
    EXPECT_EQ(plants(), all);
    must(world.move_volume(slab, {{6, 0.25, 0}}));
    EXPECT_LT(plants().size(), all.size() - 90);
    must(world.remove_volume(slab));
    EXPECT_EQ(plants(), all);
}

TEST(Burial, ADigThroughPavingFindsNoGrassButOneCanPlantThere) {
    World world = must(World::create({.volumes = {lawn(), paving()}}));
    must(world.edit(Dig{{Sphere{{0, 0, 0}, 3}}}, {.volume = world.volume("paving")->id()}));
    EXPECT_TRUE(must(world.plants(under_paving)).empty());
    must(world.add_plant({"grass", {0, 0, 0}}));
    EXPECT_EQ(must(world.plants(under_paving)).size(), 1U);
}

TEST(Burial, GroundThatIsLevelWithAnotherKeepsItsPlants) {
    VolumeDef twin = flat_ground({12, 8, 12});
    twin.name = "twin";
    EXPECT_EQ(plants_of(must(World::create({.volumes = {lawn(), twin}}))),
              plants_of(make_world(lawn())));
}

}  // namespace
}  // namespace karst::test
