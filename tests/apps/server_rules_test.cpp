#include <cmath>

#include <gmock/gmock.h>

#include "game/predicted_walker.hpp"
#include "game/remote_walker.hpp"

namespace karst::game {
namespace {

World walled_field() {
    World world = *World::create({.volumes = {{.name = "ground", .size = {400, 32, 400}}}});
    EXPECT_TRUE(world.edit(Build{{Box{{0, 0, -10}, {20, 12, 1}}}, "stone"}));
    return world;
}

TEST(GameMessages, OnlyAWholeOneWithNumbersInRangeDecodes) {
    const Bytes bytes =
        encode(PlayerSnapshot{7, 3, {{1.5, -2, 1e6}, 4, true}, {{{9}, {101.5, -2, 1e6}}}});
    const PlayerSnapshot sighting = std::get<PlayerSnapshot>(decode(bytes).value());
    EXPECT_EQ(sighting.state, (MoverState{{1.5, -2, 1e6}, 4, true}));
    EXPECT_NEAR(sighting.others.at(0).feet.x, 101.5, 0.01);
    int decoded = 0;
    for (std::size_t size = 0; size < bytes.size(); ++size)
        decoded += decode(ByteView(bytes).first(size)) ? 1 : 0;
    EXPECT_EQ(decoded, 1);  // The one with no other player.
    EXPECT_FALSE(decode(encode(InputHistory{{{0.1F, std::nanf("")}}})));
    EXPECT_FALSE(decode(encode(InputHistory{{{9}}})));
}

TEST(RemoteWalker, NoStridesOutrunTheClockOrPassAWall) {
    const World world = walled_field();
    RemoteWalker guest({});
    guest.pass(3600);
    for (int i = 0; i < 1000; ++i) guest.add({0.1F, 1000, 0});
    guest.take_steps(world);
    EXPECT_LE(guest.walker().feet().x,
              player_body.max_speed * RemoteWalker::most_saved_seconds + 0.01);
    EXPECT_EQ(guest.strides_done(), 1000U);

    guest.move_to({});
    guest.pass(4);
    for (int i = 0; i < 30; ++i) guest.add({0.1F, 0, -12, true});
    guest.take_steps(world);
    EXPECT_GT(guest.walker().feet().z, -9.5);
}

TEST(RemoteWalker, OneWhoHardlySendsAnythingStillFalls) {
    const World world = walled_field();
    RemoteWalker guest({0, 10, 0});
    for (int tick = 0; tick < 90; ++tick) {
        guest.pass(1.0 / 30);
        guest.add({0.0001F});
        guest.take_steps(world);
    }
    EXPECT_NEAR(guest.walker().feet().y, 0, 0.02);
}

TEST(PredictedWalker, IsCorrectedOnlyWhereTheServerDiffersAndKeepsItsLaterStrides) {
    const World world = walled_field();
    RemoteWalker guest({});
    PredictedWalker own({.state = guest.walker().state()});
    const auto walk = [&] {
        for (int i = 0; i < 10; ++i) own.step(world, {{4, 0, 0}}, 0.025);
    };
    walk();
    for (const InputStep& stride : own.take_strides().strides) guest.add(stride);
    guest.take_steps(world);
    walk();
    own.correct(world, {1, guest.strides_done(), guest.walker().state()});
    EXPECT_EQ(own.corrections(), 0);

    guest.move_to({50, 0, 0});
    own.correct(world, {2, guest.strides_done(), guest.walker().state()});
    EXPECT_NEAR(own.walker().feet().x, 51, 0.001);
}

}  // namespace
}  // namespace karst::game
