#include <karst/mover.hpp>

#include <gtest/gtest.h>
#include <random>

#include <karst/world.hpp>

#include "support/must.hpp"

namespace karst {
namespace {

using test::must;

constexpr MoverInput east = {.velocity = {5, 0, 0}};
constexpr double body_radius = MoverDef{}.radius;
constexpr double knee_height = MoverDef{}.step_height;

WorldPos above(WorldPos point, double height) { return point + Vec3{.y = height}; }

WorldPos starting_place(const WorldQueries& world, WorldPos from) {
    return must(Mover().standing_place(world, from)).value();
}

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

    void play(Mover& mover, const MoverInput& input, double seconds) {
        for (int frame = 0; frame < seconds * 50; ++frame) must(mover.step(*world, input, 0.02));
    }

    std::optional<World> world;
};

INSTANTIATE_TEST_SUITE_P(VoxelSizes, Walking, testing::Values(0.1, 0.5));

TEST_P(Walking, ALongFallEndsOnTheGroundEvenInOneStep) {
    make_world();
    Mover mover({0, 500, 0});
    must(mover.step(*world, {}, 20));
    EXPECT_TRUE(mover.on_ground());
    EXPECT_NEAR(mover.feet().y, 0, 0.02);
}

TEST_P(Walking, AJumpIsOverAMetreAtAnyFrameRate) {
    make_world();
    for (const double frame : {1.0 / 20, 1.0 / 240}) {
        Mover mover({0, 0, 0});
        must(mover.step(*world, {}, frame));
        must(mover.step(*world, {.jump = true}, frame));
        double top = 0;
        for (int i = 0; i < 1000 && !mover.on_ground(); ++i) {
            must(mover.step(*world, {}, frame));
            top = std::max(top, mover.feet().y);
        }
        EXPECT_NEAR(top, 1.22, 0.03);
        EXPECT_TRUE(mover.on_ground());
    }
}

TEST_P(Walking, AThinWallStopsTheFastestRunAndLetsItSlideAlong) {
    make_world({{.name = "wall", .base = Block{}, .position = {3.5, 0, 0}, .size = {1, 10, 40}}});
    Mover mover({0, 0, 0});
    must(mover.step(*world, {.velocity = {1000, 0, 500}}, 2));
    EXPECT_NEAR(mover.feet().x, 3 - body_radius, 0.05);
    EXPECT_GT(mover.feet().z, 8);
    EXPECT_NEAR(mover.feet().y, 0, 0.05);
}

TEST_P(Walking, ASlopeIsClimbedAndStoodOnWithoutSliding) {
    make_ramp(45);
    Mover mover({-2, 0, 0});
    play(mover, east, 2);
    EXPECT_NEAR(mover.feet().y, 8, 0.5);
    const WorldPos rest = mover.feet();
    play(mover, {}, 5);
    EXPECT_EQ(mover.feet(), rest);
}

TEST_P(Walking, ACliffIsNotClimbed) {
    make_ramp(70);
    Mover mover({-2, 0, 0});
    play(mover, east, 3);
    EXPECT_LT(mover.feet().y, 0.5);
}

TEST_P(Walking, ATunnelOfDigsIsWalkedDownAndUpAgain) {
    make_world();
    for (int x = 0; x <= 14; ++x) {
        ASSERT_TRUE(world->edit(Dig{{Sphere{{1.0 * x, 1 - 0.5 * x, 0}, 1.4}}}));
    }
    Mover mover({-3, 0, 0});
    play(mover, east, 5);
    EXPECT_GT(mover.feet().x, 13.5);
    EXPECT_LT(mover.feet().y, -6);
    EXPECT_FALSE(world->sample(mover.eye())->solid());
    play(mover, {.velocity = {-5, 0, 0}}, 4);
    EXPECT_LT(mover.feet().x, -2);
    EXPECT_NEAR(mover.feet().y, 0, 0.05);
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
            Mover mover({-2, 0, 0});
            must(mover.step(world, {.velocity = {5, 0, sideways}}, 3));
            EXPECT_NEAR(mover.feet().x, 8 - body_radius, 0.03) << edge;
            EXPECT_NEAR(mover.feet().y, 3 * edge, 2e-3) << edge;
            must(mover.step(world, {.velocity = {-5, 0, 0}}, 3));
            EXPECT_TRUE(mover.on_ground());
            EXPECT_NEAR(mover.feet().y, 0, 2e-3) << edge;
        }
    }
}

TEST(BlockyGround, HillsAreCrossedWithoutAStop) {
    for (const double edge : {0.25, 0.5, 1.0}) {
        const World world = *World::create({.volumes = {{.name = "hills",
                                                         .base = Terrain{Preset::hills, 7},
                                                         .voxel_size = edge,
                                                         .style = {Style::blocky}}}});
        Mover mover(starting_place(world, WorldPos{-50, 30, -20}));
        must(mover.step(world, {.velocity = {5, 0, 2}}, 18));
        must(mover.step(world, {}, 1));
        const WorldPos feet = mover.feet();
        EXPECT_GT(feet.x, 35) << edge;
        EXPECT_NEAR(feet.y, world.ground_height(feet.x, feet.z)->value(), 2 * edge);
    }
}

