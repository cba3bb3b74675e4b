#include "c/handles.hpp"
#include "c/lists.hpp"

namespace karst::c_api {
namespace {

static_assert(sizeof(SoftPaint) == 6 && sizeof(MaterialId) == 1);

VoxelIndex voxel_of(karst_voxel_index voxel) { return {voxel.x, voxel.y, voxel.z}; }
karst_voxel_index voxel_for_c(VoxelIndex voxel) { return {voxel.x, voxel.y, voxel.z}; }
VoxelRange voxel_range_of(const karst_voxel_range& range) {
    return {voxel_of(range.first), voxel_of(range.sides)};
}
karst_voxel_range range_for_c(const VoxelRange& range) {
    return {voxel_for_c(range.first), voxel_for_c(range.size)};
}

VoxelGrid voxel_grid_of(const karst_voxel_grid& grid) {
    if (!(grid.voxel_size > 0)) refuse("the grid's voxel_size must be above 0");
    return {transform_of(grid.transform), grid.voxel_size, voxel_of(grid.sides)};
}

VoxelData voxel_data_of(const karst_voxels& given) {
    const std::size_t count = given.voxel_count;
    if (std::cmp_greater(count, VoxelRange::max_voxels))
        refuse("a write takes up to " + std::to_string(VoxelRange::max_voxels) + " voxels",
               ErrorCode::too_large);
    const std::span distances = array_of(given.distances, count, "the distances");
    VoxelData data{voxel_range_of(given.range),
                   {distances.begin(), distances.end()},
                   converted(array_of(given.materials, count, "the materials"),
                             [](std::uint8_t id) { return MaterialId{id}; })};
    for (std::size_t i = 0; given.paint != nullptr && i < count; ++i) {
        const std::uint8_t* paint = given.paint + 6 * i;
        data.paint.push_back(
            {{{{paint[0]}, {paint[1]}, {paint[2]}}}, {paint[3], paint[4], paint[5]}});
    }
    return data;
}

}  // namespace
}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_view_voxel_grid(const karst_view* view, uint32_t volume,
                                   karst_voxel_grid* grid) {
    return answer(grid, [&] {
        const VoxelGrid own = granted(queries_of(view).voxel_grid({volume}));
        return karst_voxel_grid{to_c(own.transform), own.voxel_size, voxel_for_c(own.size)};
    });
}

karst_status karst_voxel_index_at(karst_voxel_grid grid, karst_vec3 point,
                                  karst_voxel_index* voxel) {
    return answer(voxel,
                  [&] { return voxel_for_c(voxel_grid_of(grid).index_at(point_of(point))); });
}

karst_status karst_voxel_centre(karst_voxel_grid grid, karst_voxel_index voxel,
                                karst_vec3* centre) {
    return answer(centre, [&] { return to_c(voxel_grid_of(grid).centre_of(voxel_of(voxel))); });
}

karst_status karst_voxel_range_around(karst_voxel_grid grid, karst_bounds region,
                                      karst_voxel_range* range) {
    return answer(range,
                  [&] { return range_for_c(voxel_grid_of(grid).range_around(bounds_of(region))); });
}

karst_status karst_view_read_voxels(const karst_view* view, uint32_t volume,
                                    karst_voxel_range range, karst_voxels_fn take, void* user) {
    return guarded([&] {
        const VoxelData data =
            granted(queries_of(view).read_voxels({volume}, voxel_range_of(range)));
        const karst_voxels given{sizeof given,
                                 range_for_c(data.range),
                                 data.distances.data(),
                                 data.distances.size(),
                                 numbers_in<std::uint8_t>(data.materials),
                                 numbers_in<std::uint8_t>(data.paint)};
        need(take, "the function")(user, &given);
    });
}

karst_status karst_volume_write_voxels(karst_world* world, uint32_t volume,
                                       const karst_voxels* voxels, karst_edit_result* result) {
    return report_to(result, [&] {
        return world_of(world).write_voxels({volume}, voxel_data_of(read(voxels, "the voxels")));
    });
}
