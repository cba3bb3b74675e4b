#include "support/match.hpp"
#include "support/test_storage.hpp"

namespace karst::test {
namespace {

const ProtectedRegion tower_top{"top", {{0, 12, 0}, {4, 4, 4}}};
const Dig cut_foot{{Box{{0, 1, 0}, {5, 1, 5}}}};

VolumeDef crate_at(const std::string& name, WorldPos position) {
    return {.name = name,
            .base = Block{},
            .position = position,
            .size = {2, 1, 1},
            .collapse = {.faces = {}},
            .object = Object{.cells = 16}};
}

/// A tower of 14 m, and a player beside it.
class Protection : public testing::Test {
protected:
    Protection() {
        must(world.edit(Build{{Box{{0, 7, 0}, {2, 14, 2}}}, "stone"}));
        must(digger.place(body_at({4, 0, 0}), eye_at({4, 0, 0})));
    }

    Result<EditResult> edit(const Edit& what) {
        return world.edit(what, {.author = digger.author()});
    }
    void guard(const Rule& can_dig, const Rule& can_build = {}) {
        DiggerDef def = digger.def();
        def.can_dig = can_dig;
        def.can_build = can_build;
        must(digger.set_def(def));
    }

    World world = make_world(flat_ground());
    Digger digger = must(world.add_digger(
        {.may_build = true, .may_paint = true, .may_sculpt = true, .may_undo = true, .burst = 99}));
};

bool stays_low(const Attempt& attempt) { return attempt.bounds.max.y < 10; }

TEST_F(Protection, MoreFragmentsEndNoneThatIsProtected) {
    must(world.add_volume({.name = "beam",
                           .base = Block{},
                           .position = {20, 5, 0},
                           .size = {1, 10, 1},
                           .collapse = {.fragments = {.max_count = 2}},
                           .object = Object{.cells = 40}}));
    const auto cut = [](double height) { return Dig{{Box{{20, height, 0}, {3, 0.5, 3}}}}; };
    must(world.edit(cut(9)));
    const VolumeId relic = world.fragments().at(0).id;
    must(world.protect({"relic", {{20, 10, 0}, {2, 1, 2}}}));
    for (const double height : {6, 4, 2}) must(edit(cut(height)));
    world.update(0);
    ASSERT_EQ(world.fragments().size(), 2U);
    EXPECT_EQ(world.fragments().at(0).id, relic);
}

TEST_F(Protection, TheGamesRuleSeesWhatWouldFall) {
    guard(stays_low);
    const std::uint64_t before = world.hash();
    EXPECT_TRUE(fails(edit(cut_foot), ErrorCode::not_allowed, "digging"));
    EXPECT_TRUE(
        fails(world.preview(cut_foot, {.author = digger.author()}), ErrorCode::not_allowed));
    EXPECT_TRUE(fails(edit(Explosion{{0, 1, 0}}), ErrorCode::not_allowed));
    EXPECT_EQ(world.hash(), before);
    EXPECT_TRUE(must(edit(Dig{{Sphere{{1, 1, 0}, 0.6}}})).changed);
}

TEST_F(Protection, TheGamesRulesSeeAPlayersUndoAndRedo) {
    must(edit(cut_foot));
    guard({}, stays_low);
    EXPECT_TRUE(fails(digger.use({Tool::undo}), ErrorCode::not_allowed, "building"));
    guard(stays_low);
    must(digger.use({Tool::undo}));
    EXPECT_TRUE(fails(digger.use({Tool::redo}), ErrorCode::not_allowed, "digging"));
    EXPECT_TRUE(is_solid(world, {0, 12, 0}));
    EXPECT_TRUE(world.redo(digger.author()));
}

TEST_F(Protection, NoEditOfAPlayersChangesARegion) {
    must(world.protect(tower_top));
    const std::uint64_t before = world.hash();
    const Sphere inside{{1, 12, 0}, 1};
    for (const Edit& what :
         std::vector<Edit>{Dig{{inside}}, Build{{inside}, "gold"}, Paint{{inside}, "gold"},
                           Sculpt{.centre = {0, 14, 0}}, Explosion{{0, 1, 0}}, cut_foot})
        EXPECT_TRUE(fails(edit(what), ErrorCode::not_allowed, "region \"top\" is protected"));
    EXPECT_EQ(world.hash(), before);
    EXPECT_TRUE(must(edit(Dig{{Sphere{{1, 4, 0}, 0.6}}})).changed);
    EXPECT_TRUE(must(world.edit(Dig{{inside}})).changed);
    must(world.unprotect("top"));
    EXPECT_FALSE(must(edit(cut_foot)).fell.empty());
}

TEST_F(Protection, ARegionHoldsAgainstAPlayersUndoAndRedo) {
    must(edit(cut_foot));
    must(world.protect(tower_top));
    EXPECT_TRUE(fails(digger.use({Tool::undo}), ErrorCode::not_allowed, "protected"));
    must(world.undo(digger.author()));
    EXPECT_TRUE(fails(digger.use({Tool::redo}), ErrorCode::not_allowed, "protected"));
}

TEST_F(Protection, ATurnedRegionHoldsItsOwnGroundAndNoOther) {
    must(world.protect({"road", {{}, {60, 4, 2}, Rotation::about({0, 1, 0}, 45)}}));
    EXPECT_FALSE(edit(Dig{{Sphere{{12, 0, -12}}}}));
    EXPECT_TRUE(edit(Dig{{Sphere{{12, 0, 12}}}}));
}

TEST_F(Protection, AnObjectInARegionIsNeitherLoosenedNorThrown) {
    const VolumeId guarded = must(world.add_volume(crate_at("guarded", {20, 3, 0})));
    const VolumeId free = must(world.add_volume(crate_at("free", {20, 3, 6})));
    must(world.protect({"corner", {{19, 3, 0}, {0.5, 2, 2}}}));
    EXPECT_TRUE(fails(edit(Dig{{Sphere{{21, 3, 0}, 0.2}}}), ErrorCode::not_allowed, "protected"));

    const auto is_thrown = [&](VolumeId crate) {
        const WorldPos place = world.volume(crate)->transform().position;
        // A part that breaks off has the velocity of the body.
        must(world.edit(Dig{{Box{place + Vec3{.x = 0.5}, {0.25, 2, 2}}}}, {crate}));
        return length(world.fragments().back().velocity) > 0;
    };
    for (const double z : {0, 6}) dig(world, {21, 3.5, z}, 0.2);
    must(edit(Explosion{.centre = {20, 3, 3}, .radius = 1, .damage_radius = 8}));
    EXPECT_FALSE(is_thrown(guarded));
    EXPECT_TRUE(is_thrown(free));
}

TEST_F(Protection, ActionsKeepToTheRulesAndPayForThemselves) {
    const PlayerAction boulder{Tool::build, Sphere{{6, 1, 0}, 0.8}, "stone"};
    const auto with = [&](const DiggerDef& def) {
        must(digger.set_def(def));
        return digger.check(boulder);
    };
    EXPECT_TRUE(fails(with({}), ErrorCode::not_allowed, "may not build"));
    EXPECT_TRUE(fails(with({.reach = 1, .may_build = true}), ErrorCode::out_of_reach));
    EXPECT_TRUE(
        fails(with({.may_build = true, .build_materials = {"dirt"}}), ErrorCode::not_allowed));
    EXPECT_TRUE(fails(with({.may_build = true, .can_build = [](const Attempt&) { return false; }}),
                      ErrorCode::not_allowed, "game's rule"));
    EXPECT_TRUE(fails(with({.may_build = true, .supply = SupplyDef{}}), ErrorCode::no_supply));
    EXPECT_TRUE(fails(digger.check({Tool::undo}), ErrorCode::invalid_argument));

    must(digger.set_supply(2));
    must(with({.may_build = true, .interval = 60, .supply = SupplyDef{}}));
    must(world.protect({"spot", {{6, 0, 0}}}));
    EXPECT_TRUE(fails(digger.charge(boulder), ErrorCode::not_allowed, "protected"));
    must(world.unprotect("spot"));
    must(digger.charge(boulder));
    EXPECT_EQ(digger.supply(), 1);
    EXPECT_TRUE(fails(digger.charge({}), ErrorCode::too_soon));
    EXPECT_TRUE(fails(digger.use({.aim = {0, -1, 0}}), ErrorCode::too_soon));
    EXPECT_TRUE(digger.check({.is_paced = false}));
}

TEST(ProtectedRegions, AreChecked) {
    EXPECT_TRUE(fails(World::create({.protected_regions = {tower_top, tower_top}}),
                      ErrorCode::invalid_argument, "two protected regions"));
    World world = make_world(flat_ground());
    EXPECT_TRUE(
        fails(world.protect({"flat", {{}, {1, 0, 1}}}), ErrorCode::invalid_argument, "size"));
    EXPECT_TRUE(fails(world.protect({}), ErrorCode::invalid_argument, "name"));
    EXPECT_TRUE(fails(world.unprotect("top"), ErrorCode::not_found, "\"top\""));
}

TEST(ProtectedRegions, ChangesInPlayAreSavedOverTheLayouts) {
    Layout layout{.volumes = {flat_ground()}, .protected_regions = {{"gone"}, {"kept"}}};
    TestStorage storage;
    {
        World world = must(World::create(layout, {.storage = &storage}));
        must(world.unprotect("gone"));
        must(world.protect(tower_top));
    }
    layout.protected_regions[1].box.size.x = 7;
    const auto regions =
        must(must(World::create(layout, {.storage = &storage})).protected_regions());
    ASSERT_EQ(regions.size(), 2U);
    EXPECT_EQ(regions[0].box.size.x, 7);
    EXPECT_EQ(regions[1].name, "top");
    EXPECT_EQ(regions[1].box.centre, tower_top.box.centre);
}

TEST(ProtectedRegions, AClientsPredictionEndsWithTheServersRefusal) {
    Match match({.volumes = {flat_ground()}, .protected_regions = {{"yard", {{}, {9, 9, 9}}}}});
    Player& player = match.join();
    must(player.client.place(body_at({}), eye_at({})));
    EXPECT_TRUE(fails(match.await(player, player.client.use({.aim = {1, -1, 0}})),
                      ErrorCode::not_allowed, "region \"yard\" is protected"));
    EXPECT_TRUE(is_solid(player.world(), {1.6, -0.3, 0}));
    EXPECT_TRUE(fails(player.world().protected_regions(), ErrorCode::not_authority));
}

TEST(Actions, ShareOnePaceWithAClientsTool) {
    Match match({.volumes = {flat_ground()}}, {.digger = {.interval = 60}});
    Player& player = match.join();
    must(match.digger(player).charge({}));
    EXPECT_TRUE(
        fails(match.await(player, player.client.use({.aim = {1, -1, 0}})), ErrorCode::too_soon));
}

}  // namespace
}  // namespace karst::test
