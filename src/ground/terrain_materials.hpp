#pragma once

#include <vector>

#include "field/palette.hpp"
#include "field/shares.hpp"
#include "ground/heights.hpp"

namespace karst::detail {

/// The materials under a surface.
struct Strata {
    static constexpr std::size_t max_layers = 16;
    /// A top layer thinner than a voxel would show in stripes.
    static constexpr float min_depth = 1;
    struct Stratum {
        std::uint8_t material;
        float depth;  ///< Of its underside, in voxels.
    };

    std::vector<Stratum> layers;  ///< From the top down.
    std::uint8_t fill = 0;

    std::uint8_t at(float depth) const;
};

/// What lies on the ground at one place, over its strata.
struct SurfaceLayer {
    /// Every voxel that touches the surface is this near to it.
    static constexpr float min_depth = 1.5;

    std::uint8_t material = 0;  ///< 0 if nothing does.
    float depth = 0;            ///< In voxels, from the surface.
    Blend blend;
};

/// All that decides a terrain's materials, in the voxels of one level.
class TerrainMaterials {
public:
    static constexpr std::size_t max_maps = 16;

    /// `def` is complete.
    TerrainMaterials(const Terrain& terrain, const VolumeDef& def, const Palette& palette);

    TerrainMaterials coarser(int level) const;
    /// With the biome's layers, if it has any, and its cover on top. For voxels of the finest
    /// level.
    TerrainMaterials in(const Biome& biome, double voxel_size, const Palette& palette) const;

    const Strata& strata() const { return strata_; }
    /// Whether it is of a coarse level, whose voxels are too large to show thin strata.
    bool is_coarse() const { return !fine_strata_.layers.empty(); }
    /// At a coarse level: what most of a slope shows at full detail. `drop` is down over across.
    std::uint8_t on_slope(float drop) const { return fine_strata_.at((drop - 1) / 2); }
    bool has_coats() const { return !rules_.empty() || !maps_.empty(); }
    std::uint8_t rank(std::uint8_t material) const { return ranks_[material]; }

    /// Below this vertical depth all is deep rock of the fill, on ground where a depth from the
    /// surface is at most `stretch` times as long when measured straight down.
    double depth_of_fill(double stretch) const;

    /// What the weight maps give each (x, z), heaviest first. Material 0 is what lies under them.
    /// Empty if there are no maps.
    std::vector<Shares> mapped(std::span<const double> xs, std::span<const double> zs) const;
    /// `rise` is the Y of the surface's normal, and `height` is in metres. `mapped` may be null.
    SurfaceLayer coat(const Shares* mapped, double height, float rise) const;
    /// The material of a surface that is at this point, in metres.
    MaterialId on_surface(Vec3 point, float rise) const;

private:
    struct Rule {
        SurfaceLayer coat;
        double least_rise, most_rise, lowest, highest;
    };
    struct Map {
        std::uint8_t material;
        std::shared_ptr<const Heights> weights;
        bool blends;
    };

    void set_layers(std::span<const Layer> layers, double voxel_size, const Palette& palette);
    void add_cover(std::span<const Cover> covers, double voxel_size, const Palette& palette);
    SurfaceLayer cover(double height, float rise) const;
    /// `weights` has one for each map.
    Shares shares_from(std::span<const float> weights) const;

    Strata strata_, fine_strata_;
    std::vector<Rule> rules_;  ///< The last of the cover is first.
    std::vector<Map> maps_;
    float whole_weight_ = 0;
    std::array<std::uint8_t, Palette::max_materials + 1> ranks_{};  ///< See Palette::rank.
};

}  // namespace karst::detail
