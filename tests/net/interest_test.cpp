#include <gmock/gmock.h>

#include <karst/pack.hpp>
#include "support/match.hpp"
#include "support/meshes.hpp"
#include "support/test_storage.hpp"

namespace karst::test {
namespace {

const Layout plain{.volumes = {flat_ground({2000, 32, 2000})}};

bool agrees_around(Match& match, Player& player, WorldPos centre, double radius = 60) {
    return must(player.world().hash(Sphere{centre, radius})) ==
           must(match.world.hash(Sphere{centre, radius}));
}

double depth_on_show(Player& player, Screen& screen, WorldPos at) {
    screen.finish(player.world());
    return cast_at(screen.joined(Sphere{at, 30}), at + Vec3{0.1, 10, 0.1}, {0, -1, 0}).value() - 10;
}

TEST(Interest, ABodyComesAndGoesAsItMovesPastAPlayerWhoStandsStill) {
    Match match({.volumes = {flat_ground(),
                             {.name = "crate",
                              .base = Block{},
                              .position = {1000, 5, 0},
                              .size = {1, 1, 1},
                              .collapse = {.faces = {}},
                              .object = Object{.cells = 16}}}});
    dig(match.world, {1000.5, 5.5, 0.5}, 0.2);
    Player& player = match.join();
    for (const double x : {10, 1000, 20}) {
        must(match.world.move_volume(match.world.volume("crate")->id(), {{x, 5, 0}}));
        match.hash_of(player);
        EXPECT_EQ(player.world().volume("crate").has_value(), x < 100) << x;
    }
}

TEST(Interest, VolumesComeAndGoWithThePlayer) {
    Match match(
        {.volumes = {
             flat_ground(),
             {.name = "far", .base = Block{}, .position = {1000, 0, 0}, .size = {8, 8, 8}}}});
    Player& player = match.join();
    EXPECT_FALSE(player.world().volume("far"));
    dig(match.world, {1000, 4, 0}, 2);
    for (const WorldPos place : {WorldPos{990, 0, 0}, WorldPos{}, WorldPos{990, 0, 0}}) {
        match.move(player, place);
        match.hash_of(player);
        ASSERT_EQ(player.world().volumes().size(), 1U);
        EXPECT_TRUE(agrees_around(match, player, place));
    }
}

TEST(Interest, ADistantCraterShowsWithoutItsDetailUntilThePlayerComes) {
    Match match(plain);
    const WorldPos early{400, 0, 0};
    const WorldPos live{0, 0, 110};
    dig(match.world, early, 14);
    Player& player = match.join();
    const ViewerId viewer =
        must(player.world().add_viewer({.view_distance = 450, .detail_distance = 20}));
    Screen screen;
    EXPECT_NEAR(depth_on_show(player, screen, early), 14, 4);

    dig(match.world, live, 10);
    match.step(150);
    EXPECT_NEAR(depth_on_show(player, screen, live), 10, 2);
    EXPECT_EQ(player.world().volumes()[0].stats().chunks, 0);
    must(match.world.undo());
    match.step(150);
    EXPECT_NEAR(depth_on_show(player, screen, live), 0, 0.1);

    match.move(player, early);
    must(player.world().move_viewer(viewer, early));
    EXPECT_EQ(match.hash_of(player), match.world.hash());
    EXPECT_NEAR(depth_on_show(player, screen, early), 14, 0.1);
}

TEST(Interest, WhatChangedWhileThePlayerWasAwayIsThereWhenTheyReturn) {
    Match match(plain);
    Player& player = match.join();
    dig(match.world, {5, 0, 0}, 3);
    match.move(player, {800, 0, 0});
    match.hash_of(player);
    must(match.world.undo());
    dig(match.world, {-20, 0, 0}, 3);
    match.move(player, {});
    EXPECT_EQ(match.hash_of(player), match.world.hash());
}

TEST(Interest, JoiningCostsWhatIsNearWhateverElseIsDug) {
    const auto bytes_to_join = [](int far_digs) {
        Match match(plain, {.join_burst = 0});
        Random random(1);
        for (int i = 0; i < 150; ++i)
            dig(match.world, {random.between(-27, 27), 0, random.between(-27, 27)}, 1.5);
        for (int i = 0; i < far_digs; ++i)
            dig(match.world,
                WorldPos{} +
                    Rotation::about({0, 1, 0}, i * 7) * Vec3{random.between(54, 150), 0, 0},
                1.5);
        Player& player = match.let_in(match.connect());
        must(match.await(player, player.client.catch_up(40)));
        EXPECT_TRUE(agrees_around(match, player, {}, 39));
        return static_cast<double>(player.client.stats().bytes_received);
    };
    EXPECT_LT(bytes_to_join(1000), 1.2 * bytes_to_join(0));
}

TEST(Interest, CatchingUpKeepsToTheRateAndLiveEditsGoFirst) {
    Match match(plain, {.bytes_per_second = 5000, .join_burst = 0});
    Random random(2);
    for (int i = 0; i < 300; ++i)
        dig(match.world, {random.between(20, 60), 0, random.between(-30, 30)}, 2);
    Player& player = match.let_in(match.connect());
    match.step(90);
    EXPECT_NEAR(static_cast<double>(match.pipe.sent_bytes), 16'500, 2000);
    dig(match.world, {-30, 0, 0}, 2);
    match.step();
    EXPECT_FALSE(is_solid(player.world(), {-30, -1, 0}));
    EXPECT_NE(player.world().hash(), match.world.hash());
}

TEST(Interest, AClientThatReadsNothingIsQueuedOnlySoMuch) {
    Match match({.volumes = {flat_ground({16, 16, 16})}}, {.bytes_per_second = 1e9});
    Player& player = match.join();
    player.pipe.events_per_poll = 0;
    dig(match.world, {0.3, 0.2, 0.1}, 3);
    for (int i = 0; i < 600; ++i) {
        must(match.world.undo());
        must(match.world.redo());
        match.server.update(Match::tick);
    }
    EXPECT_LT(match.pipe.sent_bytes, 400'000U);
    player.pipe.events_per_poll = SIZE_MAX;
    EXPECT_EQ(match.hash_of(player), match.world.hash());
}

TEST(Interest, OfInteriorsAClientHasItsOwnAndTheOneThatItIsIn) {
    Match match({.volumes = {flat_ground()},
                 .interiors = {{.name = "mine",
                                .base = Interior{.open_to_guests = true},
                                .size = {16, 12, 16}}}},
                {.volume_distance = 1e6});
    Player& ann = match.join({}, "ann");
    Player& bob = match.join({}, "bob");
    for (const Tool tool : {Tool::enter, Tool::dig, Tool::leave})
        must(match.await(ann, ann.client.use({tool, {1, 0, 0}})));
    EXPECT_EQ(match.hash_of(ann), match.world.hash());
    EXPECT_NE(match.hash_of(bob), match.world.hash());
    EXPECT_FALSE(bob.world().volume("mine:ann"));
    must(match.await(bob, bob.client.use({.tool = Tool::enter, .owner = "ann"})));
    EXPECT_TRUE(agrees_around(match, bob, match.digger(bob).body()->from));
    must(match.await(bob, bob.client.use({Tool::leave})));
    EXPECT_FALSE(bob.world().volume("mine:ann"));
}

TEST(Interest, ACacheSparesTheSecondJoinMeshesAndSculpting) {
    World source = must(World::create({.volumes = {flat_ground(),
                                                   {.name = "ball",
                                                    .base = MeshSolid{TriangleMesh::ellipsoid(), 4},
                                                    .position = {0, 9, 0}}}}));
    Random random(3);
    for (int i = 0; i < 60; ++i)
        dig(source, {random.between(-30, 30), 0, random.between(-30, 30)}, 2);
    TestStorage cache;
    Match match(must(read_pack(must(source.bake()))).layout);
    const std::int64_t first = match.join({.cache = &cache}).client.stats().bytes_received;
    match.step(300);
    dig(match.world, {}, 1);
    Player& again = match.join({.cache = &cache});
    EXPECT_EQ(again.world().hash(), match.world.hash());
    EXPECT_LT(again.client.stats().bytes_received, first / 5);

    for (auto& [key, value] : cache.blobs) value[value.size() / 2] ^= std::byte{1};
    EXPECT_EQ(match.join({.cache = &cache}).world().hash(), match.world.hash());
}

TEST(Interest, ACacheStaysWithinItsCapAndDropsWhatWasUsedLongestAgo) {
    TestStorage cache;
    // Gives the bytes of a join to a server whose one asset has that number.
    const auto join_to = [&](int number, std::int64_t cap) {
        const auto mesh = std::make_shared<TriangleMesh>(*TriangleMesh::ellipsoid());
        mesh->positions[0].x += 0.001 * number;
        Match match({.volumes = {{.name = "ball", .base = MeshSolid{mesh, 4}}}});
        return match.join({.cache = &cache, .cache_bytes = cap}).client.stats().bytes_received;
    };
    const auto cached_bytes = [&] {
        std::int64_t bytes = 0;
        for (const auto& [key, value] : cache.blobs)
            bytes += key == "index" ? 0 : std::ssize(key) + std::ssize(value);
        return bytes;
    };
    const std::int64_t download = join_to(1, 1 << 30);
    const std::int64_t cap = cached_bytes() * 5 / 2;
    // As in a cache that was filled with no cap.
    ASSERT_EQ(cache.blobs.erase("index"), 1U);
    join_to(2, cap);
    EXPECT_LT(join_to(1, cap), download / 2);
    join_to(3, cap);
    EXPECT_LE(cached_bytes(), cap);
    EXPECT_LT(join_to(1, cap), download / 2);
    EXPECT_GT(join_to(2, cap), download / 2);
    join_to(4, 100);
    EXPECT_EQ(cached_bytes(), 0);
}

TEST(Interest, AChunkThatIsInRangeArrivesThoughItsVolumeEndsShortOfThat) {
    Match match({.volumes = {{.name = "tower", .base = Block{}, .size = {1.5, 12, 1.5}}}},
                {.detail_distance = 32});
    dig(match.world, {-0.7, 5, 0}, 0.5);
    Player& player = match.connect();
    player.start = {-40, 0, 0};
    match.hash_of(match.let_in(player));
    const Sphere around{player.start, 32};
    EXPECT_EQ(must(player.world().hash(around)), must(match.world.hash(around)));
}

/// Level ground, which is higher by `rise` where X lies between the two.
Generators raised_between(double rise, double from, double to) {
    const auto density = [=](Vec3 at) { return at.y - (at.x > from && at.x < to ? rise : 0); };
    return {{"level", [=](const VolumeDef&, std::span<const MaterialDef>) {
                 return make_generator(density);
             }}};
}

const Layout generated{
    .volumes = {{.name = "land", .base = Terrain{.generator = "level"}, .size = {256, 128, 256}}}};

TEST(Interest, AClientWhoseGeneratorGivesOtherGroundIsToldSoAsItJoins) {
    Match match(generated, {}, {.generators = raised_between(0, 0, 0)});
    for (const double rise : {1.0, -0.1, 30.0}) {
        Player& player = match.connect({{.generators = raised_between(rise, -1e3, 1e3)}});
        for (int i = 0; i < 30; ++i) match.step();
        EXPECT_TRUE(fails(player.client.update(0), ErrorCode::incompatible, "other ground"));
    }
}

TEST(Interest, GroundThatDiffersOnAClientInOnePlaceIsRepairedAndCounted) {
    Match match(generated, {}, {.generators = raised_between(0, 0, 0)});
    Player& player = match.join({{.generators = raised_between(0.2, 16, 32)}});
    dig(match.world, {20, 0, 4}, 2);
    match.step(2);
    match.hash_of(player);
    EXPECT_EQ(player.client.stats().repairs, 1);
    EXPECT_GT(player.client.stats().chunks_received, 0);
    EXPECT_EQ(ground_height(player.world(), 22.5, 4), ground_height(match.world, 22.5, 4));
}

TEST(Interest, AServerWithWorkersSendsChunksThatItHasToRead) {
    TestStorage storage;
    {
        World saved = must(World::create(plain, {.storage = &storage}));
        for (int x = -200; x <= 200; x += 10) dig(saved, {1.0 * x, 0, 0}, 3);
    }
    Match match(plain, {}, {.threads = 1, .storage = &storage, .chunk_budget = 0});
    Player& player = match.join();
    EXPECT_TRUE(agrees_around(match, player, {}));
}

}  // namespace
}  // namespace karst::test
