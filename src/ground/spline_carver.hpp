#pragma once

#include "field/base.hpp"
#include "ground/level_scale.hpp"
#include "ground/spline_shape.hpp"
#include "ground/terrain_materials.hpp"

namespace karst::detail {

/// A spline with what it needs of its volume's palette.
struct PavedSpline {
    std::shared_ptr<const SplineShape> shape;
    std::uint8_t paving = 0;  ///< The material of its bed; 0 for none.
};

/// Cuts, fills and dresses the voxels of one level, one spline at a time.
struct SplineCarver {
    /// Voxels above or below a bank in which it can change a distance, and in which a sign.
    static constexpr double distance_reach = 17, sign_reach = 4;
    /// Voxels beyond the banks in which columns are read.
    static constexpr double margin = band + 2;

    /// A fill reaches down to the first solid ground, and leaves the caves under that. So `above`
    /// has the columns of `out` from its top up to the fill's, or up to a layer of deep rock. It
    /// may be empty, and only its distances are kept up.
    void carve(const PavedSpline& spline, const GridView& above, const GridView& out) const;
    /// Whether a tunnel is wide and high enough for these voxels.
    bool bores(const Spline& spline) const;

    const Base* ground = nullptr;  ///< It has the sides, and the rules for a surface's material.
    LevelScale gauge;
    Strata strata;
    double floor = 0;  ///< No voxel under this Y changes.
    bool is_coarse = false;
};

}  // namespace karst::detail
