#include "support/property.hpp"

namespace karst::test {
namespace {

Capsule moved(const Capsule& body, Vec3 offset) {
    return {body.from + offset, body.to + offset, body.radius};
}

Capsule random_body(Random& random, double reach) {
    const WorldPos from = WorldPos{} + random.offset(reach);
    return {from, random.below(2) == 0 ? from : from + random.offset(3), random.between(0.05, 4)};
}

WorldPos nearest_on_axis(const Capsule& body, WorldPos point) {
    const Vec3 along = body.to - body.from;
    const double share = dot(point - body.from, along) / (dot(along, along) + 1e-30);
    return body.from + along * std::clamp(share, 0.0, 1.0);
}

double depth_of(const World& world, const Capsule& body) {
    return must(world.overlap(body)).value_or(Overlap{}).depth;
}

/// The distance from a body's axis to a cube of 1 m, by going to and fro between the two.
double distance_to_cube(const Capsule& body, WorldPos centre) {
    WorldPos point = centre;
    for (int round = 0; round < 200; ++round) {
        const Vec3 way = nearest_on_axis(body, point) - centre;
        point = centre + Vec3{std::clamp(way.x, -0.5, 0.5), std::clamp(way.y, -0.5, 0.5),
                              std::clamp(way.z, -0.5, 0.5)};
    }
    return length(nearest_on_axis(body, point) - point);
}

TEST(Overlap, IsExactForCubes) {
    for_all_seeds(10, [](Random& random) {
        World world = make_world(
            {.name = "cubes", .size = {8, 8, 8}, .voxel_size = 1, .style = {Style::blocky}});
        for (int i = 0; i < 5; ++i) must(world.edit(random_edit(random)));
        std::vector<WorldPos> cubes;
        for (int i = 0; i < 512; ++i) {
            const std::array place{i % 8, i / 8 % 8, i / 64};
            const WorldPos centre{place[0] - 3.5, place[1] - 3.5, place[2] - 3.5};
            if (is_solid(world, centre)) cubes.push_back(centre);
        }
        for (int i = 0; i < 10; ++i) {
            const Capsule body = random_body(random, 6);
            double gap = 99;
            double from_gap = 127.5 / 64;
            for (const WorldPos cube : cubes) {
                gap = std::min(gap, distance_to_cube(body, cube));
                from_gap = std::min(from_gap, distance_to_cube({body.from, body.from}, cube));
            }
            const double depth = std::min(depth_of(world, body), body.radius);
            EXPECT_NEAR(depth, std::max(0.0, body.radius - gap), 5e-3);
            const Sample sample = must(world.sample(body.from));
            EXPECT_NEAR(std::clamp(sample.distance, 0.0, 127.5 / 64), from_gap, 1e-9);
        }
    });
}

TEST(Overlap, ReachesAtLeastAsDeepAsAnyRayFromTheAxisFinds) {
    for_all_seeds(20, [](Random& random) {
        const World world = random_world(random);
        for (int i = 0; i < 10; ++i) {
            const Capsule body = random_body(random, 9);
            const auto overlap = must(world.overlap(body));
            const double depth = overlap ? overlap->depth : 0;
            for (int ray = 0; ray < 50; ++ray) {
                const WorldPos origin = body.from + (body.to - body.from) * random.between(0, 1);
                const auto hit = must(world.ray({origin, random.offset(1), body.radius}));
                ASSERT_GE(depth + 0.5, hit ? body.radius - hit->distance : 0);
            }
            if (!overlap) continue;
            EXPECT_LT(must(world.sample(overlap->point)).distance, 0.5);
            EXPECT_NEAR(length(overlap->normal), 1, 1e-9);
            EXPECT_TRUE(overlap->material);
        }
    });
}

TEST(Sweep, StopsWhereOverlapsBegin) {
    for_all_seeds(30, [](Random& random) {
        const World world = random_world(random);
        for (int i = 0; i < 6; ++i) {
            const Capsule body = random_body(random, 18);
            const Vec3 motion = WorldPos{} + random.offset(10) - body.from;
            const Vec3 ahead = normalized(motion);
            const auto hit = must(world.sweep(body, motion));
            if (depth_of(world, body) > 0) {
                EXPECT_EQ(hit.value().distance, 0);
                continue;
            }
            const double free = hit ? hit->distance : length(motion);
            for (int step = 1; step <= 30; ++step) {
                ASSERT_LT(depth_of(world, moved(body, ahead * (free * step / 30))), 2e-4);
            }
            if (!hit) continue;
            const Capsule stopped = moved(body, ahead * free);
            const Vec3 way = nearest_on_axis(stopped, hit->point) - hit->point;
            EXPECT_LT(length(way - hit->normal * body.radius), 1e-3);
            EXPECT_GT(depth_of(world, moved(stopped, hit->normal * -0.01)), 0.009);
            EXPECT_TRUE(hit->material);
        }
    });
}

TEST(Sweep, OfABodyFarWiderThanTheBandMeetsABallWhereGeometrySays) {
    World world = make_world(flat_ground({4000, 64, 4000}));
    const WorldPos centre{-3.3, 20, 2.1};
    build(world, centre, 4, "gold");
    for_all_seeds(20, [&](Random& random) {
        const Vec3 out = normalized(Vec3{.y = 3} + random.offset(0.5));
        const double radius = random.between(5, 200);
        const Hit hit = must(world.sweep(Sphere{centre + out * 900, radius}, out * -999)).value();
        EXPECT_NEAR(hit.distance, 896 - radius, 0.03);
        EXPECT_GT(dot(hit.normal, out), 0.999);
        EXPECT_EQ(world.volume(hit.volume)->material(hit.material).name, "gold");
        EXPECT_NEAR(must(world.overlap(Sphere{centre + out * radius, radius}))->depth, 4, 0.03);
    });
}

TEST(Sweep, LetsABodyAtRestSlideAndLeaveButNotSink) {
    World world = make_world(flat_ground());
    for (const Style style : {Style::contoured, Style::blocky}) {
        must(world.set_style({1}, {style}));
        const Capsule falling{{0.1, 5, 0.2}, {0.1, 6, 0.2}, 0.35};
        const double drop = must(world.sweep(falling, {0, -9, 0}))->distance;
        EXPECT_NEAR(drop, 4.65, 1e-6);
        const Capsule resting = moved(falling, {0, -drop, 0});
        EXPECT_FALSE(must(world.overlap(resting)));
        EXPECT_FALSE(must(world.sweep(resting, {20, 0, 7})));
        EXPECT_FALSE(must(world.sweep(resting, {0, 1, 0})));
        EXPECT_NEAR(must(world.sweep(resting, {1, -1, 0}))->distance, 0, 1e-6);
    }
}

TEST(Overlap, OfABuriedBodyPointsOutAsFarAsItLooks) {
    const World world = make_world(flat_ground({400, 400, 400}));
    const Overlap sunk = must(world.overlap(Capsule{{0, -9, 0}, {0, 1, 0}, 2})).value();
    EXPECT_NEAR(sunk.depth, 11, 1e-6);
    EXPECT_NEAR(sunk.normal.y, 1, 1e-9);
    EXPECT_NEAR(must(world.overlap(Sphere{{0, 0, 0}, 2}))->normal.y, 1, 1e-9);
    const Sphere lost{{0, -100, 0}, 2};
    EXPECT_EQ(must(world.overlap(lost))->normal, Vec3{});
    EXPECT_EQ(must(world.overlap(lost))->depth, 2 + 2 + 32);
    EXPECT_EQ(must(world.sweep(lost, {3, 0, 0}))->normal, (Vec3{-1, 0, 0}));
}

TEST(Sweep, IsTheSameInTheContouredAndSmoothStyles) {
    World world = make_world({.name = "hills", .base = Terrain{Preset::hills, 3}});
    const auto drop = [&](const MeshStyle& style) {
        must(world.set_style({1}, style));
        return must(world.sweep(Sphere{{3, 50, 4}, 2}, {9, -99, 0}))->point;
    };
    EXPECT_EQ(drop({Style::contoured, 1}), drop({Style::smooth}));
}

TEST(Sweep, RefusesBadBodiesAndEndlessWork) {
    const World world = make_world(flat_ground({100'000, 32, 100'000}));
    EXPECT_TRUE(fails(world.overlap(Sphere{{}, 0}), ErrorCode::invalid_argument, "radius"));
    EXPECT_TRUE(fails(world.sweep(Sphere{}, {NAN, 0, 0}), ErrorCode::invalid_argument, "motion"));
    const Capsule roller{{0, 1, -9000}, {0, 1, 9000}, 1};
    EXPECT_TRUE(fails(world.sweep(roller, {9000, 0, 0}), ErrorCode::too_large, "shorter"));
}

}  // namespace
}  // namespace karst::test
