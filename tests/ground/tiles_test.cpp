#include <gmock/gmock.h>

#include "support/match.hpp"
#include "support/meshes.hpp"
#include "support/property.hpp"
#include "support/test_storage.hpp"

namespace karst::test {
namespace {

constexpr VolumeId land{1};

VolumeDef tiled_land(std::vector<Tile> tiles, Preset preset = Preset::flat) {
    return {
        .name = "land",
        .base =
            Terrain{.preset = preset, .seed = 3, .tiling = Tiling{12, -8, 12, std::move(tiles)}},
        .size = {40, 16, 40}};
}

std::vector<Tile> tiles_of(const World& world) {
    const std::span<const Tile> tiles = world.volumes()[0].tiles();
    return {tiles.begin(), tiles.end()};
}

void retile_at_random(World& world, Random& random) {
    const std::vector<Tile> tiles = tiles_of(world);
    const TileId tile =
        tiles.empty() ? TileId{} : tiles[random.below(static_cast<int>(tiles.size()))].id;
    const int x = random.below(3) - 1;
    const int z = random.below(2);
    switch (random.below(7)) {
        case 0:
        case 1: static_cast<void>(world.add_tile(land, x, z)); break;
        case 2: static_cast<void>(world.move_tile(land, tile, x, z)); break;
        case 3: static_cast<void>(world.remove_tile(land, tile)); break;
        default: must(world.edit(random_edit(random)));
    }
}

TEST(Tiles, ANewTerrainIsOneFlatTileOf128Metres) {
    const World world = make_world({.name = "land", .base = Terrain{.tiling = Tiling{}}});
    EXPECT_EQ(total_voxels(must(world.count())), 256 * 64 * 256);
    EXPECT_NEAR(ground_height(world, 63, -63), 0, 0.01);
    EXPECT_EQ(world.volumes()[0].bounds().max.y, 96);
    EXPECT_EQ(must(world.volumes()[0].tile_at({63, 0, 0})), (Tile{0, 0, {1}}));
    EXPECT_EQ(must(world.volumes()[0].tile_at({65, 0, -200})), (Tile{1, -2}));
}

TEST(Tiles, TrimmedOnesHaveTheGroundOfATerrainOfOnePiece) {
    VolumeDef def = tiled_land({{-1, 0}, {0, 0}, {1, 0}}, Preset::hills);
    def.size = {30.5, 16, 9};
    std::optional<Tiling>& tiling = std::get<Terrain>(def.base).tiling;
    tiling = {12, -8, 8, tiling->tiles, true};
    World tiled = make_world(def);
    tiling.reset();
    World whole = make_world(def);
    const auto voxels = [](const World& world) { return total_voxels(must(world.count())); };
    for (World* world : {&tiled, &whole}) {
        must(world->edit(Build{{Sphere{{14, 5, 4}, 3}}, "gold"}));
        dig(*world, {-15, -3, 0}, 2);
    }
    EXPECT_EQ(voxels(tiled), voxels(whole));
    EXPECT_EQ(tiled.volumes()[0].bounds().max, whole.volumes()[0].bounds().max);
    EXPECT_THAT(tiled.add_tile(land, 0, 1).error().message, testing::HasSubstr("trimmed"));

    // A tile that is cut short reports only the rock that it has.
    for (const int x : {0, 1}) {
        const std::int64_t before = voxels(tiled);
        EditResult gone;
        must(tiled.remove_tile(land, must(tiled.volumes()[0].tile_at({12.0 * x, 0, 0})).id, &gone));
        EXPECT_EQ(total_voxels(gone.dug), before - voxels(tiled));
    }
    // Its edits move by whole tiles.
    must(tiled.move_tile(land, tiles_of(tiled)[0].id, 0, 0));
    EXPECT_FALSE(must(tiled.sample({-2.5, -3, 0})).solid());
    EXPECT_TRUE(must(tiled.sample({0, -6, 0})).solid());
}

TEST(Tiles, EditsAndSurfacesRunAcrossAnEdgeAsIfThereWereNone) {
    World tiled = make_world(tiled_land({{0, 0}, {1, 0}}, Preset::hills));
    VolumeDef one = tiled_land({{0, 0}}, Preset::hills);
    std::get<Terrain>(one.base).tiling->size = 36;
    World whole = make_world(one);
    for (World* world : {&tiled, &whole}) {
        must(world->edit(Sculpt{
            .centre = {6, ground_height(*world, 6, 0), 0}, .radius = 3, .strength = 1, .held = 1}));
        dig(*world, {6.3, ground_height(*world, 6, 1), 1}, 1.5);
    }
    for (int i = 0; i < 40; ++i)
        EXPECT_NEAR(ground_height(tiled, 2 + i * 0.2, 0.5), ground_height(whole, 2 + i * 0.2, 0.5),
                    1e-6);
}

TEST(Tiles, AHoleIsSheerAndTakesNoRock) {
    World world = make_world(tiled_land({{-1, 0}, {1, 0}}));
    EXPECT_FALSE(must(world.ground_height(5.7, 0)));
    EXPECT_NEAR(must(world.ray({{0, -4, 0}, {1, 0, 0}})).value().distance, 6, 0.02);
    EXPECT_FALSE(build(world, {0, 0, 0}, 3).changed);
    EXPECT_EQ(open_edges(must(world.volumes()[0].surface())), 0U);
}

TEST(Tiles, SculptingMovesWithItsTileAndAnUntouchedOneHasNoChunks) {
    World world = make_world(tiled_land({{0, 0}}));
    const TileId far = must(world.add_tile(land, 5000, -7));
    EXPECT_EQ(world.volumes()[0].stats().chunks, 0);
    dig(world, {1, 0, 1}, 3);
    const double floor = ground_height(world, 1, 1);
    must(world.move_tile(land, {1}, -3, 1));
    EXPECT_NEAR(ground_height(world, -35, 13), floor, 0.01);
    EXPECT_FALSE(must(world.ground_height(1, 1)));
    EXPECT_THAT(tiles_of(world), testing::ElementsAre(Tile{-3, 1, {1}}, Tile{5000, -7, far}));

    must(world.remove_tile(land, {1}));
    EXPECT_EQ(world.volumes()[0].stats().chunks, 0);
    EXPECT_GT(must(world.add_tile(land, -3, 1)), far);
    EXPECT_NEAR(ground_height(world, -35, 13), 0, 0.01);
}

TEST(Tiles, RefusalsNameTheirCause) {
    World world = make_world(tiled_land({{0, 0}, {1, 0}}));
    EXPECT_TRUE(fails(world.add_tile(land, 1, 0), ErrorCode::invalid_argument, "two tiles"));
    EXPECT_TRUE(fails(world.move_tile(land, {1}, 1, 0), ErrorCode::invalid_argument, "two tiles"));
    EXPECT_TRUE(fails(world.add_tile(land, INT32_MAX, 0), ErrorCode::invalid_argument, "x"));
    EXPECT_TRUE(fails(world.remove_tile(land, {9}), ErrorCode::not_found, "no tile 9"));
    EXPECT_TRUE(fails(world.generate_tile(land, {1}, "moon"), ErrorCode::not_found, "moon"));
    EXPECT_TRUE(fails(make_world(flat_ground()).add_tile(land, 1, 0), ErrorCode::invalid_argument,
                      "not a terrain of tiles"));
}

TEST(Tiles, AGeneratorFillsOneTileWithNoGapToItsNeighbour) {
    const auto mesa = [](const VolumeDef&, std::span<const MaterialDef>) {
        return make_generator([](Vec3 at) { return at.y - 4; });
    };
    World world = make_world(tiled_land({{0, 0}, {1, 0}}), {.generators = {{"mesa", mesa}}});
    const std::uint64_t before = world.hash();
    EXPECT_GE(total_voxels(must(world.generate_tile(land, {2}, "mesa")).built), 24 * 8 * 24);
    EXPECT_NEAR(ground_height(world, 12, 0), 4, 0.02);
    EXPECT_NEAR(ground_height(world, 4, 0), 0, 0.02);
    EXPECT_EQ(must(world.pierce({{-5, -2, 0}, {1, 0, 0}, 22}, 99)).back().exit.distance, 22);
    EXPECT_EQ(open_edges(must(world.volumes()[0].surface())), 0U);
    must(world.undo());
    EXPECT_EQ(world.hash(), before);
}

TEST(Tiles, EveryStepIsUndoneAndRedone) {
    for_all_seeds(6, [](Random& random) {
        World world = make_world(tiled_land({{0, 0}, {1, 0}}, Preset::hills));
        const auto state = [&] { return std::pair(world.hash(), tiles_of(world)); };
        const auto first = state();
        for (int i = 0; i < 14; ++i) retile_at_random(world, random);
        const auto last = state();
        while (world.undo()) continue;
        EXPECT_EQ(state(), first);
        while (world.redo()) continue;
        EXPECT_EQ(state(), last);
        must(world.reset());
        EXPECT_EQ(state(), first);
    });
}

TEST(Tiles, ChangesAreSavedAndDrawn) {
    for_all_seeds(5, [](Random& random) {
        const Layout layout{.volumes = {tiled_land({{0, 0}}, Preset::hills)}};
        TestStorage storage;
        World world = must(World::create(layout, {.storage = &storage}));
        const ViewerDef viewer{
            .position = {-20, 0, 0}, .view_distance = 200, .detail_distance = 12};
        must(world.add_viewer(viewer));
        Screen screen;
        for (int i = 0; i < 12; ++i) {
            retile_at_random(world, random);
            if (i % 4 == 3) must(world.save());
            if (i % 2 == 1) screen.finish(world);
        }
        EXPECT_EQ(open_edges(screen.joined()), 0U);
        TestStorage copy(storage.blobs);
        World again = must(World::create(layout, {.storage = &copy}));
        EXPECT_EQ(again.hash(), world.hash());
        EXPECT_EQ(tiles_of(again), tiles_of(world));
        EXPECT_THAT(must(verify_save(copy)), testing::IsEmpty());
        must(again.add_viewer(viewer));
        Screen fresh;
        fresh.finish(again);
        EXPECT_NEAR(enclosed_volume(screen.joined()), enclosed_volume(fresh.joined()),
                    0.02 * enclosed_volume(fresh.joined()) + 1);
    });
}

TEST(Tiles, ChangesReachClientsAtAnyStageOfJoining) {
    for_all_seeds(6, [](Random& random) {
        Match match({.volumes = {tiled_land({{0, 0}}, Preset::hills)}});
        for (int i = 0; i < 20; ++i) {
            if (i % 7 == 0) match.connect().pipe.events_per_poll = 1 + random.below(3);
            retile_at_random(match.world, random);
            if (random.below(6) == 0) static_cast<void>(match.world.undo());
            if (random.below(2) == 0) match.step();
        }
        for (int i = 0; i < 10; ++i) match.step();
        for (Player& player : match.players) {
            EXPECT_EQ(match.hash_of(player), match.world.hash());
            EXPECT_EQ(tiles_of(player.world()), tiles_of(match.world));
            EXPECT_EQ(player.client.stats().repairs, 0);
        }
    });
}

}  // namespace
}  // namespace karst::test
