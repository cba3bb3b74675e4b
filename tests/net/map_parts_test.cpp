#include <cmath>

#include <gmock/gmock.h>

#include <karst/noise.hpp>
#include "support/match.hpp"
#include "support/meshes.hpp"
#include "support/test_storage.hpp"

namespace karst::test {
namespace {

/// 1,300 m by 1,100 m, with a sample to the metre.
Layout large_map() {
    auto map = std::make_shared<Heightmap>(Heightmap{1301, 1101});
    for (int row = 0; row < map->rows; ++row) {
        for (int column = 0; column < map->columns; ++column)
            map->samples.push_back(std::round(400 * noise(1, column / 9.0, row / 9.0)));
    }
    return {
        .volumes = {{.name = "land",
                     .base = Terrain{.heightmap = map, .height_scale = 0.01, .height_offset = -5},
                     .size = {1300, 40, 1100}}}};
}

TEST(MapParts, TheGroundNearThePlayerComesFirstAndAllOfItInTheEnd) {
    TestStorage cache;
    Match match(large_map(), {.join_burst = 0});

    Player& player = match.let_in(match.connect({.cache = &cache}));
    must(match.await(player, player.client.catch_up(100)));
    must(player.world().add_viewer({.position = {600, 0, -500}, .view_distance = 20}));
    Screen screen;
    screen.finish(player.world());
    EXPECT_GT(player.client.stats().map_parts_left, 200);
    EXPECT_EQ(ground_height(player.world(), 60.3, -70.1), ground_height(match.world, 60.3, -70.1));
    EXPECT_TRUE(fails(player.world().ground_height(600.3, -500.1), ErrorCode::not_loaded));
    match.step(15);
    EXPECT_EQ(ground_height(player.world(), 600.3, -500.1),
              ground_height(match.world, 600.3, -500.1));
    EXPECT_GT(player.client.stats().map_parts_left, 200);

    dig(match.world, {40, -5, 30}, 5);
    for (int i = 0; i < 5000 && player.client.stats().map_parts_left > 0; ++i) match.step();
    EXPECT_EQ(player.client.stats().map_parts_left, 0);
    EXPECT_EQ(match.hash_of(player), match.world.hash());
    EXPECT_EQ(player.client.stats().repairs, 0);
    Random random(1);
    for (int i = 0; i < 200; ++i) {
        const Vec3 at = random.offset(549);
        ASSERT_EQ(ground_height(player.world(), at.x, at.z),
                  ground_height(match.world, at.x, at.z));
    }
    screen.finish(player.world());
    EXPECT_NEAR(20 - cast_at(screen.joined(), {600.3, 20, -500.1}, {0, -1, 0}).value(),
                ground_height(match.world, 600.3, -500.1), 0.1);

    match.step(200);
    const Player& again = match.join({.cache = &cache});
    EXPECT_EQ(again.client.stats().map_parts_left, 0);
    EXPECT_LT(again.client.stats().bytes_received, player.client.stats().bytes_received / 50);
}

}  // namespace
}  // namespace karst::test
