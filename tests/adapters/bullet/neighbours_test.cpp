// Bodies on the ground of several volumes.

#include "adapters/bullet/yard.hpp"

namespace karst::test {
namespace {

TEST(BulletNeighbours, ABallRollsOverTheFaceThatTwoVolumesShare) {
    for (const double voxel_size : {1.0, 0.25}) {
        for (const double way : {1.0, -1.0}) {
            Yard yard({.volumes = {{.name = "west",
                                    .position = {-8, 0, 0},
                                    .size = {16, 8, 8},
                                    .voxel_size = voxel_size},
                                   {.name = "east",
                                    .position = {8, 0, 0},
                                    .size = {16, 8, 8},
                                    .voxel_size = 1}}});
            must(yard.world.add_viewer(ViewerDef::character({})));
            yard.play(0.1);
            Ball ball(yard.physics, {-2 * way, 0.5, 0.3});
            ball.rigid.setLinearVelocity({way, 0, 0});
            ball.rigid.setAngularVelocity({0, 0, -2 * way});
            for (int i = 0; i < 240; ++i) {
                yard.world.update(frame);
                ASSERT_NEAR(ball.centre().y, 0.5, 0.01) << voxel_size << " " << ball.centre().x;
            }
            EXPECT_GT(ball.centre().x * way, 1.7) << voxel_size;
        }
    }
}

}  // namespace
}  // namespace karst::test
