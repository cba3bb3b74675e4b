#include <deque>
#include <map>

#include "c/c_calls.hpp"

namespace karst::test {
namespace {

/// A server whose clients reach it through the game's own transports. The password is the owner.
class CMatch : public testing::Test {
protected:
    struct Player {
        CMatch* match;
        std::uint32_t peer;
        Owned<karst_transport> link;
        Owned<karst_client> client;
        std::vector<std::string> messages;
        std::map<std::uint32_t, karst_status> replies;
    };

    CMatch() {
        const karst_transport_def hub{
            sizeof hub, this,
            [](void* match, std::uint32_t peer, std::int32_t channel, karst_bytes message) {
                karst_transport_received(static_cast<CMatch*>(match)->links.at(peer), 1, channel,
                                         message);
            },
            [](void* match, std::uint32_t peer, const char* reason) {
                karst_transport_disconnected(static_cast<CMatch*>(match)->links.at(peer), 1,
                                             reason);
            }};
        link = {answer_of(karst_transport_create, &hub), karst_transport_destroy};
        const karst_server_def def{.size = sizeof def,
                                   .max_interests = 1,
                                   .logs_in = [](void*, const char*, karst_bytes credentials,
                                                 karst_text_fn give, void* context) {
                                       karst_set_last_error("who are you?");
                                       if (credentials.size == 0) return KARST_NOT_ALLOWED;
                                       give(context, text_in(credentials).c_str());
                                       return KARST_OK;
                                   }};
        server = {answer_of(karst_server_create, world, link, &def), karst_server_destroy};
    }

    void connect(Player& player) {
        const karst_transport_def spoke{
            sizeof spoke, &player,
            [](void* user, std::uint32_t, std::int32_t channel, karst_bytes message) {
                const auto* from = static_cast<Player*>(user);
                karst_transport_received(from->match->link, from->peer, channel, message);
            },
            [](void*, std::uint32_t, const char*) {}};
        links[player.peer] =
            player.link = {answer_of(karst_transport_create, &spoke), karst_transport_destroy};
        ok(karst_transport_connected(link, player.peer, "anyone"));
        ok(karst_transport_connected(player.link, 1, "server"));
    }

    Player& join(std::uint32_t peer, const std::string& name,
                 const karst_client_options* options = nullptr) {
        Player& player = players.emplace_back(Player{this, peer});
        connect(player);
        const karst_world_def def{sizeof def};
        player.client = {
            answer_of(karst_client_create_with, player.link, &def, bytes_in(name), options),
            karst_client_destroy};
        play();
        return player;
    }

    void play() {
        const auto serve = [&](const karst_net_event* event) {
            if (event->kind == KARST_JOINED)
                ok(karst_server_place(server, event->id, body_at_origin, {0, 1.6, 0}));
            if (event->kind == KARST_MESSAGE)
                ok(karst_server_send(server, event->id, event->message, event->is_reliable));
            if (event->kind == KARST_USED)
                log.push_back(event->owner + (" uses " + std::to_string(event->request->tool)));
            if (event->kind == KARST_LEFT)
                log.push_back(event->owner + (" was " + std::to_string(event->author)));
        };
        for (int i = 0; i < 10; ++i) {
            each(serve, karst_server_update, server, 0.1);
            ok(karst_world_update(world, 0.1));
            for (Player& player : players) {
                auto hear = [&](const karst_net_event* event) {
                    if (event->kind == KARST_MESSAGE)
                        player.messages.push_back(text_in(event->message));
                    if (event->kind == KARST_REPLY) player.replies[event->id] = event->status;
                };
                karst_client_update(player.client, 0.1, call<decltype(hear)>, &hear);
            }
        }
    }

