#include "apps/console_fixture.hpp"
#include "support/paths.hpp"

namespace karst::test {

namespace {

class SmokeCommands : public ConsoleFixture {
protected:
    bool clear(const std::string& ends) { return order("sight " + ends).at("clear"); }
    double thickness(const std::string& ends) { return order("sight " + ends).at("thickness"); }
    Json clouds() { return order("clouds").at("clouds"); }
    std::string phase() { return clouds().at(0).at("phase"); }
    double creature_x() { return order("creatures").at("creatures").at(0).at("position").at(0); }
};

TEST_F(SmokeCommands, TheUsualCloudIsFiveMetresInRadiusAndLastsUnderThirtySeconds) {
    order("smoke 0 7 0");
    order("tick 5");
    EXPECT_EQ(phase(), "sustained");
    EXPECT_NEAR(thickness("-20 7 0 20 7 0"), 10, 1.6);
    EXPECT_EQ(order("sight -20 7 0 20 7 0").at("blocked"), true);
    EXPECT_TRUE(clear("-20 7 6.5 20 7 6.5"));
    EXPECT_FALSE(clear("20 1 20 20 -1 20"));
    order("tick 25");
    EXPECT_TRUE(clear("-20 7 0 20 7 0"));
    EXPECT_TRUE(clouds().empty());
    EXPECT_EQ(order("events").at("smoke").back().at("phase"), "finished");
}

TEST_F(SmokeCommands, AWallHoldsSmokeUntilItIsDugThrough) {
    for (const std::string source : {"-3.5 -6 0", "-0.5 -6 0"}) {
        open("");
        for (const std::string x : {"-3.5", "3.5"})
            order("dig " + x + " -6 0 3 shape=box scale=1,0.5,1 power=255");
        order("smoke " + source);
        order("tick 10");
        EXPECT_FALSE(clear("-6 -6 2 -5 -6 2"));
        EXPECT_TRUE(clear("0.6 -6 0 6 -6 0"));
        EXPECT_EQ(thickness("0 -6 -3 0 -6 3"), 0);
        order("dig 0 -6 0 1 power=255");
        order("smoke " + source);
        order("tick 10");
        EXPECT_FALSE(clear("2 -6 0 6 -6 0"));
    }
}

TEST_F(SmokeCommands, AScenesCloudIsStartedPiercedAndStopped) {
    open(
        "[smoke]\nmax_voxels = 500\n[[cloud]]\nposition = [0, 7, 0]\nidle = true\nsustain = "
        "'forever'");
    EXPECT_EQ(phase(), "idle");
    const std::string id = clouds().at(0).at("id").dump();
    order("cloud " + id + " start age=1000");
    EXPECT_EQ(clouds().at(0).at("voxels"), 500);
    EXPECT_FALSE(order("smoke-boxes " + id).at("boxes").empty());
    order("smoke-hole -9 7 0 1.5 to=9,7,0");
    EXPECT_TRUE(clear("-9 7 0 9 7 0"));
    EXPECT_FALSE(clear("-9 7 0 9 7 0 holes=false"));
    order("cloud " + id + " stop");
    order("tick 0.5");
    EXPECT_EQ(phase(), "dissipating");
    order("cloud " + id + " remove");
    EXPECT_EQ(refusal("cloud " + id + " start"), "not_found");
    EXPECT_EQ(refusal("smoke 0 0 0 noise=2"), "invalid_argument");
    EXPECT_EQ(refusal("smoke 0 0 0 sustain=always"), "invalid_argument");
}

TEST_F(SmokeCommands, TheScenesGroundStopsSmoke) {
    open("position = [500, 0, 0]\n[ground]\nmesh = '" + test::source_path("scenes/meadow.obj") +
         "'");
    order("smoke 0 6 0 radii=1,6,1");
    order("tick 5");
    EXPECT_GT(thickness("0 6 0 0 9 0"), 2);
    EXPECT_EQ(thickness("0 -4 0 0 -9 0"), 0);
}

TEST_F(SmokeCommands, AGrenadeBouncesAndThenDigsAsItsThrower) {
    order("throw grenade 1 -0.3 0");
    order("tick 1.5");
    const Json place = order("projectiles").at("projectiles").at(0).at("position");
    EXPECT_GT(place.at(0), 3);
    EXPECT_GT(place.at(1), 0);
    order("tick 1");
    EXPECT_TRUE(order("projectiles").at("projectiles").empty());
    EXPECT_EQ(order("events").at("edited").at(0).at("player"), 1);
}

TEST_F(SmokeCommands, AShotPiercesASmokeGrenadesCloudForAWhile) {
    order("throw smoke_grenade 0 -1 0");
    order("tick 7");
    const std::string ahead = "0 1.62 0 20 1.62 0";
    const double whole = thickness(ahead);
    EXPECT_GT(whole, 3);
    order("throw shot 1 0 0");
    EXPECT_LT(thickness(ahead), whole / 4);
    order("tick 3");
    EXPECT_EQ(thickness(ahead), whole);
}

TEST_F(SmokeCommands, BouldersFallAndOnlySoManyStay) {
    order("throw boulder 1 1 0");
    order("tick 2");
    EXPECT_NEAR(order("ray 2.83 15 0 0 -1 0").at("point").at(1), 1.5, 0.3);
    EXPECT_EQ(ask("undo").at("code"), "not_found");
    for (std::size_t i = 0; i < game::Throwables::max_boulders + 2; ++i) {
        order("throw boulder " + std::to_string(std::sin(i)) + " 1 " + std::to_string(std::cos(i)));
        order("tick 0.7");
    }
    EXPECT_EQ(order("volumes").at("volumes").size(), 1 + game::Throwables::max_boulders);
}

TEST_F(SmokeCommands, TheSceneListsTheActs) {
    open("[player]\nacts = ['shot']");
    order("throw shot 1 0 0");
    EXPECT_EQ(refusal("throw grenade 1 0 0"), "not_allowed");
    EXPECT_EQ(refusal("throw shot 0 0 0"), "invalid_argument");
}

TEST_F(SmokeCommands, ACreatureGoesToWhereSmokeHidThePlayer) {
    order("creature -14 1 0");
    order("tick 0.2");
    const std::string id = order("smoke 4 1 0 expansion=0 fade=0 max_voxels=6000").at("id").dump();
    order("walk 8 0");
    order("tick 6");
    EXPECT_NEAR(creature_x(), -1.5, 1);
    order("cloud " + id + " remove");
    order("tick 4");
    EXPECT_GT(creature_x(), 6);
}

}  // namespace

}  // namespace karst::test
