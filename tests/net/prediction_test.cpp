#include <gmock/gmock.h>

#include <karst/mover.hpp>

#include "support/match.hpp"
#include "support/meshes.hpp"

namespace karst::test {
namespace {

const DiggerDef all_tools{.may_build = true, .may_paint = true, .may_sculpt = true};
constexpr PipeEnd::Link slow{.lag = 0.15};

Player& placed(Player& player, WorldPos feet = {}) {
    must(player.client.place(body_at(feet), eye_at(feet)));
    return player;
}

TEST(Prediction, EachToolShowsAtOnceAndGivesWayWithNoChange) {
    VolumeDef ground = flat_ground();
    ground.materials = hard_materials();
    Match match({.volumes = {ground}}, {.digger = all_tools});
    Player& player = placed(match.join({}, "ann", slow));
    for (const Tool tool : {Tool::dig, Tool::dig, Tool::build, Tool::paint, Tool::sculpt}) {
        const Ledger before = count_of(player.world());
        const std::uint64_t confirmed = player.world().hash();
        const RequestId id =
            must(player.client.use({tool, {2, -1, 0}, tool == Tool::paint ? "gold" : ""}));
        const Ledger predicted = count_of(player.world());
        EXPECT_EQ(player.world().hash(), confirmed);
        EXPECT_EQ(must(player.world().hash(Sphere{{}, 99})), confirmed);
        while (!player.replies.contains(id)) {
            match.step();
            ASSERT_EQ(count_of(player.world()), predicted);
        }
        Ledger told = before;
        add_to(told, must(player.replies.at(id)));
        EXPECT_EQ(told, predicted);
        EXPECT_EQ(player.world().hash(), match.world.hash());
    }
    EXPECT_EQ(player.cues.size(), 3U);
    EXPECT_EQ(player.client.stats().predictions, 0);
}

TEST(Prediction, ATunnelDownToTheLowestLayerIsTheServersOwn) {
    Match match({.volumes = {{.name = "ground", .size = {64, 12, 64}}}});
    Player& player = match.join({}, "ann", slow);
    Player& watcher = match.join();
    const Vec3 aim{2, -1, 0};
    Mover mover;
    std::vector<Mover> path;
    for (int tick = 0; tick < 150; ++tick) {
        must(mover.step(player.world(), {{4, 0, 0}}, Match::tick));
        must(player.client.place(mover.body(), mover.eye()));
        // The server hears of a move no sooner than of the dig that made room for it.
        path.push_back(mover);
        const Mover& heard = path[std::max(tick - 6, 0)];
        must(match.digger(player).place(heard.body(), heard.eye()));
        if (tick % 10 == 0) static_cast<void>(player.client.use({.aim = aim}));
        const Ledger predicted = count_of(player.world());
        match.step();
        ASSERT_EQ(count_of(player.world()), predicted) << tick;
    }
    EXPECT_GT(mover.feet().x, 14);
    EXPECT_NEAR(mover.feet().y, -5.6, 0.2);
    EXPECT_EQ(match.hash_of(player), match.world.hash());
    EXPECT_EQ(match.hash_of(watcher), match.world.hash());
}

TEST(Prediction, ShowsInMeshesAndCollisionUnlessItIsOff) {
    Match match;
    Player& player = placed(match.join({}, "ann", slow));
    must(player.world().add_viewer(ViewerDef::player({})));
    for (const bool is_on : {false, true}) {
        player.client.set_prediction(is_on);
        const double x = is_on ? 3.2 : -3.2;
        const RequestId id = must(player.client.use({.aim = {x, -1.6, 0}}));
        EXPECT_EQ(is_solid(player.world(), {x, -0.5, 0}), !is_on);
        if (!is_on) must(match.await(player, id));
    }
    for (const Screen::Kind kind : {Screen::Kind::visuals, Screen::Kind::collision}) {
        Screen screen(kind);
        screen.finish(player.world());
        EXPECT_NEAR(cast_at(screen.joined(), {3.21, 1, 0.01}, {0, -1, 0}).value(), 2, 0.2);
    }
    match.step(20);
    EXPECT_EQ(player.cues.size(), 2U);
}

TEST(Prediction, OfTenDigsUnderLagOnlyTheRefusedOneIsTakenBack) {
    int asked = 0;
    Match match({.volumes = {flat_ground()}},
                {.digger = {.reach = 12,
                            .can_dig = [&](const Attempt&) { return ++asked != 6; },
                            .max_rate = 30}});
    Player& player = match.join({}, "ann", slow);
    const WorldPos feet{4, 3, 4};
    match.move(player, feet);
    placed(player, feet);
    std::vector<WorldPos> holes;
    std::vector<RequestId> ids;
    for (int tick = 0; tick < 40; ++tick) {
        if (tick % 3 != 2 && ids.size() < 10) {
            const std::size_t row = ids.size() / 4;
            const WorldPos at{1.2 + 1.8 * static_cast<double>(ids.size() % 4), 0,
                              1.5 + 2.2 * static_cast<double>(row)};
            ids.push_back(must(player.client.use({.aim = at - eye_at(feet)})));
            holes.push_back(at - Vec3{.y = 0.5});
        }
        match.step();
        for (std::size_t i = 0; i < ids.size(); ++i)
            ASSERT_EQ(is_solid(player.world(), holes[i]), i == 5 && player.replies.contains(ids[i]))
                << i;
    }
    EXPECT_TRUE(fails(player.replies.at(ids[5]), ErrorCode::not_allowed, "rule"));
    EXPECT_EQ(player.world().hash(), match.world.hash());
}

TEST(Prediction, ADigLandsWhereItWasSeenThoughAnotherHasDugThere) {
    Match match;
    Player& player = placed(match.join({}, "ann", slow));
    match.step(60);
    // Running, the player is a metre ahead of where the server has them.
    const RequestId id = must(placed(player, {1, 0, 0}).client.use({.aim = {2, -1.6, 0}}));
    match.step(2);
    dig(match.world, {3.2, 0, 0}, 0.9);
    while (!player.replies.contains(id)) {
        match.step();
        ASSERT_FALSE(is_solid(player.world(), {2.2, -0.2, 0}));
    }
    EXPECT_TRUE(must(player.replies.at(id)).changed);
    EXPECT_TRUE(is_solid(match.world, {3.7, -1.2, 0}));
    EXPECT_EQ(player.world().hash(), match.world.hash());
}

TEST(Prediction, WhatTheClientKnowsWouldBeRefusedIsNotSent) {
    Match match({.volumes = {flat_ground()}},
                {.digger = {.may_build = true, .interval = 1, .supply = SupplyDef{}}});
    Player& player = placed(match.join());
    EXPECT_TRUE(fails(player.client.use({.aim = {0, 1, 0}}), ErrorCode::out_of_reach));
    EXPECT_TRUE(fails(player.client.use({Tool::paint, {2, -1, 0}}), ErrorCode::not_allowed));
    EXPECT_TRUE(fails(player.client.use({Tool::undo}), ErrorCode::not_allowed));
    EXPECT_TRUE(fails(player.client.use({Tool::build, {2, -1, 0}}), ErrorCode::no_supply));
    must(match.await(player, player.client.use({.aim = {2, -1, 0}})));
    EXPECT_TRUE(fails(player.client.use({.aim = {-2, -1, 0}}), ErrorCode::too_soon));
    match.step(3);
    EXPECT_EQ(match.server.stats().requests, 1);
}

TEST(Prediction, RulesToolsSupplyAndYieldsReachTheirOwnerAndCuesAll) {
    Match match({.volumes = {flat_ground()}}, {.digger = {.supply = SupplyDef{.gain = 2}}});
    Player& ann = match.join({}, "ann");
    Player& bob = match.join({}, "bob");
    must(match.digger(ann).set_def({.reach = 9,
                                    .tool = ToolShape{ToolForm::box, Vec3{1, 2, 3}},
                                    .supply = SupplyDef{.gain = 2}}));
    must(match.world.set_tool({1}, {.form = ToolForm::capsule, .power = 3}));
    const EditResult blast =
        must(match.world.edit(Explosion{{9, 0, 0}, 2}, {.author = ann.client.author()}));
    match.step();
    EXPECT_EQ(ann.client.rules().tool.value().size, (Vec3{1, 2, 3}));
    EXPECT_EQ(bob.world().volumes()[0].def().tool.power, 3);
    EXPECT_EQ(ann.client.supply(), 2);
    EXPECT_EQ(ann.world().events().supplies.at(0).change, 2);
    EXPECT_EQ(total_voxels(ann.world().events().edited.at(0).dug), total_voxels(blast.dug));
    EXPECT_TRUE(bob.world().events().edited.empty());
    const Cue& cue = bob.cues.at(0);
    EXPECT_TRUE(cue.kind == Cue::Kind::blast && cue.author == ann.client.author() &&
                cue.material == match.world.events().cues.at(0).material);
    EXPECT_LT(length(cue.place - WorldPos{9, 0, 0}) + length(cue.normal - Vec3{0, 1, 0}), 0.02);
}

TEST(Prediction, UsesThatALossyLinkBunchesKeepTheirPace) {
    Match match({.volumes = {flat_ground()}},
                {.digger = {.may_paint = true, .max_rate = 10, .burst = 1}});
    Player& player = placed(match.join({}, "ann", {0.05, 0.2, 1}));
    match.step(150);
    for (int i = 0; i < 40; ++i, match.step(4))
        must(player.client.use({Tool::paint, {2, -1, 0}, i % 2 == 0 ? "gold" : "dirt"}));
    match.hash_of(player);
    EXPECT_EQ(player.world().hash(), match.world.hash());
    EXPECT_EQ(match.server.stats().refusals, 0);
}

TEST(Clock, AClientSharesTheServersOverALossyLink) {
    Match match;
    match.step(1000);
    Player& player = match.join({}, "ann", {0.25, 0.25, 7});
    double last = 0;
    for (int i = 0; i < 300; ++i, match.step()) {
        ASSERT_GE(player.client.time(), last);
        last = player.client.time();
    }
    EXPECT_NEAR(player.client.time(), match.server.time(), 0.1);
    EXPECT_NEAR(player.client.stats().round_trip, 0.55, 0.15);
}

TEST(Clock, TheServerCastsARayAtTheGroundOfARecentTime) {
    Match match;
    const auto depth_at = [&](double time) {
        return must(match.server.ray({{0, 10, 0}}, time)).value().distance - 10;
    };
    std::vector<double> times;
    for (const int step : {0, 1, 2}) {
        times.push_back(match.server.time());
        match.step(10);
        if (step == 0) dig(match.world, {}, 2);
        if (step == 1) build(match.world, {0, 6, 0}, 2);
        if (step == 2) must(match.world.reset());
        match.step();
    }
    EXPECT_NEAR(depth_at(times[0]), 0, 0.05);
    EXPECT_NEAR(depth_at(times[1]), 2, 0.05);
    EXPECT_NEAR(depth_at(times[2]), -8, 0.05);
    EXPECT_NEAR(depth_at(match.server.time()), 0, 0.05);
    match.step(90);
    EXPECT_NEAR(depth_at(times[1]), 0, 0.05);
}

}  // namespace
}  // namespace karst::test
