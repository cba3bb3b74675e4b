#include "c/definitions.hpp"
#include "c/lists.hpp"

namespace karst::c_api {
namespace {

void describe(const Volume& volume, karst_volume_fn visit, void* user) {
    const std::vector<const char*> names = names_in(volume.materials());
    const VolumeDef& def = volume.def();
    const karst_volume_info info{sizeof info,
                                 volume.id().value,
                                 def.name.c_str(),
                                 def.tag.c_str(),
                                 to_c(volume.transform()),
                                 to_c(volume.bounds()),
                                 def.voxel_size,
                                 names.size(),
                                 names.data(),
                                 volume.is_body(),
                                 volume.is_held()};
    need(visit, "the visitor")(user, &info);
}

VolumeDef def_with_palette(const Volume& volume) {
    VolumeDef def = volume.def();
    def.materials.assign(volume.materials().begin(), volume.materials().end());
    return def;
}

karst_piece_counters counters_for_c(const PieceStats& stats) {
    const auto [pieces, triangles, bytes, queued] = stats;
    return {pieces, triangles, bytes, queued};
}

}  // namespace

void give_surface(const Surface& surface, karst_surface_fn take, void* user) {
    const std::vector<karst_vec3> positions = all_to_c(surface.positions);
    const std::vector<karst_section> sections = all_to_c(surface.sections);
    const karst_surface given{sizeof given,           positions.data(),
                              positions.size(),       numbers_in<float>(surface.normals),
                              surface.indices.data(), surface.indices.size(),
                              sections.data(),        sections.size()};
    need(take, "the function")(user, &given);
}

}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_world_volumes(const karst_world* world, uint32_t volume, karst_volume_fn visit,
                                 void* user) {
    return guarded([&] {
        if (volume != 0) return describe(volume_in(world, volume), visit, user);
        for (const Volume& each : world_of(world).volumes()) describe(each, visit, user);
    });
}

karst_status karst_volume_add(karst_world* world, const karst_volume_def* def, uint32_t* volume) {
    return guarded([&] {
        const VolumeId id = granted(world_of(world).add_volume(volume_of(read(def, "the volume"))));
        if (volume != nullptr) *volume = id.value;
    });
}

karst_status karst_volume_move(karst_world* world, uint32_t volume, karst_transform transform) {
    return guarded(
        [&] { granted(world_of(world).move_volume({volume}, transform_of(transform))); });
}

karst_status karst_volume_remove(karst_world* world, uint32_t volume) {
    return guarded([&] { granted(world_of(world).remove_volume({volume})); });
}

karst_status karst_volume_release(karst_world* world, uint32_t volume) {
    return guarded([&] { granted(world_of(world).release({volume})); });
}

karst_status karst_volume_hold(karst_world* world, uint32_t volume) {
    return guarded([&] { granted(world_of(world).hold({volume})); });
}

karst_status karst_volume_reset(karst_world* world, uint32_t volume) {
    return guarded([&] { granted(world_of(world).reset({volume})); });
}

karst_status karst_volume_get(const karst_world* world, uint32_t volume, const char* path,
                              karst_text_fn take, void* user) {
    return guarded(
        [&] { give_field(def_with_palette(volume_in(world, volume)), path, take, user); });
}

karst_status karst_volume_find(const karst_world* world, const char* name, uint32_t* volume) {
    return answer(volume, [&] {
        const std::optional<Volume> found = world_of(world).volume(text_of(name));
        return found ? found->id().value : 0;
    });
}

karst_status karst_volume_copy_def(const karst_world* world, uint32_t volume,
                                   karst_layout** layout) {
    return answer(layout, [&] {
        return new karst_layout{{Layout{.volumes = {def_with_palette(volume_in(world, volume))}}}};
    });
}

karst_status karst_volume_redefine(karst_world* world, uint32_t volume, const karst_volume_def* def,
                                   uint32_t* new_volume) {
    return guarded([&] {
        put(new_volume,
            granted(world_of(world).redefine_volume({volume}, volume_of(read(def, "the volume"))))
                .value);
    });
}

