#include <karst/import.hpp>

#include "keys.hpp"

namespace karst::scene {
namespace {

Layer read_layer(Table& table) {
    Layer layer;
    table.require("material", layer.material);
    table.read("thickness", layer.thickness);
    table.finish("a layer");
    return layer;
}

std::shared_ptr<const Heightmap> load_heightmap(Table& table, const std::filesystem::path& file) {
    if (table.failed()) return nullptr;
    Result<Heightmap> heightmap = read_heightmap(file);
    if (heightmap) return std::make_shared<const Heightmap>(*std::move(heightmap));
    table.fail("heightmap", heightmap.error());
    return nullptr;
}

void read_terrain(Table& table, VolumeDef& volume) {
    Terrain terrain;
    std::filesystem::path file;
    const bool has_preset =
        table.choose("preset", terrain.preset, {{"flat", Preset::flat}, {"hills", Preset::hills}});
    const bool has_heightmap = table.read("heightmap", file);
    table.read("seed", terrain.seed);
    table.read("height_scale", terrain.height_scale);
    table.read("height_offset", terrain.height_offset);
    for (Table& layer : table.tables("layers")) terrain.layers.push_back(read_layer(layer));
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

void read_block(Table& table, VolumeDef& volume) {
    Block block;
    table.choose("shape", block.shape,
                 {{"box", BlockShape::box},
                  {"ellipsoid", BlockShape::ellipsoid},
                  {"cylinder", BlockShape::cylinder}});
    table.finish("a block");
    volume.base = block;
}

}  // namespace

VolumeDef read_volume(Table& table) {
    VolumeDef volume;
    table.require("name", volume.name);
    auto* read_base = &read_terrain;
    table.choose("kind", read_base, {{"terrain", &read_terrain}, {"block", &read_block}});
    table.read("position", volume.position);
    if (Vec3 degrees; table.read("rotation", degrees)) {
        volume.rotation = Rotation::from_degrees(degrees);
    }
    table.read("size", volume.size);
    table.read("voxel_size", volume.voxel_size);
    table.read("fill", volume.fill);
    table.choose("style", std::array<std::string_view, 1>{"contoured"});
    read_base(table, volume);
    return volume;
}

}  // namespace karst::scene
