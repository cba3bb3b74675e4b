#include <karst/bullet.h>
#include <karst/navigation.h>
#include <karst/postgres.h>
#include <karst/quic.h>
#include <karst/websocket.h>

#include "adapters/await.hpp"
#include "adapters/postgres/database_server.hpp"
#include "c/c_calls.hpp"

namespace karst::test {
namespace {

TEST(CPostgres, HoldsAWorldThatASnapshotReads) {
    const DatabaseServer server;
    const std::string url = server.url();
    const Owned save(answer_of(karst_postgres_open, url.c_str(), 0), karst_database_destroy);
    const auto world = world_with({}, {.database = save, .shard = "west"});
    edit_ball(world, {}, 2);
    ok(karst_world_save(world));
    const Owned snapshot(answer_of(karst_postgres_open_snapshot, url.c_str()),
                         karst_database_destroy);
    each(
        [](const karst_save_contents* contents) {
            EXPECT_STREQ(contents->volumes[0].shard, "west");
        },
        karst_database_list, snapshot);
    EXPECT_EQ(text_from(karst_postgres_identity, url.c_str()),
              text_from(karst_postgres_identity, (url + "&application_name=b").c_str()));
}

TEST(CWebSocket, ListensOnLoopbackAndNamesWhatIsWrong) {
    const karst_served_file page{"index.html", {"<p>Hello", 8}};
    karst_websocket_def def{
        .size = sizeof def, .address = "127.0.0.1:0", .files = &page, .file_count = 1};
    const Owned server(answer_of(karst_websocket_listen, &def), karst_transport_destroy);
    EXPECT_THAT(text_from(karst_websocket_local_address, server),
                testing::MatchesRegex("127.0.0.1:[1-9][0-9]*"));
    EXPECT_EQ(text_from(karst_websocket_remote_address, server, 1U), "");
    ok(karst_websocket_wait(server, 0));
    karst_websocket_counters traffic{.size = sizeof traffic, .sent_bytes = 1};
    ok(karst_websocket_stats(server, &traffic));
    EXPECT_EQ(traffic.sent_bytes, 0U);
    EXPECT_EQ(karst_quic_wait(server, 0), KARST_INVALID_ARGUMENT);

    def.certificate = "missing.pem";
    karst_transport* other = nullptr;
    EXPECT_NE(karst_websocket_listen(&def, &other), KARST_OK);
    EXPECT_THAT(karst_last_error(), testing::HasSubstr("missing.pem"));
}

TEST(CQuic, CarriesMessagesBetweenProvenIdentities) {
    karst_quic_def def{.size = sizeof def, .address = "127.0.0.1:0"};
    const Owned server(answer_of(karst_quic_listen, &def), karst_transport_destroy);
    const std::string address = text_from(karst_quic_local_address, server);
    def.address = address.c_str();
    const Owned client(answer_of(karst_quic_connect, &def), karst_transport_destroy);
    std::uint32_t peer = 0;
    std::string identity;
    std::string heard;
    await("the message", [&] {
        each(
            [&](karst_link_event kind, std::uint32_t from, std::int32_t, karst_bytes, const char*) {
                if (kind == KARST_LINK_CONNECTED)
                    ok(karst_transport_send(client, from, KARST_LIVE, {"hello", 5}));
            },
            karst_transport_poll, client);
        ok(karst_transport_flush(client));
        ok(karst_quic_wait(server, 0.01));
        each(
            [&](karst_link_event kind, std::uint32_t from, std::int32_t, karst_bytes message,
                const char* text) {
                peer = from;
                if (kind == KARST_LINK_CONNECTED) identity = text;
                if (kind == KARST_LINK_MESSAGE) heard = text_in(message);
            },
            karst_transport_poll, server);
        ok(karst_transport_flush(server));
        return heard == "hello";
    });
    EXPECT_EQ(identity, text_from(karst_quic_identity, client));
    EXPECT_EQ(text_from(karst_quic_remote_address, server, peer),
              text_from(karst_quic_local_address, client));
    const std::uint64_t sent = answer_of(karst_quic_stats, server).sent_bytes;
    EXPECT_GT(sent, 0U);
    ok(karst_transport_send(server, peer, KARST_LIVE, {"later", 5}));
    ok(karst_quic_hold(server, peer));
    ok(karst_transport_flush(server));
    EXPECT_EQ(answer_of(karst_quic_stats, server).sent_bytes, sent);
    EXPECT_EQ(karst_transport_connected(server, 9, "someone"), KARST_INVALID_ARGUMENT);
}

Owned<karst_physics_engine> bullet_with(karst_optional_vec3 gravity) {
    const karst_bullet_options options{
        .size = sizeof options, .gravity = gravity, .budget = INFINITY};
    return {answer_of(karst_bullet_create, &options), karst_physics_engine_destroy};
}

std::uint32_t drop_crate(karst_world* world) {
    const karst_volume_def crate{.size = sizeof crate,
                                 .name = "crate",
                                 .kind = KARST_BOX,
                                 .transform = {{0, 3, 0}},
                                 .edges = {1, 1, 1},
                                 .is_object = 1,
                                 .cells = 8};
    const std::uint32_t id = answer_of(karst_volume_add, world, &crate);
    ok(karst_volume_release(world, id));
    return id;
}

TEST(CBullet, DropsACrateThatHitsAndPressesOnTheGround) {
    const auto world = world_with({}, {.physics_engine = bullet_with({})});
    const std::uint32_t crate = drop_crate(world);
    karst_impact impact{};
    update_until(world, [&] {
        each(
            [&](const karst_event* event) {
                if (event->kind == KARST_EVENT_IMPACT) impact = *event->impact;
            },
            karst_world_events, world);
        return impact.body == crate;
    });
    EXPECT_NEAR(impact.speed, 7, 1);
    update_until(
        world, [&] { return !all_of<karst_contact>(karst_volume_contacts, world, crate).empty(); });
    EXPECT_EQ(all_of<karst_contact>(karst_volume_contacts, world, crate)[0].other, 1U);
}

TEST(CBullet, WithNoGravityMovesACrateOnlyAsItIsPushed) {
    const auto world = world_with({}, {.physics_engine = bullet_with({KARST_ZERO, 0, 0})});
    const std::uint32_t crate = drop_crate(world);
    ok(karst_volume_push(world, crate, {4000, 0, 0}, nullptr));
    const auto place = [&] {
        return all_of<karst_volume_info>(karst_world_volumes, world, crate)
            .at(0)
            .transform.position;
    };
    update_until(world, [&] { return place().x > 1; });
    EXPECT_NEAR(place().y, 3, 0.001);
}

TEST(CBullet, TheGamesGroundStopsRaysAndSmokeButForItsHoles) {
    const auto engine = bullet_with({});
    const auto world = world_with({}, {.physics_engine = engine});
    const std::vector<float> corners = {-90, 3, -90, 90, 3, -90, 0, 3, 90};
    const std::vector<std::uint32_t> indices = {0, 2, 1};
    const karst_model_def def{sizeof def, corners.data(), 3, indices.data(), 3};
    const Owned roof(answer_of(karst_model_create, &def), karst_model_destroy);
    ok(karst_bullet_set_ground(
        engine, roof, 2, [](void*, karst_vec3 at) -> karst_flag { return at.x > 12; }, nullptr));
    EXPECT_NEAR(answer_of(karst_bullet_ray, engine, world, straight_down, 2, nullptr).distance, 4,
                0.05);
    EXPECT_NEAR(answer_of(karst_bullet_ray, engine, world, straight_down, 1, nullptr).distance, 7,
                0.05);
    EXPECT_EQ(answer_of(karst_bullet_crosses, engine, karst_vec3{}, karst_vec3{0, 5, 0}, 2), 1);
    EXPECT_EQ(
        answer_of(karst_bullet_crosses, engine, karst_vec3{14, 0, 0}, karst_vec3{14, 5, 0}, 2), 0);

    ok(karst_bullet_set_smoke_obstacles(world, engine, 2));
    const karst_cloud_def cloud{.size = sizeof cloud, .position = {0, 2, 0}, .max_voxels = 1500};
    const std::uint32_t id = answer_of(karst_smoke_add, world, &cloud);
    ok(karst_world_update(world, 5));
    EXPECT_THAT(
        all_of<karst_bounds>(karst_smoke_boxes, world, id),
        testing::AllOf(
            testing::Not(testing::IsEmpty()),
            testing::Each(testing::Truly([](karst_bounds box) { return box.max.y < 3.6; }))));
}

TEST(CNavigation, FindsAWayAroundANewPit) {
    const auto world = world_with();
    const karst_navigation_options options{.size = sizeof options, .cell_size = 0.25};
    const Owned navigation(answer_of(karst_navigation_create, &options), karst_navigation_destroy);
    const karst_vec3 from{-8, 0, 0};
    const karst_vec3 to{8, 0, 0};
    double detour = -1;
    auto measure = [&](const karst_route* route) {
        EXPECT_EQ(route->reaches_goal, 1);
        detour = 0;
        for (const karst_vec3& at : std::span(route->points, route->point_count))
            detour = std::max(detour, std::abs(at.z));
    };
    ok(karst_navigation_keep(navigation, &whole_field, 1));
    each(measure, karst_navigation_search, navigation, world, from, to, 16);
    EXPECT_LT(detour, 0.5);
    edit_ball(world, {0, -1, 0}, 4);
    ok(karst_world_update(world, 0));
    ok(karst_navigation_update(navigation, world));
    ok(karst_navigation_finish(navigation, world));
    each(measure, karst_navigation_find_path, navigation, from, to);
    EXPECT_GT(std::exchange(detour, -1), 3);
    std::int64_t polygons = 0;
    each([&](const karst_vec3*, std::size_t count) { polygons += count >= 3; },
         karst_navigation_polygons, navigation);
    EXPECT_EQ(polygons, answer_of(karst_navigation_stats, navigation).polygons);

    const Owned task(answer_of(karst_navigation_search_task, &options, world, from, to, 16,
                               &call<decltype(measure), const karst_route*>, &measure),
                     karst_background_task_destroy);
    ok(karst_background_task_run(task));
    EXPECT_GT(detour, 3);
}

}  // namespace
}  // namespace karst::test
