#include "support/foliage.hpp"
#include "support/property.hpp"
#include "support/test_storage.hpp"

namespace karst::test {
namespace {

VolumeDef orchard() { return with_foliage(flat_ground(), {{.name = "tree", .density = 0}}); }

TEST(Planting, FoliageStaysAsItWasLeft) {
    const VolumeDef field =
        with_foliage(flat_ground({40, 32, 40}), {{.name = "bush", .density = 200.0 / 1600}});
    TestStorage storage;
    World world = make_world(field, {.storage = &storage});
    const ViewerId viewer = must(world.add_viewer({.view_distance = 50}));
    ShownFoliage shown;
    shown.settle(world);
    Plants expected = shown.plants();
    EXPECT_NEAR(static_cast<double>(expected.size()), 200, 30);

    must(world.remove_plant(expected.front().id));
    expected.erase(expected.begin());
    dig(world, {}, 5);
    EXPECT_GT(
        std::erase_if(expected, [](const Plant& p) { return length(p.position - WorldPos{}) < 5; }),
        3U);
    shown.settle(world);
    EXPECT_EQ(shown.plants(), expected);

    must(world.move_viewer(viewer, {2000, 0, 0}));
    shown.settle(world);
    EXPECT_TRUE(shown.plots.empty());
    must(world.move_viewer(viewer, {}));
    shown.settle(world);
    EXPECT_EQ(shown.plants(), expected);

    world = make_world(field);
    EXPECT_EQ(plants_of(make_world(field, {.storage = &storage})), expected);
}

TEST(Planting, APlantTakesRootInAnyGroundAndThenLivesLikeTheOthers) {
    World world = make_world(orchard());
    dig(world, {}, 4);
    const Plant plant = must(world.add_plant({"tree", {0, -3.6, 0}, 90, 2}));
    EXPECT_NEAR(plant.position.y, -4, 0.05);
    EXPECT_NEAR((plant.rotation * Vec3{1, 0, 0}).z, -1, 1e-9);
    EXPECT_EQ(plants_of(world), Plants{plant});

    must(world.edit(Sculpt{.centre = plant.position, .radius = 3, .strength = 1}));
    EXPECT_NEAR(plants_of(world).at(0).position.y, ground_height(world, 0, 0), 0.02);
    dig(world, plant.position, 2);
    EXPECT_TRUE(plants_of(world).empty());
    must(world.undo());
    must(world.undo());
    EXPECT_EQ(plants_of(world), Plants{plant});

    must(world.remove_plant(plant.id));
    EXPECT_TRUE(plants_of(world).empty());
    EXPECT_NE(must(world.add_plant({"tree", plant.position})).id, plant.id);
}

TEST(Planting, ASaveReopensWithTheSamePlantsAndResetEmptiesIt) {
    for_all_seeds(10, [](Random& random) {
        Layout layout = random_garden(random);
        TestStorage storage;
        World world = must(World::create(layout, {.storage = &storage}));
        const Plants start = plants_of(world);
        for (int i = 0; i < 20; ++i) {
            tend_at_random(world, random);
            if (i % 7 == 5) must(world.save());
        }
        TestStorage copy(storage.blobs);
        World reopened = must(World::create(layout, {.storage = &copy}));
        ASSERT_EQ(plants_of(reopened), plants_of(world));
        must(reopened.reset());
        must(reopened.save());
        EXPECT_EQ(plants_of(reopened), start);
        const SaveContents contents = must(list_save(copy));
        for (const SavedVolume& saved : contents.volumes) EXPECT_EQ(saved.plants, 0);
    });
}

TEST(Planting, ASaveKnowsTypesByName) {
    TestStorage storage;
    VolumeDef volume = orchard();
    const auto open = [&] { return World::create({.volumes = {volume}}, {.storage = &storage}); };
    World world = must(open());
    const Plant plant = must(world.add_plant({"tree"}));
    EXPECT_EQ(world.volumes()[0].stats().revision, 1U);
    world = make_world(volume);

    volume.foliage.insert(volume.foliage.begin(), {.name = "fern"});
    EXPECT_EQ(must(must(open()).plants(near_origin, "tree")).at(0).position, plant.position);
    volume.foliage.pop_back();
    EXPECT_TRUE(fails(open(), ErrorCode::incompatible, "\"tree\""));
}

TEST(Planting, RefusesWhatCannotBe) {
    World world = make_world(orchard());
    EXPECT_TRUE(fails(world.add_plant({"fern"}), ErrorCode::not_found, "there is \"tree\""));
    EXPECT_TRUE(fails(world.add_plant({"tree", {0, 3, 0}}), ErrorCode::out_of_reach));
    EXPECT_TRUE(fails(world.add_plant({"tree", {1e7, 0, 0}}), ErrorCode::out_of_reach));
    EXPECT_TRUE(fails(world.add_plant({"tree", {NAN, 0, 0}}), ErrorCode::invalid_argument));
    EXPECT_TRUE(fails(world.add_plant({.type = "tree", .scale = 0}), ErrorCode::invalid_argument));
    EXPECT_TRUE(fails(world.add_plant({.type = "tree", .volume = {2}}), ErrorCode::not_found));
    for (const PlantId& id :
         {PlantId{}, PlantId{{1}, {2}}, PlantId{{1}, {1}}, PlantId{{1}, {1}, INT32_MAX},
          PlantId{{1}, {1}, 0, 0, 0, UINT64_MAX}}) {
        EXPECT_TRUE(fails(world.remove_plant(id), ErrorCode::not_found));
    }
}

}  // namespace
}  // namespace karst::test
