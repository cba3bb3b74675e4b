#include <atomic>
#include <thread>

#include "c/c_calls.hpp"

namespace karst::test {
namespace {

TEST(CViews, KeepTheirMomentOnOtherThreadsAndOutliveTheWorld) {
    auto world = world_with({}, {.threads = 1});
    const Owned view(answer_of(karst_world_view, world), karst_view_destroy);
    const karst_view* live = karst_world_live_view(world);
    edit_ball(world, {}, 2);
    const karst_sphere hole{{}, 3};
    EXPECT_NE(answer_of(karst_view_hash, view, hole), answer_of(karst_view_hash, live, hole));
    EXPECT_NEAR(answer_of(karst_view_ray, live, straight_down, nullptr).distance, 9, 0.1);
    std::atomic<int> solid = 0;
    each(
        [&](std::size_t) {
            solid += answer_of(karst_view_sample, view, karst_vec3{0, -1, 0}).is_hit;
        },
        karst_world_run_parallel, world, 50);
    EXPECT_EQ(solid, 50);
    world = {};
    std::thread([&] {
        EXPECT_NEAR(answer_of(karst_view_ray, view, straight_down, nullptr).distance, 7, 0.01);
    }).join();
}

TEST(CViews, FilterByMaterialAndVolume) {
    const auto world =
        world_with({{"terrain.layers.0.material", "dirt"}, {"terrain.layers.0.thickness", "2"}});
    const karst_view* view = karst_world_live_view(world);
    const char* const dirt = "dirt";
    const karst_filter through{
        .size = sizeof through, .pass_through = &dirt, .pass_through_count = 1};
    EXPECT_NEAR(answer_of(karst_view_ground_height, view, 0, 0, &through), -2, 0.3);
    EXPECT_TRUE(std::isnan(answer_of(karst_view_ground_height, view, 99, 0, nullptr)));
    const karst_capsule buried{{0, -1, 0}, {0, -1, 0}, 0.3};
    EXPECT_EQ(answer_of(karst_view_overlap, view, buried, nullptr).is_hit, 1);
    EXPECT_EQ(answer_of(karst_view_overlap, view, buried, &through).is_hit, 0);

    const karst_volume_def roof{.size = sizeof roof,
                                .name = "roof",
                                .kind = KARST_BOX,
                                .transform = {{0, 4, 0}},
                                .edges = {4, 2, 4}};
    const std::uint32_t field = 1;
    const std::uint32_t above = answer_of(karst_volume_add, world, &roof);
    const karst_filter only_field{.size = sizeof only_field, .volumes = &field, .volume_count = 1};
    const karst_capsule ball{{0, 7, 0}, {0, 7, 0}, 0.5};
    EXPECT_EQ(answer_of(karst_view_sweep, view, ball, karst_vec3{0, -9, 0}, nullptr).volume, above);
    EXPECT_EQ(answer_of(karst_view_sweep, view, ball, karst_vec3{0, -9, 0}, &only_field).volume,
              field);
    const karst_passage first =
        all_of<karst_passage>(karst_view_pierce, view, straight_down, 3, nullptr).at(0);
    EXPECT_NEAR(first.thickness, 2, 0.05);
    EXPECT_EQ(first.emerges, 1);

    std::vector<karst_map_cell> cells(9);
    ok(karst_view_top_down_map(view, whole_field, 3, 3, cells.data(), nullptr));
    EXPECT_EQ(cells[0].volume, field);
    EXPECT_NEAR(cells[4].height, 5, 0.05);
    std::int64_t in_roof = 0;
    each([&](std::uint32_t volume, std::uint32_t,
             const karst_amount* amount) { in_roof += volume == above ? amount->voxels : 0; },
         karst_view_count, view, nullptr);
    EXPECT_EQ(in_roof, 8 * 4 * 8);
}

TEST(CViews, FillBatchesOfHitsOfAnySize) {
    const auto world = world_with();
    const karst_view* view = karst_world_live_view(world);
    const std::vector<karst_ray> rays = {{{99, 7, 0}, {0, -1, 0}, 100}, straight_down};
    struct Short {
        std::uint32_t size = sizeof(Short);
        karst_flag is_hit = -1;
    };
    alignas(karst_hit) std::array<Short, 3> brief;
    ok(karst_view_rays(view, rays.data(), 2, reinterpret_cast<karst_hit*>(brief.data()), nullptr));
    EXPECT_EQ(std::tuple(brief[0].is_hit, brief[1].is_hit, brief[2].is_hit), std::tuple(0, 1, -1));
    const std::vector<karst_vec3> points = {{0, 0.5, 0}, {0, -0.5, 0}};
    std::array<karst_hit, 2> hits = {{{sizeof(karst_hit)}}};
    ok(karst_view_samples(view, points.data(), 2, hits.data()));
    EXPECT_NEAR(hits[0].distance, 0.5, 0.02);
    EXPECT_NEAR(hits[1].distance, -0.5, 0.02);
}

TEST(CViews, FindPlantsAndTheirColliders) {
    const auto world = world_with(
        {{"foliage.0.name", "tree"}, {"foliage.0.density", "0"}, {"foliage.0.collides", "true"}});
    const karst_view* view = karst_world_live_view(world);
    const karst_plant_options large{.size = sizeof large, .scale = 2};
    const karst_plant tree =
        answer_of(karst_plant_add_with, world, "tree", karst_vec3{3, 0, 0}, &large);
    ok(karst_plant_add(world, "tree", {-9, 0, 0}, nullptr));
    EXPECT_EQ(all_of<karst_plant>(karst_view_plants, view, whole_field, "tree").size(), 2U);
    std::vector<double> radii;
    each([&](karst_plant_id, karst_capsule shape) { radii.push_back(shape.radius); },
         karst_view_plant_colliders, view, whole_field);
    EXPECT_THAT(radii, testing::UnorderedElementsAre(testing::DoubleNear(0.3, 0.01),
                                                     testing::DoubleNear(0.6, 0.01)));
    const karst_capsule walker{{0, 1, 0}, {0, 2, 0}, 0.4};
    EXPECT_EQ(answer_of(karst_view_sweep, view, walker, karst_vec3{5, 0, 0}, nullptr).plant.x,
              tree.id.x);
    const karst_filter no_plants{.size = sizeof no_plants, .ignores_plants = 1};
    EXPECT_EQ(answer_of(karst_view_sweep, view, walker, karst_vec3{5, 0, 0}, &no_plants).is_hit, 0);
}

TEST(CViews, CarryAMoverOverTheGamesOwnGround) {
    const auto world = world_with();
    const Owned view(answer_of(karst_world_view, world), karst_view_destroy);
    const karst_mover_def def{
        .size = sizeof def,
        .jump_speed = KARST_ZERO,
        .own_ground = [](void*, karst_ray ray, karst_hit* hit) {
            const double distance = (2 - ray.origin.y) / ray.direction.y;
            if (ray.direction.y >= 0 || distance < 0 || distance > ray.max_distance) return;
            *hit = {sizeof *hit,
                    1,
                    {ray.origin.x + ray.direction.x * distance, 2,
                     ray.origin.z + ray.direction.z * distance},
                    {0, 1, 0},
                    distance};
        }};
    karst_mover mover{.size = sizeof mover};
    ok(karst_view_place_mover(view, &def, &mover, {0, 5, 0}));
    ok(karst_view_step_mover(view, &def, &mover, {2, 0, 0}, 0, 1));
    ok(karst_view_step_mover(view, &def, &mover, {}, 1, 0.2));
    EXPECT_NEAR(mover.feet.x, 2, 0.05);
    EXPECT_NEAR(mover.eye.y, 3.62, 0.05);
    EXPECT_NEAR(mover.body.from.y, 2.35, 0.05);
}

}  // namespace
}  // namespace karst::test
