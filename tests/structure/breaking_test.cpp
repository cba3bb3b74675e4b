#include "structure/site.hpp"

namespace karst::test {
namespace {

TEST(Breaking, AWarningComesHalfASecondBeforeTheBreak) {
    World world = make_site();
    build_cantilever(world, 12);
    world.update(0.1);
    ASSERT_EQ(world.events().stress.size(), 1U);
    const StressEvent warning = world.events().stress[0];
    EXPECT_EQ(warning.kind, StressEvent::Kind::warning);
    EXPECT_EQ(warning.stress, Stress::tension);
    EXPECT_EQ(warning.material, MaterialId{2});
    EXPECT_NEAR(warning.seconds, 0.5, 1e-9);
    EXPECT_NEAR(warning.share, 3 * 2000 * 9.81 * 12 * 12 / 4e6, 0.1);
    EXPECT_LT(length(warning.place - WorldPos{0, 4, 0}), 0.6);

    world.update(0.4);
    EXPECT_TRUE(is_solid(world, {8, 4, 0}));
    const Aftermath after = settle(world);
    ASSERT_EQ(after.breaks.size(), 1U);
    EXPECT_EQ(after.breaks[0].place, warning.place);
    EXPECT_NEAR(after.fallen, 12, 0.5);
    EXPECT_TRUE(is_solid(world, {-0.1, 4, 0}));
}

TEST(Breaking, RockWithinItsStrengthStands) {
    World world = make_site();
    build_cantilever(world, 6);
    const Aftermath after = settle(world);
    EXPECT_TRUE(after.warnings.empty());
    EXPECT_EQ(after.fallen, 0);
    EXPECT_NEAR(must(world.structure().load_at({0.2, 4.1, 0.1})).share, 0.53, 0.05);
}

}  // namespace
}  // namespace karst::test
