#include <karst/navigation.hpp>

#include <algorithm>
#include <cmath>

#include "support/held_jobs.hpp"
#include "support/worlds.hpp"

namespace karst::test {
namespace {

/// Level ground of 40 by 24 m. Places are offsets from the middle of its top.
class Ways : public testing::Test {
protected:
    void open(const NavigationDef& def = {}, double voxel_size = 0.5) {
        world.emplace(must(World::create({.volumes = {{.name = "ground",
                                                       .position = centre,
                                                       .size = {40, 24, 24},
                                                       .voxel_size = voxel_size,
                                                       .fill = "stone"}}})));
        navigation.emplace(must(Navigation::create(def)));
        must(navigation->keep(std::array{Bounds{at(-20, -12, -12), at(20, 12, 12)}}));
    }

    WorldPos at(double x, double y, double z) const { return centre + Vec3{x, y, z}; }
    void dig(const Shape& shape) { edit(Dig{{shape}}); }
    void build(const Shape& shape) { edit(Build{{shape}, "stone"}); }
    void build_wall() { build(Box{at(0, 2, 0), {4, 8, 30}}); }

    void edit(const Edit& change) {
        must(world->edit(change));
        update();
    }

    void update() {
        world->update(0);
        must(navigation->update(*world));
    }

    Path path(WorldPos from, WorldPos to) {
        must(navigation->finish(*world));
        return must(navigation->find_path(from, to));
    }

    bool crosses() { return path(at(-15, 0, 0), at(15, 0, 0)).reaches_goal; }

