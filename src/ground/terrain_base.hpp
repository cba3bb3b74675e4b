#pragma once

#include <vector>

#include "field/base.hpp"
#include "field/frame.hpp"
#include "ground/heights.hpp"

namespace karst::detail {

/// The materials under a surface.
struct Strata {
    static constexpr std::size_t max_layers = 16;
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
    TerrainBase(const Frame& frame, std::unique_ptr<const Heights> heights, Strata strata);

private:
    Side unbounded_side(const VoxelBox& box) const override;
    void sample_unbounded(const GridView& out) const override;

    double metres_at(int axis, std::int32_t voxel) const;

    double voxel_size_;
    Vec3 centre_;
    std::unique_ptr<const Heights> heights_;
    Strata strata_;
};

/// Fills a box from its columns, row after row along X: their heights in voxels, and the factors
/// that turn a vertical distance into the distance to the sloping surface. Both have a vector of
/// slack at their end.
void fill_columns(const float* heights, const float* factors, const Strata& strata,
                  const GridView& out);

}  // namespace karst::detail
