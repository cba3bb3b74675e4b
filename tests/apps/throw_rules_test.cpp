#include "apps/console_fixture.hpp"

namespace karst::test {
namespace {

class ThrowRules : public ConsoleFixture {
protected:
    std::size_t boulders() { return order("volumes").at("volumes").size() - 1; }

    bool grenade_digs(const std::string& aim) {
        const std::uint64_t before = hash();
        order("throw grenade " + aim);
        order("tick 2.1");
        return hash() != before;
    }
};

TEST_F(ThrowRules, ABoulderIsABuild) {
    order("equip may_build=false");
    EXPECT_EQ(refusal("throw boulder 1 1 0"), "not_allowed");
    order("equip may_build=true supply.start=1");
    order("throw boulder 1 1 0");
    EXPECT_EQ(order("supply").at("supply"), 0);
    EXPECT_EQ(refusal("throw boulder -1 1 0"), "no_supply");
    EXPECT_EQ(boulders(), 1U);
}

TEST_F(ThrowRules, ABoulderIsOfThePlayersMaterialAndWithinReach) {
    open("[player]\nreach = 2\nbuild_materials = ['gold']");
    order("throw boulder 1 0 0");
    EXPECT_EQ(material("2 1.62 0"), "gold");
    EXPECT_FALSE(solid("4 1.62 0"));
}

TEST_F(ThrowRules, ThrowsAndTheToolShareTheInterval) {
    order("equip interval=3600");
    order("throw grenade 1 -0.3 0");
    EXPECT_EQ(refusal("throw grenade -1 -0.3 0"), "too_soon");
    EXPECT_EQ(refusal("throw boulder 1 1 0"), "too_soon");
    EXPECT_EQ(refusal("use dig 0 -1 2"), "too_soon");
    EXPECT_EQ(boulders(), 0U);
}

TEST_F(ThrowRules, AGrenadeDigsOnlyWithinAReachThatIsSet) {
    EXPECT_TRUE(grenade_digs("-1 0.2 0"));
    order("equip reach=2");
    EXPECT_FALSE(grenade_digs("1 -0.3 0"));
    EXPECT_TRUE(grenade_digs("0 -1 0"));
}

TEST_F(ThrowRules, ProtectedGroundTakesNeither) {
    open("[[protected]]\nname = 'square'\nposition = [11, 0, 0]\nsize = [18, 20, 20]");
    EXPECT_EQ(refusal("throw boulder 1 0 0"), "not_allowed");
    EXPECT_FALSE(grenade_digs("1 -0.3 0"));
    EXPECT_TRUE(grenade_digs("-1 -0.3 0"));
}

TEST_F(ThrowRules, MoreBouldersTakeAwayNoneThatIsProtected) {
    order("throw boulder 0 0 -1");
    order("tick 3");
    order("protect rock -3 0 -8 3 3 -2");
    for (int i = 0; i < 17; ++i) {
        order("throw boulder " + std::to_string(i % 5 - 2) + " 2 2");
        order("tick 0.5");
    }
    EXPECT_EQ(boulders(), 16U);
    EXPECT_EQ(order("volumes").at("volumes").at(1).at("volume"), "boulder-1");
}

}  // namespace
}  // namespace karst::test
