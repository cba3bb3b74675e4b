#include "support/match.hpp"

namespace karst::test {
namespace {

/// In open air, for 10 s, then 1 s, then 10 s.
SmokeDef slow_cloud() {
    return {.max_voxels = 1000, .expansion = 10, .sustain = 1, .dissipation = 10, .fade = 0};
}

double voxels_at(const World& world, CloudId id, double time) {
    return static_cast<double>(must(world.smoke().cloud(id, time)).voxels);
}

TEST(SmokeCurves, PointsInAnyOrderGiveTheAmountAlsoWhereItFalls) {
    World world = must(World::create({}));
    SmokeDef def = slow_cloud();
    def.expansion_points = {{0.5, 0.2}, {0.2, 0.8}, {0.7, 0.2}, {0.7, 0.6}, {1, 0.6}};
    def.dissipation_points = {{0.1, 0.9}, {0.5, 0}};
    const CloudId id = must(world.smoke().add({.smoke = def}));
    for (const auto& [time, voxels] : std::vector<std::array<double, 2>>{{1, 400},
                                                                         {2, 800},
                                                                         {3.5, 500},
                                                                         {6.9, 200},
                                                                         {7.1, 600},
                                                                         {10.5, 600},
                                                                         {12, 100},
                                                                         {14, 550},
                                                                         {16, 600},
                                                                         {20, 200},
                                                                         {21, 0}})
        EXPECT_NEAR(voxels_at(world, id, time), voxels, 2) << time;
}

TEST(SmokeCurves, AStraightLineOfPointsFadesAsTheLinearCurveDoes) {
    World world = must(World::create({}));
    for (const double seconds : {4.0, 0.3}) {
        SmokeDef def{.expansion = seconds,
                     .sustain = 1,
                     .dissipation = seconds,
                     .expansion_curve = Curve::linear};
        const CloudId eased = must(world.smoke().add({.smoke = def, .seed = 1}));
        def.expansion_points = def.dissipation_points = {CurvePoint{}};
        const CloudId drawn = must(world.smoke().add({.smoke = def, .seed = 1}));
        for (double time = 0.05; time < 2 * seconds + 1.2; time += 0.1)
            EXPECT_NEAR(voxels_at(world, drawn, time), voxels_at(world, eased, time), 4) << time;
    }
}

TEST(SmokeCurves, TheLongestListsReachAClientAndBadPointsAreRefused) {
    Match match;
    Player& player = match.join();
    SmokeDef def = slow_cloud();
    Random random(3);
    for (int i = 0; i < 256; ++i)
        def.expansion_points.push_back({random.between(0, 1), random.between(0, 1)});
    def.dissipation_points = def.expansion_points;
    const CloudId id = must(match.world.smoke().add({{0, 2, 0}, def}));
    match.step(10);
    const Cloud own = must(match.world.smoke().cloud(id, 4));
    const Cloud theirs = must(player.world().smoke().cloud(id, 4));
    EXPECT_EQ(theirs.smoke, own.smoke);
    EXPECT_GT(own.voxels, 0);
    EXPECT_EQ(theirs.checksum, own.checksum);

    def.expansion_points.emplace_back();
    EXPECT_TRUE(
        fails(match.world.smoke().add({{}, def}), ErrorCode::too_large, "expansion_points"));
    def.expansion_points = {{0.5, 1.5}};
    EXPECT_TRUE(fails(match.world.smoke().add({{}, def}), ErrorCode::invalid_argument,
                      "expansion_points.0.share"));
}

}  // namespace
}  // namespace karst::test