TEST(Mover, AThousandSpawnsTeleportsAndDigsUnderfootEndAboveTheGround) {
    World world = *World::create(
        {.volumes = {
             {.name = "hills", .base = Terrain{Preset::hills, 3}, .size = {128, 128, 128}}}});
    std::mt19937 random(8);
    const auto between = [&](double low, double high) {
        return low + (high - low) * static_cast<double>(random()) * 0x1p-32;
    };
    Mover mover;
    for (int round = 0; round < 1000; ++round) {
        const WorldPos place{between(-40, 40), between(-20, 60), between(-40, 40)};
        if (round % 3 == 0) {
            mover = Mover(starting_place(world, place));
        } else if (round % 3 == 1) {
            mover.move_to(above(starting_place(world, place), between(0, 3)));
        } else {
            ASSERT_TRUE(world.edit(Dig{{Sphere{mover.feet(), between(0.5, 2.5)}}}));
        }
        must(mover.step(world, {.velocity = {between(-3, 3), 0, between(-3, 3)}}, 0.9));
        const Result<std::optional<Hit>> floor = world.ray({above(mover.feet(), knee_height)});
        ASSERT_TRUE(floor && *floor) << round;
        ASSERT_GT((*floor)->distance, knee_height - 0.1) << round;
    }
}

TEST_P(Walking, AGapLowerThanTheBodyIsNotEntered) {
    make_world({{.name = "roof", .base = Block{}, .position = {6, 2.2, 0}, .size = {6, 2, 6}}});
    Mover mover({0, 0, 0});
    play(mover, east, 2);
    EXPECT_LT(mover.feet().x, 3);
}

TEST_P(Walking, RockThatCoversTheBodyPushesItOut) {
    make_world();
    Mover mover({0, 0, 0});
    ASSERT_TRUE(world->edit(Build{{Sphere{{0, 0, 0}, 5}}, "stone"}));
    play(mover, {}, 2);
    EXPECT_TRUE(mover.on_ground());
    EXPECT_NEAR(mover.feet().y, 5, 0.1);
}

TEST_P(Walking, ALowerLimitOfSlopeStopsItOnARampAndNotAtAStep) {
    make_ramp(35);
    Mover mover({-2, 0, 0}, {.max_slope = 30});
    play(mover, east, 2);
    EXPECT_LT(mover.feet().y, 0.3);
    play(mover, {east.velocity, true}, 3);
    EXPECT_LT(mover.feet().y, 2.5);

    make_world({{.name = "step", .base = Block{}, .position = {10, -0.6, 0}, .size = {16, 2, 8}}});
    mover.move_to({});
    play(mover, east, 2);
    EXPECT_GT(mover.feet().x, 9);
    EXPECT_NEAR(mover.feet().y, 0.4, 0.02);
}

TEST_P(Walking, ASmallOneGoesWhereALargeOneDoesNot) {
    make_world({{.name = "roof", .base = Block{}, .position = {6, 2.2, 0}, .size = {6, 2, 6}}});
    Mover cat({}, {.radius = 0.15, .height = 0.5, .eye_height = 0.4, .step_height = 0.2});
    play(cat, east, 2.4);
    EXPECT_GT(cat.feet().x, 11);
}

TEST_P(Walking, OneWhoIsBuriedInATunnelComesOutInTheTunnel) {
    make_world();
    must(world->edit(Dig{{Box{{0, -13.5, 0}, {30, 3, 3}}}}));
    Mover mover({0, -15, 0});
    play(mover, {}, 0.1);
    must(world->edit(Build{{Box{{-1, -13.5, 0}, {8, 5, 5}}}, "stone"}));
    play(mover, {}, 0.1);
    EXPECT_TRUE(mover.on_ground());
    EXPECT_NEAR(mover.feet().y, -15, 0.1);
    EXPECT_NEAR(mover.feet().x, 4, 0.8);
}

TEST_P(Walking, OneWhoIsBuriedAtTheEdgeIsNotPutOutsideTheWorld) {
    make_world();
    Mover mover({19.7, -19, 0});
    play(mover, {}, 0.5);
    EXPECT_LT(length(mover.feet() - WorldPos{19.7, 0, 0}), 0.3);
}

TEST_P(Walking, ATerrainThatIsReplacedByAHigherOneHasItsMoversOnTop) {
    make_world();
    Mover mover;
    play(mover, {}, 0.1);
    VolumeDef higher = world->volumes()[0].def();
    higher.position.y = 70;
    must(world->remove_volume(world->volumes()[0].id()));
    must(world->add_volume(higher));
    play(mover, {}, 0.1);
    EXPECT_NEAR(mover.feet().y, 70, 0.02);
    EXPECT_NEAR(starting_place(*world, {}).y, 70, 0.02);
}