    WorldPos centre;
    HeldJobs jobs;
    std::optional<World> world;
    std::optional<Navigation> navigation;
};

TEST_F(Ways, LeadThroughAFordButNotThroughDeepWater) {
    open();
    // A moat with gentle sides, whose ends are too steep to walk around.
    dig(Cylinder{at(0, 8, -11.5), at(0, 8, 11.5), 10});
    for (const double z : {-11.5, 11.5}) build(Box{at(0, 1, z), {16, 8, 1}});
    const auto pour = [&](double cubic_metres) {
        must(world->water().pour(at(0, 0, 0), cubic_metres));
        while (!world->water().totals().is_resting) {
            world->update(0.1);
            must(navigation->update(*world));
        }
    };
    pour(60);
    EXPECT_TRUE(crosses());
    pour(200);
    EXPECT_FALSE(crosses());
    pour(-200);
    EXPECT_TRUE(crosses());
}

TEST_F(Ways, APathAppearsWhenAWallIsDugThroughAndGoesWhenItIsBuiltShut) {
    open();
    build_wall();
    const Path partial = path(at(-15, 0, 0), at(15, 0, 0));
    EXPECT_FALSE(partial.reaches_goal);
    ASSERT_FALSE(partial.points.empty());
    EXPECT_NEAR(partial.points.back().x, -2.5, 0.6);

    dig(Box{at(0, 1.5, 6), {6, 3, 2}});
    const Path through = path(at(-15, 0, 0), at(15, 0, 0));
    ASSERT_TRUE(through.reaches_goal);
    EXPECT_LT(length(through.points.back() - at(15, 0, 0)), 0.2);
    EXPECT_GT(std::ranges::max(through.points, {}, &WorldPos::z).z, 5);

    build_wall();
    EXPECT_FALSE(crosses());
}

TEST_F(Ways, ABridgeThatIsDugAwayLeavesNoPolygonAndUndoBringsItBack) {
    open({.tile_size = 4});
    for (const double z : {-8.0, 8.0}) dig(Box{at(0, 0, z), {20, 30, 12}});
    dig(Box{at(0, -9, 0), {20, 14, 6}});
    ASSERT_TRUE(crosses());
    const std::int64_t tiles = navigation->stats().tiles;

    dig(Box{at(0, 0, 0), {20, 8, 6}});
    EXPECT_FALSE(crosses());
    EXPECT_LT(navigation->stats().tiles, tiles);
    for (const auto& polygon : navigation->polygons()) {
        for (const WorldPos corner : polygon) EXPECT_GT(std::abs(corner.x), 9.5);
    }

    must(world->undo());
    update();
    EXPECT_TRUE(crosses());
    EXPECT_EQ(navigation->stats().tiles, tiles);
}

TEST_F(Ways, ATunnelOfSpheresAndTheGroundOverItAreBothWalked) {
    for (const auto& [voxel_size, spacing] : {std::pair(0.25, 1.5), {0.5, 1.0}, {0.5, 1.5}}) {
        SCOPED_TRACE(testing::Message() << voxel_size << " m voxels, " << spacing << " m apart");
        open({}, voxel_size);
        for (double x = -16; x < 15; x += spacing)
            dig(Sphere{at(x, std::max(-4.5, 1 - (x + 16) * 0.4), 0.13 * x), 1.5});
        const Path down = path(at(12, 0, 1.56), at(12, -4.5, 1.56));
        ASSERT_TRUE(down.reaches_goal);
        EXPECT_NEAR(down.points.front().y, 0, 0.2);
        EXPECT_NEAR(down.points.back().y, -6, 0.4);
        EXPECT_LT(std::ranges::min(down.points, {}, &WorldPos::x).x, -8);
        for (const WorldPos point : down.points)
            EXPECT_FALSE(must(world->sample(point + Vec3{.y = 0.5})).solid());
    }
}

TEST_F(Ways, AnAgentFitsOnlyWhereItHasRoom) {
    for (const Agent& agent : {Agent{}, Agent{.radius = 1.2}, Agent{.height = 3.5}}) {
        open({.agent = agent});
        build_wall();
        dig(Box{at(0, 1.5, 0), {6, 3, 2}});
        EXPECT_EQ(crosses(), agent.radius < 1 && agent.height < 3);
    }
}

TEST_F(Ways, OnlyTheTilesThatAnEditTouchedAreBuiltAgain) {
    open({.budget = 0});  // Each update begins one tile.
    update();
    EXPECT_EQ(navigation->stats().built, 1);
    EXPECT_EQ(navigation->stats().waiting, 7);
    ASSERT_TRUE(crosses());
    update();
    EXPECT_EQ(navigation->stats().built, 8);
    dig(Sphere{at(8, 0, 8), 1});
    ASSERT_TRUE(crosses());
    EXPECT_EQ(navigation->stats().built, 9);
}

TEST_F(Ways, WithNoWorkersATileOfGeneratedGroundIsSpreadOverUpdates) {
    std::int64_t points = 0;
    const auto set_up = [&](const VolumeDef&, std::span<const MaterialDef>) {
        return make_generator([&](Vec3 point) {
            ++points;
            return point.y;
        });
    };
    world.emplace(must(World::create({.volumes = {{.name = "ground",
                                                   .base = Terrain{.generator = "level"},
                                                   .size = {40, 24, 24}}}},
                                     {.generators = {{"level", set_up}}})));
    navigation.emplace(must(Navigation::create({.budget = 0})));
    must(navigation->keep(std::array{Bounds{at(-20, -12, -12), at(20, 12, 12)}}));
    for (int i = 0; i < 10'000 && navigation->stats().waiting > 0; ++i) {
        points = 0;
        update();
        ASSERT_LT(points, 24 * 24 * 24) << "one piece and its border";
    }
    EXPECT_EQ(navigation->stats().built, 8);
    EXPECT_TRUE(must(navigation->find_path(at(-15, 0, 0), at(15, 0, 0))).reaches_goal);
}

TEST_F(Ways, WorkersMakeTheSameMeshInAnyOrder) {
    const auto polygons_with = [&](const NavigationDef& def) {
        open(def);
        Random random(5);
        Random order(6);
        for (int i = 0; i < 12; ++i) {
            dig(Sphere{at(random.between(-18, 18), 0, random.between(-10, 10)), 2});
            jobs.run_one(order);
        }
        must(navigation->finish(*world));
        jobs.run_all();
        update();
        EXPECT_EQ(navigation->stats().waiting, 0);
        return navigation->polygons();
    };
    const auto alone = polygons_with({.budget = 0});
    EXPECT_GT(alone.size(), 20U);
    EXPECT_EQ(polygons_with({.threads = 2}), alone);
    EXPECT_EQ(polygons_with({.jobs = &jobs}), alone);
}

TEST_F(Ways, APathIsAsExactFarFromTheOrigin) {
    centre = {5'000'000.25, 20'000, -3'000'000};
    open();
    build_wall();
    EXPECT_FALSE(crosses());
    dig(Box{at(0, 1.5, 6), {6, 3, 2}});
    const Path through = path(at(-15.03, 0, 0.07), at(15, 0, 0));
    ASSERT_TRUE(through.reaches_goal);
    EXPECT_NEAR(through.points.front().x, centre.x - 15.03, 0.001);
    EXPECT_NEAR(through.points.front().y, centre.y, 0.15);
    EXPECT_FALSE(must(navigation->find_path({}, centre)).reaches_goal);
}

TEST_F(Ways, TheGamesGroundCountsOutsideAPatchAndNotInIt) {
    world.emplace(must(World::create({.volumes = {{.name = "patch",
                                                   .base = Terrain{.patch = Patch{}},
                                                   .size = {16, 24, 16},
                                                   .fill = "stone"}}})));
    const TriangleMesh road{{{-20, 0, -2}, {20, 0, -2}, {20, 0, 2}, {-20, 0, 2}},
                            {0, 2, 1, 0, 3, 2}};
    navigation.emplace(must(Navigation::create({.ground = std::make_shared<TriangleMesh>(road)})));
    must(navigation->keep(std::array{Navigation::around({}, 15.5)}));
    EXPECT_EQ(path(at(-15, 0, 0), at(15, 0, 0)).points.size(), 2U);
    dig(Box{{}, {6, 12, 8}});
    const Path round = path(at(-15, 0, 0), at(15, 0, 0));
    ASSERT_TRUE(round.reaches_goal);
    EXPECT_TRUE(std::ranges::any_of(round.points, [](WorldPos p) { return std::abs(p.z) > 4; }));
}

TEST_F(Ways, APathLeadsOverTheFaceThatTwoVolumesShare) {
    for (const double voxel_size : {1.0, 0.25, 2.0}) {
        world.emplace(must(World::create({.volumes = {{.name = "west",
                                                       .position = at(-8, 0, 0),
                                                       .size = {16, 8, 8},
                                                       .voxel_size = voxel_size},
                                                      {.name = "east",
                                                       .position = at(8, 0, 0),
                                                       .size = {16, 8, 8},
                                                       .voxel_size = 1}}})));
        navigation.emplace(must(Navigation::create({.agent = {.climb = 0.15}})));
        const Path over = must(navigation->search(*world, at(-9, 0, 0), at(9, 0, 0), 0));
        EXPECT_TRUE(over.reaches_goal) << voxel_size;
        for (const WorldPos point : over.points) EXPECT_NEAR(point.y, 0, 0.15);
    }
}

TEST_F(Ways, AFloorThatAnotherVolumeBuriesIsNotWalked) {
    open();
    must(world->add_volume(
        {.name = "hill", .base = Block{}, .position = at(0, 2, 0), .size = {12, 8, 12}}));
    update();
    EXPECT_TRUE(crosses());
    EXPECT_TRUE(path(at(0, 0, 0), at(1, 0, 0)).points.empty());
}

TEST_F(Ways, APlantThatCollidesIsWalkedAroundUntilItIsRemoved) {
    open();
    VolumeDef ground = world->volumes()[0].def();
    ground.foliage = {{.name = "oak", .density = 0, .collides = true, .collider_radius = 1},
                      {.name = "fern", .density = 0}};
    must(world->redefine_volume(world->volumes()[0].id(), ground));
    const auto widest = [&] {
        update();
        const Path way = path(at(2, 0, 8), at(14, 0, 8));
        EXPECT_TRUE(way.reaches_goal);
        double most = 0;
        for (const WorldPos point : way.points) most = std::max(most, std::abs(point.z - 8));
        return most;
    };
    must(world->add_plant({.type = "fern", .position = at(5, 0, 8)}));
    EXPECT_LT(widest(), 0.1);
    const Plant oak = must(world->add_plant({.type = "oak", .position = at(8, 0, 8)}));
    EXPECT_GT(widest(), 1.2);
    must(world->remove_plant(oak.id));
    EXPECT_LT(widest(), 0.1);
}

/// Halls under the tile from (0, 0) to (16, 16), with thin pillars on a grid.
void dig_halls(World& world, int halls) {
    for (int hall = 0; hall < halls; ++hall) {
        const double y = -2.5 - 3.5 * hall;
        must(world.edit(Dig{{Box{{8, y, 8}, {16, 2.5, 16}}}}));
        Build pillars{{}, "stone"};
        for (int i = 0; i < 64; ++i)
            pillars.shapes.emplace_back(
                Box{{1.25 + 2 * (i % 8), y, 1.25 + 2 * (i >> 3)}, {0.5, 3, 0.5}});
        must(world.edit(pillars));
    }
}

TEST_F(Ways, PillaredHallsUnderOneTileLeaveThePathsOverAndInThem) {
    world.emplace(must(World::create({.volumes = {{.name = "ground", .size = {40, 48, 40}}}})));
    navigation.emplace(must(Navigation::create()));
    must(navigation->keep(std::array{Bounds{at(-8, -24, 1), at(15, 4, 15)}}));
    ASSERT_TRUE(path(at(-6, 0, 8), at(14, 0, 8)).reaches_goal);
    dig_halls(*world, 6);
    update();
    EXPECT_TRUE(path(at(-6, 0, 8), at(14, 0, 8)).reaches_goal);
    EXPECT_TRUE(path(at(2.2, -14, 2.2), at(14.2, -14, 14.2)).reaches_goal);
    EXPECT_GT(navigation->stats().polygons, 1200);
    EXPECT_EQ(navigation->stats().failed, 0);
}

TEST_F(Ways, WrongValuesAreRefusedByName) {
    EXPECT_TRUE(fails(Navigation::create({.agent = {.radius = -1}}), ErrorCode::invalid_argument,
                      "Agent.radius is -1"));
    EXPECT_TRUE(fails(
        Navigation::create({.ground = std::make_shared<TriangleMesh>(TriangleMesh{{}, {0, 1, 2}})}),
        ErrorCode::invalid_argument, "ground"));
    open();
    EXPECT_TRUE(fails(navigation->find_path({NAN, 0, 0}, {}), ErrorCode::invalid_argument));
    EXPECT_TRUE(fails(navigation->keep(std::array{Bounds{{}, {2000, 1, 2000}}}),
                      ErrorCode::too_large, "4096 tiles"));
    EXPECT_TRUE(fails(navigation->keep(std::array{Bounds{{}, {1, 900, 1}}}), ErrorCode::too_large,
                      "450 m"));
    EXPECT_TRUE(crosses());
}

}  // namespace
}  // namespace karst::test
