#include "ground/terrain_materials.hpp"

#include <utility>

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
    set_layers(terrain.layers, def.voxel_size, palette);
    add_cover(terrain.cover, def.voxel_size, palette);
    for (const WeightMap& map : terrain.weight_maps) {
        maps_.push_back({palette.find(map.material).value,
                         make_mapped_heights(map.weights, 1, 0, def.size), map.blend});
        if (map.blend)
            whole_weight_ = std::max(whole_weight_, std::ranges::max(map.weights->samples));
    }
    for (std::size_t id = 1; id <= palette.materials().size(); ++id)
        ranks_[id] = palette.rank(static_cast<std::uint8_t>(id));
}

void TerrainMaterials::set_layers(std::span<const Layer> layers, double voxel_size,
                                  const Palette& palette) {
    strata_.layers.clear();
    double depth = 0;
    for (const Layer& layer : layers) {
        depth = std::max<double>(Strata::min_depth, depth + layer.thickness / voxel_size);
        strata_.layers.push_back({palette.find(layer.material).value, static_cast<float>(depth)});
    }
}

void TerrainMaterials::add_cover(std::span<const Cover> covers, double voxel_size,
                                 const Palette& palette) {
    constexpr double rounding = 1e-6;
    for (const Cover& cover : covers) {
        rules_.insert(rules_.begin(), {{palette.find(cover.material).value,
                                        static_cast<float>(cover.thickness / voxel_size)},
                                       cos_degrees(cover.max_slope) - rounding,
                                       cos_degrees(cover.min_slope) + rounding,
                                       cover.min_height.value_or(-max_coordinate),
                                       cover.max_height.value_or(max_coordinate)});
    }
}

TerrainMaterials TerrainMaterials::in(const Biome& biome, double voxel_size,
                                      const Palette& palette) const {
    TerrainMaterials dressing = *this;
    if (!biome.layers.empty()) dressing.set_layers(biome.layers, voxel_size, palette);
    dressing.add_cover(biome.cover, voxel_size, palette);
    return dressing;
}

TerrainMaterials TerrainMaterials::coarser(int level) const {
    const auto scale = static_cast<float>(1 << level);
    TerrainMaterials dressing = *this;
    if (level > 0 && !is_coarse()) dressing.fine_strata_ = strata_;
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

std::vector<Shares> TerrainMaterials::mapped(std::span<const double> xs,
                                             std::span<const double> zs) const {
    std::vector<Shares> columns(maps_.empty() ? 0 : xs.size() * zs.size());
    std::vector<float> planes(columns.size() * maps_.size());
    for (std::size_t m = 0; m < maps_.size(); ++m)
        maps_[m].weights->sample(xs, zs,
                                 std::span(planes).subspan(m * columns.size(), columns.size()));
    std::vector<float> weights(maps_.size());
    for (std::size_t i = 0; i < columns.size(); ++i) {
        for (std::size_t m = 0; m < maps_.size(); ++m) weights[m] = planes[m * columns.size() + i];
        columns[i] = shares_from(weights);
    }
    return columns;
}

Shares TerrainMaterials::shares_from(std::span<const float> weights) const {
    const auto heaviest = std::ranges::max_element(weights);
    if (*heaviest <= 0) return shares_of(0, {});
    if (const Map& map = maps_[heaviest - weights.begin()]; !map.blends)
        return shares_of(map.material, {});

    struct Part {
        std::uint8_t material = 0;
        double weight = 0;
    };
    std::array<Part, max_maps + 1> parts{{{0, whole_weight_}}};
    auto end = parts.begin() + 1;
    for (std::size_t m = 0; m < maps_.size(); ++m) {
        if (!maps_[m].blends || weights[m] <= 0) continue;
        const auto part = std::ranges::find(parts.begin(), end, maps_[m].material, &Part::material);
        if (part == end) (end++)->material = maps_[m].material;
        part->weight += weights[m];
        parts[0].weight -= weights[m];
    }
    // Maps of whole numbers that are meant to add up do so only to within their rounding.
    if (parts[0].weight < whole_weight_ / 100) parts[0].weight = 0;
    std::ranges::sort(parts.begin(), end, {},
                      [&](const Part& it) { return std::pair(-it.weight, ranks_[it.material]); });

    Shares shares;
    const double sum = parts[0].weight + parts[1].weight + parts[2].weight + parts[3].weight;
    shares[0] = {parts[0].material, 255};
    for (int i = 1; i < 4; ++i) {
        shares[i] = {parts[i].material, floor_to_grid(255 * parts[i].weight / sum + 0.5)};
        shares[0].weight -= shares[i].weight;
    }
    return shares;
}

SurfaceLayer TerrainMaterials::coat(const Shares* mapped, double height, float rise) const {
    const SurfaceLayer under = cover(height, rise);
    if (mapped == nullptr || ((*mapped)[0].material == 0 && (*mapped)[0].weight == 255))
        return under;
    Shares shares = *mapped;
    const float top = strata_.layers.empty() ? 0 : strata_.layers[0].depth * rise;
    float depth = std::max(top, SurfaceLayer::min_depth);
    const auto rest = std::ranges::find(shares, 0, &MaterialShare::material);
    if (rest != shares.end() && rest->weight > 0) {
        if (rest == shares.begin()) depth = std::max(depth, under.depth);
        const std::uint8_t material = under.material != 0 ? under.material : strata_.at(0);
        const auto same = std::ranges::find(shares, material, &MaterialShare::material);
        if (same != shares.end()) same->weight += std::exchange(rest->weight, 0);
        rest->material = material;
    }
    std::ranges::sort(shares, {}, [&](const MaterialShare& it) {
        return std::pair(-it.weight, ranks_[it.material]);
    });
    return {shares[0].material, depth, blend_of(shares)};
}

SurfaceLayer TerrainMaterials::cover(double height, float rise) const {
    for (const Rule& rule : rules_) {
        if (rise < rule.least_rise || rise > rule.most_rise) continue;
        if (height < rule.lowest || height > rule.highest) continue;
        return {rule.coat.material, std::max(rule.coat.depth, SurfaceLayer::min_depth)};
    }
    return {};
}

MaterialId TerrainMaterials::on_surface(Vec3 point, float rise) const {
    const std::vector<Shares> painted = mapped({&point.x, 1}, {&point.z, 1});
    const SurfaceLayer found =
        coat(painted.empty() || rise <= 0 ? nullptr : painted.data(), point.y, rise);
    return {found.material != 0 ? found.material : rise > 0 ? strata_.at(0) : strata_.fill};
}

}  // namespace karst::detail
