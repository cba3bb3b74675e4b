#include "apps/console_fixture.hpp"

namespace karst::test {
namespace {

using PlayerCommands = ConsoleFixture;

TEST_F(PlayerCommands, AScenesPlayerHasEveryToolButUndo) {
    EXPECT_TRUE(order("use dig 1 -0.5 0").at("dug").contains("stone"));
    EXPECT_TRUE(order("use build -1 -0.5 0 gold").at("built").contains("gold"));
    EXPECT_TRUE(order("use paint 0 -0.5 1 'red clay'").at("built").contains("red clay"));
    order("use sculpt 0 -0.4 -1 brush=lower");
    EXPECT_LT(height("0", "-4"), -0.1);
    EXPECT_EQ(refusal("use undo"), "not_allowed");
    EXPECT_EQ(refusal("use dig"), "invalid_argument");
}

TEST_F(PlayerCommands, AToolAtAPointNeedsTheRuleAndNoDirection) {
    EXPECT_EQ(refusal("use dig at=2,0,0"), "not_allowed");
    order("equip may_pick_point=true");
    EXPECT_TRUE(order("target dig at=2,0,0").at("allowed"));
    EXPECT_TRUE(order("use build gold at=3,0,0").at("built").contains("gold"));
    order("use dig at=-2,0,0");
    EXPECT_FALSE(solid("-2 -0.3 0"));
    EXPECT_EQ(refusal("use build gold"), "invalid_argument");
    EXPECT_EQ(refusal("use build 1 at=3,0,0"), "invalid_argument");
    EXPECT_TRUE(ask("use dig at=1,2").at("error").get<std::string>().starts_with("at "));
}

TEST_F(PlayerCommands, DiggingAndWalkingInTurnTakesThePlayerThroughACliff) {
    open(
        "[[volume]]\nname = 'cliff'\nkind = 'block'\nposition = [14, 0, 0]\nsize = [16, 20, 16]\n"
        "rotation = [0, 25, 0]\nfill = 'stone'\n");
    Json position;
    for (int i = 0; i < 24; ++i) {
        ask("use dig 1 0 0");
        position = order("walk 1.25 0").at("position");
    }
    EXPECT_GT(position.at(0), 24);
    EXPECT_NEAR(position.at(1), 0, 0.1);
    EXPECT_NEAR(position.at(2), 0, 0.5);
}

TEST_F(PlayerCommands, ThePlayerUndoesOnlyItsOwnSteps) {
    open("[player]\nmay_undo = true\n");
    order("use dig 1 -0.5 0");
    order("dig -20 0 0 2");
    order("use undo");
    EXPECT_TRUE(solid("3.2 -0.3 0"));
    EXPECT_FALSE(solid("-20 -1 0"));
    order("use redo");
    order("undo player=0");
    EXPECT_FALSE(solid("3.2 -0.3 0"));
    EXPECT_TRUE(solid("-20 -1 0"));
}

TEST_F(PlayerCommands, TheBodyBlocksUndoOnlyOnceThePlayerHasActed) {
    order("target dig 0 -1 0");
    order("dig 0 0 0 3");
    order("tick 1");
    order("undo");
    order("walk 1 0");
    order("dig 0 0 0 3");
    order("tick 1");
    EXPECT_EQ(refusal("undo"), "blocked");
}

TEST_F(PlayerCommands, UsesWaitForTheCapUnlessToldNotTo) {
    for (const char* player : {"", "[player]\nmax_rate = 7\nburst = 1\n"}) {
        open(player);
        for (int use = 0; use < 200; ++use) ASSERT_EQ(refusal("use paint 1 -1 0 gold"), "none");
        EXPECT_EQ(refusal("use paint 1 -1 0 stone wait=false"), "too_soon");
    }
}

TEST_F(PlayerCommands, AScenesIntervalIsNotWaitedFor) {
    open("[player]\ninterval = 0.5\n");
    order("use dig 1 -1 0");
    for (int use = 0; use < 50; ++use) ASSERT_EQ(refusal("use dig -1 -1 0"), "too_soon");
    order("tick 0.6");
    EXPECT_EQ(refusal("use dig -1 -1 0"), "none");
}

TEST_F(PlayerCommands, DiggingPaysForBuilding) {
    EXPECT_EQ(order("supply").at("free"), true);
    open("[player]\nsupply = {gain = 2, cost = 3, cap = 10}\n");
    order("use dig 1 -0.5 0");
    EXPECT_EQ(order("supply").at("supply"), 2);
    EXPECT_EQ(refusal("use build -1 -0.5 0"), "no_supply");
    EXPECT_EQ(order("supply 50").at("supply"), 10);
    order("use build -1 -0.5 0");
    EXPECT_EQ(order("events").at("supplies").back(),
              (Json{{"player", 1}, {"supply", 7}, {"change", -3}}));
    order("equip supply=none");
    EXPECT_EQ(order("supply").at("free"), true);
}

TEST_F(PlayerCommands, EquipChangesOnlyWhatItNamesAndAllOrNothing) {
    order("equip reach=2 build_materials='red clay,gold'");
    order("equip may_paint=false");
    EXPECT_EQ(refusal("equip reach=9 burst=0"), "invalid_argument");
    EXPECT_EQ(refusal("equip paint_materials=cheese"), "not_found");
    EXPECT_EQ(refusal("equip reach=9 player=5"), "not_found");
    EXPECT_EQ(refusal("use dig 1 -0.5 0"), "out_of_reach");
    EXPECT_EQ(refusal("use paint 0 -1 0 gold"), "not_allowed");
    EXPECT_EQ(refusal("build 9 0 0 1 stone player=1"), "not_allowed");
    EXPECT_EQ(refusal("build 9 0 0 1 gold player=1"), "none");
}

TEST_F(PlayerCommands, ThePlayersOwnToolGoesBeforeTheVolumes) {
    const auto would_dig = [&] { return order("target dig 0 -1 0").at("dug").at("stone"); };
    order("retool ground shape=box size=4,4,4");
    EXPECT_EQ(would_dig(), 8 * 8 * 4);
    order("equip tool.shape=box tool.size=2,2,2 tool.offset=1");
    EXPECT_EQ(would_dig(), 4 * 4 * 4);
    order("equip tool=none");
    EXPECT_EQ(would_dig(), 8 * 8 * 4);
}

TEST_F(PlayerCommands, TargetForetellsAUse) {
    EXPECT_EQ(order("target dig 0 1 0").at("hit"), false);
    const Json target = order("target dig 1 -1 0");
    EXPECT_NEAR(target.at("point").at(0), 1.62, 0.01);
    EXPECT_EQ(target.at("material"), "stone");
    EXPECT_EQ(order("use dig 1 -1 0").at("dug"), target.at("dug"));
    order("equip may_build=false");
    const Json refused = order("target build -1 -1 0");
    EXPECT_EQ(refused.at("allowed"), false);
    EXPECT_EQ(refused.at("code"), "not_allowed");
}

}  // namespace
}  // namespace karst::test
