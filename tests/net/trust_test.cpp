#include <cmath>

#include <gmock/gmock.h>

#include "field/chunk_codec.hpp"
#include "net/cell_notice.hpp"
#include "net/protocol.hpp"
#include "support/match.hpp"

namespace karst::test {
namespace {

using detail::ToServer;

/// Sends a use as a changed client might, and gives what the server made of it.
Result<EditResult> forge(Match& match, Player& player, const detail::ToolUse& use) {
    detail::ByteWriter out = detail::message(ToServer::use);
    write_use(out.natural(1), use);
    player.pipe.send(player.pipe.id, Channel::live, out.bytes());
    match.server.update(0.001);
    return match.server.events().back().outcome;
}

TEST(Trust, AnOriginCountsOnlyWithinTheToleranceAndNotThroughAWall) {
    Match match({.volumes = {flat_ground()}}, {.digger = {.burst = 99}});
    must(match.world.edit(Build{{Box{{1, 1, 0}, {1, 4, 9}}}, "stone"}));
    Player& player = match.join();
    const ToolRequest down{.aim = {0, -1, 0}};
    for (const double x : {20.0, std::nan("")})
        EXPECT_TRUE(fails(forge(match, player, {down, 0, 0, eye_at({x, 0, 0})}),
                          ErrorCode::out_of_reach, "tolerance"));
    must(forge(match, player, {down, 0, 0, eye_at({1.9, 0, 0})}));
    EXPECT_TRUE(is_solid(match.world, {2.2, -0.3, 0}));
}

TEST(Trust, AClaimedDistanceReachesNeitherThroughRockNorPastTheReachNorIntoAir) {
    Match match({.volumes = {flat_ground()}}, {.digger = {.burst = 99}});
    Player& player = match.join();
    must(forge(match, player, {{.aim = {0, -1, 0}}, 0, 0, eye_at({}), true, 5.5}));
    EXPECT_TRUE(is_solid(match.world, {0, -3.9, 0}));
    for (const double claim : {3.0, 16.0, -1.0, std::nan("")}) {
        EXPECT_TRUE(
            fails(forge(match, player, {{.aim = {10, -1, 0}}, 0, 0, eye_at({}), true, claim}),
                  ErrorCode::out_of_reach));
    }
}

TEST(Trust, NoTimeStampBuysMoreThanASecondOfUses) {
    Match match({.volumes = {flat_ground()}},
                {.digger = {.may_paint = true, .max_rate = 5, .burst = 1}});
    Player& player = match.join();
    match.step(300);
    int allowed = 0;
    for (int i = 0; i < 100; ++i)
        allowed += forge(match, player, {{Tool::paint, {0, -1, 0}}, 0.2 * i}) ? 1 : 0;
    EXPECT_THAT(allowed, testing::AllOf(testing::Ge(2), testing::Le(7)));
    EXPECT_TRUE(fails(forge(match, player, {{Tool::build, {2, -1, 0}}, 1e9}), ErrorCode::too_soon));
    match.server.update(1);
    EXPECT_TRUE(
        fails(forge(match, player, {{Tool::build, {2, -1, 0}}, 1e9}), ErrorCode::not_allowed));
}

TEST(Trust, ARepairShowsNothingBeyondThePlayersRange) {
    Match match({.volumes = {flat_ground({2000, 32, 2000})}});
    dig(match.world, {804, 0, 4}, 2);
    Player& player = match.join();
    detail::ByteWriter out = detail::message(ToServer::repair);
    write_chunk_position(out.natural(1), detail::ChunkPos{100, -1, 0});
    player.pipe.send(player.pipe.id, Channel::live, out.bytes());
    match.hash_of(player);
    EXPECT_EQ(player.world().volumes()[0].stats().chunks, 0);
}

TEST(Trust, AClientThatAsksForEveryChunkIsDropped) {
    Match match({.volumes = {{.name = "fine", .size = {64, 64, 64}, .voxel_size = 0.05}}});
    Player& player = match.join();
    for (int x = -39; x < 39; ++x) {
        detail::ByteWriter out = detail::message(ToServer::repair);
        out.natural(1);
        for (int i = 0; i < 2048; ++i)
            write_chunk_position(out, detail::ChunkPos{x, i / 64, i % 64 - 32});
        player.pipe.send(player.pipe.id, Channel::live, out.bytes());
    }
    match.step(2);
    EXPECT_TRUE(fails(player.state, ErrorCode::not_allowed, "repaired"));
}

TEST(Trust, AClientThatFetchesTooMuchAtOnceOrWhenItMayNotIsDropped) {
    for (const auto& [rate, words] : {std::pair(0.0, "does not let"), std::pair(1.0, "1024")}) {
        Match match({.volumes = {flat_ground()}}, {.fetches_per_second = rate});
        Player& player = match.join();
        detail::ByteWriter out = detail::message(ToServer::fetch);
        for (int i = 0; i < 1100; ++i) {
            detail::write_cell(out.natural(1), {0, {i, 0, 0}});
            out.natural(1);
        }
        player.pipe.send(player.pipe.id, Channel::live, out.bytes());
        match.step(2);
        EXPECT_TRUE(fails(player.state, ErrorCode::not_allowed, words));
    }
}

TEST(Trust, AFloodDropsOnlyItsSender) {
    Match match;
    Player& quiet = match.join();
    for (const Delivery delivery : {Delivery::reliable, Delivery::unreliable}) {
        Player& loud = match.join();
        for (int tick = 0; tick < 60 && loud.state; ++tick, match.step()) {
            for (int i = 0; i < 50; ++i) must(loud.client.send(Bytes(1), delivery));
        }
        EXPECT_TRUE(fails(loud.state, ErrorCode::not_allowed, "200 messages a second"));
    }
    EXPECT_EQ(match.hash_of(quiet), match.world.hash());
    EXPECT_TRUE(
        fails(quiet.client.send(Bytes(1000), Delivery::unreliable), ErrorCode::too_large, "999"));
}

TEST(Trust, TheGameDecidesWhoJoinsAndUnderWhichId) {
    const auto admit = [](std::string_view, std::string_view ticket) -> Result<std::string> {
        if (ticket.starts_with("ticket ")) return std::string(ticket.substr(7));
        return Error{.message = "no ticket"};
    };
    Match match({.volumes = {flat_ground()},
                 .interiors = {{.name = "mine", .base = Interior{}, .size = {16, 12, 16}}}},
                {.admit = admit, .max_players = 2});
    Player& stranger = match.connect({.credentials = "ann"}, "ann");
    Player& ann = match.join({.credentials = "ticket ann"}, "key 1");
    EXPECT_TRUE(fails(stranger.state, ErrorCode::not_allowed, "no ticket"));
    EXPECT_EQ(stranger.client.world(), nullptr);
    must(match.await(ann, ann.client.use({Tool::enter})));
    Player& eve = match.join({.credentials = "ticket eve"}, "ann");
    EXPECT_TRUE(fails(match.await(eve, eve.client.use({.tool = Tool::enter, .owner = "ann"})),
                      ErrorCode::not_allowed));
    EXPECT_FALSE(eve.world().volume("mine:ann"));

    Player& third = match.connect({.credentials = "ticket bob"});
    match.step(3);
    EXPECT_TRUE(fails(third.state, ErrorCode::io, "full"));
    must(match.server.kick(eve.pipe.id, "no snooping"));
    match.step();
    EXPECT_TRUE(fails(eve.state, ErrorCode::not_allowed, "no snooping"));
    EXPECT_EQ(match.server.stats().clients, 1);
}

TEST(Trust, APeerThatNeverSaysHelloIsDropped) {
    Match match;
    PipeEnd mute;
    mute.connect(match.pipe);
    match.server.update(0);
    match.server.update(61);
    EXPECT_EQ(mute.poll().back().kind, Transport::Event::Kind::disconnected);
}

TEST(Trust, AClientJoinsAgainWithTheSameWorld) {
    Match first;
    Player& player = first.join();
    World* world = player.client.world();
    must(player.client.place(body_at({}), eye_at({})));
    must(player.client.use({.aim = {1, -1, 0}}));
    player.pipe.close(player.pipe.id, "lost");
    first.step();
    EXPECT_TRUE(is_solid(*world, {1.6, -0.3, 0}));

    Match second;
    dig(second.world, {9, 0, 0}, 2);
    PipeEnd pipe;
    pipe.connect(second.pipe);
    player.client.reconnect(pipe);
    for (int i = 0; i < 10; ++i) {
        second.server.update(0.1);
        must(player.client.update(0.1));
    }
    EXPECT_EQ(player.client.world(), world);
    EXPECT_EQ(world->hash(), second.world.hash());
}

TEST(Rejoining, TakesThePlaceOfAConnectionThatHasDiedButNotOfOneThatLives) {
    Match match;
    Player& first = match.join({}, "ann");
    const AuthorId author = first.client.author();
    Player& second_window = match.join({}, "ann");
    EXPECT_NE(second_window.client.author(), author);
    EXPECT_EQ(match.server.stats().clients, 2);

    // Neither is updated any more, and the transport does not notice.
    std::list<Player> dead;
    dead.splice(dead.end(), match.players);
    Player& again = match.join({}, "ann");
    EXPECT_EQ(again.client.author(), author);
    EXPECT_EQ(match.server.stats().clients, 1);
}

}  // namespace
}  // namespace karst::test
