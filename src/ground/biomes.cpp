#include "ground/biomes.hpp"

#include "formula/bounds.hpp"
#include "formula/evaluate.hpp"

namespace karst::detail {

BiomeShares::BiomeShares(const formula::Program& weights, std::span<const double> xs,
                         std::span<const double> zs)
    : count_(weights.results().size() + 1),
      shares_(xs.size() * zs.size() * count_, 1),
      prevailing_(xs.size() * zs.size()) {
    if (count_ == 1) return;
    constexpr double y = 0;
    const formula::Points points{xs, {&y, 1}, zs};
    std::vector<float> planes(points.size() * (count_ - 1));
    if (points.size() < 256) {
        evaluate(weights, points, planes.data());
    } else {
        evaluate(pruned(weights, {{xs.front(), y, zs.front()}, {xs.back(), y, zs.back()}}), points,
                 planes.data());
    }
    for (std::size_t column = 0; column < points.size(); ++column) {
        float rest = 1;
        for (std::size_t biome = count_ - 1; biome > 0; --biome) {
            const float weight = planes[(biome - 1) * points.size() + column];
            if (weight > 0.5F && prevailing_[column] == 0)
                prevailing_[column] = static_cast<std::uint8_t>(biome);
            shares_[column * count_ + biome] = rest * weight;
            rest *= 1 - weight;
        }
        shares_[column * count_] = rest;
    }
}

BiomeMaterials::BiomeMaterials(const VolumeDef& def, const Palette& palette) {
    const auto& terrain = std::get<Terrain>(def.base);
    biomes_.reserve(terrain.biomes.size() + 1);
    biomes_.emplace_back(terrain, def, palette);
    for (const Biome& biome : terrain.biomes)
        biomes_.push_back(biomes_[0].in(biome, def.voxel_size, palette));
}

BiomeMaterials BiomeMaterials::coarser(int level) const {
    BiomeMaterials materials = *this;
    for (TerrainMaterials& biome : materials.biomes_) biome = biome.coarser(level);
    return materials;
}

double BiomeMaterials::depth_of_fill() const {
    double deepest = 0;
    for (const TerrainMaterials& biome : biomes_)
        deepest = std::max(deepest, biome.depth_of_fill(biome.has_coats() ? 2 : 1));
    return deepest;
}

SurfaceLayer BiomeMaterials::in_biome(std::size_t biome, const Place& place) const {
    const TerrainMaterials& own = biomes_[biome];
    const SurfaceLayer coat =
        own.coat(place.rise > 0 ? place.mapped : nullptr, place.height, place.rise);
    if (coat.material != 0 && place.distance <= coat.depth) return coat;
    if (own.is_coarse() && place.rise > 0.01F)
        return {own.on_slope(std::sqrt(1 - place.rise * place.rise) / place.rise)};
    return {own.strata().at(place.depth)};
}

SurfaceLayer BiomeMaterials::at(const Place& place, std::span<const float> shares) const {
    if (const auto sole = std::ranges::find(shares, 1.0F); sole != shares.end())
        return in_biome(sole - shares.begin(), place);

    struct Part {
        std::uint8_t material;
        float weight;
    };
    constexpr std::size_t max_biomes = 17;
    std::array<Part, 4 * max_biomes> parts;
    auto end = parts.begin();
    for (std::size_t biome = 0; biome < shares.size(); ++biome) {
        if (shares[biome] <= 0) continue;
        const SurfaceLayer layer = in_biome(biome, place);
        for (const auto& [material, weight] : shares_of(layer.material, layer.blend)) {
            if (weight == 0) continue;
            const auto part = std::ranges::find(parts.begin(), end, material, &Part::material);
            if (part == end) *end++ = {material, 0};
            part->weight += shares[biome] * static_cast<float>(weight);
        }
    }
    if (end == parts.begin() + 1) return {parts[0].material};
    const auto rank = [&](std::uint8_t material) { return biomes_[0].rank(material); };
    std::ranges::sort(parts.begin(), end, {},
                      [&](const Part& it) { return std::pair(-it.weight, rank(it.material)); });
    const std::span kept(parts.begin(), std::min(end, parts.begin() + 4));
    float sum = 0;
    for (const Part& part : kept) sum += part.weight;
    // The others are rounded down, so the first stays the heaviest.
    Shares mixed{{{kept[0].material, 255}}};
    for (std::size_t i = 1; i < kept.size(); ++i) {
        mixed[i] = {kept[i].material, static_cast<int>(255 * kept[i].weight / sum)};
        mixed[0].weight -= mixed[i].weight;
    }
    std::ranges::sort(mixed, {}, [&](const MaterialShare& it) {
        return std::pair(-it.weight, rank(it.material));
    });
    return {mixed[0].material, 0, blend_of(mixed)};
}

}  // namespace karst::detail
