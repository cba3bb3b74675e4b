#include "support/held_jobs.hpp"
#include "support/toy_physics.hpp"
#include "support/worlds.hpp"

namespace karst::test {
namespace {

VolumeDef loose_cube(int cells) {
    return {.name = "cube",
            .base = Block{},
            .size = {4, 4, 4},
            .collapse = {.faces = {}},
            .object = Object{.cells = cells}};
}

TEST(BodyShapes, AreBuiltOnWorkersAndNotInAnUpdate) {
    HeldJobs jobs;
    ToyPhysics physics;
    World world =
        make_world(loose_cube(32), {.jobs = &jobs, .visuals = false, .physics = &physics});
    dig(world, {2, 2, 2}, 0.5);
    for (int i = 0; i < 10; ++i) world.update(0.1);
    EXPECT_TRUE(physics.bodies.empty());
    const auto mass_once_built = [&](double before) {
        for (int i = 0;
             i < 1000 && (physics.bodies.empty() || physics.bodies.at({1}).mass == before); ++i) {
            jobs.run_all();
            world.update(0.1);
        }
        return physics.bodies.at({1}).mass;
    };
    const auto true_mass = [&] { return must(world.count()).at(0).cubic_metres * 2000; };
    const double first = mass_once_built(0);
    EXPECT_NEAR(first, true_mass(), 1e-6);

    dig(world, {-2, 0, 0}, 1);
    world.update(0.1);
    EXPECT_EQ(physics.bodies.at({1}).mass, first);
    EXPECT_NEAR(mass_once_built(first), true_mass(), 1e-6);
}

TEST(BodyShapes, OfALargeObjectTakeManyShortUpdatesWithNoWorkersAndAreExact) {
    ToyPhysics physics;
    World world = make_world(loose_cube(200),
                             {.mesh_budget = least_budget, .visuals = false, .physics = &physics});
    dig(world, {2, 2, 2}, 0.05);
    int updates = 0;
    for (; physics.bodies.empty(); ++updates) world.update(0.1);
    EXPECT_GT(updates, 20);
    const Body& body = physics.bodies.at({1});
    EXPECT_NEAR(body.mass, must(world.count()).at(0).cubic_metres * 2000, 1e-3);
    EXPECT_NEAR(body.moments.x / body.mass, 16.0 / 6, 1e-4);
    EXPECT_LT(length(body.centre), 1e-4);
    EXPECT_EQ(body.hulls.size(), 1U);
}

TEST(BodyShapes, AJobMayRunAfterItsWorldHasGone) {
    HeldJobs jobs;
    ToyPhysics physics;
    {
        World world = make_world(loose_cube(32), {.jobs = &jobs, .physics = &physics});
        dig(world, {2, 2, 2}, 0.5);
        world.update(0.1);
    }
    jobs.run_all();
    EXPECT_TRUE(physics.bodies.empty());
}

}  // namespace
}  // namespace karst::test
