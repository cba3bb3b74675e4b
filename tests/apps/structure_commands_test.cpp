#include "apps/console_fixture.hpp"

namespace karst::test {
namespace {

using StructureCommands = ConsoleFixture;

TEST_F(StructureCommands, AColumnShowsItsLoadAndBreaksAtANotch) {
    open(
        "[[material]]\nname = 'chalk'\nstrength = {tension = 0.05, compression = 0.5}\n"
        "[[volume]]\nname = 'column'\nkind = 'block'\nposition = [0, 10, 0]\nsize = [2, 20, 2]\n"
        "fill = 'chalk'\n");
    const Json load = order("load-at 0.2 0.8 0.2");
    EXPECT_NEAR(load.at("share").get<double>(), 0.77, 0.03);
    EXPECT_EQ(load.at("stress"), "compression");
    EXPECT_EQ(load.at("volume"), "column");
    EXPECT_EQ(order("load-at 9 9 9").at("solid"), false);

    order("dig 1 4 0 1.2");
    Json stress = Json::array();
    // The solve may be on a worker.
    for (int i = 0; i < 20'000 && (stress.empty() || stress.back().at("kind") != "broke"); ++i) {
        order("tick 0.1");
        const Json events = order("events");
        for (const Json& event : events.at("stress")) stress.push_back(event);
    }
    ASSERT_GE(stress.size(), 2U);
    EXPECT_EQ(stress.front().at("kind"), "warning");
    EXPECT_EQ(stress.back().at("material"), "chalk");
    EXPECT_GT(stress.back().at("share").get<double>(), 1);
}

}  // namespace
}  // namespace karst::test
