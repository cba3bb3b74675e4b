#pragma once

#include "erosion/ground_top.hpp"
#include "field/base.hpp"

// From a column's new height to its voxels.
namespace karst::detail {

/// Puts the column's new distances into `next`, which may be `distance`. None is less than its
/// `least`, unless that is null. `dither`, from 0 to 1, is added to a move before it is cut to
/// steps.
void move_column(const VoxelColumn& column, const ColumnChange& change, float dither,
                 const Steps* least, const Steps* distance, Steps* next);

/// The material of a column's new surface: what the base lays on such a slope, if the old surface
/// was what it lays on the old slope, and else the old material. The voxels are at the two
/// surfaces.
std::uint8_t surface_material_after(const ColumnChange& change, const Base& base,
                                    const Palette& palette, VoxelPos before, VoxelPos after);

/// The materials that a column's voxels get once it has moved.
struct ColumnCover {
    std::uint8_t surface = 0;
    std::uint8_t sediment = 0;  ///< If not 0, that of the new rock and of the surface.
};

/// The material of a voxel of rock at a height, which has had `material`.
std::uint8_t material_after(const ColumnChange& change, const ColumnCover& cover,
                            const Palette& palette, float height, std::uint8_t material);

}  // namespace karst::detail
