#include <numbers>

#include "support/standing.hpp"
#include "support/two_terrains.hpp"

namespace karst::test {
namespace {

constexpr double ball_of_two_metres = 32 * std::numbers::pi / 3;

double cubic_metres(const Amounts& amounts, std::string_view name = {}) {
    double sum = 0;
    for (const Amount& amount : amounts)
        sum += name.empty() || amount.name == name ? amount.cubic_metres : 0;
    return sum;
}

/// Level ground with a turned block of gold, in smaller voxels, whose top is a metre down.
Layout buried_gold() {
    return {.volumes = {flat_ground({32, 32, 32}),
                        {.name = "gold",
                         .base = Block{},
                         .position = {0, -5, 0},
                         .rotation = Rotation::about({0, 1, 0}, 30),
                         .size = {8, 8, 8},
                         .voxel_size = 0.25,
                         .fill = "gold"}}};
}

/// Two terrains of one level, of which the smaller lies within the other.
Layout ground_twice() {
    VolumeDef inner = flat_ground({12, 16, 12});
    inner.name = "inner";
    inner.rotation = Rotation::about({0, 1, 0}, 20);
    inner.voxel_size = 0.4;
    return {.volumes = {flat_ground({32, 32, 32}), inner}};
}

TEST(OverlapAmounts, TheCountHasEachPlaceOnce) {
    const Amounts all = must(must(World::create(buried_gold())).count());
    EXPECT_NEAR(cubic_metres(all), 32 * 32 * 16, 8);
    EXPECT_EQ(cubic_metres(all, "gold"), 512);
    const World twice = must(World::create(ground_twice()));
    EXPECT_NEAR(cubic_metres(must(twice.count(Bounds{{-2, -4, -2}, {2, 4, 2}}))), 64, 3);
}

TEST(OverlapAmounts, ADigYieldsTheRockOnceAndUndoTakesItBack) {
    World world = must(World::create(buried_gold()));
    const Dig ball{{Sphere{{0, -5, 0}, 2}}};
    const Amounts previewed = must(world.preview(ball)).dug;
    const EditResult result = must(world.edit(ball));
    EXPECT_NEAR(cubic_metres(result.dug, "gold"), ball_of_two_metres, 1);
    EXPECT_NEAR(cubic_metres(result.dug, "stone") + cubic_metres(result.built), 0, 1);
    EXPECT_EQ(cubic_metres(previewed), cubic_metres(result.dug));
    EXPECT_EQ(cubic_metres(must(world.undo()).built), cubic_metres(result.dug));
}

TEST(OverlapAmounts, ADigInOneOfThemUncoversTheOther) {
    World world = must(World::create(buried_gold()));
    const EditResult result = must(world.edit(Dig{{Sphere{{0, -5, 0}, 2}}}, {.volume = {2}}));
    EXPECT_NEAR(cubic_metres(result.built, "stone"), cubic_metres(result.dug, "gold"), 2);
    EXPECT_GT(cubic_metres(result.dug), 30);
}

TEST(OverlapAmounts, ABuildFillsOneVolumeAndCoversNoRock) {
    World world = must(World::create(ground_twice()));
    const EditResult result = build(world, {0, 0, 0}, 2, "gold");
    EXPECT_NEAR(cubic_metres(result.built), ball_of_two_metres / 2, 1.5);
    EXPECT_TRUE(result.dug.empty());
    const Ray down{{0, 5, 0}, {0, -1, 0}, 4.5};
    EXPECT_NE(must(world.ray(down, {.volumes = {{1}}})).has_value(),
              must(world.ray(down, {.volumes = {{2}}})).has_value());
}

TEST(OverlapAmounts, ABuildAcrossTheSideOfAnInnerVolumeIsWhole) {
    World world = must(World::create(ground_twice()));
    const WorldPos centre = WorldPos{0, 4, 0} + Rotation::about({0, 1, 0}, 20) * Vec3{6, 0, 0};
    EXPECT_NEAR(cubic_metres(build(world, centre, 2).built), ball_of_two_metres, 2);
    const auto passages = must(world.pierce({centre - Vec3{3, 0, 0}, {1, 0, 0}, 6}, 100));
    EXPECT_EQ(std::ranges::count(passages, true, &Passage::emerges), 1);
}

TEST(OverlapAmounts, ABrushThatRaisesBothCountsOnce) {
    const Sculpt raise{Brush::raise, {}, 4, 2};
    const double alone = cubic_metres(must(make_world(flat_ground()).edit(raise)).built);
    const EditResult twice = must(must(World::create(ground_twice())).edit(raise));
    EXPECT_NEAR(cubic_metres(twice.built), alone, alone / 8);
}

TEST(OverlapAmounts, APlayersToolWorksAllTheGroundAtItsTarget) {
    for (const Layout& layout : {ground_twice(), TwoTerrains{}.layout()}) {
        World world = must(World::create(layout));
        const WorldPos feet{layout.volumes[0].name == "west" ? 31.8 : 0, 0, 0};
        Digger digger = must(world.add_digger({.may_build = true}));
        must(digger.place(body_at(feet), eye_at(feet)));
        const double ball = ball_of_two_metres / 8;
        const EditResult dug = must(digger.use({Tool::dig, {0, -1, 1}}));
        EXPECT_NEAR(cubic_metres(dug.dug), ball / 2, 0.4);
        EXPECT_TRUE(dug.built.empty());
        EXPECT_NEAR(ground_height(world, feet.x + 0.4, 1.6), -0.9, 0.15);
        world.update(1);
        const EditResult built = must(digger.use({Tool::build, {0, -1, -2}}));
        EXPECT_NEAR(cubic_metres(built.built), ball / 2, 0.6);
        EXPECT_NEAR(ground_height(world, feet.x + 0.4, -3.2), 0.9, 0.15);
    }
}

TEST(OverlapAmounts, EveryChangeIsReportedExactly) {
    for (const Layout& layout : {buried_gold(), ground_twice()}) {
        World world = must(World::create(layout));
        Random random(7);
        Ledger ledger = count_of(world);
        for (int i = 0; i < 25; ++i) {
            const VolumeId only{static_cast<std::uint32_t>(random.below(3))};
            const auto result = i % 5 == 4 ? world.undo() : world.edit(random_edit(random), {only});
            if (result) add_to(ledger, *result);
            ASSERT_EQ(ledger, count_of(world)) << i;
        }
        add_to(ledger, must(world.reset()));
        EXPECT_EQ(ledger, count_of(world));
    }
}

}  // namespace
}  // namespace karst::test
