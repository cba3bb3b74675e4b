// What a joiner gets first, and what it costs.

#include <cmath>

#include <gmock/gmock.h>

#include <karst/mover.hpp>
#include <karst/noise.hpp>

#include "support/match.hpp"

namespace karst::test {
namespace {

/// Gives the bytes that it took until the player had taken a step and dug.
std::int64_t bytes_until_playable(Match& match, WorldPos feet, double most_seconds = 1) {
    Player& player = match.connect();
    player.start = feet;
    const double began = match.server.time();
    must(match.await(player, match.let_in(player).client.catch_up(10)));
    const std::int64_t bytes = player.client.stats().bytes_received;
    EXPECT_LT(match.server.time() - began, most_seconds);
    must(Mover(feet).step(player.world(), {{3, 0, 0}}, 0.25));
    must(player.client.place(body_at(feet), eye_at(feet)));
    const Result<RequestId> request = player.client.use({Tool::dig, {0, -1, 0}});
    EXPECT_EQ(player.client.stats().predictions, 1);
    EXPECT_TRUE(must(match.await(player, request)).changed);
    return bytes;
}

/// 1,025 samples a side on 256 m, with detail in the lowest bits.
Layout dense_map() {
    auto map = std::make_shared<Heightmap>(Heightmap{1025, 1025});
    for (int row = 0; row < map->rows; ++row) {
        for (int column = 0; column < map->columns; ++column) {
            map->samples.push_back(std::round(20'000 * noise(1, column / 90.0, row / 90.0) +
                                              300 * noise(2, column / 2.0, row / 2.0)));
        }
    }
    return {
        .volumes = {{.name = "land",
                     .base = Terrain{.heightmap = map, .height_scale = 2e-4, .height_offset = 0},
                     .size = {256, 40, 256}}}};
}

Layout blocks_on_ground(int count) {
    Layout layout{.volumes = {flat_ground({400, 32, 400})}};
    for (int i = 0; i < count; ++i) {
        const int row = i / 70;
        layout.volumes.push_back({.name = "block " + std::to_string(i),
                                  .base = Block{},
                                  .position = {5.0 * (i % 70) - 172.5, 1, 5.0 * row - 172.5},
                                  .size = {2, 2, 2}});
    }
    return layout;
}

/// Without the burst, so that the bytes are those that the player has to wait for.
const ServerDef steady{.join_burst = 0};

TEST(Joining, ALargeHeightmapIsPlayableAfterLittleOfIt) {
    Match slow(dense_map(), steady, {.visuals = false});
    const WorldPos feet{0, ground_height(slow.world, 0, 0), 0};
    EXPECT_LT(bytes_until_playable(slow, feet, 2.5), 150'000);
    Match usual(dense_map(), {}, {.visuals = false});
    bytes_until_playable(usual, feet);
}

TEST(Joining, ThousandsOfVolumesComeNearestFirstForAFewBytesEach) {
    constexpr int count = 4900;
    Match match(blocks_on_ground(count), steady, {.visuals = false});
    EXPECT_LT(bytes_until_playable(match, {}), 20'000);
    Player& player = match.players.front();
    EXPECT_EQ(match.hash_of(player), match.world.hash());
    EXPECT_THAT(player.world().volumes(), testing::SizeIs(count + 1));
    EXPECT_LT(player.client.stats().bytes_received, 32 * count);
}

TEST(Joining, DugGroundIsPlayableAfterWhatIsNearAndBurstsAboveTheRate) {
    const auto seconds_for_all = [](const ServerDef& def) {
        Match match({.volumes = {flat_ground({400, 32, 400})}}, def, {.visuals = false});
        Random random(1);
        for (int i = 0; i < 1500; ++i)
            dig(match.world, {random.between(-70, 70), 0, random.between(-70, 70)}, 1.5);
        const std::int64_t bytes =
            bytes_until_playable(match, {0, ground_height(match.world, 0, 0), 0});
        EXPECT_TRUE(def.join_burst > 0 || bytes < 50'000) << bytes;
        Player& player = match.players.front();
        must(match.await(player, player.client.catch_up(70)));
        return match.server.time();
    };
    EXPECT_LT(seconds_for_all({}), seconds_for_all(steady) / 3);
}

TEST(Joining, ALightClientGetsTheSameBytesAndKeepsNoVolume) {
    Match match(dense_map(), {}, {.visuals = false});
    dig(match.world, {5, ground_height(match.world, 5, 0), 0}, 3);
    const Player& whole = match.join({.world = {.visuals = false}});
    const std::int64_t bytes = whole.client.stats().bytes_received;
    Player& light = match.join({.keeps_ground = false});
    EXPECT_NEAR(static_cast<double>(light.client.stats().bytes_received),
                static_cast<double>(bytes), 200);
    EXPECT_THAT(light.world().volumes(), testing::IsEmpty());
    match.move(light, {20, ground_height(match.world, 20, 0), 0});
    EXPECT_TRUE(must(match.await(light, light.client.use({Tool::dig, {0, -1, 0}}))).changed);
}

}  // namespace
}  // namespace karst::test
