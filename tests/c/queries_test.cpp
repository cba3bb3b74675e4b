#include <gtest/gtest.h>
#include <karst/karst.h>
#include <utility>

namespace karst::test {
namespace {

/// A stone cube, 8 m across, whose top is at y = 4.
class CApiCube : public testing::Test {
protected:
    void SetUp() override {
        const karst_world_def def{.size = sizeof def};
        const karst_volume_def box{
            .size = sizeof box, .name = "cube", .kind = KARST_BOX, .edges = {8, 8, 8}};
        ASSERT_EQ(karst_world_create(&def, &world), KARST_OK);
        ASSERT_EQ(karst_volume_add(world, &box, &cube), KARST_OK);
    }
    ~CApiCube() override { karst_world_destroy(world); }

    bool is_rock(karst_vec3 point) {
        EXPECT_EQ(karst_world_sample(world, point, &hit), KARST_OK);
        return hit.is_hit != 0;
    }

    karst_world* world = nullptr;
    std::uint32_t cube = 0;
    karst_hit hit{.size = sizeof(karst_hit)};
};

TEST_F(CApiCube, StopsASweepAndTellsHowDeepABodyIs) {
    ASSERT_EQ(karst_world_sweep(world, {{0, 7, 0}, {0, 8, 0}, 0.5}, {0, -9, 0}, &hit), KARST_OK);
    EXPECT_NEAR(hit.distance, 2.5, 0.02);
    EXPECT_EQ(hit.volume, cube);
    ASSERT_EQ(karst_world_overlap(world, {{0, 4.25, 0}, {0, 6, 0}, 0.5}, &hit), KARST_OK);
    EXPECT_NEAR(hit.distance, 0.25, 0.02);
    EXPECT_NEAR(hit.normal.y, 1, 0.01);
    ASSERT_EQ(karst_world_overlap(world, {{0, 5, 0}, {0, 6, 0}, 0.5}, &hit), KARST_OK);
    EXPECT_EQ(hit.is_hit, 0);
}

TEST_F(CApiCube, CarriesAMoverWhoWalksAndJumpsOnIt) {
    karst_mover mover{.size = sizeof mover};
    EXPECT_EQ(karst_mover_place(world, nullptr, &mover, {20, 9, 0}), KARST_NOT_FOUND);
    ASSERT_EQ(karst_mover_place(world, nullptr, &mover, {0, 9, 0}), KARST_OK);
    EXPECT_NEAR(mover.feet.y, 4, 0.02);
    const karst_mover_def slow{.size = sizeof slow, .height = 1.2, .max_speed = 2};
    ASSERT_EQ(karst_mover_step(world, &slow, &mover, {5, 0, 0}, 0, 1), KARST_OK);
    EXPECT_NEAR(mover.feet.x, 2, 0.02);
    EXPECT_EQ(mover.platform, cube);
    ASSERT_EQ(karst_volume_move(world, cube, {.position = {0, 0, 30}}), KARST_OK);
    ASSERT_EQ(karst_mover_step(world, nullptr, &mover, {}, 1, 0.2), KARST_OK);
    EXPECT_NEAR(mover.feet.z, 30, 0.02);
    EXPECT_GT(mover.feet.y, 4.9);
    EXPECT_EQ(mover.on_ground, 0);
    EXPECT_EQ(karst_mover_step(world, nullptr, &mover, {}, 0, -1), KARST_INVALID_ARGUMENT);
    EXPECT_EQ(karst_mover_step(world, nullptr, nullptr, {}, 0, 1), KARST_INVALID_ARGUMENT);
}

TEST_F(CApiCube, AnObjectBesideItIsHeldAndReleased) {
    const karst_volume_def def{
        .size = sizeof def, .name = "crate", .kind = KARST_BOX, .edges = {1, 1, 1}, .is_object = 1};
    std::uint32_t crate = 0;
    ASSERT_EQ(karst_volume_add(world, &def, &crate), KARST_OK);
    EXPECT_EQ(karst_volume_hold(world, crate), KARST_OK);
    EXPECT_EQ(karst_volume_release(world, crate), KARST_OK);
}

TEST_F(CApiCube, IsDugResetMovedAndRemoved) {
    const karst_shape ball{.size = sizeof ball, .centre = {0, 4, 0}, .radius = 2};
    const karst_edit dig{.size = sizeof dig, .kind = KARST_DIG, .shapes = &ball, .shape_count = 1};
    ASSERT_EQ(karst_world_edit(world, &dig, nullptr), KARST_OK);
    EXPECT_FALSE(is_rock({0, 3, 0}));
    ASSERT_EQ(karst_volume_reset(world, cube), KARST_OK);
    EXPECT_TRUE(is_rock({0, 3, 0}));

    ASSERT_EQ(karst_volume_move(world, cube, {{20, 0, 0}}), KARST_OK);
    EXPECT_FALSE(is_rock({0, 3, 0}));
    EXPECT_TRUE(is_rock({20, 3, 0}));
    double left_side = 0;
    const auto note = [](void* out, const karst_volume_info* info) {
        *static_cast<double*>(out) = info->bounds.min.x;
    };
    ASSERT_EQ(karst_world_volumes(world, cube, note, &left_side), KARST_OK);
    EXPECT_EQ(left_side, 16);

    EXPECT_EQ(karst_volume_hold(world, cube), KARST_NOT_ALLOWED);
    EXPECT_EQ(karst_volume_release(world, cube), KARST_NOT_ALLOWED);
    ASSERT_EQ(karst_volume_remove(world, cube), KARST_OK);
    EXPECT_FALSE(is_rock({20, 3, 0}));
    EXPECT_EQ(karst_volume_remove(world, cube), KARST_NOT_FOUND);
}

TEST_F(CApiCube, HasCollisionWhereverItsViewerMovesTo) {
    const karst_viewer_def def{
        .size = sizeof def, .position = {900, 0, 0}, .has_no_visuals = 1, .has_collision = 1};
    std::uint32_t viewer = 0;
    ASSERT_EQ(karst_viewer_add(world, &def, &viewer), KARST_OK);
    const auto is_ready = [&] {
        std::int32_t answer = -1;
        EXPECT_EQ(karst_world_finish_meshing(world), KARST_OK);
        EXPECT_EQ(karst_world_is_ready(world, {0, 4, 0}, 1, &answer), KARST_OK);
        return answer;
    };
    EXPECT_EQ(is_ready(), 0);
    ASSERT_EQ(karst_viewer_move(world, viewer, {0, 5, 0}), KARST_OK);
    EXPECT_EQ(is_ready(), 1);
    ASSERT_EQ(karst_viewer_remove(world, viewer), KARST_OK);
    EXPECT_EQ(is_ready(), 0);
}

TEST_F(CApiCube, HasSmokeThatIsPiercedAndRemoved) {
    const karst_cloud_def def{.size = sizeof def, .position = {0, 6, 0}, .max_voxels = 500};
    std::uint32_t cloud = 0;
    ASSERT_EQ(karst_smoke_add(world, &def, &cloud), KARST_OK);
    ASSERT_EQ(karst_world_update(world, 5), KARST_OK);
    const karst_capsule shot{{-9, 6, 0}, {9, 6, 0}, 1};
    const auto is_hidden = [&] {
        std::int32_t answer = -1;
        EXPECT_EQ(karst_smoke_sight(world, shot.from, shot.to, nullptr, &answer), KARST_OK);
        return answer;
    };
    const auto clouds_and_holes = [&] {
        using Counts = std::pair<int, int>;
        Counts counts;
        const auto on_cloud = [](void* out, const karst_cloud* /*cloud*/) {
            ++static_cast<Counts*>(out)->first;
        };
        const auto on_hole = [](void* out, karst_capsule /*hole*/) {
            ++static_cast<Counts*>(out)->second;
        };
        EXPECT_EQ(karst_smoke_take(world, on_cloud, on_hole, &counts), KARST_OK);
        return counts;
    };
    EXPECT_EQ(is_hidden(), 1);
    ASSERT_EQ(karst_smoke_open_hole(world, shot, 2), KARST_OK);
    EXPECT_EQ(is_hidden(), 0);
    EXPECT_EQ(clouds_and_holes(), std::pair(1, 1));
    ASSERT_EQ(karst_smoke_remove(world, cloud), KARST_OK);
    EXPECT_EQ(clouds_and_holes().first, 0);
    EXPECT_EQ(karst_smoke_stop(world, cloud), KARST_NOT_FOUND);
}

}  // namespace
}  // namespace karst::test
