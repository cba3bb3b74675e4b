#include "support/worlds.hpp"

namespace karst::test {
namespace {

class Diggers : public testing::Test {
protected:
    Diggers() { must(digger.place({{0, 0.4, 0}, {0, 1.4, 0}, 0.4}, {0, 1.6, 0})); }

    World world = make_world(flat_ground());
    Digger digger = must(world.add_digger());
};

TEST_F(Diggers, DigWhereTheAimMeetsTheGroundWithinReach) {
    EXPECT_GT(total_voxels(must(digger.use({.aim = {2, -1.6, 0}})).dug), 0);
    EXPECT_FALSE(is_solid(world, {2, -0.5, 0}));
    EXPECT_TRUE(fails(digger.use({.aim = {0, -1.6, 9}}), ErrorCode::out_of_reach, "6 m"));
    EXPECT_TRUE(fails(digger.use({.aim = {NAN, 0, 0}}), ErrorCode::invalid_argument));
}

TEST_F(Diggers, PutNoRockIntoABody) {
    EXPECT_GT(total_voxels(must(digger.use({Tool::build, {0.3, -1, 0}, "gold"})).built, "gold"), 0);
    EXPECT_FALSE(is_solid(world, {0, 0.5, 0}));
    EXPECT_TRUE(is_solid(world, {0.9, 0.3, 0}));
}

TEST_F(Diggers, MustBePlacedFirst) {
    EXPECT_TRUE(fails(must(world.add_digger()).use({}), ErrorCode::not_allowed, "placed"));
}

}  // namespace
}  // namespace karst::test
