#include <limits>

#include "support/property.hpp"

namespace karst::test {
namespace {

TEST(Ray, HitsABallWhereGeometrySaysItShould) {
    World world = make_world(flat_ground());
    const WorldPos centre{-3.3, 9, 2.1};
    build(world, centre, 4, "gold");
    for_all_seeds(100, [&](Random& random) {
        const Vec3 out = normalized(Vec3{.y = 1} + random.offset(1.2));
        const RayHit hit = must(world.ray({centre + out * 30, -out * 7})).value();
        EXPECT_NEAR(hit.distance, 26, 0.03);
        EXPECT_GT(dot(hit.normal, out), 0.99);
        EXPECT_EQ(world.volume(hit.volume)->material(hit.material).name, "gold");
    });
}

TEST(Ray, StopsAtTheFirstRockThatSamplesFind) {
    for_all_seeds(30, [](Random& random) {
        World world = must(World::create(random_layout(random)));
        for (int i = 0; i < 5; ++i) must(world.edit(random_edit(random)));
        for (int i = 0; i < 20; ++i) {
            const WorldPos origin = WorldPos{} + random.offset(20);
            const Vec3 direction = normalized(WorldPos{} + random.offset(8) - origin);
            const auto hit = must(world.ray({origin, direction, 60}));
            for (int step = 0; step * 0.2 < (hit ? hit->distance : 60); ++step) {
                ASSERT_GT(must(world.sample(origin + direction * (step * 0.2))).distance, -0.02);
            }
            if (!hit) continue;
            EXPECT_LT(must(world.sample(hit->point)).distance, 1e-4);
            EXPECT_TRUE(hit->material);
        }
    });
}

TEST(Ray, KeepsToItsDistanceAndHitsAtOnceInRock) {
    const World world = make_world(flat_ground());
    constexpr double infinity = std::numeric_limits<double>::infinity();
    EXPECT_FALSE(must(world.ray({{0, 5, 0}, {0, -1, 0}, 4.9})));
    EXPECT_FALSE(must(world.ray({{0, 5, 0}, {0, 1, 0}, infinity})));
    EXPECT_NEAR(must(world.ray({{0, 9e6, 0}, {0, -1, 0}, infinity}))->point.y, 0, 1e-4);
    EXPECT_EQ(must(world.ray({{0, -5, 0}, {1, 0, 0}}))->distance, 0);
    EXPECT_TRUE(fails(world.ray({{}, {}}), ErrorCode::invalid_argument, "direction"));
    EXPECT_TRUE(fails(world.ray({{}, {1, 0, 0}, NAN}), ErrorCode::invalid_argument, "distance"));
}

TEST(Sample, FollowsATurnedVolume) {
    const World world = make_world({.name = "slab",
                                    .base = Block{},
                                    .position = {100, 0, 0},
                                    .rotation = Rotation::about({.z = 1}, 90),
                                    .size = {20, 4, 4}});
    EXPECT_TRUE(is_solid(world, {100, 9.9, 0}));
    EXPECT_FALSE(is_solid(world, {102.1, 0, 0}));
    const Sample above = must(world.sample({100, 10.3, 0}));
    EXPECT_NEAR(above.distance, 0.3, 0.01);
    EXPECT_NEAR(above.normal.y, 1, 1e-9);
    EXPECT_NEAR(world.volumes()[0].bounds().max.y, 10, 1e-9);
}

TEST(Count, OfAHugeWorldNeedsARegion) {
    const World world = make_world(flat_ground({8000, 256, 8000}));
    EXPECT_TRUE(fails(world.count(), ErrorCode::too_large, "region"));
    EXPECT_EQ(total_voxels(must(world.count(Bounds{{-10, -10, -1}, {10, 10, 20}}))), 40 * 20 * 42);
    EXPECT_TRUE(fails(world.count(Bounds{{1, 0, 0}, {}}), ErrorCode::invalid_argument, "min"));
}

}  // namespace
}  // namespace karst::test
