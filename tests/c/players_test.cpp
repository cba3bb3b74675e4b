#include "c/c_calls.hpp"

namespace karst::test {
namespace {

Owned<karst_digger> placed_digger(karst_world* world, const char* owner,
                                  karst_digger_def def = {}) {
    def.size = sizeof def;
    Owned digger(answer_of(karst_digger_create, world, &def, owner), karst_digger_destroy);
    ok(karst_digger_place(digger, body_at_origin, {0, 1.6, 0}));
    return digger;
}

constexpr karst_tool_request dig_ahead{sizeof dig_ahead, KARST_DIG, {2, -1, 0}};

TEST(CPlayers, ATargetHasTheEditThatAUseWouldMake) {
    const auto world = world_with();
    const auto twin = world_with();
    const std::vector<karst_setting> spade = {{"shape", "box"}, {"size", "1,2,3"}};
    ok(karst_volume_set_tool(world, 1, spade.data(), 2));
    const auto digger = placed_digger(world, "ann");
    std::int64_t previewed = 0;
    each(
        [&](const karst_target* target) {
            EXPECT_EQ(target->edit->shapes[0].kind, KARST_SHAPE_BOX);
            EXPECT_NEAR(target->point.x, 3.2, 0.05);
            previewed = target->result->dug;
            ok(karst_world_edit(twin, target->edit, nullptr));
        },
        karst_digger_target, digger, &dig_ahead);
    EXPECT_EQ(answer_of(karst_digger_use, digger, &dig_ahead).dug, previewed);
    EXPECT_EQ(world_hash(world), world_hash(twin));

    ok(karst_world_update(world, 1));
    const std::uint32_t author = events_of(world, KARST_EVENT_EDITED).at(0).author;
    EXPECT_EQ(author, answer_of(karst_digger_player, digger).author);
    EXPECT_EQ(text_from(karst_world_owner_of, world, author), "ann");
    const karst_edit undo{.size = sizeof undo, .kind = KARST_UNDO, .skips_players = 1};
    EXPECT_EQ(karst_world_edit(world, &undo, nullptr), KARST_NOT_FOUND);
}

TEST(CPlayers, AnActionIsCheckedAndChargedUnderTheRules) {
    const karst_protected_region yard{"yard", {{-4, 0, 0}}, {2, 2, 2}};
    const auto world = world_with({}, {.protected_regions = &yard, .protected_region_count = 1});
    EXPECT_EQ(
        all_of<karst_protected_region>(karst_world_protected_regions, world).at(0).place.position.x,
        -4);
    const auto digger = placed_digger(world, "ann");
    karst_sphere place{{4, 0, 0}, 1};
    const karst_player_action drop{
        .size = sizeof drop, .tool = KARST_BUILD, .place = &place, .is_unpaced = 1};
    EXPECT_EQ(karst_digger_check(digger, &drop), KARST_NOT_ALLOWED);
    const karst_digger_def builder{.size = sizeof builder, .may_build = 1, .digs_to_build = 1};
    ok(karst_digger_set_def(digger, &builder));
    EXPECT_EQ(karst_digger_check(digger, &drop), KARST_NO_SUPPLY);
    ok(karst_digger_set_supply(digger, 3));
    ok(karst_digger_charge(digger, &drop));
    EXPECT_EQ(answer_of(karst_digger_state, digger, nullptr), 2);
    place.centre.x = -4;
    EXPECT_EQ(karst_digger_charge(digger, &drop), KARST_NOT_ALLOWED);

    edit_ball(world, {8, -1, 0}, 2);
    const karst_capsule miner{{8, -1.5, 0}, {8, -1, 0}, 0.4};
    ok(karst_world_set_characters(world, &miner, 1));
    const karst_edit undo{.size = sizeof undo, .kind = KARST_UNDO};
    EXPECT_EQ(karst_world_edit(world, &undo, nullptr), KARST_BLOCKED);
}

TEST(CPlayers, EnterTheirOwnInteriorAndThoseTheyMayVisit) {
    const karst_volume_def mine{.size = sizeof mine, .name = "mine", .edges = {16, 12, 16}};
    const auto world = world_with({}, {.interiors = &mine, .interior_count = 1});
    const auto ann = placed_digger(world, "ann");
    const karst_digger_def guest{
        .can_visit = [](void*, const char* who, const char*, const char*) -> karst_flag {
            return who == std::string("bob");
        }};
    const auto bob = placed_digger(world, "bob", guest);
    const karst_tool_request enter{
        .size = sizeof enter, .tool = KARST_ENTER, .interior = "mine", .owner = "ann"};
    ok(karst_digger_use(ann, &enter, nullptr));
    ok(karst_digger_use(bob, &enter, nullptr));
    EXPECT_EQ(karst_digger_use(placed_digger(world, "eve", guest), &enter, nullptr),
              KARST_NOT_ALLOWED);
    EXPECT_EQ(answer_of(karst_digger_player, bob).interior,
              answer_of(karst_volume_find, world, "mine:ann"));
    ok(karst_world_update(world, 0));
    EXPECT_EQ(events_of(world, KARST_EVENT_TELEPORT).at(1).body.from.y,
              answer_of(karst_digger_player, bob).body.from.y);
}

}  // namespace
}  // namespace karst::test
