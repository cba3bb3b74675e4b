#include "heightmap_keys.hpp"

#include <algorithm>
#include <cmath>

namespace karst::scene {
namespace {

constexpr Range sides{2, Heightmap::max_side};

void read_raw(Table& table, RawLayout& raw) {
    table.choose("byte_order", raw.big_endian, {{"little", false}, {"big", true}});
    if (!table.has("columns") && !table.has("rows")) return;
    table.require("columns", raw.columns, sides);
    table.require("rows", raw.rows, sides);
}

void read_crop(Table& table, Crop& crop) {
    table.read("column", crop.column);
    table.read("row", crop.row);
    table.require("columns", crop.columns, sides);
    table.require("rows", crop.rows, sides);
}

}  // namespace

HeightmapOptions read_heightmap_options(Table& table) {
    HeightmapOptions options;
    table.nest("raw", options.raw, read_raw);
    table.nest("crop", options.crop, read_crop);
    using enum ColourEncoding;
    table.choose<std::optional<ColourEncoding>>(
        "encoding", options.encoding,
        {{"red", red}, {"terrain-rgb", terrain_rgb}, {"terrarium", terrarium}});
    return options;
}

std::shared_ptr<const HeightmapFile> load_heightmap(Table& table, std::string_view key,
                                                    std::span<const std::filesystem::path> files,
                                                    const HeightmapOptions& options) {
    if (table.failed()) return nullptr;
    Result<HeightmapFile> map = read_heightmap_tiles(files, options);
    if (map) return std::make_shared<const HeightmapFile>(*std::move(map));
    if (!table.fail_or_stand_in(key, map.error())) return nullptr;
    return std::make_shared<const HeightmapFile>(
        HeightmapFile{{.columns = 2, .rows = 2, .samples = {0, 0, 0, 0}}});
}

void take_true_scale(VolumeDef& volume, const HeightmapFile& map) {
    auto& terrain = std::get<Terrain>(volume.base);
    const TrueScale& scale = *map.true_scale;
    if (!terrain.height_scale && (!terrain.height_offset || scale.height != 1))
        terrain.height_scale = scale.height;
    const auto from_centre = [&](double sample) {
        return std::abs(terrain.base_level + terrain.height_offset.value_or(0) +
                        terrain.height_scale.value_or(1) * sample);
    };
    const auto [least, most] = std::ranges::minmax(map.samples);
    const double headroom = std::max(64.0, 16 * volume.voxel_size) + terrain.detail.height;
    const double half_height = std::max(from_centre(least), from_centre(most)) + headroom;
    volume.size = {(map.columns - 1) * scale.column,
                   2 * std::ceil(half_height / volume.voxel_size) * volume.voxel_size,
                   (map.rows - 1) * scale.row};
}

}  // namespace karst::scene
