#include <karst/mover.hpp>

#include "field/chunk_codec.hpp"
#include "support/lone_volume.hpp"
#include "support/match.hpp"
#include "support/property.hpp"
#include "support/vector_targets.hpp"
#include "support/water.hpp"

namespace karst::test {
namespace {

using namespace detail;

/// Along X the ground lies at these heights, 16 m apart, and is the same along Z.
Terrain cross_section(std::vector<float> heights) {
    const int columns = static_cast<int>(heights.size());
    heights.resize(2 * heights.size());
    std::copy_n(heights.begin(), columns, heights.begin() + columns);
    return {.heightmap = std::make_shared<Heightmap>(Heightmap{columns, 2, heights}),
            .height_scale = 1};
}

VolumeDef land_with(Terrain terrain, std::vector<Spline> splines) {
    terrain.splines = std::move(splines);
    return {.name = "land", .base = std::move(terrain), .size = {96, 48, 64}};
}

Spline straight(SplineKind kind, const std::string& material = "gold") {
    return {.name = "way", .kind = kind, .points = {{-40, 0}, {40, 0}}, .material = material};
}

/// A valley at X = -16, and a ridge at X = 16.
Terrain valley_and_ridge() { return cross_section({0, 0, -8, 0, 8, 0, 0}); }

std::string material_under(const World& world, double x, double z, double depth = 0.2) {
    const WorldPos point{x, ground_height(world, x, z) - depth, z};
    return world.volumes()[0].material(must(world.sample(point)).material).name;
}

void change_splines(World& world, const std::function<void(std::vector<Spline>&)>& change) {
    VolumeDef def = world.volumes()[0].def();
    change(std::get<Terrain>(def.base).splines);
    must(world.redefine_volume(world.volumes()[0].id(), def));
}

TEST(Road, CutsAndFillsToItsLineWithGrassOnItsBanks) {
    const World world = make_world(land_with(valley_and_ridge(), {straight(SplineKind::road)}));
    for (int x = -40; x <= 40; x += 4) {
        for (const double z : {-2.4, 0.0, 2.4}) {
            EXPECT_NEAR(ground_height(world, x, z), 0, 0.02) << x;
            EXPECT_EQ(material_under(world, x, z), "gold") << x;
            EXPECT_NE(material_under(world, x, z, 1.3), "grass") << x;
        }
    }
    for (const double x : {-16.0, 16.0}) {
        EXPECT_NEAR(ground_height(world, x, 9), x / 16 * 3.7, 0.1);
        EXPECT_EQ(material_under(world, x, 9), "grass");
        EXPECT_NEAR(ground_height(world, x, 22), x / 2, 0.02);
        // No crease: the slope of 34° comes and goes over more than a metre.
        for (double z = 0; z < 22; z += 0.5) {
            EXPECT_NEAR(ground_height(world, x, z - 0.5) + ground_height(world, x, z + 0.5),
                        2 * ground_height(world, x, z), 0.21)
                << z;
        }
    }
    // A fill is solid, and has the terrain's strata.
    EXPECT_EQ(material_under(world, -16, 9, 2), "dirt");
    EXPECT_EQ(material_under(world, -16, 0, 8.2), "stone");
}

TEST(Road, ACurveThatClimbsIsLevelFromSideToSide) {
    const Spline road{.name = "way", .points = {{-35, -15, -4}, {0, 15, 2}, {30, -15, 8}}};
    const World world = make_world(land_with({}, {road}));
    const auto line = must(world.volumes()[0].trace(road));
    ASSERT_GT(line.size(), 20U);
    for (std::size_t i = 2; i + 2 < line.size(); ++i) {
        const Vec3 along = line[i + 1].position - line[i - 1].position;
        for (const double side : {-2.3, 0.0, 2.3}) {
            const Vec3 at = line[i].position + normalized({along.z, 0, -along.x}) * side;
            EXPECT_NEAR(ground_height(world, at.x, at.z), at.y, 0.04) << i;
        }
    }
}

TEST(Road, ItsPointsFollowTheHeightScaleUnlessTheyHaveAHeight) {
    Terrain terrain = valley_and_ridge();
    terrain.height_scale = 2;
    const Spline ramp{.name = "ramp", .points = {{-16, 0, {}, 1}, {16, 0}, {40, 0, 3}}};
    const World world = make_world(land_with(terrain, {ramp}));
    EXPECT_NEAR(ground_height(world, -16, 0), -15, 0.15);
    EXPECT_NEAR(ground_height(world, 16, 0), 16, 0.1);
    EXPECT_NEAR(ground_height(world, 40, 0), 3, 0.1);
}

TEST(Road, LiesOnAGeneratorsTilesAndLeavesTheCavesUnderIt) {
    const auto hollow = [](const VolumeDef&, std::span<const MaterialDef>) {
        return make_generator([](Vec3 at) { return std::max(at.y, 3 - std::abs(at.y + 12)); });
    };
    const Terrain terrain{.generator = "hollow", .tiling = Tiling{96, -24, 24}};
    Spline road = straight(SplineKind::road);
    for (SplinePoint& point : road.points) point.offset = 5;
    const World world =
        make_world(land_with(terrain, {road}), {.generators = {{"hollow", hollow}}});
    EXPECT_NEAR(ground_height(world, 0, 0), 5, 0.02);
    for (double y = 4.7; y > -8.8; y -= 0.5) EXPECT_TRUE(is_solid(world, {0, y, 0})) << y;
    for (double y = -9.2; y > -15; y -= 0.5) EXPECT_FALSE(is_solid(world, {0, y, 0})) << y;
}

TEST(Road, FollowsAFormulasGroundAndCutsThroughItsRock) {
    const Terrain terrain{.formula = "density = min(y - 3, max(abs(x) - 4, y - 9))"};
    const World world = make_world(land_with(terrain, {straight(SplineKind::road)}));
    for (const double x : {-30.0, 0.0, 30.0}) {
        EXPECT_NEAR(ground_height(world, x, 1), 3, 0.03) << x;
        EXPECT_EQ(material_under(world, x, 1), "gold") << x;
    }
    EXPECT_NEAR(ground_height(world, 0, 20), 9, 0.03);
}

TEST(RampBrush, AcrossAValleyItRisesFromTheFloorAndLeavesNoSlab) {
    Terrain terrain = cross_section({0, 0, 0, -16, 0, 0, 0});
    World world = make_world(land_with(terrain, {}));
    const Sculpt ramp{.brush = Brush::ramp,
                      .centre = {-16, 0, 0},
                      .radius = 3,
                      .strength = 3,
                      .falloff = 0.3,
                      .end = {16, 0, 0}};
    for (int stroke = 0; stroke < 7; ++stroke) {
        must(world.edit(ramp));
        for (int x = -15; x <= 15; ++x) {
            for (double y = ground_height(world, x, 0) - 0.3; y > -17; y -= 0.5)
                ASSERT_TRUE(is_solid(world, {1.0 * x, y, 0})) << stroke << ": " << x << ", " << y;
        }
    }
    for (int x = -15; x <= 15; ++x) EXPECT_NEAR(ground_height(world, x, 0), 0, 0.1) << x;
}

TEST(Tunnel, IsWalkedThroughOnALevelFloorUnderTheHill) {
    Spline tunnel = straight(SplineKind::tunnel);
    tunnel.points = {{0, 0}, {16, 0}, {32, 0}};
    const World world = make_world(land_with(valley_and_ridge(), {tunnel}));
    EXPECT_NEAR(ground_height(world, 16, 0), 8, 0.05);
    for (const double z : {-2.0, 0.0, 2.0}) {
        const Hit floor = *must(world.ray({{16, 1, z}, {0, -1, 0}}));
        EXPECT_NEAR(floor.point.y, 0, 0.05);
        EXPECT_EQ(world.volumes()[0].material(floor.material).name, "gold");
    }
    EXPECT_NEAR(must(world.ray({{16, 1, 0}, {0, 1, 0}}))->point.y, 4, 0.1);
    Mover walker({-1, 0.1, 0});
    for (int step = 0; step < 200; ++step) must(walker.step(world, {.velocity = {5, 0, 0}}, 0.04));
    EXPECT_GT(walker.feet().x, 36);
    EXPECT_NEAR(walker.feet().y, 0, 0.2);
}

TEST(River, RunsDownhillFromItsHigherEndWhicheverWayItIsDrawn) {
    const World world = make_world(land_with(valley_and_ridge(), {}));
    Spline river{.kind = SplineKind::river, .points = {{-16, 0}, {16, 0}, {40, 0}}};
    for (int turn = 0; turn < 2; ++turn) {
        for (const SplineStation& station : must(world.volumes()[0].trace(river)))
            EXPECT_LE(station.position.y, station.position.x < 0 ? -0.5 : 0.01);
        std::ranges::reverse(river.points);
    }
}

TEST(River, HasWaterThatRunsAndStaysInItsBed) {
    for (const double fall : {0.0, 3.0}) {
        const Spline river{.name = "way",
                           .kind = SplineKind::river,
                           .points = {{-20, 0, 1 + fall}, {0, 5, 1 + fall / 2}, {20, 0, 1}}};
        World world = make_world(land_with({}, {river}), unhurried_water());
        const WorldPos middle{0, fall / 2 - 0.9, 5};
        EXPECT_NEAR(ground_height(world, 0, 5), fall / 2 - 1, 0.05);
        EXPECT_EQ(material_under(world, 0, 5), "dirt");
        EXPECT_TRUE(is_wet(world, middle));
        run_water(world, 20);
        ASSERT_TRUE(is_wet(world, middle));
        EXPECT_GT(must(world.water_at(middle))->flow.x, 0.1);
        EXPECT_NEAR(
            static_cast<double>(world.water().totals().from_springs) * world.water().totals().unit,
            40, 1);
        EXPECT_GT(world.water().totals().drained, 0);
        for (int x = -32; x <= 32; x += 2) {
            for (const double z : {-10.0, 16.0})
                EXPECT_FALSE(is_wet(world, {1.0 * x, 0.001, z})) << x;
        }
        change_splines(world, [](auto& splines) { splines[0].flow = 0; });
        const std::int64_t before = world.water().totals().from_springs;
        run_water(world, 0.5);
        EXPECT_EQ(world.water().totals().from_springs, before);
    }
}

TEST(Splines, KeepPlantsOffTheirBedsAndOutOfTheirBores) {
    for (const SplineKind kind : {SplineKind::road, SplineKind::river, SplineKind::tunnel}) {
        Spline spline = straight(kind, "");
        spline.flow = 0;
        VolumeDef def = land_with(valley_and_ridge(), {});
        def.foliage = {{.name = "bush", .max_slope = 180, .density = 1}};
        World world = make_world(def);
        must(world.add_plant({"bush", {-36, 0, 0}}));
        change_splines(world, [&](auto& splines) { splines = {spline}; });
        EXPECT_THAT(must(world.plants({{-40, -3, -3}, {40, 3, 3}})), testing::IsEmpty());
        EXPECT_GT(must(world.plants({{-20, -9, 5}, {-12, 0, 12}})).size(), 20U);
        const std::size_t on_top = must(world.plants({{12, 6, -3}, {20, 9, 3}})).size();
        EXPECT_EQ(on_top > 20, kind == SplineKind::tunnel);
    }
}

Layout random_splines(Random& random) {
    Terrain terrain{.preset = Preset::hills,
                    .seed = static_cast<std::uint64_t>(random.below(99)),
                    .relief = 14};
    if (random.below(2) == 0) terrain.caves = Caves{.scale = 16, .radius = 3, .min_depth = 2};
    std::vector<Spline> splines(1 + random.below(3));
    for (std::size_t n = 0; n < splines.size(); ++n) {
        splines[n] = {.name = std::to_string(n),
                      .kind = static_cast<SplineKind>(random.below(3)),
                      .width = 1.0 + random.below(8),
                      .material = random.below(2) == 0 ? "gold" : "",
                      .bank_slope = 5.0 + random.below(70),
                      .bank_width = 1.0 * random.below(16)};
        for (int i = 2 + random.below(3); i > 0; --i) {
            const Vec3 at = random.offset(40);
            splines[n].points.push_back({at.x, at.z, {}, at.y / 3, 1.0 + random.below(9)});
        }
    }
    return {.volumes = {land_with(terrain, splines)}};
}

TEST(Splines, AVoxelIsTheSameInAnyBoxAndOnTheSideThatItsBoxClaimsAtEachLevel) {
    for_all_seeds(16, [](Random& random) {
        const LoneVolume volume(random_splines(random));
        const int level = random.below(3);
        const auto base = volume.base().coarser(level);
        for (int i = 0; i < 30; ++i) {
            const Vec3 offset = random.offset(64);
            const VoxelPos first = voxel_at(
                (volume->frame().centre() + Vec3{offset.x, offset.y / 2, offset.z}) / (1 << level));
            Grid grid;
            grid.reset({first, first + VoxelPos{1 + random.below(9), 1 + random.below(9),
                                                1 + random.below(9)}});
            base->sample(grid.view_with_blend());
            const Side side = base->side(grid.box());
            chunks_of(grid.box()).for_each([&](ChunkPos at) {
                const ChunkRef chunk = base->chunk(at);
                (grid.box() & voxels_of(at)).for_each([&](VoxelPos v) {
                    const std::size_t own = grid.box().index(v), other = index_in_chunk(v);
                    const Steps steps = grid.distance()[own];
                    ASSERT_EQ(steps, chunk->distance[other]);
                    ASSERT_EQ(grid.material()[own], chunk->material[other]);
                    ASSERT_TRUE(grid.blend_at(own) == chunk->blend_at(other));
                    ASSERT_EQ(steps < 0, grid.material()[own] != 0);
                    ASSERT_NE(side, steps < 0 ? Side::air : Side::rock);
                });
            });
        }
    });
}

TEST(Splines, EmptySpaceIsStillSkipped) {
    VolumeDef def = land_with({.preset = Preset::hills}, {straight(SplineKind::road)});
    def.size = {256, 128, 256};
    const LoneVolume with({.volumes = {def}});
    std::get<Terrain>(def.base).splines.clear();
    const LoneVolume without({.volumes = {def}});
    int before = 0, now = 0;
    chunks_of(with.bounds()).for_each([&](ChunkPos at) {
        const VoxelBox box = voxels_of(at);
        before += without.base().side(box) == Side::either ? 1 : 0;
        now += with.base().side(box) == Side::either ? 1 : 0;
        if (std::abs(with->frame().to_world(centre_of(box.min)).z) < 48) return;
        ASSERT_EQ(with.base().side(box), without.base().side(box));
        ASSERT_EQ(with.base().uniform_material(box), without.base().uniform_material(box));
    });
    EXPECT_LT(now, before * 1.1);
}

TEST(Splines, ACoarseLevelHasTheRoadAndItsMaterial) {
    const LoneVolume volume(
        {.volumes = {land_with(valley_and_ridge(), {straight(SplineKind::road)})}});
    const auto coarse = volume.base().coarser(2);
    for (const double x : {-16.0, 16.0}) {
        const auto material_at = [&](double y) {
            const VoxelPos voxel = voxel_at(volume->frame().to_voxels(WorldPos{x, y, 0.5}) / 4);
            return coarse->chunk(chunk_of(voxel))->material[index_in_chunk(voxel)];
        };
        EXPECT_EQ(material_at(1), 0);
        EXPECT_EQ(material_at(-1), volume.palette().find("gold").value);
    }
}

// Saves rest on this.
TEST(Splines, ArePinnedOnEveryVectorTarget) {
    const std::vector<Spline> splines = {
        {"a", SplineKind::road, {{-14, -9}, {0, 5, {}, 2, 3}, {13, -4}}, 5, "gold"},
        {"b", SplineKind::river, {{-10, 12}, {3, 0}, {5, -13}}},
        {"c", SplineKind::tunnel, {{-15, 0, -6}, {15, 9, -5}}}};
    VolumeDef def = land_with({Preset::hills, 7}, splines);
    def.size = {32, 24, 32};
    for_each_vector_target([&] {
        const LoneVolume volume({.volumes = {def}});
        std::uint64_t sum = 0;
        chunks_of(volume.extent()).for_each([&](ChunkPos at) {
            sum += hash_chunk(at, *volume.chunk(at), volume.palette());
        });
        EXPECT_EQ(sum, 0xd86ab15e072bd561U);
    });
}

TEST(Splines, ARoadGoesThroughWhatWasSculptedBeforeItAndKeepsWhatCameAfter) {
    World world = make_world(land_with({}, {}));
    must(world.edit(Sculpt{.centre = {-20, 0, 0}, .radius = 14, .strength = 5, .falloff = 0.3}));
    must(
        world.edit(Sculpt{.brush = Brush::lower, .centre = {8, 0, 0}, .radius = 6, .strength = 2}));
    dig(world, {20, -9, 0}, 3);
    const double hill = ground_height(world, -20, 11.5);
    Spline road = straight(SplineKind::road);
    road.points = {{-44, 0}, {-36, 0}, {-30, 0}, {0, 0}, {30, 0}, {36, 0}, {44, 0}};
    change_splines(world, [&](auto& splines) { splines = {road}; });
    for (int x = -40; x <= 40; x += 2) {
        EXPECT_NEAR(ground_height(world, x, 1), 0, 0.02) << x;
        EXPECT_EQ(material_under(world, x, 1), "gold") << x;
        EXPECT_TRUE(is_solid(world, {1.0 * x, -1.5, 1})) << x;
    }
    EXPECT_NEAR(ground_height(world, -20, 7), 2.3, 0.2);
    EXPECT_NEAR(ground_height(world, -20, 11.5), hill, 0.05);
    EXPECT_FALSE(is_solid(world, {20, -9, 0}));

    // A pothole stays while its stretch does, and a stretch that moves is laid anew.
    dig(world, {-20, 0, 0}, 1.5);
    must(world.edit(Sculpt{.centre = {42, 0, 6}, .radius = 3, .strength = 2}));
    change_splines(world, [](auto& splines) { splines[0].points.back() = {43, 7}; });
    EXPECT_NEAR(ground_height(world, -20, 0), -1.5, 0.1);
    EXPECT_NEAR(ground_height(world, 42, 6), 0, 0.02);
    EXPECT_EQ(material_under(world, 42, 6), "gold");

    change_splines(world, [](auto& splines) { splines.clear(); });
    for (const double x : {-40.0, 25.0}) EXPECT_EQ(material_under(world, x, 1), "grass");
}

TEST(Splines, AClientWhoseHeightmapComesInPartsHasTheServersRoad) {
    Heightmap map{300, 300};
    for (int i = 0; i < 300 * 300; ++i) map.samples.push_back(static_cast<float>(i % 300 % 14) / 4);
    const Terrain terrain{.heightmap = std::make_shared<Heightmap>(map), .height_scale = 1};
    Match match({.volumes = {land_with(terrain, {straight(SplineKind::road)})}});
    Player& player = match.join();
    EXPECT_EQ(match.hash_of(player), match.world.hash());
    for (const double x : {-12.0, 0.0, 12.0})
        EXPECT_EQ(ground_height(player.world(), x, 0), ground_height(match.world, x, 0));
}

TEST(Splines, AsManyPointsAsTheLimitReachAClientAndMoreAreRefused) {
    Spline road{.name = "long"};
    for (std::size_t i = 0; i < Spline::max_points; ++i)
        road.points.push_back({20.0 * static_cast<double>(i), i % 2 == 0 ? 0.0 : 1.0, 2});
    VolumeDef def = land_with({.endless = true}, {road});
    Match match({.volumes = {def}});
    EXPECT_NEAR(ground_height(match.join().world(), 10, 0), 2, 0.02);

    std::vector<Spline>& splines = std::get<Terrain>(def.base).splines;
    splines.push_back(straight(SplineKind::road));
    EXPECT_TRUE(fails(World::create({.volumes = {def}}), ErrorCode::too_large, "8194 points"));
    splines[0] = splines[1];
    EXPECT_TRUE(fails(World::create({.volumes = {def}}), ErrorCode::invalid_argument,
                      "two splines are called \"way\""));
}

TEST(Splines, PointsThatCoincideOrLieFarOutsideDoNoHarm) {
    const std::vector<Spline> splines = {
        {"none"},
        {"same", SplineKind::river, {{5, 5}, {5, 5}}},
        {"back", SplineKind::road, {{-9, 0, 1}, {9, 0, 1}, {9, 0, 1}, {-9, 0, 1}}},
        {"far", SplineKind::river, {{-1e7, 1e7, -1e7}, {1e7, 1e7, 1e7}}},
        {"deep", SplineKind::road, {{30, 20, -900}, {40, 20, -900}}, 4, "", 34, 0}};
    const World world = make_world(land_with({}, splines));
    EXPECT_NEAR(ground_height(world, 0, 0), 1, 0.02);
    EXPECT_NEAR(ground_height(world, 35, 20), -23, 0.3);
    EXPECT_TRUE(fails(world.volumes()[0].trace({.points = {{std::nan(""), 0}}}),
                      ErrorCode::invalid_argument, "x is"));
}

}  // namespace
}  // namespace karst::test
