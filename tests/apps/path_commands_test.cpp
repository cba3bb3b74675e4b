#include "apps/console_fixture.hpp"

namespace karst::test {
namespace {

class PathCommands : public ConsoleFixture {
protected:
    bool found(const std::string& points) { return order("path " + points).at("found"); }
    double creature(int axis) {
        return order("creatures").at("creatures").at(0).at("position").at(axis);
    }

    /// Across all of the ground, at X = 0.
    void build_wall() { order("build 0 2 0 1 stone shape=box scale=3,5,40"); }
    void dig_tunnel(double z) {
        for (int x = -4; x <= 4; ++x)
            order("dig " + std::to_string(x) + " 1.2 " + std::to_string(z) + " 1.5");
    }
};

TEST_F(PathCommands, APathSeesTheEditsJustBeforeIt) {
    const Json points = order("path -8 1.9 0 8 -1.9 0").at("points");
    ASSERT_EQ(points.size(), 2U);
    EXPECT_NEAR(points.at(1).at(0), 8, 0.01);
    EXPECT_NEAR(points.at(1).at(1), 0, 0.15);
    build_wall();
    EXPECT_FALSE(found("-8 0 0 8 0 0"));
    dig_tunnel(0);
    EXPECT_TRUE(found("-8 0 0 8 0 0"));
    build_wall();
    EXPECT_FALSE(found("-8 0 0 8 0 0"));
}

TEST_F(PathCommands, TheAreaWidensForADetour) {
    build_wall();
    dig_tunnel(28);
    EXPECT_FALSE(found("-8 0 -28 8 0 -28 detour=10"));
    EXPECT_TRUE(found("-8 0 -28 8 0 -28"));
}

TEST_F(PathCommands, APointWithNoFloorIsNotReached) {
    EXPECT_FALSE(found("0 0 0 5 -8 0"));
    EXPECT_TRUE(order("path 0 10 0 5 0 0").at("points").empty());
    EXPECT_EQ(refusal("path 0 0 0 5000 0 5000"), "too_large");
    EXPECT_EQ(refusal("path 0 0 0 1e12 0 0"), "invalid_argument");
    EXPECT_EQ(refusal("creature 1e12 0 0"), "invalid_argument");
}

TEST_F(PathCommands, ACreatureFollowsThePlayerThroughAFreshTunnel) {
    open("[player]\nspawn = [10, 0, 0]\n[[creature]]\nposition = [-10, 1, 0]");
    build_wall();
    order("tick 4");
    EXPECT_NEAR(creature(0), -3.7, 0.7);
    dig_tunnel(7);
    order("tick 9");
    EXPECT_NEAR(creature(0), 10, 1.6);
    EXPECT_NEAR(creature(2), 0, 1.6);
    EXPECT_TRUE(order("players").at("players").empty());
}

TEST_F(PathCommands, ACreatureThatSensesNobodyStaysWhereItIs) {
    open("[player]\nspawn = [25, 0, 0]");
    EXPECT_EQ(order("creature -25 3 0").at("creature"), 1);
    order("tick 1");
    EXPECT_EQ(creature(0), -25);
    order("walk -15 0");
    EXPECT_GT(creature(0), -24);
}

}  // namespace
}  // namespace karst::test
