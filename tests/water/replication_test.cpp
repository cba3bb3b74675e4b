// Water on a server and its clients.

#include <deque>

#include "support/match.hpp"
#include "support/water.hpp"

namespace karst::test {
namespace {

void settle_match(Match& match) {
    for (int i = 0; i < 30'000 && !match.world.water().totals().is_resting; ++i) match.step();
    ASSERT_TRUE(match.world.water().totals().is_resting);
}

void expect_same_water(Match& match, Player& player) {
    match.hash_of(player);
    EXPECT_EQ(player.world().water().hash(), match.world.water().hash());
    EXPECT_EQ(player.world().water().totals().amount, match.world.water().totals().amount);
    EXPECT_TRUE(player.world().water().totals().is_resting);
    Random random(1);
    for (int i = 0; i < 300; ++i) {
        const WorldPos point{random.between(-22, 22), random.between(-9, 0),
                             random.between(-11, 11)};
        ASSERT_EQ(is_wet(player.world(), point), is_wet(match.world, point));
        if (is_wet(match.world, point)) {
            ASSERT_EQ(surface_at(player.world(), point), surface_at(match.world, point));
        }
    }
}

TEST(ReplicatedWater, ALaggingClientAndALateJoinerEndWithTheServers) {
    Match match({.volumes = {flat_ground()}}, {}, unhurried_water());
    dig_pond_and_basin(match.world);
    Player& early = match.join({}, {}, {.lag = 0.1, .loss = 0.05, .seed = 3});
    expect_same_water(match, early);
    blow_dam(match.world);
    const WorldPos middle{-11, -3.9, 0};
    std::deque<double> last_second;
    const auto step = [&] {
        match.step();
        last_second.push_back(surface_at(match.world, middle));
        if (last_second.size() > 30) last_second.pop_front();
    };
    for (int i = 0; i < 60; ++i) step();

    // It moves a little in most frames, and is where the server's was within the last second.
    int steps_down = 0;
    const std::int64_t bytes = early.client.stats().bytes_received;
    for (int i = 0; i < 150; ++i) {
        const double before = surface_at(early.world(), middle);
        step();
        steps_down += surface_at(early.world(), middle) != before ? 1 : 0;
        const auto [low, high] = std::ranges::minmax(last_second);
        EXPECT_NEAR(surface_at(early.world(), middle), (low + high) / 2, (high - low) / 2 + 0.02);
    }
    EXPECT_GT(steps_down, 90);
    EXPECT_LT(early.client.stats().bytes_received - bytes, 5 * ServerDef{}.bytes_per_second);

    Player& late = match.join();
    EXPECT_NEAR(surface_at(late.world(), middle), surface_at(match.world, middle), 0.1);
    settle_match(match);
    expect_same_water(match, early);
    expect_same_water(match, late);
    expect_same_water(match, match.join());
}

TEST(ReplicatedWater, NothingIsSentAtRestAndAClientChangesNone) {
    Match match(coast(), {}, unhurried_water());
    dig_pit(match.world, -10, 0, 6, 5);
    must(match.world.water().pour({-10, 0, 0}, 50));
    settle_match(match);
    Player& player = match.join();
    expect_same_water(match, player);
    EXPECT_EQ(player.world().water().def().sea_level, -1);
    std::size_t bytes = 0;
    match.step(300);
    match.pipe.tamper = [&](Bytes& message, Channel channel) {
        bytes += channel != Channel::unreliable ? message.size() : 0;
    };
    match.step(100);
    EXPECT_EQ(bytes, 0U);
    EXPECT_TRUE(fails(player.world().water().pour({}, 1), ErrorCode::not_authority));
    EXPECT_TRUE(fails(player.world().water().set_def({}), ErrorCode::not_authority));

    must(match.world.water().set_def({.sea_level = -2, .cell_size = 1}));
    settle_match(match);
    expect_same_water(match, player);
}

TEST(ReplicatedWater, ShowsFromAfarAndIsFetchedForAQuery) {
    Match match({.volumes = {flat_ground({512, 32, 64})}}, {}, unhurried_water());
    dig_pond_and_basin(match.world);
    Player& player = match.connect();
    player.start = {200, 0, 0};
    match.hash_of(player);
    must(player.world().add_viewer({.position = player.start}));
    player.world().finish_meshing();
    EXPECT_FALSE(player.world().water().take_batch().pieces.empty());
    EXPECT_EQ(player.world().water().hash(), match.world.water().hash());

    const WorldPos middle{-11, -2, 0};
    EXPECT_TRUE(fails(player.world().water_at(middle), ErrorCode::not_loaded));
    for (int i = 0; i < 30 && fails(player.world().water_at(middle), ErrorCode::not_loaded); ++i)
        match.step();
    EXPECT_EQ(surface_at(player.world(), middle), -1);

    match.move(player, {});
    expect_same_water(match, player);
}

TEST(ReplicatedWater, ThatAnUnloadedVolumeHaltsIsTheServersToo) {
    const VolumeDef post{.name = "post", .base = Block{}, .position = {3, 1, 0}, .size = {1, 2, 1}};
    Match match({.volumes = {flat_ground(), post}}, {}, unhurried_water());
    Player& player = match.join();
    must(match.world.water().pour({1, 1, 1}, 3));
    match.step(3);
    must(match.world.unload_volume(match.world.volume("post")->id()));
    settle_match(match);
    expect_same_water(match, player);
}

TEST(ReplicatedWater, KeepsToASmallByteRate) {
    Match match({.volumes = {flat_ground()}}, {.bytes_per_second = 3000, .join_burst = 0},
                unhurried_water());
    dig_pond_and_basin(match.world);
    Player& player = match.join();
    blow_dam(match.world);
    const std::int64_t bytes = player.client.stats().bytes_received;
    match.step(300);
    EXPECT_LT(player.client.stats().bytes_received - bytes, 33'000);
    EXPECT_TRUE(is_wet(player.world(), {15, -7.9, 0}));
}

}  // namespace
}  // namespace karst::test
