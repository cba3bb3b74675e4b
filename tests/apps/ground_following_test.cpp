#include "apps/level_fixture.hpp"
#include "editor/arranging.hpp"

namespace karst::test {
namespace {

constexpr std::string_view things_on_a_field = R"(
player.spawn = [-8, 0.5, -8]
creature = [{ position = [-8, 0, 8] }, { position = [0, 4, 0] }]
cloud = [{ position = [8, 0.5, -8] }, { position = [8, 6, -8] }]
water.springs = [{ position = [-12, 0.2, 0], rate = 0 }]
water.drains = [{ position = [-12, 0, 3] }]

[[volume]]
name = "land"
size = [40, 40, 40]
foliage = [{ name = "oak", density = 0, depth = 0.2 }, { name = "grass", density = 0.05 }]

[[volume]]
name = "crate"
kind = "block"
size = [2, 2, 2]
position = [ 0.0, 1, 0.0 ]  # By the gate.

[[volume]]
name = "lid"
kind = "block"
size = [1, 2, 1]
position = [0, 3, 0]

[[volume]]
name = "statue"
kind = "mesh"
mesh = "obelisk.obj"
fit = 8
voxel_size = 0.25
position = [8, 3.5, 8]

[[volume]]
name = "balloon"
kind = "block"
size = [2, 2, 2]
position = [0, 5, 10]

[[volume]]
name = "treasure"
kind = "block"
size = [2, 2, 2]
position = [0, -3, -10]
)";

class GroundFollowing : public LevelFixture {
protected:
    void plant(WorldPos where) {
        level->begin_stroke("Plant");
        must(level->world().add_plant({"oak", where, -70, 1.5}));
        must(level->end_stroke());
    }
    std::vector<Plant> oaks() {
        return must(level->world().plants({{-20, -20, -20}, {20, 20, 20}}, "oak"));
    }
    static Build layer(double top) {
        return {{Box{{0, top / 2 - 1, 0}, {60, top + 2, 60}}}, "dirt"};
    }
};

TEST_F(GroundFollowing, WhatStoodFollowsAKeyAndAllElseStays) {
    begin(things_on_a_field);
    const std::vector<editor::SceneItem> before = list_things(*level);
    for (const double height : {7.0, -6.0}) {
        expect_one_step([&] { set("base_level", height); });
        for (const editor::SceneItem& old : before) {
            const bool stays = old.name == "land" || old.name == "balloon" ||
                               old.name == "treasure" || old.name == "Cloud 2";
            const Vec3 moved = at(old.name) - old.transform.position;
            EXPECT_LT(length(moved - Vec3{.y = stays ? 0 : height}), 0.02) << old.name;
        }
        EXPECT_THAT(level->document().text(), testing::ContainsRegex(", 0.0 .  # By the gate"));
        must(level->undo());
    }
}

TEST_F(GroundFollowing, AStrokeMovesOnlyWhatStandsInIt) {
    begin(things_on_a_field);
    expect_one_step([&] {
        stroke(Sculpt{.brush = Brush::raise, .centre = {0, 0, 0}, .radius = 6, .strength = 2});
    });
    EXPECT_GT(at("crate").y, 2);
    EXPECT_NEAR(at("crate").y - 1, ground_at(0.75, 0.75), 0.1);
    EXPECT_NEAR(at("lid").y - at("crate").y, 2, 0.02);
    EXPECT_NEAR(at("Creature 2").y - at("crate").y, 3, 0.02);
    EXPECT_EQ(at("statue").y, 3.5);
    expect_one_step([&] { stroke(Dig{{Sphere{{-8, 0, -8}, 3}}}); });
    EXPECT_NEAR(at("Spawn").y, -2.5, 0.1);
    expect_one_step([&] { must(level->clear_sculpting("land")); });
    EXPECT_NEAR(at("Spawn").y, 0.5, 0.03);
    EXPECT_NEAR(at("crate").y, 1, 0.03);
}

TEST_F(GroundFollowing, AHoleUnderACornerOrARoofOverheadMovesNothing) {
    begin(things_on_a_field);
    stroke(Dig{{Sphere{{1.5, 0, 1.5}, 1.5}}});
    stroke(Build{{Box{{-8, 4, -8}, {30, 1, 30}}}, "stone"});
    EXPECT_EQ(level->document().text(), things_on_a_field);
}

TEST_F(GroundFollowing, WhatIsInACaveStaysInIt) {
    begin(things_on_a_field);
    stroke(Dig{{Box{{0, -2.5, -10}, {8, 3, 8}}}});
    EXPECT_EQ(at("treasure").y, -3);
    stroke(layer(3));
    EXPECT_EQ(at("treasure").y, -3);
    set("base_level", 5.0);
    EXPECT_NEAR(at("treasure").y, 2, 0.05);
    EXPECT_NEAR(at("crate").y, 9, 0.05);
}

TEST_F(GroundFollowing, ASculptedPadIsNoPlaceToBeBuriedIn) {
    begin(things_on_a_field);
    stroke(Dig{{Box{{-8, 0, -8}, {6, 6, 6}}}});
    EXPECT_NEAR(at("Spawn").y, -2.5, 0.05);
    set("base_level", 8.0);
    EXPECT_NEAR(at("Spawn").y, 5.5, 0.05);
}

TEST_F(GroundFollowing, AModelOnASlopeNeitherHangsNorSinksFromOneHeightScaleToTheNext) {
    begin(
        "[[volume]]\nname = 'land'\nsize = [48, 64, 48]\npreset = 'hills'\nrelief = 8\n"
        "feature_size = 30\n[[volume]]\nname = 'statue'\nkind = 'mesh'\nmesh = 'obelisk.obj'\n"
        "fit = 12\nvoxel_size = 0.25\nposition = [5, 25, 3]\n");
    const auto expect_seated = [&] {
        const auto [low, high] = std::minmax(
            {ground_at(3.5, 1.5), ground_at(6.5, 1.5), ground_at(3.5, 4.5), ground_at(6.5, 4.5)});
        EXPECT_GT(high - low, 0.3);
        EXPECT_NEAR(at("statue").y - 6, low, 0.15);
    };
    must(drop_things(*level, things({"statue"})));
    expect_seated();
    const double first = at("statue").y;
    set("relief", 20.0);
    expect_seated();
    set("relief", 8.0);
    EXPECT_NEAR(at("statue").y, first, 0.03);
    set("seed", std::int64_t{4});
    expect_seated();
}

TEST_F(GroundFollowing, TheHeightScaleOfAHeightmapTakesThingsAndPlantsAlong) {
    begin(
        "creature = [{position = [4, 19, 4]}]\n[[volume]]\nname = 'land'\nsize = [40, 40, 40]\n"
        "heightmap = 'gorge.png'\nfoliage = [{name = 'oak', density = 0}]\n");
    set("height_scale", 1e-9);
    must(drop_things(*level, things({"Creature 1"})));
    plant({-6, 0, 9});
    for (const double scale : {1e-4, 2e-4}) {
        expect_one_step([&] { set("height_scale", scale); });
        EXPECT_NEAR(at("Creature 1").y, ground_at(4, 4), 0.03);
        ASSERT_EQ(oaks().size(), 1);
        EXPECT_NEAR(oaks()[0].position.y, ground_at(-6, 9), 0.05);
    }
    EXPECT_GT(oaks()[0].position.y, 1);
}

TEST_F(GroundFollowing, PlantedPlantsKeepTheirTurnAndScaleOnAnyNewGround) {
    begin(things_on_a_field);
    plant({12, 0, 0});
    const Plant first = oaks().at(0);
    const auto expect_at = [&](double height, const std::function<void()>& step) {
        expect_one_step(step);
        ASSERT_EQ(oaks().size(), 1) << height;
        const Plant now = oaks()[0];
        EXPECT_LT(length(now.position - first.position - Vec3{.y = height}), 0.1) << height;
        EXPECT_NEAR(now.rotation.y, first.rotation.y, 1e-9);
        EXPECT_EQ(now.scale, first.scale);
        EXPECT_EQ(level->world().volume("land")->stats().plants, 1);
    };
    expect_at(2, [&] { set("base_level", 2.0); });
    expect_at(5, [&] { stroke(layer(5)); });
    expect_at(3, [&] { stroke(Dig{{Sphere{{12, 5, 0}, 2}}}); });
    expect_at(3, [&] { set("size", Vec3{56, 56, 56}); });
    expect_at(10, [&] { set("base_level", 9.0); });
    must(level->undo());
    expect_at(6, [&] { stroke(layer(6)); });
}

TEST_F(GroundFollowing, ARoadLiftsWhatStandsOnItAndATunnelLeavesItOnTop) {
    begin(things_on_a_field);
    const auto lay = [&](const std::string& kind, const std::string& y) {
        const std::string points =
            "[{x = -6, z = 0, y = " + y + "}, {x = 6, z = 0, y = " + y + "}]";
        set("spline", editor::Literal{"[{name = 'a', kind = '" + kind +
                                      "', width = 5, points = " + points + "}]"});
    };
    expect_one_step([&] { lay("road", "2"); });
    EXPECT_NEAR(at("crate").y, 3, 0.05);
    EXPECT_NEAR(at("lid").y, 5, 0.05);
    lay("tunnel", "-10");
    EXPECT_FALSE(is_solid({0, -9, 0}));
    EXPECT_NEAR(at("crate").y, 1, 0.05);
}

TEST_F(GroundFollowing, ThingsStandOnWrittenVoxels) {
    begin(things_on_a_field);
    const VolumeId land = thing("land").volume;
    const VoxelGrid grid = must(level->world().voxel_grid(land));
    VoxelData ground =
        must(level->world().read_voxels(land, grid.range_around({{-11, -5, -11}, {-5, 2, -5}})));
    ground.range.first.y += 6;
    expect_one_step([&] {
        level->begin_stroke("Paste");
        must(level->world().write_voxels(land, ground));
        must(level->end_stroke());
    });
    EXPECT_NEAR(at("Spawn").y, 3.5, 0.03);
}

TEST_F(GroundFollowing, ALakeKeepsItsLevelWhenItIsDugAndItsDepthWhenTheLandRises) {
    begin(
        "water.lakes = [{position = [0, 1, 0], radius = 3}]\n"
        "[[volume]]\nname = 'land'\nsize = [24, 24, 24]\n");
    set("base_level", 3.0);
    EXPECT_NEAR(at("Lake 1").y, 4, 0.02);
    stroke(Dig{{Sphere{{0, 3, 0}, 3}}});
    EXPECT_NEAR(at("Lake 1").y, 4, 0.02);
}

TEST_F(GroundFollowing, ThingsFollowTheScenesOwnGroundAndAMovedTerrainButNoMovedBlock) {
    begin(things_on_a_field);
    set("position", Vec3{10, 1, 0}, 1);
    EXPECT_EQ(at("lid").y, 3);
    set("position", Vec3{0, 2, 0});
    EXPECT_NEAR(at("crate").y, 3, 0.02);

    begin(
        "ground = {size = [30, 2, 30], position = [0, -1, 0]}\n"
        "[[volume]]\nname = 'crate'\nkind = 'block'\nsize = [2, 2, 2]\nposition = [0, 1, 0]\n");
    for (const double height : {3.0, -2.0, -1.0}) {
        must(level->change("Set", [&](editor::Document& text) {
            return text.set({{"ground"}}, "position", Vec3{0, height - 1, 0});
        }));
        EXPECT_NEAR(at("crate").y, height + 1, 0.02);
    }
}

TEST_F(GroundFollowing, ARefusedChangeMovesNothing) {
    begin(things_on_a_field);
    plant({12, 0, 0});
    const auto before = bytes();
    const Result<> refused = level->change("Set", [](editor::Document& text) {
        must(text.set({{"volume", 0}}, "size", Vec3{50, 50, 50}));
        must(text.set({{"volume", 0}}, "base_level", 4.0));
        return text.set({{"volume", 3}}, "fit", 1e4);
    });
    EXPECT_FALSE(refused);
    EXPECT_TRUE(bytes() == before);
}

}  // namespace
}  // namespace karst::test
