#include "c/handles.hpp"
#include "c/lists.hpp"

namespace karst::c_api {
namespace {

karst_tile tile_for_c(const Tile& tile) { return {tile.x, tile.z, tile.id.value}; }

template <class Change>
karst_status change_tiles(karst_edit_result* result, Change&& change) {
    return report_to(result, [&] {
        EditResult amounts;
        change(result != nullptr ? &amounts : nullptr);
        return Result(amounts);
    });
}

}  // namespace
}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_volume_tiles(const karst_world* world, uint32_t volume, karst_tile_fn visit,
                                void* user) {
    return guarded([&] { visit_all(visit, user, volume_in(world, volume).tiles(), tile_for_c); });
}

karst_status karst_volume_tile_at(const karst_world* world, uint32_t volume, karst_vec3 point,
                                  karst_tile* tile) {
    return answer(tile, [&] {
        return tile_for_c(granted(volume_in(world, volume).tile_at(point_of(point))));
    });
}

karst_status karst_tile_add(karst_world* world, uint32_t volume, int32_t x, int32_t z,
                            uint32_t* tile, karst_edit_result* result) {
    return change_tiles(result, [&](EditResult* amounts) {
        put(tile, granted(world_of(world).add_tile({volume}, x, z, amounts)).value);
    });
}

karst_status karst_tile_remove(karst_world* world, uint32_t volume, uint32_t tile,
                               karst_edit_result* result) {
    return change_tiles(result, [&](EditResult* amounts) {
        granted(world_of(world).remove_tile({volume}, {tile}, amounts));
    });
}

karst_status karst_tile_move(karst_world* world, uint32_t volume, uint32_t tile, int32_t x,
                             int32_t z, karst_edit_result* result) {
    return change_tiles(result, [&](EditResult* amounts) {
        granted(world_of(world).move_tile({volume}, {tile}, x, z, amounts));
    });
}

karst_status karst_tile_generate(karst_world* world, uint32_t volume, uint32_t tile,
                                 const char* generator, const char* settings,
                                 karst_edit_result* result) {
    return report_to(result, [&] {
        return world_of(world).generate_tile({volume}, {tile}, text_of(generator),
                                             text_of(settings));
    });
}
