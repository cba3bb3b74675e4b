#pragma once

#include <vector>

#include "core/maths.hpp"
#include "field/base.hpp"
#include "ground/heights.hpp"

namespace karst::detail {

/// The materials under a surface.
struct Strata {
    static constexpr std::size_t max_layers = 16;
    /// A top layer thinner than a voxel would show in stripes.
    static constexpr float least_depth = 1;
    struct Stratum {
        std::uint8_t material;
        float depth;  ///< Of its underside, in voxels.
    };

    std::vector<Stratum> layers;  ///< From the top down.
    std::uint8_t fill = 0;
};

/// Ground below a surface of heights.
class TerrainBase final : public Base {
public:
    /// `centre` is the volume's, in voxels.
    TerrainBase(const Sides& sides, Vec3 centre, double voxel_size,
                std::shared_ptr<const Heights> heights, Strata strata);

    std::shared_ptr<const Base> coarser(int level) const override;

private:
    Side unbounded_side(const VoxelBox& box) const override;
    void sample_unbounded(const GridView& out) const override;

    double metres_at(int axis, std::int32_t voxel) const;

    double voxel_size_;
    Vec3 centre_;
    std::shared_ptr<const Heights> heights_;
    Strata strata_;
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
