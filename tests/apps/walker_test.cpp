#include "game/walker.hpp"

#include <gtest/gtest.h>
#include <random>

#include "game/floor_height.hpp"

namespace karst::game {
namespace {

constexpr WalkInput east = {.velocity = {5, 0, 0}};

/// The parameter is the voxel size. At the finest, two voxels are less than the body's radius.
class Walking : public testing::TestWithParam<double> {
protected:
    /// Flat ground, 40 m wide with its top at zero, and what else the test needs.
    void make_world(std::vector<VolumeDef> volumes = {}) {
        volumes.insert(volumes.begin(), {.name = "ground", .size = {40, 40, 40}});
        for (VolumeDef& volume : volumes) volume.voxel_size = GetParam();
        Result<World> created = World::create({.volumes = volumes});
        ASSERT_TRUE(created) << created.error().message;
        world = *std::move(created);
    }

    /// A slab whose top rises eastward from the origin.
    void make_ramp(double degrees) {
        const Rotation tilt = Rotation::about({0, 0, 1}, degrees);
        make_world({{.name = "ramp",
                     .base = Block{},
                     .position = WorldPos{} + tilt * Vec3{8, -2, 0},
                     .rotation = tilt,
                     .size = {24, 4, 8}}});
    }

    void play(Walker& walker, const WalkInput& input, double seconds) {
        for (int frame = 0; frame < seconds * 50; ++frame) walker.step(*world, input, 0.02);
    }

