#include "apps/console_fixture.hpp"

namespace karst::test {
namespace {

using QueryCommands = ConsoleFixture;

TEST_F(QueryCommands, LinesFindMaterialsAndTakeFilters) {
    order("build 0 4 0 2 gold");
    const Json passages = order("pierce 0 9 0 0 -1 0 thickness=5").at("passages");
    ASSERT_EQ(passages.size(), 2U);
    EXPECT_EQ(passages[0].at("material"), "gold");
    EXPECT_EQ(passages[0].at("emerges"), true);
    EXPECT_NEAR(passages[1].at("thickness"), 1, 0.1);
    EXPECT_NEAR(order("height 0 0").at("height"), 6, 0.05);
    EXPECT_EQ(order("height 99 0").at("hit"), false);
    EXPECT_EQ(order("ray 0 9 0 0 -1 0 pass_through=gold volumes=ground").at("material"), "stone");
}

TEST_F(QueryCommands, BodiesAndPointsMeasureTheGround) {
    EXPECT_NEAR(order("sweep 0 9 0 3 0 -20 0").at("distance"), 6, 1e-3);
    EXPECT_NEAR(order("sweep 0 9 0 3 0 -20 0 to=4,5,0").at("distance"), 2, 1e-3);
    EXPECT_NEAR(order("overlap 0 2 0 3").at("depth"), 1, 1e-3);
    EXPECT_EQ(order("overlap 0 4 0 3").at("hit"), false);
    EXPECT_NEAR(order("density 0 -0.5 0").at("distance"), -0.5, 0.01);
    EXPECT_FALSE(order("density 0 99 0").contains("distance"));
}

TEST_F(QueryCommands, AMapListsItsCellsRowByRow) {
    order("build 0 0 2 2 gold");
    const Json cells = order("map -20 -9 -4 60 9 4 2 2").at("cells");
    ASSERT_EQ(cells.size(), 4U);
    EXPECT_EQ(cells[0].at("material"), "stone");
    EXPECT_FALSE(cells[1].contains("height"));
    EXPECT_EQ(cells[2].at("row"), 1);
    EXPECT_EQ(cells[2].at("material"), "gold");
    EXPECT_NEAR(cells[2].at("height"), 2, 0.1);
    EXPECT_EQ(order("prefetch -9 -9 -9 9 9 9").at("ready"), true);
}

TEST_F(QueryCommands, TimingsAddUp) {
    order("tick 0.1");
    Json timings = order("timings");
    const double total = timings.at("total_ms");
    for (const char* other : {"ok", "total_ms"}) timings.erase(other);
    double sum = 0;
    for (const Json& phase : timings) sum += phase.get<double>();
    EXPECT_EQ(timings.size(), 11U);
    EXPECT_GT(total, 0);
    EXPECT_NEAR(sum, total, 1e-6);
}

TEST_F(QueryCommands, RefuseWhatIsWrong) {
    EXPECT_EQ(refusal("map 0 0 0 1 1 1 257 1"), "invalid_argument");
    EXPECT_EQ(refusal("height 0 0 volumes=grund"), "not_found");
    EXPECT_EQ(refusal("ray 0 9 0 0 -1 0 pass_through=glass"), "not_found");
    EXPECT_EQ(refusal("overlap 0 0 0 -1"), "invalid_argument");
    EXPECT_EQ(refusal("sweep 0 0 0 1 1e9 0 0"), "invalid_argument");
    EXPECT_EQ(refusal("pierce 0 0 0 1 0 0 depth=1"), "invalid_argument");
}

}  // namespace
}  // namespace karst::test
