#include "apps/console_fixture.hpp"

namespace karst::test {
namespace {

using WaterCommands = ConsoleFixture;

TEST_F(WaterCommands, APourFillsAPitAndARayStopsAtIt) {
    order("dig 0 0 0 4 shape=box");
    EXPECT_NEAR(order("pour 0 1 0 128").at("poured").get<double>(), 128, 1e-4);
    order("tick 30");
    const Json all = order("water");
    EXPECT_NEAR(all.at("cubic_metres").get<double>(), 128, 1e-4);
    EXPECT_EQ(all.at("resting"), true);
    const Json point = order("water 1 -3 1");
    EXPECT_EQ(point.at("wet"), true);
    EXPECT_NEAR(point.at("surface").get<double>(), -2, 0.05);
    EXPECT_EQ(point.at("flow"), Json({0, 0, 0}));
    EXPECT_EQ(order("water 1 -1 1").at("wet"), false);
    EXPECT_EQ(order("ray 0 5 0 0 -1 0 water=true").at("water"), true);
    EXPECT_NEAR(order("height 0 0 water=true").at("height").get<double>(), -2, 0.05);
    EXPECT_NEAR(order("pour 0 -3 0 -500").at("poured").get<double>(), -128, 1e-4);
    EXPECT_EQ(refusal("pour 0 1 0 1e9"), "invalid_argument");
    EXPECT_EQ(refusal("pour 0 -9 0 1"), "invalid_argument");
}

TEST_F(WaterCommands, DefineSeasLakesSpringsAndDrains) {
    order("dig 0 0 0 4 shape=box");
    EXPECT_NEAR(order("lake 0 -1 0").at("poured").get<double>(), 192, 1);
    EXPECT_EQ(refusal("drain 5 5 5 0"), "not_found");
    EXPECT_NEAR(order("water").at("cubic_metres").get<double>(), 192, 1);
    order("spring 2 -1 2 0.5");
    order("drain 0 -3 0 2");
    order("tick 10");
    EXPECT_NEAR(order("water").at("cubic_metres").get<double>(), 177, 1);
    order("spring 2 -1 2 0");
    EXPECT_EQ(order("sources").at("springs").size(), 0U);
    EXPECT_EQ(order("sources").at("drains").size(), 1U);
    order("reset-water");
    EXPECT_NEAR(order("water").at("cubic_metres").get<double>(), 192, 1);
    order("sea 2");
    EXPECT_EQ(order("water 20 1 20").at("sea"), true);
    order("sea");
    EXPECT_EQ(order("water 20 1 20").at("wet"), false);
}

TEST_F(WaterCommands, AScenesSeaCarriesThePlayer) {
    open("[water]\nsea_level = 5\n[[water.springs]]\nposition = [9, 0, 9]\nrate = 1\n");
    EXPECT_EQ(order("sources").at("springs").at(0).at("rate"), 1);
    order("tick 10");
    EXPECT_NEAR(order("where").at("position").at(1).get<double>(), 3.6, 0.2);
}

TEST_F(WaterCommands, AScenesMistakesAreNamed) {
    for (const auto& [keys, cause] : {std::pair("sealevel = 1", "sea_level"),
                                      {"sea_level = 20000", "scene.toml:"},
                                      {"lakes = [{radius = 3}]", "position"},
                                      {"springs = [{position = [0, 0, 0], rate = -1}]", "rate"}}) {
        const std::string table = std::string("[water]\n") + keys;
        EXPECT_THAT([&] { open(table); },
                    testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(cause)));
    }
}

}  // namespace
}  // namespace karst::test
