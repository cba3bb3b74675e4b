#include "c/handles.hpp"

namespace karst::c_api {
namespace {

MaterialDef material_of(const karst_material_def& def) {
    MaterialDef material{.name = text_of(def.name)};
    if (def.hardness != 0) material.hardness = std::max(def.hardness, 0);
    set_if_given(material.density, def.density);
    set_if_given(material.friction, def.friction);
    set_if_given(material.look.colour, std::array{def.colour.x, def.colour.y, def.colour.z});
    apply_settings(material, def.settings, def.setting_count);
    return material;
}

Layout layout_of(const karst_world_def& def) {
    Layout layout = def.pack.size != 0 ? granted(read_pack(view_of(def.pack))).layout : Layout{};
    for (const karst_material_def& material :
         read_all(def.materials, def.material_count, "a material"))
        layout.materials.push_back(material_of(material));
    for (const karst_volume_def& volume : read_all(def.volumes, def.volume_count, "a volume"))
        layout.volumes.push_back(volume_of(volume));
    return layout;
}

void describe(const Volume& volume, karst_volume_fn visit, void* user) {
    std::vector<const char*> names;
    names.reserve(volume.materials().size());
    for (const MaterialDef& material : volume.materials()) names.push_back(material.name.c_str());
    const VolumeDef& def = volume.def();
    const karst_volume_info info{sizeof info,
                                 volume.id().value,
                                 def.name.c_str(),
                                 def.tag.c_str(),
                                 to_c(volume.transform()),
                                 to_c(volume.bounds()),
                                 def.voxel_size,
                                 names.size(),
                                 names.data()};
    need(visit, "the visitor")(user, &info);
}

}  // namespace

}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_world_create(const karst_world_def* def, karst_world** world) {
    return guarded([&] {
        karst_world*& out = need(world, "the place for the world");
        const karst_world_def own = read(def, "the world's definition");
        auto made = std::make_unique<karst_world>(karst_world{Hosted(own)});
        made->world =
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
    return guarded(
        [&] { need(take, "the function")(user, to_c(granted(world_of(world).bake()))); });
}

karst_status karst_world_set_data(karst_world* world, const char* key, karst_bytes value) {
    return guarded([&] {
        const ByteView bytes = view_of(value);
        granted(world_of(world).set_data(
            text_of(key), value.data != nullptr ? std::optional(Bytes(bytes.begin(), bytes.end()))
                                                : std::nullopt));
    });
}

karst_status karst_world_data(const karst_world* world, const char* key, karst_bytes_fn take,
                              void* user) {
    return guarded([&] {
        const std::optional<Bytes> value = granted(world_of(world).data(text_of(key)));
        if (!value) throw Refusal{{ErrorCode::not_found, "there is no data under that key"}};
        need(take, "the function")(user, to_c(*value));
    });
}

karst_status karst_world_volumes(const karst_world* world, uint32_t volume, karst_volume_fn visit,
                                 void* user) {
    return guarded([&] {
        const std::optional<Volume> one = world_of(world).volume(VolumeId{volume});
        if (volume != 0 && !one)
            throw Refusal{{ErrorCode::not_found, "there is no volume " + std::to_string(volume)}};
        for (const Volume& each : one ? std::vector{*one} : world_of(world).volumes())
            describe(each, visit, user);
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
