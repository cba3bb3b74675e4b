#include <set>

#include "support/match.hpp"
#include "support/test_storage.hpp"

namespace karst::test {
namespace {

const DiggerDef builder{.may_build = true, .supply = SupplyDef{.start = 2}};

void stand(Digger& digger, WorldPos feet) { must(digger.place(body_at(feet), eye_at(feet))); }

void change_rules(Digger& digger, const std::function<void(DiggerDef&)>& change) {
    DiggerDef def = digger.def();
    change(def);
    must(digger.set_def(def));
}

/// With a storage the world is closed and opened between two visits; with none it stays.
class Returning : public testing::TestWithParam<bool> {
protected:
    Returning() { open(); }

    void come_back_later() {
        if (GetParam()) open();
    }
    void open() {
        world.reset();
        world = must(World::create(
            {.volumes = {flat_ground()},
             .interiors = {{.name = "mine", .base = Interior{}, .size = {16, 12, 16}}}},
            {.storage = GetParam() ? &storage : nullptr, .remembered_players = 3}));
    }
    Digger join(std::string_view owner, const DiggerDef& def = builder) {
        return must(world->add_digger(def, owner));
    }

    TestStorage storage;
    std::optional<World> world;
};

INSTANTIATE_TEST_SUITE_P(Players, Returning, testing::Bool(), [](const auto& it) {
    return it.param ? "AfterARestart" : "AfterLeaving";
});

TEST_P(Returning, HaveTheirIdPlaceSupplyAndRules) {
    AuthorId author;
    {
        Digger ann = join("ann");
        author = ann.author();
        EXPECT_FALSE(ann.body());
        stand(ann, {5, 0, 0});
        must(ann.use({.aim = {1, -1, 0}}));
        change_rules(ann, [](DiggerDef& def) { def.may_build = false; });
    }
    come_back_later();
    EXPECT_EQ(world->owner_of(author), "ann");
    const Digger bob = join("bob");
    const Digger ann = join("ann");
    EXPECT_EQ(ann.author(), author);
    EXPECT_EQ(ann.body().value().from, body_at({5, 0, 0}).from);
    EXPECT_EQ(ann.supply(), 3);
    EXPECT_FALSE(ann.def().may_build);
    EXPECT_TRUE(bob.def().may_build && bob.supply() == 2 && !bob.body());
}

TEST_P(Returning, FindASpentSupplyStillSpent) {
    must(join("ann").set_supply(0));
    come_back_later();
    join("ann", {});
    come_back_later();
    EXPECT_EQ(join("ann").supply(), 0);
}

TEST_P(Returning, KeepTheirSupplyThoughItsStartWasChanged) {
    {
        Digger ann = join("ann");
        change_rules(ann, [](DiggerDef& def) { def.supply->start = 9; });
        EXPECT_EQ(ann.supply(), 2);
    }
    come_back_later();
    EXPECT_EQ(join("ann").supply(), 2);
}

TEST_P(Returning, GetNewDefaultsWhereNothingWasChangedForThem) {
    {
        Digger ann = join("ann");
        change_rules(ann, [](DiggerDef& def) {
            def.reach = 9;
            def.interval = 5;
            def.supply->cost = 7;
            def.supply->cap = 4;
            def.build_materials = {"dirt", "gold"};
            def.tool = ToolShape{.form = ToolForm::box, .size = Vec3{1, 2, 3}};
        });
        change_rules(ann, [](DiggerDef& def) { def.interval = 0; });
    }
    come_back_later();
    const Digger ann = join("ann", {.reach = 3,
                                    .tool = ToolShape{.power = 4},
                                    .build_materials = {"a", "b", "c"},
                                    .can_dig = [](const Attempt&) { return false; },
                                    .interval = 1,
                                    .supply = SupplyDef{.gain = 6, .start = 50}});
    const DiggerDef& def = ann.def();
    EXPECT_EQ(def.reach, 9);
    EXPECT_THAT(def.build_materials, testing::ElementsAre("dirt", "gold"));
    EXPECT_EQ(def.tool.value().size, (Vec3{1, 2, 3}));
    EXPECT_THAT(def.supply.value(), testing::FieldsAre(6, 7, 4, 4));
    EXPECT_EQ(def.tool->power, 4);
    EXPECT_EQ(def.interval, 1);
    EXPECT_TRUE(def.can_dig && !def.may_build);
}

TEST_P(Returning, StandOutsideIfTheyLeftInAnInterior) {
    {
        Digger ann = join("ann");
        stand(ann, {5, 0, 0});
        must(ann.use({Tool::enter}));
        stand(ann, ann.body().value().from);
    }
    come_back_later();
    const Digger ann = join("ann");
    EXPECT_FALSE(ann.interior());
    EXPECT_EQ(ann.body().value().from, body_at({5, 0, 0}).from);
}

TEST_P(Returning, NeverGetAnotherPlayersAuthorId) {
    std::set<AuthorId> given;
    for (int visit = 0; visit < 6; ++visit) {
        EXPECT_TRUE(given.insert(join("stranger " + std::to_string(visit)).author()).second);
        EXPECT_TRUE(given.insert(join("").author()).second);
        come_back_later();
    }
}

TEST_P(Returning, OutlastAnyNumberOfStrangersWhoChangedNothing) {
    const AuthorId idle = join("idle").author();
    must(join("ann").set_supply(9));
    std::size_t most_blobs = 0;
    for (int i = 0; i < 20; ++i) {
        Digger stranger = join("stranger " + std::to_string(i));
        stand(stranger, {});
        if (GetParam()) must(world->save());
        if (i == 5) most_blobs = storage.blobs.size();
    }
    EXPECT_EQ(storage.blobs.size(), most_blobs);
    come_back_later();
    EXPECT_EQ(world->owner_of(idle), "");
    EXPECT_EQ(join("ann").supply(), 9);
}

TEST(Players, TwoDiggersOfOneOwnerShareOneSupplyAndTheirRules) {
    World world = make_world(flat_ground());
    std::optional<Digger> first = must(world.add_digger(builder, "ann"));
    stand(*first, {5, 0, 0});
    Digger second = must(world.add_digger(builder, "ann"));
    EXPECT_NE(second.author(), first->author());
    EXPECT_EQ(world.owner_of(second.author()), "ann");
    must(first->use({Tool::build, {2, -1, 0}}));
    must(second.use({Tool::build, {-2, -1, 0}}));
    EXPECT_TRUE(fails(first->use({Tool::build, {0, -1, 2}}), ErrorCode::no_supply));
    change_rules(second, [](DiggerDef& def) { def.may_build = false; });
    EXPECT_FALSE(first->def().may_build);

    stand(second, {20, 0, 0});
    stand(*first, {5, 0, 0});
    const AuthorId author = first->author();
    first.reset();
    const Digger again = must(world.add_digger(builder, "ann"));
    EXPECT_EQ(again.author(), author);
    EXPECT_EQ(again.supply(), 0);
    EXPECT_EQ(again.body().value().from.x, 20);
}

TEST(Players, ASupplyIsSavedWithTheHoleThatEarnedIt) {
    TestStorage storage;
    World world = make_world(flat_ground(), {.storage = &storage, .saves = {.interval = 0.25}});
    Digger ann = must(world.add_digger({.supply = SupplyDef{}}, "ann"));
    int most_holes = 0;
    for (int i = 0; i < 12; ++i) {
        must(world.edit(Dig{{Sphere{{4.0 * i - 24, 0, 0}}}}, {.author = ann.author()}));
        world.update(0.1);
        TestStorage copy(storage.blobs);
        World restarted = make_world(flat_ground(), {.storage = &copy});
        int holes = 0;
        while (!is_solid(restarted, {4.0 * holes - 24, -0.4, 0})) ++holes;
        EXPECT_EQ(must(restarted.add_digger({.supply = SupplyDef{}}, "ann")).supply(), holes);
        most_holes = holes;
    }
    EXPECT_GT(most_holes, 0);
}

TEST(Players, RejoiningAServerRefillsNeitherSupplyNorPace) {
    Match match({.volumes = {flat_ground()}}, {.digger = {.interval = 60, .supply = SupplyDef{}}});
    Player& first = match.join({}, "ann");
    const AuthorId author = first.client.author();
    match.move(first, {5, 0, 0});
    must(match.await(first, first.client.use({.aim = {1, -1, 0}})));
    must(match.server.kick(first.pipe.id, "for a moment"));
    match.step(30);

    Player& again = match.join({}, "ann");
    EXPECT_EQ(again.client.author(), author);
    EXPECT_EQ(again.client.supply(), 1);
    EXPECT_EQ(match.digger(again).body().value().from.x, 5);
    EXPECT_TRUE(
        fails(match.await(again, again.client.use({.aim = {-1, -1, 0}})), ErrorCode::too_soon));
}

}  // namespace
}  // namespace karst::test
