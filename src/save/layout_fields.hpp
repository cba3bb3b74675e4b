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

template <class Io, class Def>
void material_fields(Io& io, const std::string& key, Def& material) {
    io.field(key + ".name", material.name);
    io.field(key + ".red", material.look.colour[0]);
    io.field(key + ".green", material.look.colour[1]);
    io.field(key + ".blue", material.look.colour[2]);
    io.field(key + ".texture", material.look.texture);
}

template <class Io, class Def>
void terrain_fields(Io& io, Def& terrain) {
    constexpr std::array<std::string_view, 2> presets = {"flat", "hills"};
    io.choice("preset", terrain.preset, presets);
    io.field("seed", terrain.seed);
    io.field("height_scale", terrain.height_scale);
    io.field("height_offset", terrain.height_offset);
    io.list("layers", terrain.layers, [&](const std::string& key, auto& layer) {
        io.field(key + ".material", layer.material);
        io.field(key + ".thickness", layer.thickness);
    });
}

/// All that decides the voxels of a volume's base and their place, but for its heightmap.
template <class Io, class Def>
void ground_fields(Io& io, Def& volume) {
    constexpr std::array<std::string_view, 2> kinds = {"terrain", "block"};
    constexpr std::array<std::string_view, 3> shapes = {"box", "ellipsoid", "cylinder"};
    std::size_t kind = volume.base.index();
    io.choice("kind", kind, kinds);
    if constexpr (Io::reads) {
        if (kind == 1) volume.base = Block{};
    }
    if (auto* terrain = std::get_if<Terrain>(&volume.base)) terrain_fields(io, *terrain);
    if (auto* block = std::get_if<Block>(&volume.base)) io.choice("shape", block->shape, shapes);
    io.field("name", volume.name);
    vector_fields(io, "position", volume.position);
    vector_fields(io, "rotation", volume.rotation);
    io.field("rotation.w", volume.rotation.w);
    vector_fields(io, "size", volume.size);
    io.field("voxel_size", volume.voxel_size);
    io.field("fill", volume.fill);
}

}  // namespace karst::detail
