// The ground as it holds water: edits, seams, thin walls, and the sea.

#include "support/water.hpp"

namespace karst::test {
namespace {

TEST(Displacement, BuildingIntoAPoolRaisesItAndDiggingLowersIt) {
    World world = make_world(flat_ground(), unhurried_water());
    dig_pit(world, 0, 0, 8, 4);
    must(world.water().pour({}, 128));
    settle(world);
    const std::int64_t amount = world.water().totals().amount;
    build_box(world, {0, -1, 0}, {4, 6, 4});
    EXPECT_EQ(world.water().totals().amount, amount);
    EXPECT_FALSE(is_wet(world, {0, 2.01, 0}));
    settle(world);
    EXPECT_NEAR(surface_at(world, {3, -3, 3}), -4 + 128.0 / 48, 0.03);
    must(world.undo());
    settle(world);
    EXPECT_NEAR(surface_at(world, {0, -3, 0}), -2, 0.02);
    EXPECT_EQ(world.water().totals().amount, amount);
}

/// A bowl 2 m deep and 40 m across, with a patch of level ground at y = 0 in its middle.
World patch_in_a_bowl(std::optional<double> sea_level = {}) {
    VolumeDef patch = flat_ground({12, 12, 12});
    std::get<Terrain>(patch.base).patch = Patch{};
    WorldOptions options = unhurried_water();
    options.own_ground = [](double x, double z) {
        const double out = std::max(std::abs(x), std::abs(z));
        return out > 20 ? std::nan("") : std::clamp(out - 10, 0.0, 2.0);
    };
    return must(World::create({.volumes = {patch}, .water = {.sea_level = sea_level}}, options));
}

TEST(OwnGround, HoldsWhatRunsOffAPatchAndLetsItBackIntoAPit) {
    World world = patch_in_a_bowl();
    must(world.water().pour({0, 1, 0}, 100));
    settle(world);
    EXPECT_EQ(world.water().totals().fell_out, 0);
    EXPECT_NEAR(surface_at(world, {8, 0.1, 8}), 0.25, 0.02);
    dig_pit(world, 0, 0, 4, 3);
    settle(world);
    EXPECT_EQ(world.water().totals().fell_out, 0);
    EXPECT_TRUE(is_wet(world, {0, -2.5, 0}));
    EXPECT_NEAR(surface_at(world, {8, 0.05, 8}), 0.13, 0.02);
}

TEST(OwnGround, IsTheBedOfTheSea) {
    const World world = patch_in_a_bowl(1);
    EXPECT_EQ(must(world.water_at({8, 0.5, 8})).value_or(WaterSample{}).depth, 1);
    EXPECT_FALSE(is_wet(world, {8, -3, 8}));
    EXPECT_FALSE(is_wet(world, {15, 0.5, 0}));
    EXPECT_TRUE(is_wet(world, {25, 0.5, 0}));
}

TEST(Displacement, UndoingAFloodedPitOrCavePutsItsWaterOnTop) {
    for (const double y : {0.0, -6.0}) {
        World world = make_world(flat_ground(), unhurried_water());
        dig_box(world, {0, y, 0}, {4, 4, 4});
        must(world.water().pour({0, y - 1, 0}, 20));
        const std::int64_t amount = world.water().totals().amount;
        must(world.undo());
        EXPECT_EQ(world.water().totals().amount, amount);
        EXPECT_TRUE(is_wet(world, {0, 0.5, 0}));
    }
}

TEST(Displacement, DiggingUnderALakeFloodsTheMine) {
    World world = make_world(flat_ground(), unhurried_water());
    dig_pond_and_basin(world);
    dig_box(world, {-11, -10, 10}, {2, 2, 30});
    run_water(world, 2);
    EXPECT_FALSE(is_wet(world, {-11, -10.9, 20}));
    must(world.edit(Dig{{Capsule{{-11, -10, 0}, {-11, -3, 0}, 0.8}}}));
    settle(world);
    EXPECT_NEAR(surface_at(world, {-11, -10, 24}), -9, 0.05);
    EXPECT_LT(surface_at(world, {-5, -3, 5}), -1.25);
}

TEST(Walls, HoldHoweverThinAndHoweverTheyLie) {
    for (const double turn : {0.0, 90.0, 33.0}) {
        for (const double lean : {0.0, 10.0}) {
            SCOPED_TRACE(std::to_string(turn) + " " + std::to_string(lean));
            World world = make_world(flat_ground(), unhurried_water());
            dig_pit(world, 0, 0, 8, 3);
            const Rotation rotation =
                Rotation::from_degrees({0, turn, 0}) * Rotation::from_degrees({0, 0, lean});
            must(world.add_volume({.name = "pane",
                                   .base = Block{},
                                   .position = {0.05, -1.5, 0.05},
                                   .rotation = rotation,
                                   .size = {0.2, 4, 13},
                                   .voxel_size = 0.1}));
            const Vec3 across = Rotation::from_degrees({0, turn, 0}) * Vec3{2.5, 0, 0};
            must(world.water().pour(WorldPos{0, -2, 0} + across, 50));
            settle(world);
            EXPECT_TRUE(is_wet(world, WorldPos{0, -2, 0} + across));
            EXPECT_FALSE(is_wet(world, WorldPos{0, -2.98, 0} - across));

            must(world.remove_volume(world.volume("pane")->id()));
            settle(world);
            EXPECT_NEAR(surface_at(world, WorldPos{0, -2.9, 0} - across), -3 + 50.0 / 64, 0.02);
        }
    }
}

TEST(Walls, HaveNoCrackWhereTwoVolumesMeet) {
    for (const double seam : {0.0, 0.25, 0.1}) {
        VolumeDef west = flat_ground({16, 16, 16}), east = west;
        west.position.x = seam - 8;
        east.position.x = seam + 8;
        east.name = "east";
        east.voxel_size = 0.25;
        World world = must(World::create({.volumes = {west, east}}, unhurried_water()));
        dig_pit(world, 0, 0, 6, 3);
        must(world.water().pour({-2, 0, 0}, 72));
        settle(world);
        EXPECT_EQ(world.water().totals().fell_out, 0);
        EXPECT_NEAR(surface_at(world, {2, -2, 0}), -1, 0.1);
    }
}

TEST(Walls, ThatAreUnloadedKeepTheirWaterUntilTheyAreBack) {
    World world = make_world(flat_ground(), unhurried_water());
    dig_pond_and_basin(world);
    blow_dam(world);
    run_water(world, 1);
    const std::int64_t amount = world.water().totals().amount;
    const std::string name = world.volumes()[0].def().name;
    must(world.unload_volume(world.volumes()[0].id()));
    settle(world);
    EXPECT_EQ(world.water().totals().amount, amount);
    must(world.load_volume(name));
    settle(world);
    EXPECT_EQ(world.water().totals().amount, amount);
    EXPECT_GT(surface_at(world, {15, -7.9, 0}), -6);
}

class Sea : public testing::Test {
protected:
    World world = must(World::create(coast(), unhurried_water()));
};

TEST_F(Sea, CoversOpenGroundAndIsNotCounted) {
    const WaterSample sea = must(world.water_at({10, -3, 0})).value();
    EXPECT_TRUE(sea.is_sea);
    EXPECT_EQ(sea.surface, -1);
    EXPECT_NEAR(sea.depth, 5, 0.01);
    EXPECT_TRUE(is_wet(world, {1e6, -50, -1e6}));
    for (const WorldPos dry : {WorldPos{10, -0.9, 0}, {10, -7, 0}, {-10, -3, 0}, {-10, -30, 0}})
        EXPECT_FALSE(is_wet(world, dry));
    EXPECT_NEAR(must(world.water().pour({10, 0, 0}, -1000)), -1000, 1e-5);
    EXPECT_EQ(cubic_metres(world), 0);
    EXPECT_TRUE(world.water().totals().is_resting);
}

/// Four walls around 6 by 6 m of the sea's bed, 2 m higher than its level.
void build_pen(World& world) {
    for (const double side : {-3.5, 3.5}) {
        build_box(world, {16 + side, -2.5, 0}, {1, 7, 8});
        build_box(world, {16, -2.5, side}, {8, 7, 1});
    }
}

TEST_F(Sea, ThatWallsEncloseCanBePumpedOutUntilTheyBreak) {
    build_pen(world);
    EXPECT_NEAR(cubic_metres(world), 180, 3);
    EXPECT_NEAR(must(world.water().pour({16, -3, 0}, -500)), -180, 3);
    settle(world);
    EXPECT_FALSE(is_wet(world, {16, -5, 0}));
    EXPECT_TRUE(must(world.water_at({25, -3, 0})).value().is_sea);
    dig_box(world, {19.5, -4, 0}, {2, 2, 2});
    settle(world);
    EXPECT_NEAR(surface_at(world, {16, -5, 0}), -1, 0.02);
}

TEST_F(Sea, LeavesAWalledLakeItsOwnLevel) {
    build_pen(world);
    for (const double level : {0.5, -4.0}) {
        must(world.water().set_def({.sea_level = -1, .lakes = {{{16, level, 0}}}}));
        must(world.water().reset());
        settle(world);
        EXPECT_NEAR(surface_at(world, {16, -5, 0}), level, 0.01);
    }
}

TEST_F(Sea, ThatRisesTakesNoLakeThatStandsHigher) {
    must(world.water().set_def({.sea_level = -9}));
    build_pen(world);
    must(world.water().pour({16, 0, 0}, 216));
    must(world.water().set_def({.sea_level = -1}));
    settle(world);
    EXPECT_NEAR(cubic_metres(world), 216, 0.01);
    EXPECT_NEAR(surface_at(world, {16, -5, 0}), 0, 0.1);
}

TEST_F(Sea, LeavesSealedCavesAndInlandPitsDry) {
    dig_box(world, {10, -10, 0}, {6, 3, 6});
    dig_pit(world, -10, 0, 6, 5);
    settle(world);
    EXPECT_FALSE(is_wet(world, {10, -11, 0}));
    EXPECT_FALSE(is_wet(world, {-10, -4, 0}));
    EXPECT_EQ(cubic_metres(world), 0);
}

TEST_F(Sea, ComesInThroughAChannelAndAShaft) {
    dig_box(world, {10, -10, 0}, {6, 3, 6});
    dig_pit(world, -10, 0, 6, 5);
    dig_box(world, {-4, -4, 0}, {10, 1.5, 1.5});
    must(world.edit(Dig{{Capsule{{10, -9, 0}, {10, -5, 0}, 0.7}}}));
    EXPECT_FALSE(is_wet(world, {-10, -4, 0}));
    settle(world);
    EXPECT_NEAR(surface_at(world, {-10, -4, 0}), -1, 0.02);
    EXPECT_NEAR(surface_at(world, {12, -11, 2}), -8.5, 0.05);
    EXPECT_EQ(surface_at(world, {20, -3, 0}), -1);
}

TEST_F(Sea, IsAsItWasOnceTheDigsAreUndone) {
    const std::uint64_t hash = world.water().hash();
    dig_pit(world, -10, 0, 6, 5);
    EXPECT_NE(world.water().hash(), hash);
    must(world.undo());
    settle(world);
    EXPECT_EQ(world.water().hash(), hash);
}

TEST_F(Sea, GoesOnUnderAPierAndStopsRays) {
    must(world.add_volume(
        {.name = "pier", .base = Block{}, .position = {8, 0, 0}, .size = {16, 1, 4}}));
    EXPECT_TRUE(is_wet(world, {8, -2, 0}));
    const Ray ray{{20, 9, 10}, {0, -1, 0.1}};
    EXPECT_NEAR(must(world.ray(ray)).value().point.y, -6, 0.01);
    const Hit hit = must(world.ray(ray, {.water = true})).value();
    EXPECT_TRUE(hit.is_water);
    EXPECT_NEAR(hit.point.y, -1, 1e-9);
    EXPECT_FALSE(must(world.ray({{8, 9, 0}}, {.water = true})).value().is_water);
    EXPECT_NEAR(must(world.ground_height(500, 0, {.water = true})).value(), -1, 1e-9);
}

TEST_F(Sea, RisesOverLandAndLeavesItAgain) {
    dig_pit(world, -10, 0, 6, 5);
    must(world.water().set_def({.sea_level = 1}));
    settle(world);
    EXPECT_NEAR(surface_at(world, {-10, -4, 0}), 1, 0.01);
    must(world.water().set_def({.sea_level = -2}));
    settle(world);
    EXPECT_FALSE(is_wet(world, {-20, 0.1, 20}));
    EXPECT_NEAR(surface_at(world, {-10, -4, 0}), 0, 0.05);
}

TEST(SeaCave, ThatADesignerLeftOpenFloodsNearAViewer) {
    Layout layout = coast();
    layout.volumes = {flat_ground()};
    World dry = must(World::create({.volumes = layout.volumes}));
    dig_box(dry, {20, 0, 8}, {20, 12, 10});
    dig_box(dry, {6, -4, 8}, {10, 2, 2});
    layout.volumes[0].sculpting =
        std::make_shared<const Bytes>(must(dry.export_edits(dry.volumes()[0].id())));
    World world = must(World::create(layout, unhurried_water()));
    must(world.add_viewer(ViewerDef::character({0, 0, 0})));
    run_water(world, 0.2);
    settle(world);
    EXPECT_TRUE(is_wet(world, {2, -3.5, 8}));
}

}  // namespace
}  // namespace karst::test
