#include <gtest/gtest.h>
#include <numbers>

#include <karst/mover.hpp>
#include <karst/world.hpp>

#include "support/must.hpp"

namespace karst {
namespace {

using test::must;

Vec3 aim_at(double pitch, double yaw = 0) {
    return Rotation::about({0, 1, 0}, yaw) * (Rotation::about({0, 0, 1}, pitch) * Vec3{1, 0, 0});
}

/// A player with the default tool.
struct Miner {
    Miner(World& in, WorldPos feet, const DiggerDef& def = {})
        : world(in), digger(must(in.add_digger(def))), mover(feet) {
        walk({}, 1);
    }

    void walk(Vec3 velocity, double seconds) {
        must(mover.step(world, {velocity}, seconds));
        world.update(seconds);
        must(digger.place(mover.body(), mover.eye()));
    }
    /// Digs and walks in turn, until it has gone so far along the level.
    void tunnel(Vec3 aim, double metres, double stride) {
        const Vec3 heading = normalized({aim.x, 0, aim.z});
        const WorldPos start = mover.feet();
        for (int i = 0; i < 200 && dot(mover.feet() - start, heading) < metres; ++i) {
            static_cast<void>(digger.use({Tool::dig, aim}));
            walk(heading * 5, stride / 5);
        }
    }

