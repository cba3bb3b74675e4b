#include "adapters/bullet/yard.hpp"
#include "support/held_jobs.hpp"

namespace karst::test {
namespace {

TriangleMesh sheet(double height) {
    return {{{-30, height, -30}, {30, height, -30}, {30, height, 30}, {-30, height, 30}},
            {0, 1, 2, 0, 2, 3}};
}

/// Of 1 kg. With two hulls it is a compound.
Body crate(std::uint32_t id, Vec3 half, int hulls = 1) {
    Body body{.id = VolumeId{id}, .mass = 1};
    for (int hull = 0; hull < hulls; ++hull) {
        std::vector<Vec3>& points = body.hulls.emplace_back(8);
        for (int i = 0; i < 8; ++i) {
            points[i] = {half.x * (2.0 * (hull + i % 2) / hulls - 1),
                         (i & 2) != 0 ? half.y : -half.y, (i & 4) != 0 ? half.z : -half.z};
        }
    }
    const Vec3 square{half.x * half.x, half.y * half.y, half.z * half.z};
    body.moments = Vec3{square.y + square.z, square.x + square.z, square.x + square.y} / 3;
    return body;
}

/// The adapter alone, with the collision of one volume around the origin.
struct Floor {
    explicit Floor(const VolumeDef& volume, const BulletDef& def = {}) : physics(def) {
        World world = make_world(volume);
        must(world.add_viewer(ViewerDef::character({}, 30)));
        world.finish_meshing();
        for (const MeshBatch& batch : world.take_collision_batches()) physics.apply(batch);
    }

    BodyState launch(const Body& body, BodyState state, double seconds) {
        state.id = body.id;
        physics.set_body(body, state);
        for (int i = 0; i < seconds * 60; ++i) {
            for (const BodyState& news : physics.step(frame)) state = news;
        }
        physics.remove_body(body.id);
        return state;
    }

