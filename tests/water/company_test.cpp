// Water with characters, plants, smoke, rays and views.

#include <karst/mover.hpp>

#include "support/foliage.hpp"
#include "support/water.hpp"

namespace karst::test {
namespace {

class Pond : public testing::Test {
protected:
    Pond() { dig_pond_and_basin(world); }

    void move(Mover& mover, const MoverInput& input, double seconds) {
        for (int i = 0; i < seconds * 60; ++i) must(mover.step(world, input, 1.0 / 60));
    }

    World world = make_world(flat_ground(), unhurried_water());
};

TEST_F(Pond, ACharacterFloatsDivesAndSwims) {
    Mover mover({-11, 3, 0});
    move(mover, {}, 6);
    EXPECT_TRUE(mover.is_swimming());
    EXPECT_NEAR(mover.eye().y, -0.75, 0.1);
    move(mover, {{0, -3, 0}}, 2);
    EXPECT_NEAR(mover.feet().y, -4, 0.05);
    move(mover, {{0, 0, 8}}, 2);
    EXPECT_NEAR(mover.feet().z, 2 * mover.def().swim_speed, 0.1);
    EXPECT_GT(mover.feet().y, -3);
}

TEST_F(Pond, ACharacterWadesSlowlyAndClimbsOutOverALowBank) {
    build_box(world, {-16, -4, 0}, {10, 4, 20});
    must(world.water().reset());
    Mover wader({-16, -2, -5});
    move(wader, {{0, 0, 4}}, 2);
    EXPECT_FALSE(wader.is_swimming());
    EXPECT_THAT(wader.feet().z + 5, testing::AllOf(testing::Gt(4), testing::Lt(6)));

    must(world.water().pour({-5, -2, 0}, 300));
    settle(world);
    Mover swimmer({-5, -2, 5});
    move(swimmer, {{0, 0, 3}, true}, 5);
    EXPECT_GT(swimmer.feet().z, 11);
}

TEST_F(Pond, ACurrentCarriesASwimmer) {
    Mover mover({-4, -2.4, 0});
    blow_dam(world);
    for (int i = 0; i < 360; ++i) {
        world.update(1.0 / 60);
        must(mover.step(world, {}, 1.0 / 60));
    }
    EXPECT_GT(mover.feet().x, -1);
}

TEST_F(Pond, SmokeStaysAboveIt) {
    Smoke smoke = world.smoke();
    const CloudId cloud = must(smoke.add({.position = {-11, -3, 0}}));
    run_water(world, 5);
    const std::vector<Bounds> boxes = must(smoke.boxes(cloud));
    EXPECT_FALSE(boxes.empty());
    for (const Bounds& box : boxes) EXPECT_TRUE(box.min.y > -1.3 || box.min.x > 0) << box.min.y;
}

TEST_F(Pond, StopsARayThatAsksForIt) {
    for (const Ray& ray :
         {Ray{{-11, 5, 0}}, Ray{{-30, 3, -3}, {4, -1, 0.5}}, Ray{{-21, 0, 0}, {1, -0.1, 0}}}) {
        const Hit hit = must(world.ray(ray, {.water = true})).value();
        EXPECT_TRUE(hit.is_water);
        EXPECT_NEAR(hit.point.y, -1, 1e-6);
        EXPECT_FALSE(must(world.ray(ray)).value().is_water);
    }
    EXPECT_EQ(must(world.ray({{-11, -2, 0}, {0, 1, 0}}, {.water = true})).value().distance, 0);
    EXPECT_FALSE(must(world.ray({{11, 5, 0}}, {.water = true})).value().is_water);
    EXPECT_FALSE(must(world.ray({{-11, -0.9, 0}, {0, 1, 0}}, {.water = true})));
}

TEST_F(Pond, AViewAndASnapshotKeepTheWaterThatTheyWereTakenWith) {
    const WorldView view = world.view();
    const Snapshot snapshot = must(world.snapshot({{-30, -9, -12}, {30, 1, 12}}));
    blow_dam(world);
    run_water(world, 10);
    EXPECT_LT(surface_at(world, {-11, -3.9, 0}), -1.5);
    EXPECT_EQ(surface_at(view, {-11, -3.9, 0}), -1);
    EXPECT_EQ(snapshot.water_depth({-11, -4, 0}), 3);
    EXPECT_EQ(snapshot.water_depth({11, -8, 0}), 0);
}

TEST(Drowning, PlantsGoUnderWaterAndComeBack) {
    World world = make_world(
        with_foliage(flat_ground({24, 16, 24}), {{.name = "reed", .density = 1, .collides = true}}),
        unhurried_water());
    for (const double side : {-5.0, 5.0}) {
        build_box(world, {side, 0, 0}, {1, 4, 11});
        build_box(world, {0, 0, side}, {11, 4, 1});
    }
    must(world.add_viewer({}));
    const Bounds inside{{-4, -1, -4}, {4, 1, 4}};
    const Plants dry = plants_of(world);
    ShownFoliage shown;
    shown.settle(world);
    must(world.water().pour({}, 80));
    settle(world);
    EXPECT_THAT(must(world.plants(inside)), testing::IsEmpty());
    EXPECT_THAT(must(world.plant_colliders({{-3, 0, -3}, {3, 1, 3}})), testing::IsEmpty());
    EXPECT_LT(plants_of(world).size(), dry.size() - 40);
    shown.settle(world);
    EXPECT_EQ(shown.plants(), plants_of(world));

    must(world.water().pour({}, -80));
    settle(world);
    shown.settle(world);
    EXPECT_EQ(shown.plants(), dry);
}

}  // namespace
}  // namespace karst::test
