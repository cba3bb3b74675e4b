#include "c/definitions.hpp"
#include "c/hosts.hpp"
#include "c/options.hpp"

namespace karst::c_api {
namespace {

MaterialDef material_of(const karst_material_def& def) {
    MaterialDef material{.name = text_of(def.name)};
    if (def.hardness != 0) material.hardness = std::max(def.hardness, 0);
    set_if_given(material.density, def.density);
    set_if_given(material.friction, def.friction);
    set_if_given(material.look.colour, colour_of(def.colour));
    apply_settings(material, def.settings, def.setting_count);
    return material;
}

Layout layout_of(const karst_world_def& def) {
    if (def.pack.size != 0 && def.layout != nullptr) refuse("set pack or layout, not both");
    Layout layout = def.layout != nullptr ? def.layout->pack.layout : Layout{};
    if (def.pack.size != 0) layout = granted(read_pack(view_of(def.pack))).layout;
    for (const karst_material_def& material :
         read_all(def.materials, def.material_count, "a material"))
        layout.materials.push_back(material_of(material));
    for (const karst_volume_def& volume : read_all(def.volumes, def.volume_count, "a volume"))
        layout.volumes.push_back(volume_of(volume));
    for (const karst_volume_def& type : read_all(def.interiors, def.interior_count, "an interior"))
        layout.interiors.push_back(volume_of(type, true));
    for (const karst_protected_region& region :
         array_of(def.protected_regions, def.protected_region_count, "the protected regions"))
        layout.protected_regions.push_back(region_of(region));
    apply_settings(layout.water, def.water, def.water_count);
    return layout;
}

}  // namespace

}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_world_create(const karst_world_def* def, karst_world** world) {
    return guarded([&] {
        karst_world*& out = need(world, "the place for the world");
        const karst_world_def own = read(def, "the world's definition");
        auto made = std::make_unique<karst_world>(karst_world{hosted_by(own)});
        made->view.live =
            &made->own.emplace(granted(World::create(layout_of(own), made->hosted.options)));
        out = made.release();
    });
}

void karst_world_destroy(karst_world* world) {
    if (world != nullptr && world->own) delete world;
}

karst_status karst_world_update(karst_world* world, double seconds) {
    return guarded([&] { world_of(world).update(seconds); });
}

karst_status karst_world_hash(const karst_world* world, uint64_t* hash) {
    return guarded([&] { need(hash, "the place for the hash") = world_of(world).hash(); });
}

karst_status karst_world_save(karst_world* world) {
    return guarded([&] { granted(world_of(world).save()); });
}

karst_status karst_world_bake(const karst_world* world, karst_bytes_fn take, void* user) {
    return karst_world_bake_with(world, nullptr, take, user);
}

karst_status karst_world_bake_with(const karst_world* world, const karst_bake_options* options,
                                   karst_bytes_fn take, void* user) {
    return guarded(
        [&] { give_bytes(take, user, granted(world_of(world).bake(bake_options_of(options)))); });
}

karst_status karst_world_set_data(karst_world* world, const char* key, karst_bytes value) {
    return guarded([&] {
        granted(world_of(world).set_data(
            text_of(key), value.data != nullptr ? std::optional(copy_of(value)) : std::nullopt));
    });
}

karst_status karst_world_data(const karst_world* world, const char* key, karst_bytes_fn take,
                              void* user) {
    return guarded([&] {
        const std::optional<Bytes> value = granted(world_of(world).data(text_of(key)));
        if (!value) refuse("there is no data under that key", ErrorCode::not_found);
        give_bytes(take, user, *value);
    });
}

karst_status karst_world_save_in_background(karst_world* world, uint64_t* save) {
    return guarded([&] { put(save, granted(world_of(world).save_in_background()).value); });
}

karst_status karst_world_prefetch(karst_world* world, karst_bounds region, karst_flag* is_ready) {
    return guarded([&] {
        put(is_ready, granted(world_of(world).prefetch(bounds_of(region))) == Loading::ready);
    });
}

karst_status karst_world_stats(const karst_world* world, karst_world_counters* stats) {
    return answer(stats, [&] {
        const auto [pieces, triangles, meshing, unsaved, over_budget, sliding] =
            world_of(world).stats();
        return karst_world_counters{0, pieces, triangles, meshing, unsaved, over_budget, sliding};
    });
}

karst_status karst_world_timings(const karst_world* world, karst_timings* timings) {
    return answer(timings, [&] {
        const auto [loading, slides, water, bodies, meshing, foliage, physics, structure, saving,
                    eviction, smoke, total] = world_of(world).timings();
        return karst_timings{0,       loading,   slides, water,    bodies, meshing, foliage,
                             physics, structure, saving, eviction, smoke,  total};
    });
}
