// Where water goes, and how fast.

#include <cmath>

#include "support/property.hpp"
#include "support/water.hpp"

namespace karst::test {
namespace {

class Flow : public testing::Test {
protected:
    World world = make_world(flat_ground(), unhurried_water());
    Water water = world.water();
};

TEST_F(Flow, APourFillsAPitToOneLevelAndRests) {
    dig_pit(world, 0, 0, 8, 4);
    EXPECT_NEAR(must(water.pour({1, 5, 1}, 128)), 128, 1e-5);
    settle(world);
    for (const double x : {-3.5, 0.0, 3.5}) EXPECT_NEAR(surface_at(world, {x, -3, x}), -2, 0.02);
    EXPECT_NEAR(must(world.water_at({0, -3, 0})).value().depth, 2, 0.02);
    EXPECT_FALSE(is_wet(world, {0, -1.9, 0}));
    EXPECT_FALSE(is_wet(world, {0, -4.1, 0}));
    EXPECT_FALSE(is_wet(world, {4.2, -3, 0}));
    EXPECT_EQ(water.totals().amount, water.totals().poured);
}

TEST_F(Flow, BasinsThatAFloodedTunnelJoinsEndAtOneLevel) {
    for (const double x : {-14.0, 14.0}) dig_pit(world, x, 0, 10, 8);
    must(world.edit(
        Dig{{Capsule{{-10, -7, 0}, {0, -12, 3}, 1}, Capsule{{0, -12, 3}, {10, -7, 0}, 1}}}));
    must(water.pour({-14, 0, 0}, 750));
    EXPECT_LT(settle(world), 150);
    EXPECT_GT(surface_at(world, {14, -7.5, 0}), -5.5);
    EXPECT_NEAR(surface_at(world, {-14, -7.5, 0}), surface_at(world, {14, -7.5, 0}), 0.01);
    EXPECT_NEAR(surface_at(world, {0, -12, 3}), -11, 0.2);
}

/// The tank is 8 m square and holds 4 m, and `hole` leads out of the world.
void expect_torricelli(const Shape& hole, double area) {
    World world =
        make_world({.name = "tank", .base = Block{}, .position = {0, -1, 0}, .size = {10, 10, 10}},
                   unhurried_water());
    dig_box(world, {0, 0, 0}, {8, 10, 8});
    must(world.water().pour({0, 0, 0}, 256));
    settle(world);
    must(world.edit(Dig{{hole}}));
    // The formula's last hundredth of the water takes a tenth of its time.
    double seconds = 0;
    for (; cubic_metres(world) > 256 * 0.04 && seconds < 1000; seconds += 0.1) world.update(0.1);
    const double expected = 0.8 * 64 / (0.6 * area) * std::sqrt(2 * 4 / 9.81);
    EXPECT_NEAR(seconds / expected, 1, 0.25);
}

TEST(Draining, ThroughAWallTakesTorricellisTime) {
    expect_torricelli(Box{{4.5, -4.75, 0}, {3, 0.5, 1}}, 0.5);
}

TEST(Draining, ThroughAFloorTakesTorricellisTime) {
    expect_torricelli(Box{{0, -5.5, 0}, {1, 3, 1}}, 1);
    expect_torricelli(Box{{1.25, -5.5, 1.25}, {0.5, 3, 0.5}}, 0.25);
    expect_torricelli(Cylinder{{0, -7, 0}, {0, -4, 0}, 0.9}, 2.54);
}

TEST_F(Flow, ASpringRunsDownhillOverAnEdgeAndIntoADrain) {
    dig_box(world, {-10, 0, 0}, {20, 2, 2});
    dig_pit(world, 4, 0, 8, 6);
    must(water.set_def({.springs = {{{-18, -1, 0}, 0.4}}, .drains = {{{4, -5, 0}, 2}}}));
    run_water(world, 200);
    const WaterTotals totals = water.totals();
    EXPECT_FALSE(totals.is_resting);
    EXPECT_NEAR(static_cast<double>(totals.from_springs) * totals.unit, 80, 0.1);
    EXPECT_GT(totals.drained, 0);
    EXPECT_NEAR(surface_at(world, {6, -5.5, 2}), -5, 0.15);
    const WaterSample stream = must(world.water_at({-6, -0.98, 0})).value();
    EXPECT_NEAR(stream.flow.x * stream.depth * 2, 0.4, 0.08);
    EXPECT_NEAR(stream.flow.z, 0, 0.1);

    must(water.set_def({}));
    settle(world);
    EXPECT_FALSE(is_wet(world, {-3, -0.95, 0}));
}

TEST_F(Flow, ALakeIsFullAndAtRestFromTheStart) {
    dig_pond_and_basin(world);
    EXPECT_TRUE(water.totals().is_resting);
    EXPECT_NEAR(cubic_metres(world), 1200, 2);
    EXPECT_EQ(surface_at(world, {-20, -3, 9}), -1);
    EXPECT_FALSE(is_wet(world, {5, -7, 0}));
    const std::uint64_t hash = water.hash();
    run_water(world, 1);
    EXPECT_EQ(water.hash(), hash);
}

TEST_F(Flow, ABreachedDamLetsThePondOutAndAWallStopsIt) {
    dig_pond_and_basin(world);
    const std::int64_t amount = water.totals().amount;
    blow_dam(world);
    run_water(world, 4);
    EXPECT_GT(must(world.water_at({-2, -3.5, 0})).value().flow.x, 1);
    build_box(world, {0, -3, 0}, {2, 8, 10});
    settle(world);
    EXPECT_GT(surface_at(world, {-15, -3.9, 0}), -2);
    EXPECT_LT(surface_at(world, {15, -7.95, 0}), -7);
    EXPECT_EQ(water.totals().amount, amount);
}

TEST_F(Flow, ANegativePourTakesWhatThereIs) {
    dig_pond_and_basin(world);
    EXPECT_NEAR(must(water.pour({-11, -2, 0}, -400)), -400, 1e-5);
    settle(world);
    EXPECT_NEAR(surface_at(world, {-11, -3, 0}), -2, 0.01);
    EXPECT_NEAR(must(water.pour({-11, -3, 0}, -5000)), -800, 2);
    EXPECT_EQ(water.totals().amount, 0);
    EXPECT_EQ(must(water.pour({-11, -3, 0}, -1)), 0);
}

TEST_F(Flow, ASealedCaveTakesNoMoreThanItHolds) {
    dig_box(world, {0, -8, 0}, {4, 2, 4});
    EXPECT_NEAR(must(water.pour({0, -8, 0}, 100)), 32, 1);
    EXPECT_EQ(must(water.pour({0, -8, 0}, 100)), 0);
    settle(world);
    EXPECT_FALSE(is_wet(world, {0, 0.05, 0}));
}

TEST_F(Flow, BadAmountsAndPlacesChangeNothing) {
    for (const double amount : {std::nan(""), HUGE_VAL, -HUGE_VAL, 100'001.0, -100'001.0})
        EXPECT_TRUE(fails(water.pour({0, 1, 0}, amount), ErrorCode::invalid_argument, "100000"));
    EXPECT_TRUE(fails(water.pour({0, -8, 0}, 1), ErrorCode::invalid_argument, "in rock"));
    EXPECT_TRUE(fails(water.pour({std::nan(""), 0, 0}, 1), ErrorCode::invalid_argument));
    EXPECT_TRUE(
        fails(water.set_def({.sea_level = 20'000}), ErrorCode::invalid_argument, "sea_level"));
    EXPECT_TRUE(fails(water.set_def({.springs = {{{}, -1}}}), ErrorCode::invalid_argument, "rate"));
    EXPECT_TRUE(fails(World::create({.water = {.cell_size = 0}}), ErrorCode::invalid_argument,
                      "cell_size"));
    EXPECT_EQ(water.def(), WaterDef{});
    EXPECT_EQ(water.totals().poured, 0);
    EXPECT_TRUE(water.totals().is_resting);
}

TEST(FlowSpeed, TheBudgetAndTheWorkersChangeOnlyWhenItGetsThere) {
    std::vector<std::uint64_t> hashes;
    for (const WorldOptions& options :
         {unhurried_water(), unhurried_water({.threads = 2}), WorldOptions{.water_budget = 0}}) {
        World world = make_world(flat_ground(), options);
        dig_pond_and_basin(world);
        must(world.water().pour({11, 0, 0}, 2000));
        blow_dam(world);
        settle(world, 5000);
        hashes.push_back(world.water().hash());
    }
    EXPECT_THAT(hashes, testing::Each(hashes[0]));
}

TEST(FlowLaws, NoEditOrUndoLosesAnyWater) {
    for_all_seeds(12, [](Random& random) {
        Layout layout = random_layout(random);
        layout.water.cell_size = std::array{0.25, 0.5, 1.0}[random.below(3)];
        if (random.below(2) == 0) layout.water.sea_level = random.between(-3, 3);
        World world = must(World::create(layout, unhurried_water()));
        for (int i = 0; i < 30; ++i) {
            const int what = random.below(6);
            const WaterTotals before = world.water().totals();
            if (what < 3) must(world.edit(random_edit(random)));
            if (what == 3) static_cast<void>(world.undo());
            EXPECT_EQ(world.water().totals().poured, before.poured);
            if (what > 3)
                static_cast<void>(
                    world.water().pour(WorldPos{} + random.offset(5), random.between(-5, 20)));
            run_water(world, 0.1 * random.below(4));
        }
    });
}

}  // namespace
}  // namespace karst::test