    static constexpr karst_tool_request dig{sizeof(karst_tool_request), KARST_DIG, {2, -1, 0}};
    std::vector<std::string> log;
    std::map<std::uint32_t, Owned<karst_transport>> links;
    Owned<karst_world> world = world_with();
    Owned<karst_transport> link;
    Owned<karst_server> server;
    std::deque<Player> players;
};

TEST_F(CMatch, MapsPeersToAuthorsAndOwners) {
    const Player& ann = join(7, "ann");
    const Player& bob = join(3, "bob");
    const std::uint32_t author = answer_of(karst_server_author_of, server, 3);
    EXPECT_EQ(answer_of(karst_client_author, bob.client), author);
    EXPECT_EQ(answer_of(karst_server_peer_of, server, answer_of(karst_client_author, ann.client)),
              7U);
    EXPECT_EQ(text_from(karst_world_owner_of, world, author), "bob");
    ok(karst_client_use(bob.client, &dig, nullptr));
    ok(karst_client_send(ann.client, {"hello", 5}, 1));
    play();
    EXPECT_THAT(ann.messages, testing::ElementsAre("hello"));
    EXPECT_EQ(answer_of(karst_server_stats, server).requests, 1);
    EXPECT_EQ(answer_of(karst_client_stats, ann.client).edits_replayed, 1);
    ok(karst_server_kick(server, 3, "bye"));
    play();
    EXPECT_THAT(log, testing::ElementsAre("bob uses 0", "bob was " + std::to_string(author)));
    EXPECT_EQ(answer_of(karst_server_peer_of, server, author), 0U);

    EXPECT_NE(karst_client_update(join(4, "").client, 0, nullptr, nullptr), KARST_OK);
    EXPECT_THAT(karst_last_error(), testing::HasSubstr("who are you?"));
}

TEST_F(CMatch, GivesEachPlayerRulesOfTheirOwn) {
    const Player& ann = join(1, "ann");
    const Player& bob = join(2, "bob");
    const Owned digger(answer_of(karst_server_digger, server, 1), karst_digger_destroy);
    const std::vector<karst_setting> rules = {{"may_build", "true"}, {"supply.start", "5"}};
    ok(karst_digger_set(digger, rules.data(), 2));
    play();
    EXPECT_EQ(text_from(karst_client_rule, ann.client, "may_build"), "true");
    EXPECT_EQ(text_from(karst_client_rule, bob.client, "may_build"), "false");
    EXPECT_EQ(answer_of(karst_client_supply, ann.client), 5);
    const std::vector<karst_sphere> interests(2, {{10, 0, 0}, 5});
    ok(karst_server_set_interests(server, 1, interests.data(), 1));
    EXPECT_EQ(karst_server_set_interests(server, 1, interests.data(), 2), KARST_INVALID_ARGUMENT);

    ok(karst_server_kick(server, 1, "bye"));
    play();
    players.pop_front();
    join(1, "eve");
    EXPECT_EQ(karst_digger_set(digger, rules.data(), 2), KARST_NOT_FOUND);
    server = {};
    EXPECT_EQ(karst_digger_set_supply(digger, 1), KARST_NOT_FOUND);
}

TEST_F(CMatch, PredictsUnlessToldNotToAndRewinds) {
    const Player& ann = join(1, "ann");
    const double before = answer_of(karst_server_time, server);
    EXPECT_NEAR(answer_of(karst_client_time, ann.client), before, 0.2);
    ok(karst_client_place(ann.client, body_at_origin, {0, 1.6, 0}));
    ok(karst_client_use(ann.client, &dig, nullptr));
    EXPECT_FALSE(is_rock_at(karst_client_world(ann.client), {3.2, -0.3, 0}));
    play();
    const karst_ray into_hole{{3.2, 1, 0}, {0, -1, 0}, 9};
    EXPECT_NEAR(answer_of(karst_server_ray, server, into_hole, before - 0.1, nullptr).distance, 1,
                0.02);
    EXPECT_GT(answer_of(karst_server_ray, server, into_hole, before + 1, nullptr).distance, 1.5);
    ok(karst_client_set_prediction(ann.client, 0));
    ok(karst_client_use(ann.client, &dig, nullptr));
    EXPECT_EQ(answer_of(karst_client_stats, ann.client).predictions, 0);
}

TEST_F(CMatch, AClientReconnectsAndCatchesUp) {
    const auto cache = memory_database();
    const karst_client_options options{.size = sizeof options, .cache = cache};
    Player& ann = join(1, "ann", &options);
    const karst_world* copy = karst_client_world(ann.client);
    ok(karst_transport_disconnected(link, 1, "cut"));
    ok(karst_transport_disconnected(ann.link, 1, "cut"));
    edit_ball(world, {5, 0, 0}, 2);
    play();
    EXPECT_EQ(karst_client_update(ann.client, 0, nullptr, nullptr), KARST_IO);
    connect(ann);
    ok(karst_client_reconnect(ann.client, ann.link));
    play();
    const std::uint32_t near = answer_of(karst_client_catch_up_within, ann.client, 10);
    const std::uint32_t all = answer_of(karst_client_catch_up, ann.client);
    play();
    EXPECT_EQ(ann.replies,
              (std::map<std::uint32_t, karst_status>{{near, KARST_OK}, {all, KARST_OK}}));
    EXPECT_EQ(world_hash(copy), world_hash(world));
}

TEST(CTransport, IsUsedDirectlyWithinItsLimits) {
    std::string calls;
    const karst_transport_def def{sizeof def,
                                  &calls,
                                  [](void* out, std::uint32_t, std::int32_t, karst_bytes message) {
                                      *static_cast<std::string*>(out) += text_in(message);
                                  },
                                  [](void* out, std::uint32_t, const char* reason) {
                                      *static_cast<std::string*>(out) += reason;
                                  },
                                  [](void* out, std::uint32_t, std::int32_t) {
                                      return static_cast<std::string*>(out)->size();
                                  },
                                  64,
                                  [](void* out) { *static_cast<std::string*>(out) += "|"; }};
    const Owned link(answer_of(karst_transport_create, &def), karst_transport_destroy);
    ok(karst_transport_connected(link, 5, "ann"));
    ok(karst_transport_send(link, 5, KARST_LIVE, {"abc", 3}));
    EXPECT_EQ(answer_of(karst_transport_queued_bytes, link, 5, KARST_LIVE), 3U);
    const std::string large(answer_of(karst_transport_max_unreliable_bytes, link) + 1, 'x');
    EXPECT_EQ(karst_transport_send(link, 5, KARST_UNRELIABLE, bytes_in(large)), KARST_TOO_LARGE);
    ok(karst_transport_flush(link));
    ok(karst_transport_close(link, 5, "bye"));
    EXPECT_EQ(calls, "abc|bye");
    std::map<karst_link_event, std::string> events;
    each([&](karst_link_event kind, std::uint32_t, std::int32_t, karst_bytes,
             const char* text) { events[kind] = text; },
         karst_transport_poll, link);
    EXPECT_EQ(events,
              (decltype(events){{KARST_LINK_CONNECTED, "ann"}, {KARST_LINK_DISCONNECTED, "bye"}}));
}

}  // namespace
}  // namespace karst::test
