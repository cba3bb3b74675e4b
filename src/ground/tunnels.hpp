#pragma once

#include <span>

#include <karst/ground.hpp>

#include "field/base.hpp"
#include "ground/level_scale.hpp"

namespace karst::detail {

/// Caves along the lines where two noises are both zero.
class Tunnels {
public:
    Tunnels(const Caves& caves, std::uint64_t seed) : caves_(caves), seed_(seed) {}

    /// Whether they are wide enough for voxels of this size.
    bool shows_at(const LevelScale& gauge) const { return gauge.voxel_size <= caves_.radius; }
    /// False only if no voxel of the box is within so many voxels of one.
    bool may_reach(const LevelScale& gauge, const VoxelBox& box, double voxels) const;
    /// `out` has the ground's voxels. Nothing below `floor` is opened.
    void carve(const Base& ground, const LevelScale& gauge, double floor,
               const GridView& out) const;

private:
    /// Lattice cells in a metre. There are more going up, which keeps the tunnels near level.
    double frequency(int axis) const { return (axis == 1 ? 1.5 : 1) / caves_.scale; }
    double metres_in_unit() const;
    void sample_noise(int which, std::array<std::vector<double>, 3> metres,
                      std::span<float> out) const;

    Caves caves_;
    std::uint64_t seed_;
};

}  // namespace karst::detail
