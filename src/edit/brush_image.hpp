#pragma once

#include <vector>

#include <karst/ground.hpp>

namespace karst::detail {

/// The strength of a stroke over a square about its centre, falloff included.
struct BrushImage {
    /// `radius` is half the square's side, in voxels. `across` and `down` are the ways in which the
    /// image's columns and rows count up, of length 1 in the volume's space.
    BrushImage(const Heightmap& image, double radius, double falloff, Vec3 across, Vec3 down);

    /// `offset` is in voxels from the centre.
    float weight_at(Vec3 offset) const;

    int side;  ///< The weights in a row, of which those on the rim are 0.
    /// An offset's dot product with these is its distance in weights from the middle one.
    Vec3 per_column, per_row;
    std::vector<float> weights;
};

}  // namespace karst::detail