    BulletPhysics physics;
};

TEST(BulletGround, TheFastestSplinterStopsOnAThinSlab) {
    Floor slab({.name = "slab",
                .base = Block{},
                .position = {0, -0.25, 0},
                .size = {60, 0.5, 60},
                .voxel_size = 0.25});
    Random random(1);
    for (int i = 0; i < 100; ++i) {
        const Vec3 half{random.between(0.05, 0.5), 0.03, random.between(0.05, 0.3)};
        const BodyState end =
            slab.launch(crate(1, half, 1 + i % 3),
                        {.transform = {WorldPos{0, 3, 0} + random.offset(2),
                                       Rotation::from_degrees(random.offset(180))},
                         .velocity = random.offset(20) + Vec3{.y = -500},
                         .spin = random.offset(20)},
                        0.5);
        ASSERT_GT(end.transform.position.y, 0) << i;
    }
}

TEST(BulletGround, AFastSplinterStopsAtAThinBody) {
    BulletPhysics physics({.gravity = {}});
    Random random(2);
    for (int i = 0; i < 100; ++i) {
        Body plate = crate(1, {4, 0.03, 4}, 1 + i % 2);
        plate.mass = 1000;
        plate.moments = plate.moments * plate.mass;
        const auto mode = i % 4 < 2 ? BodyState::Mode::held : BodyState::Mode::resting;
        physics.set_body(plate, {.id = plate.id, .mode = mode});
        const Body splinter = crate(2, {random.between(0.05, 0.2), 0.03, 0.05}, 1 + i % 3);
        physics.set_body(splinter, {.id = splinter.id,
                                    .transform = {WorldPos{0, 3, 0} + random.offset(1),
                                                  Rotation::from_degrees(random.offset(180))},
                                    .velocity = {0, -random.between(10, 100), 0}});
        std::map<VolumeId, BodyState> ends;
        for (int step = 0; step < 30; ++step) {
            for (const BodyState& news : physics.step(frame)) ends[news.id] = news;
        }
        const Transform& under = ends[plate.id].transform;
        // It may lodge in the plate, by up to half its length.
        ASSERT_GT(dot(ends[splinter.id].transform.position - under.position,
                      under.rotation * Vec3{.y = 1}),
                  -0.2)
            << i;
        ASSERT_GT(ends[splinter.id].velocity.y, -1) << i;
    }
}

TEST(BulletGround, BodiesThatFlyInARowDoNotHoldEachOtherUp) {
    BulletPhysics physics({.gravity = {}, .budget = MeshBudget::unlimited});
    for (const std::uint32_t id : {1U, 2U}) {
        physics.set_body(
            crate(id, {0.1, 0.1, 0.1}),
            {.id = VolumeId{id}, .transform = {{0.5 * id, 0, 0}}, .velocity = {60, 0, 0}});
    }
    for (const BodyState& end : physics.step(0.25))
        EXPECT_NEAR(end.transform.position.x, 0.5 * end.id.value + 15, 1e-6);
}

TEST(BulletGround, ABodySlidesAsFarAsFrictionSaysWithoutTripping) {
    for (const double friction : {0.1, 0.4}) {
        VolumeDef ground = flat_ground();
        ground.materials = {{.name = "stone", .friction = friction}};
        Body body = crate(1, {0.5, 0.25, 0.5});
        body.friction = friction;
        const BodyState end =
            Floor(ground).launch(body, {.transform = {{-9, 0.26, 0.1}}, .velocity = {6, 0, 0}}, 9);
        EXPECT_NEAR(end.transform.position.x + 9, 36 / (2 * 9.81 * friction), 0.3);
        EXPECT_NEAR(end.transform.position.y, 0.26, 0.005);
        EXPECT_EQ(end.mode, BodyState::Mode::resting);
    }
}

TEST(BulletGround, BodiesPassTheLayersThatTheirMaskLeavesOut) {
    VolumeDef ground = flat_ground();
    ground.collision_layer = 4;
    const Body body = crate(1, {0.5, 0.5, 0.5});
    EXPECT_GT(
        Floor(ground, {.body_mask = 5}).launch(body, {{}, {{0, 1, 0}}}, 1).transform.position.y, 0);
    EXPECT_LT(
        Floor(ground, {.body_mask = 3}).launch(body, {{}, {{0, 1, 0}}}, 1).transform.position.y,
        -3);
}

TEST(BulletGround, ABallThatWaitsUntilItsGroundIsReadyRestsOnIt) {
    HeldJobs jobs;
    Yard yard({.volumes = {flat_ground({2000, 32, 2000})}}, {.jobs = &jobs});
    const Sphere place{{800, 2, 800}, 3};
    must(yard.world.add_viewer(ViewerDef::character(place.centre)));
    must(yard.world.set_mesh_budget(least_budget));
    yard.world.update(2);
    EXPECT_FALSE(must(yard.world.is_ready(place)));
    for (int i = 0; i < 600 && !must(yard.world.is_ready(place)); ++i) {
        jobs.run_all();
        yard.world.update(frame);
    }
    const Ball ball(yard.physics, place.centre);
    yard.play(4);
    EXPECT_NEAR(ball.centre().y, 0.5, 0.01);
    EXPECT_FALSE(ball.rigid.isActive());
    jobs.run_all();
}

TEST(BulletGround, BodiesDropThroughTheHoleOfAPatch) {
    const VolumeDef patch{.name = "patch", .base = Terrain{.patch = Patch{}}, .size = {16, 16, 16}};
    Yard yard({.volumes = {patch, pillar({20, 0, 0}, {1, 2, 1})}});
    must(yard.physics.set_ground(sheet(0), [&](WorldPos point) {
        return static_cast<bool>(must(yard.world.patch_at(point)));
    }));
    cut(yard.world, {20, 0.75, 0});
    for (const double x : {-15.0, 0.0}) {
        must(yard.world.move_volume(yard.only_fragment().id, {{x, 2, 0}}));
        ASSERT_TRUE(yard.settles());
        EXPECT_NEAR(yard.only_fragment().centre.y, 0.5, 0.05) << x;
    }
    must(yard.world.edit(Dig{{Box{{}, {4, 6, 4}}}}, {.volume = VolumeId{1}}));
    ASSERT_TRUE(yard.settles());
    EXPECT_NEAR(yard.only_fragment().centre.y, -2.5, 0.1);
    EXPECT_FALSE(yard.physics.crosses({1.5, 1, 1.5}, {1.5, -1, 1.5}));
    EXPECT_TRUE(yard.physics.crosses({12, 1, 0}, {12, -1, 0}));
}

TEST(BulletGround, ARayGivesTheNearerOfABodyAndTheRock) {
    Yard yard({.volumes = {flat_ground()}});
    must(yard.world.add_viewer(ViewerDef::character({})));
    yard.play(0.1);
    const Ball above(yard.physics, {0, 3, 0}, 0, 4), buried(yard.physics, {3, -3, 0}, 0);
    const auto down = [&](double x, std::uint32_t layers = all_layers) {
        return must(yard.physics.ray(yard.world, {{x, 10, 0}}, {}, layers)).value();
    };
    EXPECT_EQ(down(0).object, &above.rigid);
    EXPECT_NEAR(down(0).distance, 6.5, 1e-3);
    EXPECT_EQ(down(0, 1).volume, VolumeId{1});
    EXPECT_EQ(down(3).volume, VolumeId{1});
    EXPECT_FALSE(must(yard.physics.ray(yard.world, {{0, 10, 0}, {0, 1, 0}})));
    EXPECT_TRUE(fails(yard.physics.ray(yard.world, {{}, {}}), ErrorCode::invalid_argument));

    EXPECT_TRUE(yard.physics.crosses({0, 5, 0}, {0, 1, 0}, 4));
    EXPECT_FALSE(yard.physics.crosses({0, 5, 0}, {0, -1, 0}, 1));
    must(yard.physics.set_ground(sheet(5)));
    EXPECT_NEAR(down(0).distance, 5, 1e-6);
    EXPECT_EQ(down(0).normal, (Vec3{0, 1, 0}));
}

TEST(BulletGround, SmokeMeetsABodyFromInsideToo) {
    BulletPhysics physics;
    const Ball ball(physics, {0, 3, 0}, 0, 4);
    const SmokeObstacles blocks = physics.smoke_obstacles(4);
    EXPECT_TRUE(blocks({0, 5, 0}, {0, 1, 0}));
    EXPECT_TRUE(blocks({0, 3.1, 0}, {0, 3.1, 0}));
    EXPECT_TRUE(blocks({0, 3.1, 0}, {0, 5, 0}));
    EXPECT_FALSE(blocks({0.45, 3.45, 0}, {0, 5, 0}));
    EXPECT_FALSE(physics.smoke_obstacles(1)({0, 3.1, 0}, {0, 5, 0}));
}

TEST(BulletGround, ABrokenMeshIsRefused) {
    BulletPhysics physics;
    EXPECT_TRUE(fails(physics.set_ground({}), ErrorCode::invalid_argument, "three for each"));
    EXPECT_TRUE(fails(physics.set_ground({{{}}, {0, 0, 7}}), ErrorCode::invalid_argument, "7"));
    EXPECT_TRUE(fails(physics.set_ground(sheet(std::nan(""))), ErrorCode::invalid_argument, "nan"));
}

}  // namespace
}  // namespace karst::test
