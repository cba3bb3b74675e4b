#include <karst/version.hpp>

#include "c/c_calls.hpp"

namespace karst::test {
namespace {

// A program that was built against release 1 gives these sizes. A field that began within them,
// in what was padding, would be read from bytes that the program never set.
TEST(CRelease, EachStructHasGrownOnlyPastItsReleasedSize) {
    if (sizeof(void*) != 8) GTEST_SKIP() << "The sizes are those of 64-bit pointers.";
    EXPECT_EQ(sizeof(karst_vec3), 24U);
    EXPECT_EQ(sizeof(karst_rotation), 32U);
    EXPECT_EQ(sizeof(karst_transform), 56U);
    EXPECT_EQ(sizeof(karst_bounds), 48U);
    EXPECT_EQ(sizeof(karst_capsule), 56U);
    EXPECT_EQ(sizeof(karst_bytes), 16U);
    EXPECT_EQ(sizeof(karst_piece_id), 20U);
    EXPECT_EQ(sizeof(karst_section), 16U);
    EXPECT_EQ(sizeof(karst_amount), 24U);
    EXPECT_EQ(sizeof(karst_amounts), 16U);
    EXPECT_EQ(sizeof(karst_layer), 16U);
    EXPECT_EQ(sizeof(karst_plant_id), 32U);
    EXPECT_EQ(sizeof(karst_plant), 96U);
    EXPECT_EQ(sizeof(karst_write), 40U);
    EXPECT_EQ(offsetof(karst_model_def, finish_defs), 64U);
    EXPECT_EQ(offsetof(karst_material_def, settings), 64U);
    EXPECT_EQ(offsetof(karst_foliage_def, collider_radius), 88U);
    EXPECT_EQ(offsetof(karst_volume_def, settings), 256U);
    EXPECT_EQ(offsetof(karst_generator, holds), 32U);
    EXPECT_EQ(offsetof(karst_storage, transact), 40U);
    EXPECT_EQ(sizeof(karst_jobs), 32U);
    EXPECT_EQ(offsetof(karst_piece, extent), 176U);
    EXPECT_EQ(offsetof(karst_piece_sink, replace), 48U);
    EXPECT_EQ(sizeof(karst_body_state), 120U);
    EXPECT_EQ(offsetof(karst_body, point_count), 128U);
    EXPECT_EQ(offsetof(karst_physics, contacts), 56U);
    EXPECT_EQ(offsetof(karst_world_def, layout), 144U);
    EXPECT_EQ(offsetof(karst_volume_info, is_body), 152U);
    EXPECT_EQ(offsetof(karst_shape, axes), 128U);
    EXPECT_EQ(offsetof(karst_edit, smoothing_radius), 72U);
    EXPECT_EQ(offsetof(karst_edit_result, dug_amounts), 40U);
    EXPECT_EQ(offsetof(karst_digger_def, settings), 72U);
    EXPECT_EQ(offsetof(karst_tool_request, interior), 48U);
    EXPECT_EQ(offsetof(karst_hit, plant), 72U);
    EXPECT_EQ(sizeof(karst_viewer_def), 56U);
    EXPECT_EQ(sizeof(karst_plot), 72U);
    EXPECT_EQ(sizeof(karst_fragment), 88U);
    EXPECT_EQ(offsetof(karst_event, carved), 184U);
    EXPECT_EQ(offsetof(karst_cloud_def, settings), 152U);
    EXPECT_EQ(offsetof(karst_cloud, order), 144U);
    EXPECT_EQ(offsetof(karst_transport_def, flush), 48U);
    EXPECT_EQ(offsetof(karst_server_def, catch_up_budget), 64U);
    EXPECT_EQ(offsetof(karst_net_event, author), 56U);
    EXPECT_STREQ(karst_version(), version);
}

}  // namespace
}  // namespace karst::test
