#pragma once

#include "field/base.hpp"
#include "ground/level_scale.hpp"
#include "ground/terrain_materials.hpp"

namespace karst::detail {

/// Ground below a surface of heights.
class TerrainBase final : public Base {
public:
    TerrainBase(const Sides& sides, const LevelScale& gauge, std::shared_ptr<const Heights> heights,
                TerrainMaterials dressing)
        : Base(sides),
          gauge_(gauge),
          heights_(std::move(heights)),
          dressing_(std::move(dressing)) {}

    std::shared_ptr<const Base> coarser(int level) const override;
    MaterialId surface_material(VoxelPos voxel, float rise) const override {
        return dressing_.on_surface(gauge_.metres_at(voxel), rise);
    }

private:
    std::optional<std::uint8_t> uniform_material(const VoxelBox& box) const override;
    Side unbounded_side(const VoxelBox& box) const override;
    void sample_unbounded(const GridView& out) const override;
    /// Holds the heights of its columns, with room for rounding.
    HeightRange heights_over(const VoxelBox& box) const;
    void paint_slopes(const float* metres, const float* heights, const GridView& out) const;
    void add_coats(const float* heights, const float* rises, const GridView& out) const;

    double metres_at(int axis, std::int32_t voxel) const { return gauge_.metres_at(axis, voxel); }

    LevelScale gauge_;
    std::shared_ptr<const Heights> heights_;
    TerrainMaterials dressing_;
};

/// Heights in metres, row after row along X, with one more on each side and a vector of slack.
struct HeightGrid {
    const float* metres;
    std::size_t width, depth;
    float voxels_per_metre, zero_level;
};

/// Gives the two arrays that `fill_columns` takes.
void measure_columns(const HeightGrid& grid, float* heights, float* factors);

/// Fills a box from its columns, row after row along X: their heights in voxels, and the factors
/// that turn a vertical distance into the distance to the sloping surface. Both have a vector of
/// slack at their end.
void fill_columns(const float* heights, const float* factors, const Strata& strata,
                  const GridView& out);

}  // namespace karst::detail
