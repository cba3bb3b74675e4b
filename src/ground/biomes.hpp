#pragma once

#include <vector>

#include "formula/program.hpp"
#include "ground/terrain_materials.hpp"

namespace karst::detail {

/// How much of each biome some columns have. Biome 0 is the terrain's own ground, and 1 the first
/// of Terrain::biomes.
class BiomeShares {
public:
    /// For every (x, z), row after row.
    BiomeShares(const formula::Program& weights, std::span<const double> xs,
                std::span<const double> zs);

    /// They add up to 1.
    std::span<const float> of(std::size_t column) const {
        return std::span(shares_).subspan(column * count_, count_);
    }
    /// The last whose weight is above a half. It has all but the surface.
    std::size_t prevailing(std::size_t column) const { return prevailing_[column]; }

private:
    std::size_t count_;
    std::vector<float> shares_;
    std::vector<std::uint8_t> prevailing_;
};

/// The materials of a terrain's biomes, in the voxels of one level.
class BiomeMaterials {
public:
    /// A voxel near the surface.
    struct Place {
        const Shares* mapped;  ///< As for TerrainMaterials::coat.
        double height;         ///< In metres.
        float rise;
        float distance, depth;  ///< In voxels: to the surface, and straight up to it.
    };

    BiomeMaterials(const VolumeDef& def, const Palette& palette);

    BiomeMaterials coarser(int level) const;

    const TerrainMaterials& operator[](std::size_t biome) const { return biomes_[biome]; }
    /// Whether the surface may be other than its strata.
    bool has_surface() const {
        return biomes_.size() > 1 || biomes_[0].has_coats() || biomes_[0].is_coarse();
    }
    /// In voxels, straight down. It allows for covers on slopes of up to 60 degrees.
    double depth_of_fill() const;

    /// What each biome has there, mixed as soft paint by its share.
    SurfaceLayer at(const Place& place, std::span<const float> shares) const;

private:
    SurfaceLayer in_biome(std::size_t biome, const Place& place) const;

    std::vector<TerrainMaterials> biomes_;
};

}  // namespace karst::detail
