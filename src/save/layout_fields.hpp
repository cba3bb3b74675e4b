#pragma once

#include <karst/layout.hpp>

#include "save/settings.hpp"

// The names under which saves and the wire hold the fields of a layout. They never change.
// `Io` is a SettingsWriter with a const definition, or a SettingsReader.
namespace karst::detail {

template <class Io, class Vector>
void vector_fields(Io& io, const std::string& key, Vector& v) {
    io.field(key + ".x", v.x);
    io.field(key + ".y", v.y);
    io.field(key + ".z", v.z);
}

template <class Io, class Colour>
void colour_fields(Io& io, const std::string& key, Colour& colour) {
    io.field(key + ".red", colour[0]);
    io.field(key + ".green", colour[1]);
    io.field(key + ".blue", colour[2]);
}

template <class Io, class Def>
void material_fields(Io& io, const std::string& key, Def& material) {
    io.field(key + ".name", material.name);
    colour_fields(io, key, material.look.colour);
    io.field(key + ".texture", material.look.texture);
    auto& look = material.look;
    const Look usual;
    if (io.uses(key + ".normals", !look.normal_texture.empty()))
        io.field(key + ".normals", look.normal_texture);
    if (io.uses(key + ".tiling", look.tiling != usual.tiling))
        io.field(key + ".tiling", look.tiling);
    if (io.uses(key + ".roughness", look.roughness != usual.roughness))
        io.field(key + ".roughness", look.roughness);
    if (io.uses(key + ".metal", look.metal != usual.metal)) io.field(key + ".metal", look.metal);
    io.field(key + ".hardness", material.hardness);
    io.field(key + ".density", material.density);
    io.field(key + ".friction", material.friction);
    io.field(key + ".tag", material.tag);
    const auto sound = [&](const std::string& item, auto& name) { io.field(item, name); };
    io.list(key + ".dig_sounds", material.sounds.dig, sound);
    io.list(key + ".build_sounds", material.sounds.build, sound);
}

template <class Io, class Materials>
void palette_fields(Io& io, Materials& materials) {
    io.list("materials", materials,
            [&](const std::string& key, auto& material) { material_fields(io, key, material); });
}

inline constexpr std::array<std::string_view, 2> switch_names = {"false", "true"};
inline constexpr std::array<std::string_view, 6> face_names = {"min_x", "max_x", "bottom",
                                                               "top",   "min_z", "max_z"};

template <class Io, class Def>
void collapse_fields(Io& io, Def& collapse) {
    io.list("collapse.faces", collapse.faces,
            [&](const std::string& key, auto& face) { io.choice(key, face, face_names); });
    io.list("collapse.boxes", collapse.boxes, [&](const std::string& key, auto& box) {
        vector_fields(io, key + ".offset", box.offset);
        vector_fields(io, key + ".size", box.size);
    });
    io.field("collapse.max_voxels", collapse.max_voxels);

    auto& parts = collapse.fragments;
    const Breakage usual;
    if (io.has("fragments.break_off", parts.break_off))
        io.choice("fragments.break_off", *parts.break_off, switch_names);
    io.field("fragments.lifetime", parts.lifetime);
    if (io.uses("fragments.min_voxels", parts.min_voxels != usual.min_voxels))
        io.field("fragments.min_voxels", parts.min_voxels);
    if (io.uses("fragments.max", parts.max_count != usual.max_count))
        io.field("fragments.max", parts.max_count);
    if (io.uses("fragments.passable", parts.is_passable))
        io.choice("fragments.passable", parts.is_passable, switch_names);
}

template <class Io, class Def>
void tool_fields(Io& io, Def& tool) {
    constexpr std::array<std::string_view, 5> forms = {"sphere", "ellipsoid", "box", "cylinder",
                                                       "capsule"};
    io.choice("tool.form", tool.form, forms);
    if (io.has("tool.size.x", tool.size)) vector_fields(io, "tool.size", *tool.size);
    io.field("tool.offset", tool.offset);
    io.field("tool.power", tool.power);
    io.field("tool.smoothing.radius", tool.smoothing.radius);
    io.field("tool.smoothing.floor", tool.smoothing.floor);
    io.field("tool.smoothing.walls", tool.smoothing.walls);
}

template <class Io, class Def>
void meshing_fields(Io& io, Def& volume) {
    constexpr std::array<std::string_view, 3> styles = {"contoured", "smooth", "blocky"};
    constexpr std::array<std::string_view, 2> shadings = {"smooth", "flat"};
    io.choice("style", volume.style.style, styles);
    io.field("sharpness", volume.style.sharpness);
    if (io.has("shading", volume.style.shading))
        io.choice("shading", *volume.style.shading, shadings);
    io.choice("levels_of_detail", volume.levels_of_detail, switch_names);
    io.choice("streamed", volume.streamed, switch_names);
    if (io.uses("casts_shadows", !volume.casts_shadows))
        io.choice("casts_shadows", volume.casts_shadows, switch_names);
    if (io.uses("receives_shadows", !volume.receives_shadows))
        io.choice("receives_shadows", volume.receives_shadows, switch_names);
}

template <class Io, class Def>
void foliage_fields(Io& io, const std::string& key, Def& type) {
    constexpr std::array<std::string_view, 2> stances = {"upright", "along_normal"};
    io.field(key + ".name", type.name);
    io.field(key + ".model", type.model);
    colour_fields(io, key, type.colour);
    io.list(key + ".materials", type.materials,
            [&](const std::string& item, auto& name) { io.field(item, name); });
    io.field(key + ".max_slope", type.max_slope);
    io.field(key + ".density", type.density);
    io.field(key + ".seed", type.seed);
    io.choice(key + ".stance", type.stance, stances);
    io.field(key + ".depth", type.depth);
    io.field(key + ".min_scale", type.min_scale);
    io.field(key + ".max_scale", type.max_scale);
    io.field(key + ".distance", type.distance);
    io.field(key + ".coarsest_level", type.coarsest_level);
    io.choice(key + ".collides", type.collides, switch_names);
}

/// The keys of a terrain's tiles begin with this. Their places are ground, and their ids are not.
inline const std::string tiles_key = "tiles";

template <class Io, class Def>
void tile_place_fields(Io& io, Def& tiling) {
    io.list(tiles_key, tiling.tiles, [&](const std::string& key, auto& tile) {
        io.field(key + ".x", tile.x);
        io.field(key + ".z", tile.z);
    });
}

template <class Io, class Def>
void tile_id_fields(Io& io, Def& tiling) {
    for (std::size_t i = 0; i < tiling.tiles.size(); ++i) {
        io.field(tiles_key + "." + std::to_string(i) + ".id", tiling.tiles[i].id.value);
    }
}

template <class Io, class Def>
void base_rule_fields(Io& io, Def& base) {
    if (auto* interior = std::get_if<Interior>(&base)) {
        io.choice("open_to_guests", interior->open_to_guests, switch_names);
        io.choice("guests_may_edit", interior->guests_may_edit, switch_names);
    }
    auto* terrain = std::get_if<Terrain>(&base);
    if (terrain == nullptr) return;
    if (terrain->tiling) tile_id_fields(io, *terrain->tiling);
    if (io.has("patch.margin", terrain->patch)) io.field("patch.margin", terrain->patch->margin);
}

template <class Io, class Def>
void object_fields(Io& io, Def& volume) {
    if (io.uses("collision_layer", volume.collision_layer != 1))
        io.field("collision_layer", volume.collision_layer);
    if (io.uses("tag", !volume.tag.empty())) io.field("tag", volume.tag);
    if (!io.has("object.cut.tiling", volume.object)) return;
    auto& object = *volume.object;
    io.field("object.cut.tiling", object.cut.tiling);
    io.field("object.cut.material", object.cut.material);
    colour_fields(io, "object.cut.tint", object.cut.tint);
    if (io.has("object.cut.red", object.cut.colour))
        colour_fields(io, "object.cut", *object.cut.colour);
    if (io.has("object.red", object.colour)) colour_fields(io, "object", *object.colour);
    io.field("object.outside", object.outside);
    io.field("object.inside", object.inside);
}

/// All of a volume that may change under a save.
template <class Io, class Def>
void rule_fields(Io& io, Def& volume) {
    palette_fields(io, volume.materials);
    collapse_fields(io, volume.collapse);
    tool_fields(io, volume.tool);
    meshing_fields(io, volume);
    base_rule_fields(io, volume.base);
    object_fields(io, volume);
    io.list("foliage", volume.foliage,
            [&](const std::string& key, auto& type) { foliage_fields(io, key, type); });
}

template <class Io, class Def>
void coat_fields(Io& io, Def& terrain) {
    if (io.uses("cover", !terrain.cover.empty())) {
        io.list("cover", terrain.cover, [&](const std::string& key, auto& cover) {
            io.field(key + ".material", cover.material);
            io.field(key + ".min_slope", cover.min_slope);
            io.field(key + ".max_slope", cover.max_slope);
            io.field(key + ".min_height", cover.min_height);
            io.field(key + ".max_height", cover.max_height);
            io.field(key + ".thickness", cover.thickness);
        });
    }
    if (!io.uses("weight_maps", !terrain.weight_maps.empty())) return;
    io.list("weight_maps", terrain.weight_maps,
            [&](const std::string& key, auto& map) { io.field(key + ".material", map.material); });
}

template <class Io, class Def>
void terrain_fields(Io& io, Def& terrain) {
    constexpr std::array<std::string_view, 5> presets = {"flat", "hills", "mountains", "canyon",
                                                         "island"};
    io.choice("preset", terrain.preset, presets);
    io.field("seed", terrain.seed);
    io.field("height_scale", terrain.height_scale);
    io.field("height_offset", terrain.height_offset);
    io.list("layers", terrain.layers, [&](const std::string& key, auto& layer) {
        io.field(key + ".material", layer.material);
        io.field(key + ".thickness", layer.thickness);
    });
    if (io.uses("base_level", terrain.base_level != 0)) io.field("base_level", terrain.base_level);
    io.field("relief", terrain.relief);
    io.field("feature_size", terrain.feature_size);
    if (io.uses("detail.height", terrain.detail.height != 0)) {
        io.field("detail.height", terrain.detail.height);
        io.field("detail.size", terrain.detail.size);
    }
    coat_fields(io, terrain);
    if (io.has("caves.scale", terrain.caves)) {
        io.field("caves.scale", terrain.caves->scale);
        io.field("caves.radius", terrain.caves->radius);
        io.field("caves.min_depth", terrain.caves->min_depth);
    }
    if (io.uses("bottom", !terrain.bottom.empty())) io.field("bottom", terrain.bottom);
    if (io.uses("generator", !terrain.generator.empty())) {
        io.field("generator", terrain.generator);
        io.field("generator_settings", terrain.generator_settings);
    }
    if (io.uses("endless", terrain.endless)) io.choice("endless", terrain.endless, switch_names);
    if (!io.has("tiling.size", terrain.tiling)) return;
    io.field("tiling.size", terrain.tiling->size);
    io.field("tiling.bottom", terrain.tiling->bottom);
    io.field("tiling.top", terrain.tiling->top);
    tile_place_fields(io, *terrain.tiling);
}

template <class Io, class Veins>
void vein_fields(Io& io, Veins& veins) {
    if (!io.uses("veins", !veins.empty())) return;
    io.list("veins", veins, [&](const std::string& key, auto& vein) {
        io.field(key + ".material", vein.material);
        io.field(key + ".size", vein.size);
        io.field(key + ".share", vein.share);
        io.field(key + ".min_depth", vein.min_depth);
        io.field(key + ".seed", vein.seed);
    });
}

template <class Io, class Placed>
void place_fields(Io& io, Placed& placed) {
    vector_fields(io, "position", placed.position);
    vector_fields(io, "rotation", placed.rotation);
    io.field("rotation.w", placed.rotation.w);
}

/// Of a fragment's rock, and of an object's skin, which is the one asset among the rules.
inline const std::string voxels_key = "voxels", skin_key = "skin";

/// All that decides the voxels of a volume's base and their place, but for its assets.
template <class Io, class Def>
void ground_fields(Io& io, Def& volume) {
    constexpr std::array<std::string_view, 5> kinds = {"terrain", "block", "mesh", "interior",
                                                       "remnant"};
    constexpr std::array<std::string_view, 3> shapes = {"box", "ellipsoid", "cylinder"};
    std::size_t kind = volume.base.index();
    io.choice("kind", kind, kinds);
    if constexpr (Io::reads) {
        if (kind == 1) volume.base = Block{};
        if (kind == 2) volume.base = MeshSolid{};
        if (kind == 3) volume.base = Interior{};
        if (kind == 4) volume.base = Remnant{};
    }
    if (auto* terrain = std::get_if<Terrain>(&volume.base)) terrain_fields(io, *terrain);
    if (auto* block = std::get_if<Block>(&volume.base)) io.choice("shape", block->shape, shapes);
    if (auto* solid = std::get_if<MeshSolid>(&volume.base)) {
        io.field("scale", solid->scale);
        io.field("fit", solid->fit);
        io.field("min_thickness", solid->min_thickness);
    }
    if (auto* interior = std::get_if<Interior>(&volume.base)) {
        io.choice("shape", interior->shape, shapes);
        vector_fields(io, "cavity", interior->cavity);
        io.choice("cavity_shape", interior->cavity_shape, shapes);
        io.field("wall", interior->wall);
    }
    if (auto* remnant = std::get_if<Remnant>(&volume.base)) {
        io.field("origin", remnant->origin);
        vector_fields(io, "offset", remnant->offset);
        io.field("scale", remnant->scale);
        io.field(voxels_key, remnant->voxels);
    }
    io.field("name", volume.name);
    place_fields(io, volume);
    vector_fields(io, "size", volume.size);
    io.field("voxel_size", volume.voxel_size);
    io.field("fill", volume.fill);
    vein_fields(io, volume.veins);
}

/// Visits each pointer to an asset, with its key.
template <class Def, class Visit>
void asset_fields(Def& volume, Visit&& visit) {
    visit("sculpting", volume.sculpting);
    if (volume.object) visit(skin_key, volume.object->skin);
    if (auto* solid = std::get_if<MeshSolid>(&volume.base)) visit("mesh", solid->mesh);
    auto* terrain = std::get_if<Terrain>(&volume.base);
    if (terrain == nullptr) return;
    visit("heightmap", terrain->heightmap);
    for (std::size_t i = 0; i < terrain->weight_maps.size(); ++i) {
        visit("weight_maps." + std::to_string(i) + ".weights", terrain->weight_maps[i].weights);
    }
}

inline bool is_asset_field(std::string_view key) {
    return key == "mesh" || key == "heightmap" || key == "sculpting" || key.ends_with(".weights");
}

}  // namespace karst::detail