    std::optional<World> world;
};

INSTANTIATE_TEST_SUITE_P(VoxelSizes, Walking, testing::Values(0.1, 0.5));

TEST_P(Walking, ALongFallEndsOnTheGroundEvenInOneStep) {
    make_world();
    Walker walker({0, 500, 0});
    walker.step(*world, {}, 20);
    EXPECT_TRUE(walker.on_ground());
    EXPECT_NEAR(walker.feet().y, 0, 0.02);
}

TEST_P(Walking, AJumpIsOverAMetreAtAnyFrameRate) {
    make_world();
    for (const double frame : {1.0 / 20, 1.0 / 240}) {
        Walker walker({0, 0, 0});
        walker.step(*world, {}, frame);
        walker.step(*world, {.jump = true}, frame);
        double top = 0;
        for (int i = 0; i < 1000 && !walker.on_ground(); ++i) {
            walker.step(*world, {}, frame);
            top = std::max(top, walker.feet().y);
        }
        EXPECT_NEAR(top, 1.22, 0.03);
        EXPECT_TRUE(walker.on_ground());
    }
}

TEST_P(Walking, AThinWallStopsTheFastestRunAndLetsItSlideAlong) {
    make_world({{.name = "wall", .base = Block{}, .position = {3.5, 0, 0}, .size = {1, 10, 40}}});
    Walker walker({0, 0, 0});
    walker.step(*world, {.velocity = {1000, 0, 500}}, 2);
    EXPECT_NEAR(walker.feet().x, 3 - body_radius, 0.05);
    EXPECT_GT(walker.feet().z, 8);
    EXPECT_NEAR(walker.feet().y, 0, 0.05);
}

TEST_P(Walking, ASlopeIsClimbedAndStoodOnWithoutSliding) {
    make_ramp(45);
    Walker walker({-2, 0, 0});
    play(walker, east, 2);
    EXPECT_NEAR(walker.feet().y, 8, 0.5);
    const WorldPos rest = walker.feet();
    play(walker, {}, 5);
    EXPECT_EQ(walker.feet(), rest);
}

TEST_P(Walking, ACliffIsNotClimbed) {
    make_ramp(70);
    Walker walker({-2, 0, 0});
    play(walker, east, 3);
    EXPECT_LT(walker.feet().y, 0.5);
}

TEST_P(Walking, ATunnelOfDigsIsWalkedDownAndUpAgain) {
    make_world();
    for (int x = 0; x <= 14; ++x) {
        ASSERT_TRUE(world->edit(Dig{{Sphere{{1.0 * x, 1 - 0.5 * x, 0}, 1.4}}}));
    }
    Walker walker({-3, 0, 0});
    play(walker, east, 5);
    EXPECT_GT(walker.feet().x, 13.5);
    EXPECT_LT(walker.feet().y, -6);
    EXPECT_FALSE(world->sample(walker.eye())->solid());
    play(walker, {.velocity = {-5, 0, 0}}, 4);
    EXPECT_LT(walker.feet().x, -2);
    EXPECT_NEAR(walker.feet().y, 0, 0.05);
}

TEST(BlockyGround, IsClimbedOneCubeAtATime) {
    for (const double edge : {0.25, 0.5, 1.0}) {
        World world = *World::create({.volumes = {{.name = "ground",
                                                   .size = {40, 40, 40},
                                                   .voxel_size = edge,
                                                   .style = {Style::blocky}}}});
        const auto raise = [&](double from_x, double top) {
            ASSERT_TRUE(world.edit(Build{{Box{{from_x + 10, 0, 0}, {20, 2 * top, 30}}}, "stone"}));
        };
        for (int step = 1; step <= 3; ++step) raise(step, step * edge);
        raise(8, 3 * edge + 2);
        for (const double sideways : {0.0, 3.0}) {
            Walker walker({-2, 0, 0});
            walker.step(world, {.velocity = {5, 0, sideways}}, 3);
            EXPECT_NEAR(walker.feet().x, 8 - body_radius, 0.03) << edge;
            EXPECT_NEAR(walker.feet().y, 3 * edge, 2e-3) << edge;
            walker.step(world, {.velocity = {-5, 0, 0}}, 3);
            EXPECT_TRUE(walker.on_ground());
            EXPECT_NEAR(walker.feet().y, 0, 2e-3) << edge;
        }
    }
}

TEST(BlockyGround, HillsAreCrossedWithoutAStop) {
    for (const double edge : {0.25, 0.5, 1.0}) {
        const World world = *World::create({.volumes = {{.name = "hills",
                                                         .base = Terrain{Preset::hills, 7},
                                                         .voxel_size = edge,
                                                         .style = {Style::blocky}}}});
        Walker walker(starting_place(world, WorldPos{-50, 30, -20}));
        walker.step(world, {.velocity = {5, 0, 2}}, 18);
        walker.step(world, {}, 1);
        const WorldPos feet = walker.feet();
        EXPECT_GT(feet.x, 35) << edge;
        EXPECT_NEAR(feet.y, world.ground_height(feet.x, feet.z)->value(), 2 * edge);
    }
}

TEST(Walker, AThousandSpawnsTeleportsAndDigsUnderfootEndAboveTheGround) {
    World world = *World::create(
        {.volumes = {
             {.name = "hills", .base = Terrain{Preset::hills, 3}, .size = {128, 128, 128}}}});
    std::mt19937 random(8);
    const auto between = [&](double low, double high) {
        return low + (high - low) * static_cast<double>(random()) * 0x1p-32;
    };
    Walker walker({});
    for (int round = 0; round < 1000; ++round) {
        const WorldPos place{between(-40, 40), between(-20, 60), between(-40, 40)};
        if (round % 3 == 0) {
            walker = Walker(starting_place(world, place));
        } else if (round % 3 == 1) {
            walker.move_to(above(starting_place(world, place), between(0, 3)));
        } else {
            ASSERT_TRUE(world.edit(Dig{{Sphere{walker.feet(), between(0.5, 2.5)}}}));
        }
        walker.step(world, {.velocity = {between(-3, 3), 0, between(-3, 3)}}, 0.9);
        const Result<std::optional<Hit>> floor = world.ray({above(walker.feet(), knee_height)});
        ASSERT_TRUE(floor && *floor) << round;
        ASSERT_GT((*floor)->distance, knee_height - 0.1) << round;
    }
}

TEST_P(Walking, AGapLowerThanTheBodyIsNotEntered) {
    make_world({{.name = "roof", .base = Block{}, .position = {6, 2.2, 0}, .size = {6, 2, 6}}});
    Walker walker({0, 0, 0});
    play(walker, east, 2);
    EXPECT_LT(walker.feet().x, 3);
}

TEST_P(Walking, RockThatCoversTheBodyPushesItOut) {
    make_world();
    Walker walker({0, 0, 0});
    ASSERT_TRUE(world->edit(Build{{Sphere{{0, 0, 0}, 5}}, "stone"}));
    play(walker, {}, 2);
    EXPECT_TRUE(walker.on_ground());
    EXPECT_NEAR(walker.feet().y, 5, 0.1);
}

TEST_P(Walking, AFallOffTheWorldEndsAtHome) {
    make_world();
    Walker walker({18, 0, 1});
    play(walker, east, 1.5);
    EXPECT_LT(walker.feet().y, -1);
    play(walker, {}, 5);
    EXPECT_LT(length(walker.feet() - WorldPos{18, 0, 1}), 0.05);
}

TEST_P(Walking, APlayerStartsOnTheGroundFromAboveOrBelow) {
    make_world();
    EXPECT_LT(length(starting_place(*world, std::nullopt) - WorldPos{}), 0.02);
    EXPECT_NEAR(starting_place(*world, WorldPos{3, 100, 0}).y, 0, 0.02);
    EXPECT_NEAR(starting_place(*world, WorldPos{3, -10, 0}).y, 0, 0.02);
}

TEST_P(Walking, APlayerWithNoGroundUnderTheSpawnStaysThere) {
    make_world();
    Walker walker(starting_place(*world, WorldPos{30, 2, 0}));
    play(walker, {}, 1);
    EXPECT_EQ(walker.feet(), (WorldPos{30, 2, 0}));
}

}  // namespace
}  // namespace karst::game
