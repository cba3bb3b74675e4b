
#include <karst/client.hpp>
#include <karst/server.hpp>

#include "net/protocol.hpp"
#include "support/foliage.hpp"
#include "support/match.hpp"
#include "support/property.hpp"

namespace karst::test {
namespace {

using detail::ToClient;

bool is_kind(const Bytes& message, ToClient kind) {
    return message[0] == static_cast<std::byte>(kind);
}

TEST(Replication, ClientsThatJoinAmidEditsGetTheServersWorldWithNoRepair) {
    for_all_seeds(10, [](Random& random) {
        Match match(random_layout(random));
        for (int i = 0; i < 40; ++i) {
            if (i % 15 == 3) match.connect().pipe.events_per_poll = 1 + random.below(2);
            must(match.world.edit(random_edit(random)));
            if (random.below(3) != 0) match.step();
        }
        match.join();
        for (Player& player : match.players) {
            EXPECT_EQ(match.hash_of(player), match.world.hash());
            EXPECT_EQ(count_of(player.world()), count_of(match.world));
            EXPECT_EQ(player.client.stats().repairs, 0);
        }
    });
}

TEST(Replication, VolumesThatComeMoveAndGoReachClientsAtAnyStageOfJoining) {
    for_all_seeds(3, [](Random& random) {
        Match match;
        for (int i = 0; i < 30; ++i) {
            if (i % 6 == 0) match.connect().pipe.events_per_poll = 1 + random.below(3);
            VolumeDef def = random_garden(random).volumes[0];
            def.name = "volume " + std::to_string(random.below(3));
            def.fill = {};
            World& world = match.world;
            if (const std::optional<Volume> volume = world.volume(def.name)) {
                const int what = random.below(3);
                must(what == 0   ? world.move_volume(volume->id(), {def.position, def.rotation})
                     : what == 1 ? world.remove_volume(volume->id())
                                 : world.unload_volume(volume->id()));
            } else if (!world.load_volume(def.name)) {
                must(world.add_volume(def));
            }
            tend_at_random(world, random);
            if (random.below(2) == 0) match.step();
        }
        for (int i = 0; i < 10; ++i) match.step();
        for (Player& player : match.players) {
            ASSERT_EQ(match.hash_of(player), match.world.hash());
            EXPECT_EQ(plants_of(player.world()), plants_of(match.world));
            EXPECT_EQ(player.client.stats().repairs, 0);
            EXPECT_TRUE(fails(player.world().remove_volume({1}), ErrorCode::not_authority));
        }
    });
}

TEST(Replication, EarlyAndLateJoinersGetTheServersPlants) {
    for_all_seeds(8, [](Random& random) {
        Match match(random_garden(random));
        for (int i = 0; i < 30; ++i) {
            if (i % 15 == 0) match.connect().pipe.events_per_poll = 1 + random.below(2);
            tend_at_random(match.world, random);
            match.step();
        }
        World& replica = match.join().world();
        for (Player& player : match.players) {
            EXPECT_EQ(match.hash_of(player), match.world.hash());
            EXPECT_EQ(plants_of(player.world()), plants_of(match.world));
        }
        EXPECT_TRUE(fails(replica.add_plant({"moss"}), ErrorCode::not_authority));
        EXPECT_TRUE(fails(replica.remove_plant({}), ErrorCode::not_authority));
    });
}

TEST(Replication, WearCollapseUndoAndResetReachAClient) {
    VolumeDef ground = flat_ground();
    ground.materials = hard_materials();
    Match match({.volumes = {ground}});
    Player& player = match.join();
    World& world = match.world;
    const auto follows = [&](const Result<EditResult>& result) {
        return result && result->changed && match.hash_of(player) == world.hash();
    };
    EXPECT_TRUE(follows(world.edit(Dig{{Sphere{{9, 0, 9}, 2}}})));
    EXPECT_TRUE(follows(world.edit(Build{{Cylinder{{5, 0, 0}, {5, 9, 0}, 1}}, "dirt"})));
    const auto cut = world.edit(Dig{{Sphere{{5, 4, 0}, 2}}});
    EXPECT_TRUE(follows(cut));
    EXPECT_FALSE(cut->fell.empty());
    EXPECT_TRUE(follows(world.undo()));
    EXPECT_TRUE(follows(world.redo()));
    EXPECT_TRUE(follows(world.reset()));
    EXPECT_EQ(player.client.stats().chunks_received, 0);
    EXPECT_EQ(player.client.stats().repairs, 0);
}

TEST(Replication, ALateJoinerMissesNoEditInTheChunksBeingSent) {
    Match match({.volumes = {flat_ground({200, 32, 200})}}, {.detail_distance = 150});
    Random random(5);
    const auto edit = [&] {
        const WorldPos centre{random.between(-100, 100), random.between(-2, 2),
                              random.between(-100, 100)};
        random.below(2) == 0 ? dig(match.world, centre, random.between(1, 4))
                             : build(match.world, centre, random.between(1, 4), "gold");
    };
    for (int i = 0; i < 500; ++i) edit();
    Player& player = match.let_in(match.connect());
    player.pipe.events_per_poll = 3;
    for (int i = 0; i < 100; ++i) {
        edit();
        match.step();
    }
    EXPECT_EQ(match.hash_of(player), match.world.hash());
    EXPECT_EQ(player.client.stats().repairs, 0);
    EXPECT_GT(player.client.stats().edits_replayed, 0);
    EXPECT_LT(player.client.stats().edits_replayed, 100);
}

TEST(Replication, ADigTravelsAsASmallCommand) {
    Match match;
    Player& player = match.join();
    match.hash_of(player);
    match.pipe.sent_bytes = 0;
    dig(match.world, {-20.3, -1.2, 25.7}, 1);
    EXPECT_LE(std::exchange(match.pipe.sent_bytes, 0), 32U);
    must(match.world.edit(Explosion{{20.3, -1.2, 5.7}, 6}));
    EXPECT_LE(match.pipe.sent_bytes, 32U);
    EXPECT_EQ(match.hash_of(player), match.world.hash());
    EXPECT_EQ(player.client.stats().chunks_received, 0);
    EXPECT_EQ(player.cues.size(), 2U);
}

TEST(Replication, AnEditWithAnotherResultIsRepairedBeforeTheReply) {
    Match match;
    Player& player = match.join();
    match.pipe.tamper = [](Bytes& message, Channel channel) {  // Five bytes of cue follow the hash.
        if (channel == Channel::live && is_kind(message, ToClient::edit))
            message.end()[-6] ^= std::byte{1};
    };
    must(match.await(player, player.client.use({.aim = {1, -1, 0}})));
    EXPECT_EQ(player.world().hash(), match.world.hash());
    EXPECT_EQ(player.client.stats().repairs, 1);
}

TEST(Replication, AClientActsOnlyThroughItsDigger) {
    Match match;
    Player& player = match.join();
    Ledger ledger = count_of(match.world);
    EXPECT_TRUE(fails(player.world().edit(Dig{{Sphere{}}}), ErrorCode::not_authority));
    EXPECT_TRUE(fails(player.world().add_digger(), ErrorCode::not_authority));
    add_to(ledger, must(match.await(player, player.client.use({.aim = {1, -1, 0}}))));
    EXPECT_FALSE(is_solid(player.world(), {1.6, -0.4, 0}));
    EXPECT_EQ(ledger, count_of(match.world));
    EXPECT_TRUE(fails(match.await(player, player.client.use({.aim = {0, 1, 0}})),
                      ErrorCode::out_of_reach, "no rock"));
}

TEST(Replication, CarriesTheGamesMessagesAndSaysWhoCameAndWent) {
    Match match;
    Player& player = match.join();
    const Bytes hello = {std::byte{1}, std::byte{2}};
    must(player.client.send(hello));
    match.step();
    ASSERT_EQ(match.events.size(), 2U);
    EXPECT_EQ(match.events[0].text, "a player");
    EXPECT_EQ(match.events[1].bytes, hello);

    const PeerId peer = match.events[0].peer;
    EXPECT_TRUE(fails(match.server.send(peer, Bytes(60'001)), ErrorCode::too_large));
    must(match.server.send(peer, hello));
    match.step();
    EXPECT_THAT(player.client.messages(), testing::ElementsAre(hello));

    match.pipe.close(peer, "goodbye");
    match.step();
    EXPECT_EQ(match.events.back().kind, ServerEvent::Kind::left);
    EXPECT_EQ(match.server.digger(peer), nullptr);
    EXPECT_TRUE(fails(player.state, ErrorCode::io, "goodbye"));
}

TEST(Replication, AClientOfAnotherVersionIsToldWhy) {
    Match match;
    Player& player = match.connect();
    player.pipe.tamper = [](Bytes& message, Channel) { message.end()[-2] = std::byte{77}; };
    for (int i = 0; i < 3; ++i) match.step();
    EXPECT_TRUE(fails(player.state, ErrorCode::not_allowed, "protocol 2, and the client 77"));
}

TEST(Replication, DamagedMessagesHarmNeitherTheServerNorOtherClients) {
    for_all_seeds(60, [](Random& random) {
        Match match(random_layout(random));
        Player& bystander = match.join();
        const auto damage = [&](Bytes& message, Channel) {
            if (random.below(4) != 0) return;
            const int at = random.below(static_cast<int>(message.size()));
            message[at] = static_cast<std::byte>(random.below(256));
            if (random.below(2) == 0) message.resize(at + 1);
        };
        Player& player = match.connect();
        player.pipe.tamper = damage;
        for (int i = 0; i < 8; ++i) {
            static_cast<void>(player.client.use({static_cast<Tool>(i % 2), random.offset(1)}));
            match.step();
        }
        EXPECT_EQ(match.hash_of(bystander), match.world.hash());

        // From here on all clients get damaged bytes, which may end their connections.
        match.pipe.tamper = damage;
        match.connect();
        for (int i = 0; i < 6; ++i) {
            must(match.world.edit(random_edit(random)));
            match.step();
        }
    });
}

}  // namespace
}  // namespace karst::test
