#include <cmath>

#include "support/match.hpp"
#include "support/test_storage.hpp"

namespace karst::test {
namespace {

/// Its cells are 2 m wide, and those of a map of 40 by 20 lie at odd X and Z.
constexpr Bounds mapped{{-40, -10, -20}, {40, 12, 20}};

MapCell cell_at(const std::vector<MapCell>& map, int x, int z) {
    return map.at((z + 20) / 2 * 40 + (x + 40) / 2);
}

TEST(TopDownMap, HasTheHeightAndTheMaterialOfEachCell) {
    for (const int threads : {0, 2}) {
        World world = make_world(flat_ground(), {.threads = threads});
        build(world, {11, 0, -5}, 3, "gold");
        dig(world, {-7, 0, 13}, 2);
        const std::vector<MapCell> map = must(world.top_down_map(mapped, 40, 20));
        ASSERT_EQ(map.size(), 800U);
        EXPECT_NEAR(cell_at(map, 11, -5).height, 3, 0.1);
        EXPECT_EQ(cell_at(map, 11, -5).material, world.volumes()[0].find_material("gold"));
        EXPECT_NEAR(cell_at(map, -7, 13).height, -2, 0.1);
        EXPECT_EQ(cell_at(map, 35, 1), MapCell{-10});
        for (int x = -31; x < 32; x += 2) {
            for (int z = -19; z < 20; z += 2) {
                EXPECT_NEAR(cell_at(map, x, z).height, ground_height(world, x, z), 1e-3);
                EXPECT_EQ(cell_at(map, x, z).volume, VolumeId{1});
            }
        }
        EXPECT_TRUE(must(world.view().top_down_map(mapped, 40, 20)) == map);
    }
}

TEST(TopDownMap, KeepsToItsFilterAndItsRangeOfHeights) {
    World world = make_world(flat_ground());
    build(world, {0, 0, 0}, 3, "gold");
    dig(world, {0, -8, 0}, 2);
    const auto height = [&](double low, double high, const QueryFilter& filter = {}) {
        return must(world.top_down_map({{-1, low, -1}, {1, high, 1}}, 1, 1, filter))[0].height;
    };
    EXPECT_NEAR(height(-16, 16, {.pass_through = {"gold"}}), 0, 0.3);
    EXPECT_NEAR(height(-16, -8), -10, 0.1);
    EXPECT_EQ(height(-16, -4), -4);
    EXPECT_EQ(height(5, 16), 5);
}

TEST(TopDownMap, IsTheSameOnAClientAndAfterARestartAndFollowsUndo) {
    TestStorage storage;
    const Layout layout{.volumes = {flat_ground()}};
    Match match(layout, {}, {.storage = &storage});
    Player& player = match.join();
    const auto map_of = [](const World& world) { return must(world.top_down_map(mapped, 40, 20)); };
    const std::vector<MapCell> flat = map_of(match.world);
    dig(match.world, {5, 0, 5}, 4);
    const std::vector<MapCell> dug = map_of(match.world);
    EXPECT_FALSE(dug == flat);
    match.hash_of(player);
    EXPECT_TRUE(map_of(player.world()) == dug);
    must(match.world.save());
    TestStorage copy(storage.blobs);
    EXPECT_TRUE(map_of(must(World::create(layout, {.storage = &copy}))) == dug);
    must(match.world.undo());
    EXPECT_TRUE(map_of(match.world) == flat);
}

TEST(TopDownMap, RefusesBadInput) {
    const World world = make_world(flat_ground());
    using enum ErrorCode;
    EXPECT_TRUE(fails(world.top_down_map(mapped, 0, 4), invalid_argument, "columns"));
    EXPECT_TRUE(fails(world.top_down_map(mapped, 4, -1), invalid_argument, "rows"));
    EXPECT_TRUE(fails(world.top_down_map(mapped, 2049, 2048), too_large, "cells"));
    EXPECT_TRUE(fails(world.top_down_map(mapped, INT32_MAX, INT32_MAX), too_large));
    EXPECT_TRUE(fails(world.top_down_map({mapped.max, mapped.min}, 4, 4), invalid_argument));
    EXPECT_TRUE(fails(world.top_down_map({{std::nan(""), 0, 0}, {}}, 4, 4), invalid_argument));
    EXPECT_TRUE(fails(world.top_down_map(mapped, 4, 4, {.pass_through = {"glass"}}), not_found));
}

}  // namespace
}  // namespace karst::test
