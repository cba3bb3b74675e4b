#include "c/definitions.hpp"
#include "c/hosts.hpp"

namespace karst::c_api {
namespace {

karst_piece_id id_for_c(const PieceId& id) { return {id.volume.value, id.level, id.x, id.y, id.z}; }

ViewerDef viewer_of(const karst_viewer_def* def) {
    const karst_viewer_def own = read(def, "the viewer");
    ViewerDef wanted{.position = point_of(own.position),
                     .visuals = own.has_no_visuals == 0,
                     .collision = own.has_collision != 0};
    set_if_given(wanted.view_distance, own.view_distance);
    set_if_given(wanted.detail_distance, own.detail_distance);
    return wanted;
}

void hand_over_plot(const Plot& plot, const World& world, karst_plot_fn visit, void* user) {
    const std::vector<karst_plant> plants = all_to_c(plot.plants);
    const auto& [volume, type, x, y, z] = plot.id;
    const std::optional<Volume> ground = world.volume(volume);
    const karst_plot given{sizeof given,
                           {volume.value, type.value, x, y, z, 0},
                           ground ? ground->def().foliage[type.value - 1U].model.c_str() : "",
                           plants.data(),
                           plants.size(),
                           plot.visuals,
                           plot.collision};
    visit(user, &given);
}

}  // namespace

void hand_over(const Piece& piece, karst_piece_fn take, void* user) {
    const Mesh& mesh = piece.mesh;
    const std::vector<karst_section> sections = all_to_c(mesh.sections);
    const karst_piece given{
        sizeof given,
        id_for_c(piece.id),
        to_c(piece.transform),
        mesh.positions.size(),
        mesh.indices.size(),
        sections.size(),
        numbers_in<float>(mesh.positions),
        numbers_in<float>(mesh.normals),
        mesh.indices.data(),
        sections.data(),
        numbers_in<float>(mesh.uvs),
        numbers_in<std::uint8_t>(mesh.colours),
        numbers_in<std::uint8_t>(mesh.weights),
        numbers_in<std::uint8_t>(mesh.triangle_materials),
        {mesh.layers[0].value, mesh.layers[1].value, mesh.layers[2].value, mesh.layers[3].value},
        piece.collision_layer,
        piece.size};
    take(user, &given);
}

void hand_over(const MeshBatch& batch, const karst_piece_sink& sink) {
    for (const PieceId& id : batch.removed) {
        if (sink.remove != nullptr) sink.remove(sink.user, id_for_c(id));
    }
    for (const Piece& piece : batch.pieces) {
        if (sink.set != nullptr) hand_over(piece, sink.set, sink.user);
    }
    for (const auto& [before, after] : batch.replacements) {
        if (sink.replace != nullptr) sink.replace(sink.user, id_for_c(before), id_for_c(after));
    }
    for (const Move& move : batch.moves) {
        if (sink.move != nullptr) sink.move(sink.user, id_for_c(move.id), to_c(move.transform));
    }
    for (const auto& [volume, column, row, columns, rows, texels] : batch.holes) {
        if (sink.holes != nullptr)
            sink.holes(sink.user, volume.value, column, row, columns, rows, texels.data());
    }
    if (sink.end_batch != nullptr) sink.end_batch(sink.user);
}

}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_viewer_add(karst_world* world, const karst_viewer_def* def, uint32_t* viewer) {
    return guarded([&] { put(viewer, granted(world_of(world).add_viewer(viewer_of(def))).value); });
}

karst_status karst_viewer_set(karst_world* world, uint32_t viewer, const karst_viewer_def* def) {
    return guarded([&] { granted(world_of(world).set_viewer({viewer}, viewer_of(def))); });
}

karst_status karst_viewer_make_ready(karst_world* world, uint32_t viewer) {
    return guarded([&] { granted(world_of(world).make_ready({viewer})); });
}

karst_status karst_world_set_mesh_budget(karst_world* world, karst_mesh_budget budget) {
    return guarded([&] { granted(world_of(world).set_mesh_budget(budget_of(budget))); });
}

karst_status karst_viewer_move(karst_world* world, uint32_t viewer, karst_vec3 position) {
    return guarded([&] { granted(world_of(world).move_viewer({viewer}, point_of(position))); });
}

karst_status karst_viewer_remove(karst_world* world, uint32_t viewer) {
    return guarded([&] { granted(world_of(world).remove_viewer({viewer})); });
}

karst_status karst_world_is_ready(const karst_world* world, karst_vec3 centre, double radius,
                                  karst_flag* is_ready) {
    return guarded([&] {
        need(is_ready, "the place for the answer") =
            granted(world_of(world).is_ready({point_of(centre), radius}));
    });
}

karst_status karst_world_finish_meshing(karst_world* world) {
    return guarded([&] { world_of(world).finish_meshing(); });
}

karst_status karst_world_take_meshes(karst_world* world, const karst_piece_sink* sink) {
    return guarded([&] {
        const karst_piece_sink own = read(sink, "the sink");
        for (const MeshBatch& batch : world_of(world).take_batches()) hand_over(batch, own);
    });
}

karst_status karst_world_take_collision(karst_world* world, const karst_piece_sink* sink) {
    return guarded([&] {
        const karst_piece_sink own = read(sink, "the sink");
        for (const MeshBatch& batch : world_of(world).take_collision_batches())
            hand_over(batch, own);
    });
}

karst_status karst_world_take_foliage(karst_world* world, karst_plot_fn visit, void* user) {
    return guarded([&] {
        need(visit, "the visitor");
        const FoliageBatch batch = world_of(world).take_foliage();
        for (const PlotId& id : batch.removed)
            hand_over_plot(Plot{id}, world_of(world), visit, user);
        for (const Plot& plot : batch.plots) hand_over_plot(plot, world_of(world), visit, user);
    });
}

karst_status karst_plant_add(karst_world* world, const char* type, karst_vec3 position,
                             karst_plant* plant) {
    return karst_plant_add_with(world, type, position, nullptr, plant);
}

karst_status karst_plant_add_with(karst_world* world, const char* type, karst_vec3 position,
                                  const karst_plant_options* options, karst_plant* plant) {
    return guarded([&] {
        const karst_plant_options own = read_or_default(options, "the options");
        PlantDef def{.type = text_of(type),
                     .position = point_of(position),
                     .turn = own.turn,
                     .volume = {own.volume}};
        set_if_given(def.scale, own.scale);
        put(plant, to_c(granted(world_of(world).add_plant(def))));
    });
}

karst_status karst_plant_remove(karst_world* world, karst_plant_id id) {
    return guarded([&] {
        if (id.type > UINT8_MAX) refuse("there is no such type of foliage");
        granted(world_of(world).remove_plant(
            {{id.volume}, {static_cast<std::uint8_t>(id.type)}, id.x, id.y, id.z, id.number}));
    });
}
