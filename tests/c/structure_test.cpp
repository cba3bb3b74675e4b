#include <gtest/gtest.h>
#include <karst/karst.h>

#include <vector>

namespace karst::test {
namespace {

TEST(CApiStructure, GivesLoadsAndTellsOfABreak) {
    // A column of 20 m presses with 0.39 MPa.
    const karst_setting weak{"strength.compression", "0.5"};
    const karst_material_def clay{
        .size = sizeof clay, .name = "clay", .settings = &weak, .setting_count = 1};
    const karst_volume_def column{
        .size = sizeof column, .name = "column", .kind = KARST_BOX, .edges = {2, 20, 2}};
    const karst_world_def def{.size = sizeof def,
                              .materials = &clay,
                              .material_count = 1,
                              .volumes = &column,
                              .volume_count = 1};
    karst_world* world = nullptr;
    ASSERT_EQ(karst_world_create(&def, &world), KARST_OK) << karst_last_error();
    std::vector<int> stress;
    const auto solve = [&] {
        for (std::int32_t is_solving = 1; is_solving != 0;) {
            ASSERT_EQ(karst_world_update(world, 0.1), KARST_OK);
            const auto note = [](void* user, const karst_event* event) {
                if (event->kind == KARST_EVENT_STRESS)
                    static_cast<std::vector<int>*>(user)->push_back(event->detail);
            };
            ASSERT_EQ(karst_world_events(world, note, &stress), KARST_OK);
            ASSERT_EQ(karst_structure_is_solving(world, &is_solving), KARST_OK);
        }
    };

    const karst_bounds all{{-9, -20, -9}, {9, 20, 9}};
    ASSERT_EQ(karst_structure_survey(world, all), KARST_OK);
    solve();
    int cells = 0;
    const auto count = [](void* user, const karst_load*) { ++*static_cast<int*>(user); };
    ASSERT_EQ(karst_structure_loads_in(world, all, count, &cells), KARST_OK);
    EXPECT_GE(cells, 10);
    karst_load load{.size = sizeof load};
    ASSERT_EQ(karst_structure_load_at(world, {0.2, -9.2, 0.2}, &load), KARST_OK);
    EXPECT_NEAR(load.share, 0.77, 0.03);
    EXPECT_EQ(load.is_compression, 1);

    const karst_shape notch{.size = sizeof notch, .centre = {1, -8, 0}, .radius = 1.2};
    const karst_edit dig{.size = sizeof dig, .kind = KARST_DIG, .shapes = &notch, .shape_count = 1};
    ASSERT_EQ(karst_world_edit(world, &dig, nullptr), KARST_OK);
    solve();
    ASSERT_GE(stress.size(), 2U);
    EXPECT_EQ(stress.front(), 0);
    EXPECT_EQ(stress.back(), 1);
    karst_world_destroy(world);
}

}  // namespace
}  // namespace karst::test
