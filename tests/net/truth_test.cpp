// What a client draws and answers far from its player.

#include <gmock/gmock.h>

#include "support/foliage.hpp"
#include "support/match.hpp"
#include "support/meshes.hpp"
#include "support/test_storage.hpp"

namespace karst::test {
namespace {

const Layout wide_plain{.volumes = {flat_ground({768, 64, 128})}};
const Ray at_the_wall{{0, 5, 0}, {1, 0, 0}, 380};

void build_wall(World& world, double x = 110) {
    must(world.edit(Build{{Box{{x, 10, 0}, {1, 20, 40}}}, "stone"}));
}

void dig_long_tunnel(World& world) {
    must(world.edit(Dig{{Capsule{{-10, 0, 30}, {-310, -1, 30}, 0.8}}}));
}

/// Asks again, as a game would in later frames.
template <class Query>
auto fetched(Match& match, const Query& query) {
    for (int i = 0; i < 2000 && fails(query(), ErrorCode::not_loaded); ++i) match.step();
    return must(query());
}

void finish_drawing(Match& match, Player& player, Screen& screen) {
    for (int round = 0; round < 20; ++round) {
        match.hash_of(player);
        screen.finish(player.world());
        if (!player.client.stats().is_fetching) return;
    }
    ADD_FAILURE() << "it fetches without end";
}

class FarView : public testing::TestWithParam<double> {};

TEST_P(FarView, IsThatOfALocalWorldForAnyDetailDistance) {
    const ViewerDef viewer{.position = {0, 2, 0}, .detail_distance = GetParam()};
    Match match(wide_plain);
    build_wall(match.world);
    dig_long_tunnel(match.world);
    Player& player = match.join();
    must(player.world().add_viewer(viewer));
    must(match.world.add_viewer(viewer));
    Screen local, remote;
    const auto shows_the_same = [&] {
        local.finish(match.world);
        finish_drawing(match, player, remote);
        return remote.shows_the_same_as(local);
    };
    EXPECT_TRUE(shows_the_same());
    EXPECT_NEAR(cast_at(remote.joined(), {0, 5.1, 0.1}, {1, 0, 0}).value_or(0), 109.5, 0.5);

    dig(match.world, {110, 10, 0}, 3);
    build_wall(match.world, 250);
    EXPECT_TRUE(shows_the_same());
    must(match.world.reset());
    EXPECT_TRUE(shows_the_same());
}

INSTANTIATE_TEST_SUITE_P(Metres, FarView, testing::Values(12, 40, 130));

TEST(FarFoliage, GoesWithItsGround) {
    Match match({.volumes = {with_foliage(flat_ground({512, 32, 48}),
                                          {{.name = "tree", .density = 0.05, .distance = 200}})}});
    const ViewerDef viewer{.position = {0, 2, 0}, .detail_distance = 50};
    Player& player = match.join();
    must(player.world().add_viewer(viewer));
    must(match.world.add_viewer(viewer));
    ShownFoliage local, remote;
    Screen screen;
    std::size_t before = 0;
    for (const bool is_dug : {false, true}) {
        if (is_dug) dig(match.world, {95, 0, 0}, 12);
        match.world.finish_meshing();
        finish_drawing(match, player, screen);
        local.apply(match.world.take_foliage());
        remote.apply(player.world().take_foliage());
        std::size_t plants = 0;
        for (const auto& [id, plot] : local.plots) {
            EXPECT_EQ(remote.plots.at(id).plants, plot.plants);
            plants += plot.plants.size();
        }
        EXPECT_EQ(remote.plots.size(), local.plots.size());
        EXPECT_TRUE(!is_dug || plants < before);
        before = plants;
    }
}

TEST(FarQueries, SayThatTheyDoNotKnowAndThenGiveTheServersAnswer) {
    Match match(wide_plain);
    build_wall(match.world, 210);
    Player& player = match.join();
    const World& own = player.world();
    const Bounds around{{200, -2, -30}, {220, 30, 30}};
    EXPECT_EQ(ground_height(own, -300, 0), 0);
    EXPECT_FALSE(player.client.stats().is_fetching);
    EXPECT_TRUE(fails(own.ray(at_the_wall), ErrorCode::not_loaded, "server"));
    EXPECT_TRUE(fails(own.view().sample({210, 5, 0}), ErrorCode::not_loaded));
    EXPECT_TRUE(fails(own.ground_height(210, 0), ErrorCode::not_loaded));
    EXPECT_TRUE(fails(own.count(around), ErrorCode::not_loaded));
    EXPECT_TRUE(fails(own.hash({{210, 5, 0}, 10}), ErrorCode::not_loaded));
    EXPECT_TRUE(fails(own.export_edits({1}), ErrorCode::not_loaded));
    EXPECT_TRUE(player.client.stats().is_fetching);

    EXPECT_NEAR(fetched(match, [&] { return own.ray(at_the_wall); }).value().distance, 209.5, 0.01);
    EXPECT_EQ(total_voxels(fetched(match, [&] { return own.count(around); })),
              total_voxels(must(match.world.count(around))));
    EXPECT_EQ(fetched(match, [&] { return own.export_edits({1}); }),
              must(match.world.export_edits({1})));

    // Long after the fetch, the client is only told that the ground has changed.
    match.step(1000);
    dig(match.world, {210, 5, 0}, 3);
    match.step(2);
    EXPECT_TRUE(fails(own.ray(at_the_wall), ErrorCode::not_loaded));
    EXPECT_FALSE(fetched(match, [&] { return own.ray(at_the_wall); }));
}

TEST(FarQueries, GetAllThatTheyNeedThoughTheClientKeepsLess) {
    Match match(wide_plain, {.kept_chunks = 10});
    dig_long_tunnel(match.world);
    Player& player = match.join();
    EXPECT_EQ(fetched(match, [&] { return player.world().export_edits({1}); }),
              must(match.world.export_edits({1})));
}

TEST(FarQueries, KnowOfEditsThatWereSavedBeforeTheServerStarted) {
    TestStorage storage;
    {
        World world = must(World::create(wide_plain, {.storage = &storage}));
        build_wall(world, 300);
    }
    Match match(wide_plain, {}, {.storage = &storage});
    Player& player = match.join();
    const auto cast = [&] { return player.world().ray(at_the_wall); };
    EXPECT_TRUE(fails(cast(), ErrorCode::not_loaded));
    EXPECT_NEAR(fetched(match, cast).value().distance, 299.5, 0.01);
}

TEST(Fetching, CanBeForbiddenAndKeepsToItsRate) {
    const auto chunks_fetched = [](double rate) {
        Match match(wide_plain, {.bytes_per_second = 1e6, .fetches_per_second = rate});
        for (int x = 120; x < 380; x += 8) dig(match.world, {1.0 * x, 0, 0}, 6);
        Player& player = match.join();
        for (int i = 0; i < 60; ++i) {
            EXPECT_TRUE(!player.world().count() || rate > 100);
            match.step();
        }
        must(player.state);
        return player.world().volumes()[0].stats().chunks;
    };
    EXPECT_EQ(chunks_fetched(0), 0);
    EXPECT_THAT(chunks_fetched(10), testing::AllOf(testing::Gt(0), testing::Le(4 * 10 + 64)));
    EXPECT_GT(chunks_fetched(1000), 120);
}

TEST(PointsOfInterest, BringGroundAndVolumesUnaskedAndHaveLimits) {
    Match match(
        {.volumes = {flat_ground({2000, 32, 64}),
                     {.name = "hut", .base = Block{}, .position = {910, 2, 0}, .size = {4, 4, 4}}}},
        {.fetches_per_second = 0, .max_interests = 1});
    dig(match.world, {900, 0, 0}, 3);
    Player& player = match.join();
    EXPECT_FALSE(player.world().volume("hut"));
    const Sphere drone{{900, 5, 0}, 20};
    must(match.server.set_interests(player.pipe.id, {&drone, 1}));
    match.hash_of(player);
    EXPECT_TRUE(player.world().volume("hut"));
    dig(match.world, {895, 0, 5}, 2);
    match.step();
    EXPECT_EQ(must(player.world().hash(drone)), must(match.world.hash(drone)));

    const std::array two{drone, drone};
    const Sphere wide{{}, 71};
    EXPECT_TRUE(
        fails(match.server.set_interests(player.pipe.id, two), ErrorCode::invalid_argument));
    EXPECT_TRUE(fails(match.server.set_interests(player.pipe.id, {&wide, 1}),
                      ErrorCode::invalid_argument, "radius"));
    must(match.server.set_interests(player.pipe.id, {}));
    match.step(2);
    EXPECT_FALSE(player.world().volume("hut"));
}

TEST(PointsOfInterest, ShowNoInteriorOfAnother) {
    Match match({.volumes = {flat_ground()},
                 .interiors = {{.name = "mine", .base = Interior{}, .size = {12, 10, 12}}}});
    Player& owner = match.join();
    Player& spy = match.join();
    must(match.await(owner, owner.client.use({Tool::enter})));
    const Sphere inside{match.digger(owner).body()->from, 30};
    must(match.server.set_interests(spy.pipe.id, {&inside, 1}));
    match.hash_of(spy);
    EXPECT_THAT(owner.world().volumes(), testing::Not(testing::IsEmpty()));
    EXPECT_THAT(spy.world().volumes(), testing::SizeIs(1));
}

TEST(LeftBehind, GroundIsNotSentAgainUnlessItChangesOrPassesTheCap) {
    const auto chunks_on_return = [](int kept_chunks, bool changes) {
        VolumeDef ground = flat_ground({2000, 32, 64});
        ground.levels_of_detail = false;
        Match match({.volumes = {ground}}, {.volume_distance = 70, .kept_chunks = kept_chunks});
        for (int x = -40; x <= 40; x += 4) dig(match.world, {1.0 * x, 0, 0}, 3);
        Player& player = match.join();
        match.move(player, {800, 0, 0});
        match.step();
        for (int x = 760; x <= 840; x += 4) dig(match.world, {1.0 * x, 0, 0}, 3);
        if (changes) dig(match.world, {4, -4, 4}, 1);
        match.hash_of(player);
        const std::int64_t before = player.client.stats().chunks_received;
        match.move(player, {});
        match.hash_of(player);
        EXPECT_EQ(must(player.world().hash({{}, 70})), must(match.world.hash({{}, 70})));
        return player.client.stats().chunks_received - before;
    };
    EXPECT_EQ(chunks_on_return(50'000, false), 0);
    EXPECT_EQ(chunks_on_return(50'000, true), 1);
    EXPECT_GT(chunks_on_return(10, false), 30);
}

TEST(CoarseChunks, OfSmallEditsComeWithTheNextSaveAsItMadeThem) {
    TestStorage storage;
    Match match(wide_plain, {.fetches_per_second = 0}, {.storage = &storage});
    dig(match.world, {120, 0, 30}, 2);
    Player& player = match.join();
    must(player.world().add_viewer({.position = {0, 2, 0}}));
    match.step(150);
    Screen screen;
    const auto depth = [&] {
        screen.finish(player.world());
        return cast_at(screen.joined(), {120.1, 10, 0.1}, {0, -1, 0}).value() - 10;
    };
    dig(match.world, {120, 0, 0}, 3.5);
    match.step(5);
    EXPECT_NEAR(depth(), 0, 0.1);
    match.step(static_cast<int>(SaveOptions{}.interval / Match::tick) + 10);
    EXPECT_NEAR(depth(), 3.5, 1);
}

TEST(Backlog, HasTheAgeOfTheOldestNearChunkThatIsOwed) {
    Match match(wide_plain, {.bytes_per_second = 1000, .join_burst = 0});
    for (int x = -40; x <= 40; x += 4) dig(match.world, {1.0 * x, 0, 0}, 3);
    Player& player = match.let_in(match.connect());
    match.step(90);
    const double age = match.server.stats().backlog_age;
    EXPECT_THAT(age, testing::AllOf(testing::Gt(2), testing::Lt(3.1)));
    match.step(30);
    EXPECT_NEAR(match.server.stats().backlog_age, age + 1, 1e-6);
    match.hash_of(player);
    EXPECT_EQ(match.server.stats().backlog_age, 0);
}

}  // namespace
}  // namespace karst::test
