#include <thread>

#include "erosion/landscapes.hpp"
#include "support/match.hpp"
#include "support/two_terrains.hpp"

namespace karst::test {
namespace {

/// The gullies that a circle about the origin crosses: dips of half a metre, by their angle.
std::vector<double> gullies_around(const World& world, double radius) {
    std::vector<double> angles;
    double peak = -1e9;
    double dip = 1e9;
    for (double angle = 0; angle < 2 * std::numbers::pi; angle += 0.5 / radius) {
        const double height =
            ground_height(world, radius * std::cos(angle), radius * std::sin(angle));
        if (height > dip + 0.5 && peak > dip + 0.5) {
            angles.push_back(angle);
            peak = -1e9;
        }
        if (height > peak) peak = dip = height;
        dip = std::min(dip, height);
    }
    return angles;
}

TEST(WaterErosion, CutsGulliesOnEverySideAndLeavesSedimentAtTheFoot) {
    World world = make_world(cone_land());
    const HeightGrid before(world, 128);
    EXPECT_THAT(gullies_around(world, 30), testing::IsEmpty());
    erode(world, {.depth = 4, .spacing = 12});
    const HeightGrid after(world, 128);

    std::array<int, 8> by_side{};
    for (const double angle : gullies_around(world, 30))
        ++by_side.at(static_cast<std::size_t>(angle * 4 / std::numbers::pi));
    EXPECT_THAT(by_side, testing::Each(testing::Ge(1)));
    double deepest = 0;
    double cut = 0;
    double heaped_on_plain = 0;
    after.for_each([&](int x, int z) {
        const double moved = after.at(x, z) - before.at(x, z);
        deepest = std::max(deepest, -moved);
        cut += std::max(-moved, 0.0);
        if (before.at(x, z) < 1) heaped_on_plain += moved;
    });
    EXPECT_NEAR(deepest, 4, 1.6);
    EXPECT_GT(heaped_on_plain, cut / 3);
    EXPECT_LT(heaped_on_plain, cut);
    EXPECT_EQ(after.pits_and_spikes(0.3), 0);
    EXPECT_EQ(pits_in_voxels(world), 0);
}

TEST(WaterErosion, LevelGroundAndNoSedimentGainNothing) {
    World flat = make_world(flat_ground());
    EXPECT_FALSE(erode(flat, {.angle = 30}).changed);
    World world = make_world(cone_land(64));
    erode(world, {.sediment = 0});
    EXPECT_LT(ground_height(world, 25, 0), 0.05);
}

TEST(WaterErosion, GrassStaysOnTopAndSedimentCanBeAnotherMaterial) {
    for (const std::string sediment : {"", "gold"}) {
        World world = make_world(cone_land(96));
        const HeightGrid before(world, 96);
        erode(world, {.depth = 2, .material = sediment});
        const HeightGrid after(world, 96);
        const Volume land = world.volumes()[0];
        int others = 0;
        int heaped = 0;
        after.for_each([&](int x, int z) {
            const double moved = after.at(x, z) - before.at(x, z);
            if (moved > 0.6 && !sediment.empty()) {
                ++heaped;
                EXPECT_EQ(after.cell(x, z).material, land.find_material(sediment));
            } else if (moved < 0.1 || sediment.empty()) {
                others += after.cell(x, z).material != land.find_material("grass") ? 1 : 0;
            }
        });
        EXPECT_LT(others, 96 * 96 / 50);
        EXPECT_EQ(heaped > 0, !sediment.empty());
    }
}

TEST(WaterErosion, GrassStaysOnTopFromAfar) {
    World world = make_world(cone_land(), {.mesh_output = {MeshMaterials::sections}});
    erode(world, {.depth = 4});
    const Volume land = world.volumes()[0];
    for (const double distance : {300.0, 700.0}) {
        const Surface surface = must(land.surface(WorldPos{0, distance, 0}));
        std::array<int, 2> others_and_grass{};
        for (const Section& section : surface.sections) {
            for (std::uint32_t n = 0; n < section.index_count; ++n) {
                const WorldPos at = surface.positions[surface.indices[section.first_index + n]];
                if (std::hypot(at.x, at.z) < 55 && at.y > -10)
                    ++others_and_grass[section.material == land.find_material("grass") ? 1 : 0];
            }
        }
        EXPECT_LT(others_and_grass[0] * 25, others_and_grass[1]) << distance;
    }
}

TEST(Slumping, BringsACliffDownToTheAngleAndHeapsTheRestBelow) {
    World world = make_world(cliff_land());
    const std::int64_t before = total_voxels(must(world.count()));
    erode(world, {.depth = 0, .angle = 30});
    EXPECT_NEAR(HeightGrid(world, 64).steepest_degrees(), 30, 1.5);
    EXPECT_NEAR(ground_height(world, 0, 0), 6, 0.3);
    EXPECT_NEAR(ground_height(world, 5, 0), 3.1, 0.3);
    EXPECT_NEAR(ground_height(world, -14, 0), 12, 1e-3);
    EXPECT_NEAR(ground_height(world, 14, 0), 0, 1e-3);
    EXPECT_NEAR(static_cast<double>(total_voxels(must(world.count())) - before), 0, 64);
    // The wall at the terrain's side has followed.
    EXPECT_TRUE(is_solid(world, {4, 2, 31.8}));
    EXPECT_FALSE(is_solid(world, {4, 2, 32.2}));
}

TEST(Slumping, ABuiltTowerBecomesARoundHeap) {
    World world = make_world(shaped_land(64, [](double, double) { return 0; }));
    must(world.edit(Build{{Cylinder{{0, -1, 0}, {0, 30, 0}, 5}}, "stone"}));
    erode(world, {.depth = 0, .angle = 35});
    const double along = ground_height(world, 9, 0);
    EXPECT_GT(along, 2);
    for (double angle = 0; angle < 6; angle += 0.4)
        EXPECT_NEAR(ground_height(world, 9 * std::cos(angle), 9 * std::sin(angle)), along, 0.35);
}

TEST(Erosion, HardRockWearsLessAndStandsSteeperAndBedrockStays) {
    const auto eroded = [](VolumeDef def, int hardness, const ErosionOptions& options) {
        def.fill = "rock";
        World world = must(
            World::create({.materials = {{.name = "rock", .hardness = hardness}, {.name = "dirt"}},
                           .volumes = {def}}));
        const std::int64_t dug = total_voxels(erode(world, options).dug);
        return std::pair(dug, HeightGrid(world, 64).steepest_degrees());
    };
    EXPECT_LT(eroded(cone_land(64), 6, {.depth = 3}).first * 2,
              eroded(cone_land(64), 1, {.depth = 3}).first);
    EXPECT_NEAR(eroded(cliff_land(), 3, {.depth = 0, .angle = 30}).second, 60, 3);
    EXPECT_EQ(eroded(cliff_land(), 0, {.angle = 30}).first, 0);

    VolumeDef def = cone_land(64);
    std::get<Terrain>(def.base).layers = {{"dirt", 4}};
    def.fill = "bedrock";
    World world = must(World::create({.materials = hard_materials(), .volumes = {def}}));
    const EditResult result = erode(world, {.depth = 10, .angle = 10});
    EXPECT_GT(total_voxels(result.dug, "dirt"), 500);
    EXPECT_EQ(total_voxels(result.dug, "bedrock") + total_voxels(result.built, "bedrock"), 0);
}

TEST(Erosion, ATunnelKeepsItsAirItsRoofAndItsMouth) {
    World world = make_world(cliff_land());
    must(world.edit(Dig{{Capsule{{2, 2, 0}, {-20, 2, 0}, 2}, Sphere{{-4, 8, 16}, 2}}}));
    const VoxelGrid grid = must(world.voxel_grid({1}));
    const VoxelRange tunnel = grid.range_around({{-22, 0, -2}, {-2, 3.9, 1.9}});
    const VoxelData before = must(world.read_voxels({1}, tunnel));
    erode(world, {.depth = 8, .angle = 20});
    EXPECT_TRUE(must(world.read_voxels({1}, tunnel)) == before);
    EXPECT_FALSE(must(world.sweep(Sphere{{3, 2, 0}, 0.8}, {-20, 0, 0})));
    for (double x = -20; x < -1; ++x) EXPECT_TRUE(is_solid(world, {x, 5, 0})) << x;
    EXPECT_FALSE(is_solid(world, {-4, 8, 16}));
    for (const Vec3 way : {Vec3{2.7, 0, 0}, {0, 2.7, 0}, {0, 0, 2.7}, {0, 0, -2.7}})
        EXPECT_TRUE(is_solid(world, WorldPos{-4, 8, 16} + way));
    EXPECT_LT(ground_height(world, -2, -26), 8);
}

TEST(Erosion, BalancesAndIsOneStepToUndo) {
    World world = make_world(cone_land(64));
    const std::uint64_t untouched = world.hash();
    Ledger ledger = count_of(world);
    add_to(ledger, erode(world, {.angle = 25}));
    EXPECT_EQ(ledger, count_of(world));
    const std::uint64_t eroded = world.hash();
    must(world.undo());
    EXPECT_EQ(world.hash(), untouched);
    erode(world, {.angle = 25, .seed = 1});
    EXPECT_NE(world.hash(), eroded);
    must(world.undo());
    erode(world, {.angle = 25});
    EXPECT_EQ(world.hash(), eroded);
}

TEST(Erosion, StepsOnAnotherThreadGiveTheSameGroundWithRisingProgress) {
    World world = make_world(cone_land(64));
    World other = make_world(cone_land(64));
    erode(other);
    const Erosion erosion = must(world.begin_erosion({1}));
    std::vector<double> shares{erosion.progress()};
    std::thread([&] {
        while (must(erosion.step())) shares.push_back(erosion.progress());
    }).join();
    EXPECT_GT(shares.size(), 4U);
    EXPECT_TRUE(std::ranges::is_sorted(shares));
    EXPECT_EQ(shares.front(), 0);
    EXPECT_EQ(erosion.progress(), 1);
    EXPECT_NE(world.hash(), other.hash());
    must(world.finish_erosion(erosion));
    EXPECT_EQ(world.hash(), other.hash());
}

TEST(Erosion, ACancelledOrOvertakenOneChangesNothing) {
    World world = make_world(cone_land(64));
    const Erosion cancelled = must(world.begin_erosion({1}));
    const Erosion overtaken = must(world.begin_erosion({1}));
    const Erosion apart =
        must(world.begin_erosion({1}, {.region = Bounds{{-30, 0, -30}, {0, 0, 30}}}));
    must(cancelled.step());
    cancelled.cancel();
    dig(world, {14, 5, 0}, 4);
    const std::uint64_t dug = world.hash();
    EXPECT_TRUE(fails(cancelled.run(), ErrorCode::not_allowed, "cancelled"));
    EXPECT_TRUE(fails(world.finish_erosion(cancelled), ErrorCode::not_allowed, "cancelled"));
    EXPECT_TRUE(fails(world.finish_erosion(overtaken), ErrorCode::blocked));
    World other = make_world(cone_land(64));
    EXPECT_TRUE(fails(other.finish_erosion(apart), ErrorCode::blocked));
    EXPECT_EQ(world.hash(), dug);
    EXPECT_TRUE(must(world.finish_erosion(apart)).changed);
    EXPECT_FALSE(is_solid(world, {14, 4, 0}));
}

TEST(Erosion, AnEndlessTerrainTakesARegionAndNothingOutsideItMoves) {
    const VolumeDef def{
        .name = "land",
        .base = Terrain{.preset = Preset::hills, .relief = 30, .feature_size = 60, .endless = true},
        .size = {64, 96, 64},
        .voxel_size = 1};
    World world = make_world(def);
    EXPECT_TRUE(fails(world.begin_erosion({1}), ErrorCode::too_large, "give a region"));
    const HeightGrid before(world, 80);
    EXPECT_GT(
        total_voxels(erode(world, {.angle = 20, .region = Bounds{{-30, 0, -30}, {30, 0, 30}}}).dug),
        500);
    const HeightGrid after(world, 80);
    after.for_each([&](int x, int z) {
        const double outside = std::max(std::abs(x + 0.5), std::abs(z + 0.5)) - 30;
        EXPECT_NEAR(after.at(x, z), before.at(x, z),
                    std::max(-outside, 0.0) * 0.6 + (outside < 1 ? 0.35 : 1e-5));
    });
}

TEST(Erosion, CrossesTilesAndPutsNoRockWhereOneIsMissing) {
    VolumeDef tiled = cone_land(64);
    std::get<Terrain>(tiled.base).tiling = Tiling{20, -8, 24, {{0, 0}, {1, 0}, {0, 1}, {-1, 0}}};
    World world = make_world(tiled);
    EXPECT_GT(total_voxels(erode(world, {.depth = 0, .angle = 15}).built), 200);
    EXPECT_NEAR(ground_height(world, 9.5, 0) - ground_height(world, 10.5, 0), 0.27, 0.05);
    EXPECT_EQ(total_voxels(must(world.count(Bounds{{10, -48, 10}, {32, 48, 32}}))), 0);
}

TEST(Erosion, ATerrainGoesOnMeetingItsNeighbour) {
    const TwoTerrains seam;
    World world = seam.world();
    must(world.edit(Sculpt{Brush::raise, seam.at(0, 0, 0), 10, 8}));
    const double top = ground_height(world, 31.9, 0);
    EXPECT_TRUE(erode(world, {.angle = 20}).changed);
    EXPECT_NEAR(ground_height(world, 31.9, 0), top, 0.1);
    EXPECT_NEAR(ground_height(world, 32.1, 0), top, 0.1);
}

TEST(Erosion, ReachesClientsAndKeepsToAPlayersRules) {
    Match match({.volumes = {cone_land(48)}});
    Player& player = match.join();
    World& world = match.world;
    const Erosion erosion = must(world.begin_erosion({1}, {.angle = 20}));
    const Digger plain = must(world.add_digger());
    const Digger fenced = must(world.add_digger(
        {.may_sculpt = true, .can_dig = [](const Attempt& it) { return it.bounds.max.x < 10; }}));
    const Digger free = must(world.add_digger({.may_sculpt = true}));
    EXPECT_TRUE(
        fails(world.finish_erosion(erosion, plain.author()), ErrorCode::not_allowed, "sculpt"));
    EXPECT_TRUE(
        fails(world.finish_erosion(erosion, fenced.author()), ErrorCode::not_allowed, "rule"));
    must(world.protect({"top", {{0, 10, 0}, {4, 20, 4}}}));
    EXPECT_TRUE(fails(world.finish_erosion(erosion, free.author()), ErrorCode::not_allowed, "top"));
    must(world.unprotect("top"));
    EXPECT_TRUE(must(world.finish_erosion(erosion, free.author())).changed);
    match.step(200);
    EXPECT_EQ(player.world().hash(), world.hash());
    EXPECT_TRUE(fails(player.world().begin_erosion({1}), ErrorCode::not_authority));
    must(world.undo(free.author()));
}

TEST(Erosion, ABadOptionIsNamed) {
    World world = must(World::create({.materials = hard_materials(), .volumes = {flat_ground()}}));
    const auto refuses = [&](const ErosionOptions& options, std::string_view words) {
        return fails(world.begin_erosion({1}, options), ErrorCode::invalid_argument, words);
    };
    EXPECT_TRUE(refuses({.depth = NAN}, "depth"));
    EXPECT_TRUE(refuses({.depth = 0}, "a depth or an angle"));
    EXPECT_TRUE(refuses({.spacing = 0}, "spacing"));
    EXPECT_TRUE(refuses({.sediment = 2}, "sediment"));
    EXPECT_TRUE(refuses({.angle = 90}, "angle"));
    EXPECT_TRUE(refuses({.region = Bounds{{90, 0, 0}, {99, 0, 9}}}, "misses"));
    EXPECT_TRUE(
        fails(world.begin_erosion({1}, {.material = "glass"}), ErrorCode::not_found, "glass"));
    EXPECT_TRUE(fails(world.begin_erosion({1}, {.material = "bedrock"}), ErrorCode::not_allowed));
    EXPECT_TRUE(fails(world.begin_erosion({9}), ErrorCode::not_found));
}

}  // namespace
}  // namespace karst::test
