#pragma once

#include <array>
#include <optional>

#include <karst/ground.hpp>

namespace karst::detail {

/// The highest ground at the corners and the centres of a terrain's voxels, and half way between.
class HeightLattice {
public:
    static constexpr int max_voxels = Heightmap::max_side / 2;

    /// `corner` has the lowest X and Z. It starts with no ground.
    HeightLattice(WorldPos corner, int voxels_x, int voxels_z, double voxel_size);

    int columns() const { return map_.columns; }
    int rows() const { return map_.rows; }
    WorldPos place_of(int column, int row) const {
        return corner_ + Vec3{column * step_, 0, row * step_};
    }

    void raise(int column, int row, double height);
    /// Gives the number of samples that it went through.
    std::int64_t raise(std::array<Vec3, 3> triangle);

    /// The metres by which ground between the centres of voxels may differ from what they hold.
    double error() const;

    /// The Y that the samples are measured from, so that floats do at any height. None with no
    /// ground.
    std::optional<double> datum() const { return datum_; }
    /// NaN where there is no ground.
    Heightmap take_map() { return std::move(map_); }

private:
    float at(int column, int row) const { return map_.samples[row * map_.columns + column]; }

    WorldPos corner_;
    double step_;
    std::optional<double> datum_;
    Heightmap map_;
};

}  // namespace karst::detail
