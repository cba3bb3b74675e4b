#include "mesh_calls.hpp"

#include "calls.hpp"
#include "world_options.hpp"

namespace karst::web {
namespace {

ViewerDef read_viewer(const Input& in) {
    ViewerDef def;
    in["position"].read(def.position);
    in["viewDistance"].read(def.view_distance);
    in["detailDistance"].read(def.detail_distance);
    in["visuals"].read(def.visuals);
    in["collision"].read(def.collision);
    return def;
}

Output piece_key(const PieceId& id) {
    return key_of({id.volume.value, id.level, id.x, id.y, id.z});
}

Output piece_of(const Piece& piece) {
    const Mesh& mesh = piece.mesh;
    return object_of({{"id", piece_key(piece.id)},
                      {"volume", piece.id.volume},
                      {"level", piece.id.level},
                      {"transform", piece.transform},
                      {"size", piece.size},
                      {"positions", typed_array<float>(mesh.positions)},
                      {"normals", typed_array<float>(mesh.normals)},
                      {"indices", typed_array<std::uint32_t>(mesh.indices)},
                      {"sections", array_of(mesh.sections, section_of)},
                      {"layers", array_of(mesh.layers, std::identity())},
                      {"weights", typed_array<std::uint8_t>(mesh.weights)},
                      {"uvs", typed_array<float>(mesh.uvs)},
                      {"colours", typed_array<std::uint8_t>(mesh.colours)}});
}

Output batch_of(const MeshBatch& batch) {
    const auto move_of = [](const Move& move) {
        return object_of({{"id", piece_key(move.id)}, {"transform", move.transform}});
    };
    return object_of({{"removed", array_of(batch.removed, piece_key)},
                      {"pieces", array_of(batch.pieces, piece_of)},
                      {"holes", array_of(batch.holes, holes_of)},
                      {"moves", array_of(batch.moves, move_of)}});
}

Output plot_key(const PlotId& id) {
    return key_of({id.volume.value, id.type.value, id.x, id.y, id.z});
}

Output plot_of(const Plot& plot) {
    std::vector<std::array<double, 8>> placements;
    placements.reserve(plot.plants.size());
    for (const auto& [id, at, turn, scale] : plot.plants)
        placements.push_back({at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w, scale});
    return object_of({{"id", plot_key(plot.id)},
                      {"volume", plot.id.volume},
                      {"type", plot.id.type},
                      {"visuals", plot.visuals},
                      {"placements", typed_array<double>(placements)}});
}

Output add_viewer(const Input& in) {
    return granted(world_of(in)->add_viewer(read_viewer(in["def"])));
}

Output set_viewer(const Input& in) {
    return granted(world_of(in)->set_viewer(in["viewer"].id<ViewerId>(), read_viewer(in["def"])));
}

Output move_viewer(const Input& in) {
    return granted(world_of(in)->move_viewer(in["viewer"].id<ViewerId>(), in["position"].point()));
}

Output remove_viewer(const Input& in) {
    return granted(world_of(in)->remove_viewer(in["viewer"].id<ViewerId>()));
}

Output set_mesh_budget(const Input& in) {
    return granted(world_of(in)->set_mesh_budget(read_mesh_budget(in["budget"])));
}

Output finish_meshing(const Input& in) {
    world_of(in)->finish_meshing();
    return {};
}

Output take_batches(const Input& in) { return array_of(world_of(in)->take_batches(), batch_of); }

Output take_collision_batches(const Input& in) {
    return array_of(world_of(in)->take_collision_batches(), batch_of);
}

Output take_foliage(const Input& in) {
    const FoliageBatch batch = world_of(in)->take_foliage();
    return object_of({{"removed", array_of(batch.removed, plot_key)},
                      {"plots", array_of(batch.plots, plot_of)}});
}

}  // namespace

Output section_of(const Section& section) {
    return object_of({{"material", section.material},
                      {"finish", section.finish},
                      {"firstIndex", section.first_index},
                      {"indexCount", section.index_count}});
}

Output surface_of(const Surface& surface) {
    return object_of({{"positions", typed_array<double>(surface.positions)},
                      {"normals", typed_array<float>(surface.normals)},
                      {"indices", typed_array<std::uint32_t>(surface.indices)},
                      {"sections", array_of(surface.sections, section_of)}});
}

Output holes_of(const Holes& holes) {
    return object_of({{"volume", holes.volume},
                      {"column", holes.column},
                      {"row", holes.row},
                      {"columns", holes.columns},
                      {"rows", holes.rows},
                      {"texels", typed_array<std::uint8_t>(holes.texels)}});
}

Calls mesh_calls() {
    return {
        {"add_viewer", add_viewer},           {"set_viewer", set_viewer},
        {"move_viewer", move_viewer},         {"remove_viewer", remove_viewer},
        {"set_mesh_budget", set_mesh_budget}, {"finish_meshing", finish_meshing},
        {"take_batches", take_batches},       {"take_collision_batches", take_collision_batches},
        {"take_foliage", take_foliage},
    };
}

}  // namespace karst::web