karst_status karst_volume_unload(karst_world* world, uint32_t volume) {
    return guarded([&] { granted(world_of(world).unload_volume({volume})); });
}

karst_status karst_volume_load(karst_world* world, const char* name, uint32_t* volume) {
    return guarded([&] { put(volume, granted(world_of(world).load_volume(text_of(name))).value); });
}

karst_status karst_volume_prepare(karst_world* world, const char* name, karst_flag* is_ready) {
    return guarded([&] {
        put(is_ready, granted(world_of(world).prepare_volume(text_of(name))) == Loading::ready);
    });
}

karst_status karst_volume_push(karst_world* world, uint32_t volume, karst_vec3 impulse,
                               const karst_vec3* at) {
    return guarded(
        [&] { granted(world_of(world).push({volume}, vector_of(impulse), optional_point(at))); });
}

karst_status karst_volume_contacts(const karst_world* world, uint32_t volume,
                                   karst_contact_fn visit, void* user) {
    return guarded([&] {
        visit_all(visit, user, granted(world_of(world).contacts({volume})), [](const Contact& it) {
            return karst_contact{sizeof(karst_contact), it.body.value,          it.other.value,
                                 to_c(it.place),        to_c(it.normal),        it.force,
                                 it.material.value,     it.other_material.value};
        });
    });
}

karst_status karst_volume_set_tool(karst_world* world, uint32_t volume,
                                   const karst_setting* settings, size_t count) {
    return guarded([&] {
        ToolShape tool;
        apply_settings(tool, settings, count);
        granted(world_of(world).set_tool({volume}, tool));
    });
}

karst_status karst_volume_set_style(karst_world* world, uint32_t volume,
                                    const karst_setting* settings, size_t count) {
    return guarded([&] {
        MeshStyle style;
        apply_settings(style, settings, count);
        granted(world_of(world).set_style({volume}, style));
    });
}

karst_status karst_volume_finishes(const karst_world* world, uint32_t volume, karst_finish_fn visit,
                                   void* user) {
    return guarded(
        [&] { visit_all(visit, user, volume_in(world, volume).finishes(), finish_for_c); });
}

karst_status karst_volume_stats(const karst_world* world, uint32_t volume,
                                karst_volume_counters* stats) {
    return answer(stats, [&] {
        const auto [chunks, revision, chunk_bytes, visuals, collision, plants] =
            volume_in(world, volume).stats();
        return karst_volume_counters{0,
                                     chunks,
                                     chunk_bytes,
                                     revision,
                                     counters_for_c(visuals),
                                     counters_for_c(collision),
                                     plants};
    });
}

karst_status karst_volume_holes(const karst_world* world, uint32_t volume, karst_hole_mask_fn take,
                                void* user) {
    return guarded([&] {
        const Holes holes = granted(volume_in(world, volume).holes());
        const karst_hole_mask given{sizeof given, holes.columns, holes.rows, holes.texels.data()};
        need(take, "the function")(user, &given);
    });
}

karst_status karst_volume_surface(const karst_world* world, uint32_t volume,
                                  const karst_vec3* viewer, karst_flag is_closed,
                                  karst_surface_fn take, void* user) {
    return guarded([&] {
        const Volume own = volume_in(world, volume);
        const std::optional<WorldPos> camera = optional_point(viewer);
        give_surface(granted(is_closed != 0 ? own.closed_surface(camera) : own.surface(camera)),
                     take, user);
    });
}

karst_status karst_volume_surface_task(const karst_world* world, uint32_t volume,
                                       const karst_vec3* viewer, karst_surface_fn done, void* user,
                                       karst_background_task** task) {
    return answer(task, [&] {
        need(done, "the function");
        return new_task(volume_in(world, volume).closed_surface_task(optional_point(viewer)),
                        [=](const Surface& surface) { give_surface(surface, done, user); });
    });
}
