// Volumes that the game moves, and tools that work at a point.

#include <gmock/gmock.h>

#include <karst/mover.hpp>

#include "support/match.hpp"

namespace karst::test {
namespace {

const Layout yard{
    .volumes = {flat_ground({200, 32, 64}),
                {.name = "cart", .base = Block{}, .position = {0, 1, 0}, .size = {4, 1, 4}}}};
constexpr VolumeId cart{2};

TEST(ADrivenVolume, GlidesOnAClientAndCarriesItsRider) {
    Match match(yard);
    Player& player = match.join({}, {}, {.lag = 0.05});
    const auto shown = [&] { return player.world().volume(cart)->transform().position.x; };
    Mover rider({0, 1.5, 0});
    constexpr double speed = 6;
    // The game moves it only every fourth tick.
    for (int tick = 0; tick < 120; ++tick) {
        if (tick % 4 == 0)
            must(match.world.move_volume(cart, {{speed * tick * Match::tick, 1, 0}}));
        const double before = shown();
        match.step();
        must(rider.step(player.world(), {}, Match::tick));
        if (tick < 30) continue;
        EXPECT_NEAR(shown() - before, speed * Match::tick, 0.1) << tick;
        EXPECT_NEAR(rider.feet().x, shown(), 1e-6);
    }
    match.step(30);
    EXPECT_EQ(player.world().hash(), match.world.hash());
}

TEST(ADrivenVolume, LeapsWhenItIsTeleportedAndIsExactOnceTheClientHasCaughtUp) {
    Match match(yard);
    Player& player = match.join();
    for (const double x : {1, 2, 60}) {
        must(match.world.move_volume(cart, {{x, 1, 0}}));
        match.step();
    }
    EXPECT_EQ(player.world().volume(cart)->transform().position.x, 60);
    must(match.world.move_volume(cart, {{61, 1, 0}}));
    EXPECT_EQ(match.hash_of(player), match.world.hash());
}

TEST(AToolAtAPoint, NeedsTheGamesLeaveAndStaysWithinReach) {
    Match match({.volumes = {flat_ground()}}, {.digger = {.burst = 9}});
    Player& player = match.join();
    const auto carve = [&](WorldPos point) {
        return match.await(player, player.client.use({.point = point}));
    };
    EXPECT_TRUE(fails(carve({2, -3, 0}), ErrorCode::not_allowed, "point"));
    must(match.digger(player).set_def({.burst = 9, .may_pick_point = true}));
    match.step();
    EXPECT_TRUE(fails(carve({2, -9, 0}), ErrorCode::out_of_reach));
    must(player.client.place(body_at({}), eye_at({})));
    EXPECT_TRUE(must(carve({2, -3, 0})).changed);
    EXPECT_FALSE(is_solid(player.world(), {2, -3, 0}));
    EXPECT_TRUE(is_solid(player.world(), {2, -0.5, 0}));
    EXPECT_EQ(match.hash_of(player), match.world.hash());
}

}  // namespace
}  // namespace karst::test
