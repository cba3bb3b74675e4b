#include <limits>

#include "support/property.hpp"

namespace karst::test {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

Ray random_ray(Random& random) {
    const WorldPos origin = WorldPos{} + random.offset(20);
    return {origin, normalized(WorldPos{} + random.offset(8) - origin), 60};
}

/// Stone ground, with a gold plate from 2 to 3 m below its top as a volume of its own.
World buried_plate() {
    const VolumeDef plate{.name = "plate",
                          .base = Block{},
                          .position = {0, -2.5, 0},
                          .size = {8, 1, 8},
                          .voxel_size = 0.1,
                          .fill = "gold"};
    return must(World::create({.volumes = {flat_ground(), plate}}));
}

TEST(Ray, HitsABallWhereGeometrySaysItShould) {
    World world = make_world(flat_ground());
    const WorldPos centre{-3.3, 9, 2.1};
    build(world, centre, 4, "gold");
    for_all_seeds(100, [&](Random& random) {
        const Vec3 out = normalized(Vec3{.y = 1} + random.offset(1));
        const Hit hit = must(world.ray({centre + out * 30, -out * 7})).value();
        EXPECT_NEAR(hit.distance, 26, 0.03);
        EXPECT_GT(dot(hit.normal, out), 0.99);
        EXPECT_EQ(world.volume(hit.volume)->material(hit.material).name, "gold");
    });
}

TEST(Ray, StopsAtTheFirstRockThatSamplesFind) {
    for_all_seeds(30, [](Random& random) {
        const World world = random_world(random);
        for (int i = 0; i < 20; ++i) {
            const Ray ray = random_ray(random);
            const auto [origin, direction, reach] = ray;
            const auto hit = must(world.ray(ray));
            for (int step = 0; step * 0.2 < (hit ? hit->distance : reach); ++step) {
                ASSERT_GT(must(world.sample(origin + direction * (step * 0.2))).distance, -1e-9);
            }
            if (!hit) continue;
            EXPECT_LT(must(world.sample(hit->point)).distance, 1e-4);
            EXPECT_TRUE(hit->material);
        }
    });
}

TEST(Ray, KeepsToItsDistanceAndHitsAtOnceInRock) {
    const World world = make_world(flat_ground());
    EXPECT_FALSE(must(world.ray({{0, 5, 0}, {0, -1, 0}, 4.9})));
    EXPECT_FALSE(must(world.ray({{0, 5, 0}, {0, 1, 0}, infinity})));
    EXPECT_NEAR(must(world.ray({{0, 9e6, 0}, {0, -1, 0}, infinity}))->point.y, 0, 1e-4);
    EXPECT_EQ(must(world.ray({{0, -5, 0}, {1, 0, 0}}))->distance, 0);
    EXPECT_TRUE(fails(world.ray({{}, {}}), ErrorCode::invalid_argument, "direction"));
    EXPECT_TRUE(fails(world.ray({{}, {1, 0, 0}, NAN}), ErrorCode::invalid_argument, "distance"));
}

TEST(Ray, FindsTheSameCraterFarFromTheOrigin) {
    for (const Style style : {Style::contoured, Style::blocky}) {
        VolumeDef ground = flat_ground({210'000, 32, 210'000});
        ground.style.style = style;
        World world = make_world(ground);
        const WorldPos centre{0.3, 0, 0.3};
        const Vec3 shift{102'400, 0, 102'400};
        dig(world, centre, 2);
        dig(world, centre + shift, 2);
        for_all_seeds(100, [&](Random& random) {
            const WorldPos origin = centre + Vec3{.y = 3} + random.offset(1);
            const Vec3 direction = Vec3{.y = -2} + random.offset(1);
            const Hit here = must(world.ray({origin, direction})).value();
            const Hit there = must(world.ray({origin + shift, direction})).value();
            EXPECT_LT(length(there.point - shift - here.point), 1e-3);
            EXPECT_LT(length(there.normal - here.normal), 1e-3);
        });
        EXPECT_TRUE(fails(world.ray({{0, 5, 2e7}}), ErrorCode::invalid_argument, "origin"));
    }
}

TEST(Ray, MeetsTheFacesOfCubesEvenAtTheirEdges) {
    World world = make_world(flat_ground());
    must(world.set_style({1}, {Style::blocky}));
    must(world.edit(Build{{Box{{4, 1, 0}, {2, 2, 2}}}, "gold"}));
    EXPECT_EQ(must(world.ray({{-4, 2, -4}, {1, -1, 1}}))->normal, (Vec3{0, 1, 0}));
    const Hit corner = must(world.ray({{0, 1.99, 0.99}, {1, 0, 0}})).value();
    EXPECT_EQ(corner.distance, 3);
    EXPECT_EQ(corner.normal, (Vec3{-1, 0, 0}));
    EXPECT_FALSE(must(world.ray({corner.point, corner.normal})));
    EXPECT_EQ(must(world.ray({corner.point, -corner.normal}))->distance, 0);
}

TEST(Filter, LeavesOutVolumesAndPassesThroughMaterials) {
    World world = buried_plate();
    must(world.edit(Build{{Box{{0, 1, 0}, {6, 2, 6}}}, "dirt"}));
    const auto height = [&](const QueryFilter& filter) {
        return must(world.ground_height(0.1, 0.1, filter)).value_or(-99);
    };
    for (const Style style : {Style::smooth, Style::blocky}) {
        must(world.set_style({1}, {style}));
        EXPECT_NEAR(height({}), 2, 0.01);
        EXPECT_NEAR(height({.volumes = {{2}}}), -2, 0.01);
        EXPECT_NEAR(height({.pass_through = {"dirt"}}), 0, 0.25);
        EXPECT_NEAR(height({.pass_through = {"dirt", "stone"}}), -2, 0.01);
        EXPECT_EQ(height({.volumes = {{2}}, .pass_through = {"gold"}}), -99);
        const Sphere ball{{0, 9, 0}, 1};
        EXPECT_NEAR(must(world.sweep(ball, {0, -20, 0}, {{}, {"dirt"}}))->distance, 8, 0.25);
        EXPECT_FALSE(must(world.overlap(Sphere{{0, -9, 0}, 2}, {{}, {"stone"}})));
    }
    EXPECT_TRUE(fails(world.ray({}, {.volumes = {{3}}}), ErrorCode::not_found, "volume 3"));
    EXPECT_TRUE(fails(world.ray({}, {.pass_through = {"glas"}}), ErrorCode::not_found, "glas"));
}

TEST(Pierce, FindsTheRockAndTheMaterialsThatSamplesFind) {
    for_all_seeds(30, [](Random& random) {
        const World world = random_world(random);
        for (int i = 0; i < 10; ++i) {
            const Ray ray = random_ray(random);
            const std::vector<Passage> passages = must(world.pierce(ray, infinity));
            const auto hit = must(world.ray(ray));
            ASSERT_EQ(hit.has_value(), !passages.empty());
            if (!hit) continue;
            EXPECT_NEAR(hit->distance, passages[0].entry.distance, 1e-4);
            for (int step = 0; step < 400; ++step) {
                const double at = random.between(0, ray.max_distance);
                const auto holds = [&](const Passage& p) {
                    return p.entry.distance <= at && at < p.exit.distance;
                };
                const Sample sample = must(world.sample(ray.origin + ray.direction * at));
                if (std::abs(sample.distance) < 1e-5) continue;
                ASSERT_EQ(std::ranges::count_if(passages, holds), sample.solid() ? 1 : 0);
                if (!sample.solid()) continue;
                const Hit& entry = std::ranges::find_if(passages, holds)->entry;
                ASSERT_GE(entry.volume, sample.volume);
                ASSERT_TRUE(entry.volume != sample.volume || entry.material == sample.material);
            }
        }
    });
}

TEST(Pierce, CountsOverlappingVolumesOnceAndStopsAtItsThickness) {
    const World world = buried_plate();
    const Ray ray{{0, 5, 0}};
    const std::vector<Passage> all = must(world.pierce(ray, infinity));
    ASSERT_EQ(all.size(), 3U);
    for (std::size_t i = 0; i < 3; ++i) {
        EXPECT_NEAR(all[i].thickness(), (std::array{2, 1, 13}[i]), 1e-3);
        EXPECT_EQ(all[i].entry.volume.value, i == 1 ? 2U : 1U);
        EXPECT_EQ(all[i].emerges, i == 2);
    }
    EXPECT_NEAR(all[2].exit.normal.y, -1, 1e-9);

    const Passage stuck = must(world.pierce(ray, 2.4)).back();
    EXPECT_NEAR(stuck.exit.point.y, -2.4, 1e-3);
    EXPECT_FALSE(stuck.emerges);
    EXPECT_FALSE(must(world.pierce({{0, 5, 0}, {0, -1, 0}, 6}, 9)).back().emerges);
    EXPECT_TRUE(fails(world.pierce(ray, -1), ErrorCode::invalid_argument, "thickness"));
}

TEST(GroundHeight, IsThatOfTheHighestRockAndSeesAnEditAtOnce) {
    World world = make_world(flat_ground());
    dig(world, {0, 0, 0}, 3);
    EXPECT_NEAR(ground_height(world, 0, 0), -3, 0.05);
    build(world, {0, 8, 0}, 3);
    EXPECT_NEAR(ground_height(world, 0, 0), 11, 0.05);
    EXPECT_FALSE(must(world.ground_height(33, 0)));
    EXPECT_TRUE(fails(world.ground_height(0, NAN), ErrorCode::invalid_argument, "Z"));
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
