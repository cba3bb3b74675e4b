#include "structure/site.hpp"
#include "support/match.hpp"
#include "support/toy_physics.hpp"

namespace karst::test {
namespace {

TEST(Demolition, ALongDeckCannotStandOnAThinStrut) {
    Layout layout = site();
    layout.volumes[0].size = {112, 32, 16};
    World world = make_site(layout);
    pour(world, {Box{{0, 3, 0}, {0.5, 6, 0.5}}, Box{{0, 7.5, 0}, {100, 3, 8}}});
    EXPECT_GT(settle(world).fallen, 2300);
    EXPECT_LT(total_voxels(must(world.count()), "concrete"), 100);
}

TEST(Demolition, AFloorFallsWhenItHasLostItsPillars) {
    World world = make_site();
    std::vector<Shape> inner_pillars;
    for (const double x : {-11, 0, 11}) {
        for (const double z : {-11, 0, 11}) {
            pour(world, {Box{{x, 2, z}, {2, 4, 2}}});
            if (x == 0 || z == 0) inner_pillars.emplace_back(Box{{x, 2, z}, {3, 4, 3}});
        }
    }
    pour(world, {Box{{0, 4.25, 0}, {24, 0.5, 24}}});
    EXPECT_TRUE(settle(world).warnings.empty());

    must(world.edit(Dig{inner_pillars}));
    const Aftermath after = settle(world);
    EXPECT_GT(after.fallen, 0.6 * 24 * 24 * 0.5);
    EXPECT_LT(after.seconds, 2);
}

/// The cubic metres that fall from the roof of a room of that width, 2 m under the ground.
double fallen_from_roof(double width, bool has_props) {
    Layout layout = site(0.5, {0.2, 8});
    layout.volumes[0].fill = "concrete";
    World world = make_site(layout);
    must(world.edit(Dig{{Box{{0, -3.5, 0}, {width, 3, 24}}}}));
    for (const double z : {-8, -4, 0, 4, 8}) {
        if (has_props) pour(world, {Box{{0, -3.5, z}, {2, 3, 2}}}, "stone");
    }
    return settle(world).fallen;
}

TEST(Demolition, ARoofThatIsDugTooWideFallsUnlessItIsPropped) {
    EXPECT_EQ(fallen_from_roof(4, false), 0);
    EXPECT_GT(fallen_from_roof(12, false), 200);
    EXPECT_EQ(fallen_from_roof(12, true), 0);
}

TEST(Demolition, PitsAndNarrowTunnelsStandInWeakHills) {
    Layout layout = site(0.5, {0.1, 1});
    layout.volumes[0].base = Terrain{.preset = Preset::hills, .relief = 6};
    layout.volumes[0].materials = {layout.materials[1]};
    layout.volumes[0].fill = "concrete";
    World world = make_site(layout);
    dig(world, {15, ground_height(world, 15, 15), 15}, 3);
    must(world.edit(Dig{{Capsule{{-15, -11, 0}, {15, -11, 0}, 1.2}}}));
    EXPECT_TRUE(settle(world).warnings.empty());
}

VolumeDef static_block(std::string name, WorldPos position, Vec3 size, std::string fill) {
    return {.name = std::move(name),
            .base = Block{},
            .position = position,
            .size = size,
            .voxel_size = 0.125,
            .fill = std::move(fill),
            .collapse = {.faces = {}}};
}

TEST(Demolition, LoadPassesBetweenVolumesThatRestOnEachOther) {
    Layout layout = site();
    layout.volumes.push_back(static_block("post", {0, 2, 0}, {1, 4, 1}, "concrete"));
    layout.volumes.push_back(static_block("cap", {0, 5, 0}, {5, 2, 5}, "stone"));
    layout.volumes[2].voxel_size = 0.5;
    layout.volumes[2].rotation = Rotation::about({0, 1, 0}, 30);
    const World world = make_site(layout);
    const Load load = must(world.structure().load_at({0.1, 0.1, 0.1}));
    EXPECT_EQ(load.stress, Stress::compression);
    EXPECT_NEAR(load.share, (50 + 4) * 2000 * 9.81 / 40e6, 0.002);
}

TEST(Demolition, RemovingAPropBreaksWhatItHeldAndUnloadingItDoesNot) {
    for (const bool unloads : {false, true}) {
        Layout layout = site();
        layout.volumes.push_back(static_block("prop", {9, 1.75, 0}, {1, 3.5, 1}, "stone"));
        World world = make_site(layout);
        build_cantilever(world, 12);
        EXPECT_TRUE(settle(world).warnings.empty());
        must(unloads ? world.unload_volume(VolumeId{2}) : world.remove_volume(VolumeId{2}));
        EXPECT_EQ(settle(world).breaks.size(), unloads ? 0U : 1U);
    }
}

TEST(Demolition, AnObjectWeighsOnWhatItLiesOnAndAnAnchoredOneHoldsNothingUp) {
    const auto share_with = [](const std::optional<Collapse>& crate) {
        Layout layout = site();
        if (crate) {
            layout.volumes.push_back(static_block("crate", {5, 5, 0}, {1, 1, 1}, "stone"));
            layout.volumes[1].object = Object{.cells = 8};
            layout.volumes[1].collapse = *crate;
        }
        World world = make_site(layout);
        build_cantilever(world, 6);
        return must(world.structure().load_at({0.1, 4, 0})).share;
    };
    const double bare = share_with({});
    EXPECT_NEAR(share_with(Collapse{.faces = {}}) / bare, (18.0 + 5) / 18, 0.03);
    EXPECT_NEAR(share_with(Collapse{}), bare, 0.01);
}

TEST(Demolition, ABodyThatComesToRestBreaksTheBeamUnderIt) {
    Layout layout = site();
    layout.volumes.push_back(static_block("safe", {6, 5.5, 0}, {2, 2, 2}, "stone"));
    layout.volumes[1].object = Object{.cells = 8};
    layout.volumes[1].position.y += 5;
    ToyPhysics physics;
    World world = make_site(layout, {.physics = &physics});
    build_cantilever(world, 7);
    must(world.release(VolumeId{2}));
    for (int i = 0; i < 100 && !physics.states.contains(VolumeId{2}); ++i) {
        world.update(0);
        world.finish_meshing();
    }
    EXPECT_TRUE(settle(world).warnings.empty());

    physics.states.at(VolumeId{2}) = {VolumeId{2}, {{6, 5.5, 0}}};
    physics.is_calm = true;
    EXPECT_GT(settle(world).fallen, 6);
}

/// A beam that stands on a prop at x = 9, and a player.
class PlayersBreak : public testing::Test {
protected:
    PlayersBreak() {
        pour(world, {Box{{9, 2, 0}, {1, 4, 1}}});
        build_cantilever(world, 12);
        settle(world);
    }

