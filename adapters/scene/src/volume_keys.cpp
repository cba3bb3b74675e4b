#include <algorithm>

#include <fmt/format.h>

#include <karst/import.hpp>
#include <karst/tool_keys.hpp>
#include <karst/user_text.hpp>

#include "keys.hpp"

namespace karst::scene {
namespace {

using Names = std::span<const std::string_view>;

constexpr double max_side_voxels = 1 << 22;

/// The tables under `key`, of which there may be `most`.
std::vector<Table> some_tables(Table& table, std::string_view key, std::size_t most) {
    std::vector<Table> tables = table.tables(key);
    if (tables.size() > most) {
        table.fail(key, {ErrorCode::too_large, fmt::format("there are {} {}; the limit is {}",
                                                           tables.size(), key, most)});
    }
    return tables;
}

Layer read_layer(Table& table, Names materials) {
    Layer layer;
    table.require_name("material", layer.material);
    table.read("thickness", layer.thickness, lengths);
    table.finish("a layer");
    check_material(table, "material", layer.material, materials);
    return layer;
}

std::shared_ptr<const Heightmap> load_heightmap(Table& table, const std::filesystem::path& file) {
    if (table.failed()) return nullptr;
    Result<Heightmap> heightmap = read_heightmap(file);
    if (heightmap) return std::make_shared<const Heightmap>(*std::move(heightmap));
    table.fail("heightmap", heightmap.error());
    return nullptr;
}

void read_terrain(Table& table, VolumeDef& volume, Names materials) {
    Terrain terrain;
    std::filesystem::path file;
    const bool has_preset =
        table.choose("preset", terrain.preset, {{"flat", Preset::flat}, {"hills", Preset::hills}});
    const bool has_heightmap = table.read("heightmap", file);
    table.read("seed", terrain.seed);
    table.read("height_scale", terrain.height_scale);
    table.read("height_offset", terrain.height_offset);
    for (Table& layer : some_tables(table, "layers", 16)) {
        terrain.layers.push_back(read_layer(layer, materials));
    }
    table.finish("a terrain");

    if (has_preset && has_heightmap) {
        table.fail("preset", {.message = "a terrain has a preset or a heightmap; remove one"});
    } else if (has_heightmap) {
        terrain.heightmap = load_heightmap(table, file);
    } else if (terrain.height_scale || terrain.height_offset) {
        const std::string_view key = terrain.height_scale ? "height_scale" : "height_offset";
        table.fail(key, {.message = std::string(key) + " needs a heightmap; add one or remove it"});
    }
    volume.base = std::move(terrain);
}

void read_block(Table& table, VolumeDef& volume, Names /*materials*/) {
    Block block;
    table.choose("shape", block.shape,
                 {{"box", BlockShape::box},
                  {"ellipsoid", BlockShape::ellipsoid},
                  {"cylinder", BlockShape::cylinder}});
    table.finish("a block");
    volume.base = block;
}

void read_collapse(Table& table, Collapse& collapse) {
    // In the order of Face.
    constexpr std::array<std::string_view, 6> faces = {"min_x", "max_x", "bottom",
                                                       "top",   "min_z", "max_z"};
    if (std::vector<std::string> words; table.read("faces", words)) {
        collapse.faces.clear();
        for (const std::string& word : words) {
            const Result<std::size_t> index = find_word("face", word, faces);
            if (!index) return table.fail("faces", index.error());
            collapse.faces.push_back(static_cast<Face>(*index));
        }
    }
    for (Table& inner : some_tables(table, "boxes", 256)) {
        AnchorBox& box = collapse.boxes.emplace_back();
        inner.read("offset", box.offset, coordinates);
        inner.read("size", box.size, lengths);
        inner.finish("an anchor box");
    }
    table.read("max_voxels", collapse.max_voxels, {0, 1 << 26});
}

void read_extent(Table& table, VolumeDef& volume) {
    const bool has_size = table.read("size", volume.size, lengths);
    table.read("voxel_size", volume.voxel_size, {0.001, 1000});
    for (const double edge : {volume.size.x, volume.size.y, volume.size.z}) {
        const double voxels = edge / volume.voxel_size;
        if (voxels >= 0.5 && voxels <= max_side_voxels) continue;
        table.fail(has_size ? "size" : "voxel_size",
                   {.message = fmt::format("size holds {} m, which at a voxel_size of {} m is {} "
                                           "voxels; an edge must have 1 to {}",
                                           edge, volume.voxel_size, voxels, max_side_voxels)});
    }
}

}  // namespace

void read_volume(Table& table, VolumeDef& volume, std::span<const MaterialDef> materials) {
    auto* read_base = &read_terrain;
    table.choose("kind", read_base, {{"terrain", &read_terrain}, {"block", &read_block}});
    table.read("position", volume.position, coordinates);
    table.read("rotation", volume.rotation);
    read_extent(table, volume);
    volume.materials = read_palette(table);
    const std::vector<std::string_view> palette =
        names_of(volume.materials.empty() ? materials : volume.materials);
    if (table.read("fill", volume.fill)) check_material(table, "fill", volume.fill, palette);
    read_style(table, volume.style);
    table.read("levels_of_detail", volume.levels_of_detail);
    table.read("streamed", volume.streamed);
    table.nest("collapse", volume.collapse, read_collapse);
    table.nest("tool", volume.tool, read_tool);
    std::vector<Table> foliage = some_tables(table, "foliage", 255);
    read_foliage(foliage, volume, palette);
    read_base(table, volume, palette);
}

}  // namespace karst::scene
