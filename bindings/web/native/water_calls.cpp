#include "calls.hpp"
#include "definitions.hpp"

namespace karst::web {
namespace {

Water water_of(const Input& in) { return world_of(in)->water(); }

Output set_water(const Input& in) {
    WaterDef def = water_of(in).def();
    read_fields(in["def"], def);
    return granted(water_of(in).set_def(def));
}

Output pour(const Input& in) {
    return granted(water_of(in).pour(in["point"].point(), in["cubicMetres"].number()));
}

Output totals(const Input& in) {
    const WaterTotals it = water_of(in).totals();
    return object_of({{"amount", it.amount},
                      {"poured", it.poured},
                      {"fromSprings", it.from_springs},
                      {"fromSea", it.from_sea},
                      {"drained", it.drained},
                      {"fellOut", it.fell_out},
                      {"unit", it.unit},
                      {"cubicMetres", it.cubic_metres()},
                      {"isResting", it.is_resting}});
}

Output water_key(const WaterPieceId& id) { return key_of({id.level, id.x, id.z}); }

Output water_piece(const WaterPiece& piece) {
    return object_of({{"id", water_key(piece.id)},
                      {"transform", piece.transform},
                      {"positions", typed_array<float>(piece.positions)},
                      {"normals", typed_array<float>(piece.normals)},
                      {"flows", typed_array<float>(piece.flows)},
                      {"depths", typed_array<float>(piece.depths)},
                      {"indices", typed_array<std::uint32_t>(piece.indices)}});
}

Output take_water(const Input& in) {
    const WaterBatch batch = water_of(in).take_batch();
    return object_of({{"removed", array_of(batch.removed, water_key)},
                      {"pieces", array_of(batch.pieces, water_piece)}});
}

}  // namespace

Calls water_calls() {
    return {
        {"water_def", [](const Input& in) { return fields_of(water_of(in).def()); }},
        {"water_set_def", set_water},
        {"water_pour", pour},
        {"water_reset", [](const Input& in) -> Output { return granted(water_of(in).reset()); }},
        {"water_totals", totals},
        {"water_hash", [](const Input& in) { return hash_text(water_of(in).hash()); }},
        {"water_take_batch", take_water},
    };
}

}  // namespace karst::web