    Aftermath cut_prop(const DiggerDef& def = {}) {
        digger = must(world.add_digger(def));
        must(world.edit(Dig{{Sphere{{9, 1.5, 0}, 1}}}, {.author = digger->author()}));
        return settle(world);
    }

    World world = make_site();
    std::optional<Digger> digger;
};

TEST_F(PlayersBreak, IsTheirsInEventsAmountsAndHistory) {
    const std::uint64_t before = world.hash();
    Ledger left = count_of(world);
    const Aftermath after = cut_prop({.may_undo = true});
    ASSERT_EQ(after.breaks.size(), 1U);
    EXPECT_EQ(after.warnings.at(0).author, digger->author());
    EXPECT_EQ(after.breaks[0].author, digger->author());
    EXPECT_GT(after.fallen, 11);
    for (const Edited& edited : after.edited) {
        EXPECT_EQ(edited.author, digger->author());
        add_to(left, edited.dug, -1);
        add_to(left, edited.fell, -1);
    }
    EXPECT_EQ(left, count_of(world));

    must(world.undo(digger->author()));
    EXPECT_TRUE(settle(world).warnings.empty());
    EXPECT_EQ(world.hash(), before);
}

TEST_F(PlayersBreak, IsUndoneAfterADigThatOnlyGrazedWhatFell) {
    const std::uint64_t before = world.hash();
    cut_prop();
    const auto graze = Dig{{Sphere{{5, 4.8, 0}, 0.4}}};
    ASSERT_TRUE(must(world.edit(graze, {.volume = world.fragments().at(0).id})).changed);
    must(world.undo(digger->author()));
    EXPECT_EQ(world.hash(), before);
}

TEST(Demolition, WhatBreaksAfterAnUndoDoesNotBlockTheNextUndo) {
    World world = make_site();
    const std::uint64_t bare = world.hash();
    build_cantilever(world, 12);
    pour(world, {Box{{9, 2, 0}, {1, 4, 1}}});
    EXPECT_TRUE(settle(world).breaks.empty());
    must(world.undo());
    EXPECT_GT(settle(world).fallen, 11);
    must(world.undo());
    must(world.undo());
    EXPECT_EQ(world.hash(), bare);
}

TEST_F(PlayersBreak, SparesAProtectedRegion) {
    must(world.protect({"beam", {{4, 4, 0}, {2, 2, 2}}}));
    EXPECT_TRUE(cut_prop().breaks.empty());
    EXPECT_TRUE(world.fragments().empty());
}

TEST_F(PlayersBreak, AsksTheirRule) {
    const auto keeps_away = [](const Attempt& attempt) { return attempt.bounds.min.x > 5; };
    EXPECT_TRUE(cut_prop({.can_dig = keeps_away}).breaks.empty());
    EXPECT_TRUE(world.fragments().empty());
}

TEST(Demolition, ClientsHearOfABreakAndALateJoinerHasTheRuin) {
    Match match(site(), {}, unhurried_solver());
    Player& early = match.join();
    build_cantilever(match.world, 12);
    std::vector<StressEvent> sent;
    std::vector<StressEvent> heard;
    for (int tick = 0; tick < 60; ++tick) {
        match.step();
        std::ranges::copy(match.world.events().stress, std::back_inserter(sent));
        std::ranges::copy(early.world().events().stress, std::back_inserter(heard));
    }
    ASSERT_EQ(sent.size(), 2U);
    ASSERT_EQ(heard.size(), 2U);
    for (std::size_t i = 0; i < 2; ++i) {
        EXPECT_EQ(heard[i].kind, sent[i].kind);
        EXPECT_EQ(heard[i].material, sent[i].material);
        EXPECT_LT(length(heard[i].place - sent[i].place), 0.002);
        EXPECT_NEAR(heard[i].share, sent[i].share, 0.001);
        EXPECT_NEAR(heard[i].seconds, sent[i].seconds, 0.001);
    }
    for (Player* player : {&early, &match.join()}) {
        EXPECT_EQ(match.hash_of(*player), match.world.hash());
        EXPECT_EQ(player->world().fragments().size(), 1U);
        EXPECT_FALSE(player->world().structure().is_solving());
        EXPECT_TRUE(fails(player->world().structure().load_at({}), ErrorCode::not_authority));
    }
}

}  // namespace
}  // namespace karst::test
