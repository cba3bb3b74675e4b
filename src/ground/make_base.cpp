#include "ground/make_base.hpp"

#include <algorithm>

#include "core/checks.hpp"
#include "ground/block_base.hpp"
#include "ground/terrain_base.hpp"

namespace karst::detail {
namespace {

/// Keeps the products of the interpolation finite.
constexpr float max_sample = 1e12F;

Result<> check(const VolumeDef& def) {
    Checks checks;
    checks.name("name", def.name)
        .position("position", def.position)
        .rotation("rotation", def.rotation)
        .size("size", def.size)
        .range("voxel_size", def.voxel_size, 0.001, 1000, "m");
    for (const double edge : parts(def.size)) {
        checks.range("an edge of size", edge / def.voxel_size, 0.5, Frame::max_side, "voxels");
    }
    return checks.result();
}

Result<> check(const Heightmap& map) {
    Checks checks;
    checks.range("the heightmap's width", map.columns, 2, Heightmap::max_side, "samples")
        .range("the heightmap's height", map.rows, 2, Heightmap::max_side, "samples");
    if (checks.failed()) return checks.error();
    const std::size_t expected = static_cast<std::size_t>(map.columns) * map.rows;
    checks.that(map.samples.size() == expected,
                "the heightmap has " + std::to_string(map.samples.size()) +
                    " samples; its columns and rows make " + std::to_string(expected));
    const auto bad = std::ranges::find_if_not(
        map.samples, [](float sample) { return std::abs(sample) <= max_sample; });
    if (bad != map.samples.end()) {
        checks.range("heightmap sample " + std::to_string(bad - map.samples.begin()), *bad,
                     -max_sample, max_sample);
    }
    return checks.result();
}

Result<> complete_heights(Terrain& terrain, const VolumeDef& def) {
    if (!terrain.heightmap) {
        return Checks()
            .that(!terrain.height_scale && !terrain.height_offset,
                  "height_scale and height_offset need a heightmap")
            .result();
    }
    if (auto checked = check(*terrain.heightmap); !checked) return checked;
    const auto [least, most] = std::ranges::minmax(terrain.heightmap->samples);
    if (!terrain.height_scale && !terrain.height_offset) {
        // A margin keeps ground under the lowest point, and the highest clear of the top.
        const double height = def.size.y - std::min(2.0 * band * def.voxel_size, def.size.y / 2);
        terrain.height_scale = most > least ? height / (double{most} - least) : 0;
        terrain.height_offset = -*terrain.height_scale * (double{most} + least) / 2;
    }
    terrain.height_scale = terrain.height_scale.value_or(1);
    terrain.height_offset = terrain.height_offset.value_or(0);
    Checks checks;
    for (const double sample : {least, most}) {
        checks.range("height_offset + height_scale × sample",
                     *terrain.height_offset + *terrain.height_scale * sample, -max_coordinate,
                     max_coordinate, "m");
    }
    return checks.result();
}

Result<> complete_layers(Terrain& terrain, const VolumeDef& def, const Palette& palette) {
    if (terrain.layers.empty() && def.fill.empty()) {
        terrain.layers = {{"grass", std::max(0.6, 1.5 * def.voxel_size)},
                          {"dirt", std::max(3.0, 3 * def.voxel_size)}};
        std::erase_if(terrain.layers, [&](const Layer& l) { return !palette.find(l.material); });
    }
    Checks checks;
    checks.range("the number of layers", static_cast<double>(terrain.layers.size()), 0,
                 Strata::max_layers);
    for (const Layer& layer : terrain.layers) {
        if (auto id = palette.require(layer.material); !id) return within("layers", id.error());
        checks.length("a layer's thickness", layer.thickness);
    }
    return checks.result();
}

Strata strata_of(const Terrain& terrain, const VolumeDef& def, const Palette& palette) {
    Strata strata{.fill = palette.find(def.fill).value};
    double depth = 0;
    for (const Layer& layer : terrain.layers) {
        depth = std::max<double>(Strata::least_depth, depth + layer.thickness / def.voxel_size);
        strata.layers.push_back({palette.find(layer.material).value, static_cast<float>(depth)});
    }
    return strata;
}

}  // namespace

Result<VolumeDef> complete(VolumeDef def, const Palette& palette) {
    if (auto checked = check(def); !checked) return checked.error();
    if (auto* terrain = std::get_if<Terrain>(&def.base)) {
        if (auto done = complete_heights(*terrain, def); !done) return done.error();
        if (auto done = complete_layers(*terrain, def, palette); !done) return done.error();
    }
    if (def.fill.empty()) def.fill = palette.find("stone") ? "stone" : palette.materials()[0].name;
    if (auto id = palette.require(def.fill); !id) return within("fill", id.error());
    return def;
}

std::shared_ptr<const Base> make_base(const VolumeDef& def, const Frame& frame,
                                      const Palette& palette) {
    if (const auto* block = std::get_if<Block>(&def.base)) {
        return std::make_shared<BlockBase>(Sides::of(frame.bounds()), block->shape,
                                           palette.find(def.fill));
    }
    const auto& terrain = std::get<Terrain>(def.base);
    auto heights = terrain.heightmap ? make_mapped_heights(terrain, def.size)
                                     : make_preset(terrain.preset, terrain.seed, def.size);
    return std::make_shared<TerrainBase>(Sides::of(frame.bounds()), frame.centre(),
                                         frame.voxel_size(), std::move(heights),
                                         strata_of(terrain, def, palette));
}

}  // namespace karst::detail
