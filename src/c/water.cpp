#include "c/definitions.hpp"

namespace karst::c_api {
namespace {

karst_water_piece water_for_c(const WaterPiece& piece) {
    return {sizeof(karst_water_piece),
            {piece.id.level, piece.id.x, piece.id.z},
            to_c(piece.transform),
            piece.positions.size(),
            numbers_in<float>(piece.positions),
            numbers_in<float>(piece.normals),
            numbers_in<float>(piece.flows),
            piece.depths.data(),
            piece.indices.data(),
            piece.indices.size()};
}

}  // namespace
}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_view_water_at(const karst_view* view, karst_vec3 point,
                                 karst_water_sample* sample) {
    return answer(sample, [&] {
        const std::optional<WaterSample> found =
            granted(queries_of(view).water_at(point_of(point)));
        const auto [surface, depth, flow, is_sea] = found.value_or(WaterSample{});
        return karst_water_sample{0, found.has_value(), surface, depth, to_c(flow), is_sea};
    });
}

karst_status karst_water_get(const karst_world* world, const char* path, karst_text_fn take,
                             void* user) {
    return guarded([&] { give_field(world_of(world).water().def(), path, take, user); });
}

karst_status karst_water_set(karst_world* world, const karst_setting* settings, size_t count) {
    return guarded([&] {
        WaterDef def = world_of(world).water().def();
        apply_settings(def, settings, count);
        granted(world_of(world).water().set_def(def));
    });
}

karst_status karst_water_reset(karst_world* world) {
    return guarded([&] { granted(world_of(world).water().reset()); });
}

karst_status karst_water_pour(karst_world* world, karst_vec3 at, double cubic_metres,
                              double* poured) {
    return guarded(
        [&] { put(poured, granted(world_of(world).water().pour(point_of(at), cubic_metres))); });
}

karst_status karst_water_totals(const karst_world* world, karst_water_counters* totals) {
    return answer(totals, [&] {
        const WaterTotals all = world_of(world).water().totals();
        const auto [amount, poured, from_springs, from_sea, drained, fell_out, unit, is_resting] =
            all;
        return karst_water_counters{0,       amount,   poured, from_springs,       from_sea,
                                    drained, fell_out, unit,   all.cubic_metres(), is_resting};
    });
}

karst_status karst_water_hash(const karst_world* world, uint64_t* hash) {
    return answer(hash, [&] { return world_of(world).water().hash(); });
}

karst_status karst_water_take(karst_world* world, karst_water_piece_fn visit, void* user) {
    return guarded([&] {
        need(visit, "the visitor");
        const WaterBatch batch = world_of(world).water().take_batch();
        visit_all(visit, user, batch.removed, [](const WaterPieceId& id) {
            return karst_water_piece{sizeof(karst_water_piece), {id.level, id.x, id.z}};
        });
        visit_all(visit, user, batch.pieces, water_for_c);
    });
}
