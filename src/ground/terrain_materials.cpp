#include "ground/terrain_materials.hpp"

#include <ranges>

#include "core/maths.hpp"

namespace karst::detail {

std::uint8_t Strata::at(float depth) const {
    const auto found =
        std::ranges::find_if(layers, [&](const Stratum& it) { return depth <= it.depth; });
    return found != layers.end() ? found->material : fill;
}

TerrainMaterials::TerrainMaterials(const Terrain& terrain, const VolumeDef& def,
                                   const Palette& palette)
    : strata_{.fill = palette.find(def.fill).value} {
    double depth = 0;
    for (const Layer& layer : terrain.layers) {
        depth = std::max<double>(Strata::min_depth, depth + layer.thickness / def.voxel_size);
        strata_.layers.push_back({palette.find(layer.material).value, static_cast<float>(depth)});
    }
    constexpr double rounding = 1e-6;
    for (const Cover& cover : std::views::reverse(terrain.cover)) {
        rules_.push_back({{palette.find(cover.material).value,
                           static_cast<float>(cover.thickness / def.voxel_size)},
                          cos_degrees(cover.max_slope) - rounding,
                          cos_degrees(cover.min_slope) + rounding,
                          cover.min_height.value_or(-max_coordinate),
                          cover.max_height.value_or(max_coordinate)});
    }
    for (const WeightMap& map : terrain.weight_maps) {
        maps_.push_back(
            {palette.find(map.material).value, make_mapped_heights(map.weights, 1, 0, def.size)});
    }
}

TerrainMaterials TerrainMaterials::coarser(int level) const {
    const auto scale = static_cast<float>(1 << level);
    TerrainMaterials dressing = *this;
    for (Strata::Stratum& layer : dressing.strata_.layers) {
        layer.depth = std::max(Strata::min_depth, layer.depth / scale);
    }
    for (Rule& rule : dressing.rules_) rule.coat.depth /= scale;
    return dressing;
}

double TerrainMaterials::depth_of_fill(double stretch) const {
    static_assert(SurfaceLayer::min_depth <= band);
    double deepest = band;
    for (const Rule& rule : rules_) deepest = std::max<double>(deepest, rule.coat.depth);
    return std::max<double>(deepest * stretch,
                            strata_.layers.empty() ? 0 : strata_.layers.back().depth);
}

std::vector<std::uint8_t> TerrainMaterials::mapped(std::span<const double> xs,
                                                   std::span<const double> zs) const {
    std::vector<std::uint8_t> materials(maps_.empty() ? 0 : xs.size() * zs.size());
    std::vector<float> heaviest(materials.size());
    std::vector<float> weights(materials.size());
    for (const Map& map : maps_) {
        map.weights->sample(xs, zs, weights);
        for (std::size_t i = 0; i < weights.size(); ++i) {
            if (weights[i] <= heaviest[i]) continue;
            heaviest[i] = weights[i];
            materials[i] = map.material;
        }
    }
    return materials;
}

SurfaceLayer TerrainMaterials::coat(std::uint8_t mapped, double height, float rise) const {
    if (mapped != 0) {
        const float top = strata_.layers.empty() ? 0 : strata_.layers[0].depth * rise;
        return {mapped, std::max(top, SurfaceLayer::min_depth)};
    }
    for (const Rule& rule : rules_) {
        if (rise < rule.least_rise || rise > rule.most_rise) continue;
        if (height < rule.lowest || height > rule.highest) continue;
        return {rule.coat.material, std::max(rule.coat.depth, SurfaceLayer::min_depth)};
    }
    return {};
}

MaterialId TerrainMaterials::on_surface(Vec3 point, float rise) const {
    const std::vector<std::uint8_t> painted = mapped({&point.x, 1}, {&point.z, 1});
    const SurfaceLayer found =
        coat(painted.empty() || rise <= 0 ? std::uint8_t{0} : painted[0], point.y, rise);
    return {found.material != 0 ? found.material : rise > 0 ? strata_.at(0) : strata_.fill};
}

}  // namespace karst::detail