    World& world;
    Digger digger;
    Mover mover;
};

struct Bore {
    double voxel_size = 0.5, pitch = 0;
    double stride = 1.25;  ///< Metres walked between two digs.
    bool is_turned = false;
    int hardness = 1;
    Style style = Style::smooth;
};

void PrintTo(const Bore& bore, std::ostream* out) {
    *out << bore.voxel_size << " m, " << bore.pitch << " degrees, stride " << bore.stride
         << (bore.is_turned ? ", turned" : "") << ", hardness " << bore.hardness;
}

/// A mass of rock with a cave in it, whose floor is at zero and whose wall is at X = 0.
World cave_for(const Bore& bore) {
    Layout layout{
        .volumes = {{.name = "rock",
                     .base = Block{},
                     .position = {0.1, 0.2, 0},
                     .rotation = bore.is_turned ? Rotation::about({1, 2, 3}, 40) : Rotation{},
                     .size = {80, 80, 80},
                     .voxel_size = bore.voxel_size,
                     .style = {bore.style}}}};
    layout.materials = default_materials();
    for (MaterialDef& material : layout.materials) material.hardness = bore.hardness;
    World world = must(World::create(layout));
    must(world.edit(Dig{{Box{{-4, 3, 0}, {8, 6, 8}}}, 255}));
    return world;
}

class Tunnels : public testing::TestWithParam<Bore> {};

TEST_P(Tunnels, FollowTheAimAndAreWalkedBothWaysWithoutAJump) {
    const Bore& bore = GetParam();
    World world = cave_for(bore);
    Miner miner(world, {-2, 0.5, 0});
    const Vec3 aim = aim_at(bore.pitch, 10);
    const Vec3 heading = aim_at(0, 10);
    miner.tunnel(aim, 6, bore.stride);
    const WorldPos inside = miner.mover.feet();
    miner.tunnel(aim, 14, bore.stride);
    const WorldPos end = miner.mover.feet();
    ASSERT_GT(dot(end - WorldPos{}, heading), 17.5);
    const double slope = std::asin(normalized(end - inside).y) * 180 / std::numbers::pi;
    EXPECT_NEAR(slope, bore.pitch, bore.style == Style::blocky ? 5 : 2);
    EXPECT_NEAR(dot(end - inside, aim_at(0, 100)), 0, 0.5);

    const double seconds = (dot(end - WorldPos{}, heading) + 3) / 5;
    miner.walk(heading * -5, seconds);
    EXPECT_LT(miner.mover.feet().x, -2.5);
    miner.walk(heading * 5, seconds + 0.2);
    EXPECT_GT(dot(miner.mover.feet() - end, heading), -0.2);
}

INSTANTIATE_TEST_SUITE_P(
    Ground, Tunnels,
    testing::Values(Bore{}, Bore{.pitch = -7}, Bore{.pitch = 15}, Bore{.pitch = -40},
                    Bore{.pitch = 40}, Bore{.pitch = -20, .stride = 0.25},
                    Bore{.pitch = 25, .stride = 0.25}, Bore{0.2, -15}, Bore{1, 0}, Bore{1, 20},
                    Bore{1, -25, 1.25, true}, Bore{2, 0}, Bore{0.5, 0, 1.25, true},
                    Bore{0.5, 30, 1.25, true}, Bore{0.5, 0, 1.25, true, 3},
                    Bore{0.5, -20, 0.5, false, 4}, Bore{0.5, 20, 1.25, false, 3},
                    Bore{.style = Style::blocky}, Bore{.pitch = -20, .style = Style::blocky},
                    Bore{.pitch = 20, .style = Style::blocky}));

World flat_world(std::vector<VolumeDef> others = {}) {
    others.insert(others.begin(), {.name = "ground", .size = {64, 32, 64}});
    return must(World::create({.volumes = others}));
}

TEST(Tunnel, OneThatBeginsOnOpenGroundIsWalkedOutOf) {
    for (const double stride : {0.25, 1.25}) {
        World world = flat_world();
        Miner miner(world, {-10, 0, 0});
        miner.tunnel(aim_at(-25), 15, stride);
        EXPECT_NEAR(miner.mover.feet().y, -7, 1);
        miner.walk({-5, 0, 0}, 4);
        EXPECT_LT(miner.mover.feet().x, -13);
        EXPECT_NEAR(miner.mover.feet().y, 0, 0.02);
    }
}

TEST(Tunnel, APlayerWhoStandsInTheOpenDigsABallAndSoDoesAToolWithASize) {
    World world = flat_world();
    const auto digs_a_ball = [](const Miner& miner) {
        const Dig dig = std::get<Dig>(must(miner.digger.target({Tool::dig, aim_at(-30)})).edit);
        return dig.shapes.size() == 1 && std::holds_alternative<Sphere>(dig.shapes[0]);
    };
    Miner miner(world, {});
    must(miner.digger.use({Tool::dig, aim_at(-30, 90)}));
    EXPECT_TRUE(digs_a_ball(miner));
    miner.walk({5, 0, 0}, 0.1);
    EXPECT_FALSE(digs_a_ball(miner));
    must(miner.digger.set_def({.tool = ToolShape{.size = Vec3{2, 2, 2}}}));
    EXPECT_TRUE(digs_a_ball(miner));
    must(miner.digger.set_def({}));
    miner.walk({}, 3);
    EXPECT_TRUE(digs_a_ball(miner));
}

TEST(Tunnel, ADigHasOneCueAtTheFace) {
    World world = cave_for({});
    Miner miner(world, {-4, 0, 0});
    must(miner.digger.use({Tool::dig, aim_at(0)}));
    miner.walk({5, 0, 0}, 0.1);
    const Target target = must(miner.digger.target({Tool::dig, aim_at(0)}));
    ASSERT_GT(std::get<Dig>(target.edit).shapes.size(), 1U);
    must(miner.digger.use({Tool::dig, aim_at(0)}));
    world.update(0.1);
    ASSERT_EQ(world.events().cues.size(), 1U);
    EXPECT_LT(length(world.events().cues[0].place - target.point), 1);
}

TEST(Tunnel, AHoleBoredAtEyeLevelIsOpenedDownToTheFeet) {
    World world = cave_for({});
    Miner miner(world, {-2, 0, 0});
    while (miner.digger.use({Tool::dig, aim_at(0)})) miner.walk({}, 0.1);
    miner.walk({}, 3);
    miner.tunnel(aim_at(0), 10, 0.5);
    EXPECT_GT(miner.mover.feet().x, 8);
    EXPECT_NEAR(miner.mover.feet().y, 0, 0.7);
}

TEST(LowestLayer, HoldsAgainstPlayersAndNotAgainstTheGame) {
    World world = flat_world();
    Miner miner(world, {}, {.may_sculpt = true});
    for (int i = 0; i < 40; ++i) {
        must(miner.digger.use({Tool::dig, {0, -1, 0}}));
        miner.walk({}, 0.5);
    }
    const EditOptions theirs{.author = miner.digger.author()};
    const WorldPos floor{0, -16, 0};
    EXPECT_FALSE(must(miner.digger.use({Tool::dig, {0, -1, 0}})).changed);
    const Amounts before = must(world.count());
    const EditResult blast = must(world.edit(Explosion{floor, 12}, theirs));
    EXPECT_EQ(total_voxels(before) - total_voxels(must(world.count())),
              total_voxels(blast.dug) + total_voxels(blast.fell));
    for (const Brush brush : {Brush::lower, Brush::smooth})
        must(world.edit(Sculpt{brush, floor, 4, 2}, theirs));
    miner.walk({3, 0, 1}, 2);
    EXPECT_TRUE(miner.mover.on_ground());
    EXPECT_NEAR(miner.mover.feet().y, -15.6, 0.2);
    EXPECT_GT(miner.mover.feet().x, 5.9);

    must(world.edit(Dig{{Sphere{floor, 2}}}));
    EXPECT_FALSE(must(world.ray({floor + Vec3{0, 3, 0}})));
}

TEST(Building, APlayerBuildsOnTheSideOfAnObject) {
    World world = flat_world({{.name = "tower",
                               .base = Block{},
                               .position = {4, 4, 0},
                               .size = {2, 8, 2},
                               .object = Object{.cells = 32}}});
    Miner miner(world, {}, {.may_build = true});
    const EditResult built = must(miner.digger.use({Tool::build, {3, 3, 0}}));
    EXPECT_FALSE(built.built.empty());
    EXPECT_TRUE(must(world.sample({2.5, 4.6, 0})).solid());
    EXPECT_FALSE(
        world.edit(Build{{Sphere{{0, 8, 0}, 1}}, "stone"}, {.author = miner.digger.author()}));
}

}  // namespace
}  // namespace karst
