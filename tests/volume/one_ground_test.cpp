#include <karst/mover.hpp>

#include "support/two_terrains.hpp"

namespace karst::test {
namespace {

constexpr std::array across = {-1.2, -0.6, -0.3, -0.1, -1e-9, 0.0, 1e-9, 0.05, 0.2, 0.45, 0.9};

TEST(OneGround, RaysMeetOneFloorOnAndNearASharedFace) {
    for (const TwoTerrains& seam : all_seams) {
        SCOPED_TRACE(seam);
        const World world = seam.world();
        const double error = seam.largest_voxel() / 50;
        for (const double x : across) {
            SCOPED_TRACE(x);
            const WorldPos above = seam.at(x, 3, 1.3);
            EXPECT_NEAR(ground_height(world, above.x, above.z), seam.level, error);
            const Hit hit = must(world.ray({above})).value();
            EXPECT_GT(hit.normal.y, 0.999);
            EXPECT_TRUE(std::abs(x) < 0.01 || hit.volume.value == (x < 0 ? 1U : 2U));
            const Vec3 corner{0.01, 2, 0.01};
            const auto map =
                must(world.top_down_map({above - corner * 2, above + corner * 2}, 1, 1));
            EXPECT_NEAR(map[0].height, seam.level, error);
            const Vec3 along = seam.rotation() * Vec3{.z = 1};
            EXPECT_EQ(must(world.ray({seam.at(x, -0.1, 0), along})).value().distance, 0);
            EXPECT_FALSE(must(world.ray({seam.at(x, 0.05, 0), along})));
        }
    }
}

TEST(OneGround, CubesLeaveNoGapEither) {
    for (const TwoTerrains& seam : all_seams) {
        SCOPED_TRACE(seam);
        Layout layout = seam.layout();
        for (VolumeDef& volume : layout.volumes) volume.style.style = Style::blocky;
        const World world = must(World::create(layout));
        for (const double x : across) {
            const WorldPos above = seam.at(x, 3, 1.3);
            EXPECT_NEAR(ground_height(world, above.x, above.z), seam.level,
                        seam.largest_voxel() / 2);
            EXPECT_TRUE(is_solid(world, seam.at(x, -3, 1.3))) << x;
        }
    }
}

TEST(OneGround, SamplesAndBulletsFindNoAirAtTheFace) {
    for (const TwoTerrains& seam : all_seams) {
        SCOPED_TRACE(seam);
        const World world = seam.world();
        for (const double x : across) {
            for (const double y : {-0.3, -0.1, 0.2}) {
                const Sample sample = must(world.sample(seam.at(x, y, 0.4)));
                EXPECT_NEAR(sample.distance, y, 0.03) << x;
                EXPECT_GT(sample.normal.y, 0.99) << x << ' ' << y;
            }
        }
        const auto passages =
            must(world.pierce({seam.at(-3, -0.1, 0), seam.rotation() * Vec3{.x = 1}, 6}, 100));
        ASSERT_EQ(passages.size(), 2U);
        EXPECT_FALSE(passages[0].emerges);
        EXPECT_NEAR(passages[0].thickness() + passages[1].thickness(), 6, 1e-6);
    }
}

TEST(OneGround, ABallRestsOnTheFaceAndLeavesTheRockUpward) {
    for (const TwoTerrains& seam : all_seams) {
        SCOPED_TRACE(seam);
        const World world = seam.world();
        for (const double x : across) {
            const Hit hit = must(world.sweep(Sphere{seam.at(x, 2, 0.7), 0.1}, {0, -9, 0})).value();
            EXPECT_NEAR(hit.distance, 1.9, 0.02) << x;
            EXPECT_GT(hit.normal.y, 0.99) << x;
            const Overlap buried = must(world.overlap(Sphere{seam.at(x, -3, 0.7), 0.3})).value();
            EXPECT_NEAR(buried.depth, 3.3, 0.1) << x;
            EXPECT_GT(buried.normal.y, 0.95) << x;
        }
        const Vec3 over = seam.rotation() * Vec3{.x = 6};
        EXPECT_FALSE(must(world.sweep(Sphere{seam.at(-3, 0.33, 0), 0.3}, over)));
    }
}

TEST(OneGround, ACharacterWalksOverTheFaceWithoutABump) {
    for (const TwoTerrains& seam : all_seams) {
        SCOPED_TRACE(seam);
        const World world = seam.world();
        Mover mover(seam.at(-2, 0.05, 0));
        for (int i = 0; i < 10; ++i) must(mover.step(world, {}, 1.0 / 30));
        const double height = mover.feet().y;
        for (int i = 0; i < 40; ++i) {
            must(mover.step(world, {seam.rotation() * Vec3{3, 0, 1}}, 1.0 / 30));
            ASSERT_TRUE(mover.on_ground());
            ASSERT_NEAR(mover.feet().y, height, 0.02) << i;
        }
        EXPECT_LT(length(mover.feet() - seam.at(2, 0, 4.0 / 3)), 0.1);
    }
}

TEST(OneGround, ASideWithAirBeyondItIsAWall) {
    const TwoTerrains seam;
    World world = seam.world();
    must(world.edit(Dig{{Box{seam.at(0, 0, 0), {8, 8, 8}}}}, {.volume = {2}}));
    const Hit wall = must(world.ray({seam.at(2, -2, 0), {-1, 0, 0}})).value();
    EXPECT_NEAR(wall.distance, 2, 1e-6);
    EXPECT_EQ(wall.volume, VolumeId{1});
    EXPECT_NEAR(must(world.sweep(Sphere{seam.at(2, -2, 0), 0.5}, {-4, 0, 0})).value().distance, 1.5,
                1e-3);
}

TEST(OneGround, AFilterThatLeavesTheNeighbourOutLeavesItsRockOut) {
    const TwoTerrains seam;
    const World world = seam.world();
    const Ray ray{seam.at(2, -2, 0), {-1, 0, 0}};
    EXPECT_NEAR(must(world.ray(ray, {.volumes = {{1}}})).value().distance, 2, 1e-6);
}

TEST(OneGround, ATunnelThroughOverlappingVolumesHasNoBuriedFace) {
    const VolumeDef slab{.name = "slab",
                         .base = Block{},
                         .position = {0, -4, 0},
                         .rotation = Rotation::from_degrees({5, 30, 0}),
                         .size = {6, 6, 6},
                         .voxel_size = 0.3};
    World world = must(World::create({.volumes = {flat_ground(), slab}}));
    const auto passages = must(world.pierce({{-8, -4, 0}, {1, 0, 0}, 16}, 100));
    for (const Passage& passage : passages) EXPECT_FALSE(passage.emerges);
    EXPECT_GT(must(world.overlap(Sphere{{2.5, -4, 0}, 0.3})).value().normal.y, 0.9);
    must(world.edit(Dig{{Capsule{{-8, -4, 0}, {8, -4, 0}, 1.2}}}));
    EXPECT_FALSE(must(world.sweep(Sphere{{-8, -4, 0}, 1}, {16, 0, 0})));
}

TEST(OneGround, SmokeDoesNotSeepIntoTheFace) {
    const TwoTerrains seam{1, 1};
    // Some of these put a plane of the cloud's voxels on the face.
    for (const double x : {0.0, 0.125, 0.25}) {
        World world = seam.world();
        const SmokeDef smoke{.voxel_size = 0.25, .max_voxels = 2000, .noise = 0};
        must(world.smoke().add({seam.at(x, 0.4, 0), smoke}));
        for (int i = 0; i < 40; ++i) world.update(0.1);
        const auto thickness = [&](double y) {
            return must(world.smoke().sight(seam.at(0, y, -3), seam.at(0, y, 3))).thickness;
        };
        EXPECT_GT(thickness(0.4), 1);
        EXPECT_EQ(thickness(-0.45), 0) << x;
    }
}

}  // namespace
}  // namespace karst::test
