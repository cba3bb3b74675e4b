#include <gmock/gmock.h>

#include "support/match.hpp"
#include "support/test_storage.hpp"

namespace karst::test {
namespace {

Layout with_mines(const Interior& interior = {}) {
    return {.volumes = {flat_ground()},
            .interiors = {{.name = "mine",
                           .base = interior,
                           .size = {16, 12, 16},
                           .fill = "stone",
                           .veins = {{"gold", 2, 0.1}}}}};
}

Digger miner(World& world, std::string_view owner,
             const DiggerDef& def = {.may_build = true, .burst = 99}) {
    Digger digger = must(world.add_digger(def, owner));
    must(digger.place({{3, 0.4, 0}, {3, 1.4, 0}, 0.4}, {3, 1.6, 0}));
    return digger;
}

const ToolRequest go_in{.tool = Tool::enter};
const ToolRequest come_out{.tool = Tool::leave};
const ToolRequest visit_ann{.tool = Tool::enter, .owner = "ann"};
const ToolRequest dig_ahead{.aim = {1, 0, 0}};

TEST(Interiors, TheCavityAndTheWayInAreAtItsCentreWhichStaysWithinTheWall) {
    Interior interior{.cavity = {4, 4, 4}, .cavity_centre = {5, 3, -2}};
    World world = must(World::create(with_mines(interior)));
    Digger ann = miner(world, "ann");
    must(ann.use(go_in));
    const WorldPos middle = world.volume("mine:ann")->transform().position;
    EXPECT_TRUE(is_solid(world, middle));
    EXPECT_FALSE(is_solid(world, middle + interior.cavity_centre));
    EXPECT_LT(length(ann.body()->from - (middle + Vec3{5, 1.4, -2})), 0.2);
    EXPECT_EQ(world.volume("mine:ann")->stats().chunks, 0);

    interior.cavity_centre.x = 5.1;
    EXPECT_TRUE(fails(World::create(with_mines(interior)), ErrorCode::invalid_argument,
                      "X of cavity_centre"));
    interior = {.shape = BlockShape::ellipsoid, .cavity = {2, 2, 2}, .cavity_centre = {6, 4, 6}};
    EXPECT_TRUE(
        fails(World::create(with_mines(interior)), ErrorCode::invalid_argument, "round wall"));
}

TEST(Interiors, GoingInAndComingOutAreTeleportsWithEvents) {
    World world = must(World::create(with_mines()));
    Digger ann = miner(world, "ann");
    const Capsule outside = ann.body().value();
    must(ann.use(go_in));
    const Volume mine = world.volume("mine:ann").value();
    EXPECT_EQ(ann.interior(), mine.id());
    EXPECT_FALSE(must(world.overlap(ann.body().value())));
    EXPECT_LT(must(world.ray({ann.body()->from, {0, -1, 0}})).value().distance, 0.6);
    EXPECT_GT(total_voxels(must(world.count(mine.bounds())), "gold"), 0);
    EXPECT_TRUE(fails(ann.use(go_in), ErrorCode::not_allowed, "leave"));

    must(ann.set_def({.may_enter = false}));
    must(ann.use(come_out));
    EXPECT_EQ(ann.body()->from, outside.from);
    EXPECT_TRUE(fails(ann.use(go_in), ErrorCode::not_allowed, "may not enter"));
    world.update(0);
    const std::vector<Teleport>& teleports = world.events().teleports;
    ASSERT_EQ(teleports.size(), 2U);
    EXPECT_TRUE(teleports[0].enters && !teleports[1].enters);
    EXPECT_EQ(teleports[1].body.from, outside.from);
}

TEST(Interiors, EachOwnerHasOneAtAPlaceOfItsOwn) {
    World world = must(World::create(with_mines()));
    std::vector<Digger> diggers;
    for (const char* owner : {"ann", "a:b", "o'clock/洞"})
        must(diggers.emplace_back(miner(world, owner)).use(go_in));
    EXPECT_EQ(world.volumes().size(), 4U);
    EXPECT_GT(length(diggers[0].body()->from - diggers[1].body()->from), 1000);
    EXPECT_GT(length(diggers[2].body()->from - diggers[1].body()->from), 1000);
    EXPECT_TRUE(fails(miner(world, "").use(go_in), ErrorCode::invalid_argument, "owner"));
    EXPECT_TRUE(fails(miner(world, "bob").use({.tool = Tool::enter, .interior = "loft"}),
                      ErrorCode::not_found, "mine"));
}

TEST(Interiors, ARuleSaysWhoVisitsAndNoEditOfAGuestsChangesIt) {
    World world = must(World::create(with_mines()));
    Digger ann = miner(world, "ann");
    must(ann.use(go_in));
    EXPECT_TRUE(fails(miner(world, "eve").use(visit_ann), ErrorCode::not_allowed, "may not visit"));
    Digger bob = miner(world, "bob",
                       {.may_build = true,
                        .may_paint = true,
                        .may_sculpt = true,
                        .burst = 99,
                        .can_visit = [](const Visit& visit) {
                            return visit.guest == "bob" && visit.owner == "ann";
                        }});
    must(bob.use(visit_ann));
    const std::uint64_t before = world.hash();
    for (const Tool tool : {Tool::dig, Tool::build, Tool::paint, Tool::sculpt}) {
        EXPECT_TRUE(fails(bob.use({tool, {1, 0, 0}}), ErrorCode::not_allowed, "owner"));
    }
    EXPECT_TRUE(fails(world.edit(Explosion{bob.body()->from, 5}, {.author = bob.author()}),
                      ErrorCode::not_allowed, "owner"));
    EXPECT_EQ(world.hash(), before);
    EXPECT_TRUE(must(ann.use(dig_ahead)).changed);
}

TEST(Interiors, ItsWallsStayAndHoldUpTheRest) {
    World world = must(World::create(with_mines()));
    Digger ann = miner(world, "ann");
    must(ann.use(go_in));
    const WorldPos middle = world.volume(ann.interior())->def().position;
    EXPECT_TRUE(must(world.edit(Dig{{Box{middle, {30, 2, 30}}}})).fell.empty());
    EXPECT_TRUE(is_solid(world, middle + Vec3{7.5, 0, 0}));
    EXPECT_FALSE(is_solid(world, middle + Vec3{6.5, 0, 0}));
    EXPECT_FALSE(must(world.edit(Build{{Sphere{middle, 0.8}}, "stone"})).built.empty());
}

TEST(Interiors, OneThatIsBuiltFullStillLetsItsOwnerIn) {
    World world = must(World::create(with_mines()));
    Digger ann = miner(world, "ann");
    must(ann.use(go_in));
    const WorldPos middle = ann.body()->from;
    must(ann.use(come_out));
    build(world, middle, 9);
    must(ann.use(go_in));
    EXPECT_FALSE(must(world.overlap(ann.body().value())));
}

TEST(Interiors, ItStaysWhileAGuestIsInAndFollowsItsOwnerToAnotherWorld) {
    TestStorage storage;
    Layout east_layout = with_mines();
    east_layout.volumes[0].name = "east";
    World west = must(World::create(
        with_mines({.open_to_guests = true}),
        {.storage = &storage, .saves = {.interval = SaveOptions::never, .shard = "west"}}));
    World east =
        must(World::create(east_layout, {.storage = &storage, .saves = {.shard = "east"}}));
    Digger bob = miner(west, "bob");
    std::int64_t rock = 0;
    {
        Digger ann = miner(west, "ann");
        must(ann.use(go_in));
        must(ann.use(dig_ahead));
        rock = total_voxels(must(west.count(west.volume("mine:ann")->bounds())));
        must(bob.use(visit_ann));
        must(ann.use(come_out));
        EXPECT_EQ(next_events(west, SaveEvent::Kind::saved).size() +
                      next_events(west, SaveEvent::Kind::saved).size(),
                  1U);
    }
    west.update(0);
    Digger ann = miner(east, "ann");
    EXPECT_TRUE(fails(ann.use(go_in), ErrorCode::in_use));

    must(bob.use(come_out));
    for (int i = 0; i < 3; ++i) west.update(0);
    EXPECT_FALSE(west.volume("mine:ann"));
    must(ann.use(go_in));
    EXPECT_EQ(total_voxels(must(east.count(east.volume("mine:ann")->bounds()))), rock);
}

TEST(Interiors, ARestartLoadsOneOnlyWhenItIsEntered) {
    TestStorage storage;
    std::uint64_t hash = 0;
    for (int run = 0; run < 2; ++run) {
        World world = must(World::create(with_mines(), {.storage = &storage}));
        EXPECT_EQ(world.volumes().size(), 1U);
        Digger ann = miner(world, "ann");
        must(ann.use(go_in));
        if (run == 0) {
            must(ann.use(dig_ahead));
            hash = world.hash();
        }
        EXPECT_EQ(world.hash(), hash);
    }
}

TEST(Interiors, OneThatIsTakenAwaySendsItsPlayersOut) {
    World world = must(World::create(with_mines()));
    Digger ann = miner(world, "ann");
    must(ann.use(go_in));
    must(world.remove_volume(ann.interior()));
    EXPECT_FALSE(ann.interior());
    EXPECT_EQ(ann.body()->from, (WorldPos{3, 0.4, 0}));
}

TEST(Interiors, AClientEntersItsOwnAndDigsThere) {
    Match match(with_mines());
    Player& player = match.join();
    must(match.await(player, player.client.use(go_in)));
    EXPECT_TRUE(player.world().volume("mine:a player"));
    EXPECT_TRUE(must(match.await(player, player.client.use(dig_ahead))).changed);
    must(match.await(player, player.client.use(come_out)));
    EXPECT_EQ(match.hash_of(player), match.world.hash());
}

}  // namespace
}  // namespace karst::test