class Riding : public Walking {
protected:
    /// A deck whose top is 2 m up, and a mover on it.
    void board(std::vector<VolumeDef> others = {}) {
        others.push_back({.name = "deck", .base = Block{}, .position = start, .size = {6, 1, 6}});
        make_world(others);
        deck = world->volumes().back().id();
        play(mover, {}, 0.1);
        ASSERT_EQ(mover.state().platform, deck);
    }

    WorldPos start{0, 1.5, 0};
    VolumeId deck;
    Mover mover{{2, 2, 0}};
};

INSTANTIATE_TEST_SUITE_P(VoxelSizes, Riding, testing::Values(0.25));

TEST_P(Riding, ItMovesAndTurnsWithItsPlatformEvenInAJump) {
    board();
    Transform now;
    for (int frame = 1; frame <= 100; ++frame) {
        now = {start + Vec3{0.1, 0.03, -0.05} * frame, Rotation::about({0, 1, 0}, frame)};
        must(world->move_volume(deck, now));
        must(mover.step(*world, {.jump = frame == 20}, 0.02));
        EXPECT_GT(length(mover.carried()), 0.05);
    }
    EXPECT_TRUE(mover.on_ground());
    EXPECT_LT(length(now.to_local(mover.feet()) - Vec3{2, 0.5, 0}), 0.01);
    play(mover, {}, 0.1);
    EXPECT_EQ(mover.carried(), Vec3{});
}

TEST_P(Riding, AWallThatThePlatformPassesUnderStopsTheRider) {
    board({{.name = "wall", .base = Block{}, .position = {6, 4.25, 0}, .size = {0.5, 4, 10}}});
    for (int frame = 1; frame <= 6; ++frame) {
        must(world->move_volume(deck, {start + Vec3{.x = 1.0 * frame}}));
        must(mover.step(*world, {}, 0.05));
    }
    EXPECT_NEAR(mover.feet().x, 5.75 - body_radius, 0.05);
}

TEST_P(Riding, AMovingWallPushesOneWhoStandsStill) {
    board();
    mover.move_to({5, 0, 0});
    for (int frame = 1; frame <= 50; ++frame) {
        must(world->move_volume(deck, {{0.1 * frame, 1, 0}}));
        must(mover.step(*world, {}, 0.02));
    }
    EXPECT_NEAR(mover.feet().x, 8 + body_radius, 0.1);
    EXPECT_NEAR(mover.feet().y, 0, 0.02);
}

TEST(Mover, AViewAndAReplayFromASavedStateGiveTheSameBits) {
    World world =
        must(World::create({.volumes = {{.name = "hills", .base = Terrain{Preset::hills, 3}}}}));
    const WorldView view = world.view();
    Mover live(starting_place(world, {}));
    Mover replay;
    const auto input = [](int frame) {
        return MoverInput{{4, 0, 3 - frame * 0.05}, frame % 40 == 0};
    };
    for (int frame = 0; frame < 150; ++frame) {
        if (frame == 45) replay.set_state(live.state());
        must(live.step(world, input(frame), 0.02));
    }
    must(world.edit(Dig{{Sphere{live.feet(), 4}}}));
    for (int frame = 45; frame < 150; ++frame) must(replay.step(view, input(frame), 0.02));
    EXPECT_EQ(replay.state(), live.state());
}

TEST(Mover, ItStandsOnTheGamesOwnGround) {
    const MoverObstacles plane{.own_ground = [](const Ray& ray) -> std::optional<Hit> {
        const double distance = (ray.origin.y - 3) / -ray.direction.y;
        if (!(distance >= 0 && distance <= ray.max_distance) || std::isinf(distance)) return {};
        return Hit{ray.origin + ray.direction * distance, {0, 1, 0}, distance};
    }};
    Mover mover({0, 9, 0});
    must(mover.step(WorldView(), east, 2, plane));
    EXPECT_LT(length(mover.feet() - WorldPos{10, 3, 0}), 1e-6);
}

TEST(Mover, BadInputIsRefusedAndChangesNothing) {
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    const WorldView empty;
    Mover mover({1, 2, 3});
    EXPECT_FALSE(mover.step(empty, {{nan, 0, 0}}, 1));
    EXPECT_FALSE(mover.step(empty, east, -1));
    EXPECT_FALSE(mover.step(empty, east, 61));
    EXPECT_FALSE(mover.step(empty, east, 1, {.filter = {.volumes = {VolumeId{7}}}}));
    EXPECT_EQ(mover.state(), (MoverState{{1, 2, 3}}));
    EXPECT_FALSE(Mover({nan, 0, 0}).step(empty, east, 1));
    const Result<> thin = Mover({}, {.radius = 0}).step(empty, east, 1);
    ASSERT_FALSE(thin);
    EXPECT_NE(thin.error().message.find("MoverDef.radius"), std::string::npos);
}

}  // namespace
}  // namespace karst
